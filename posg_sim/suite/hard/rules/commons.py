"""Two farms water from one pond, under a warden who cannot tell which of them he was called for."""

from collections import namedtuple

DAYS = 20
FIRST_LEVEL = 2
FAVOURED = "upper"
ONE_UNIT = 4
TWO_UNITS = 7
RAIN_PERCENT = 30
SPILL = 2
DISCOUNT = 1
HIGH_MARK = 2
OFFENCE = "emptying"
AUDIT_COST = 1
FINE = 5
FINE_CLEARS = True
DRY_LOSS = 3
FOG_PERCENT = 25
FOG_RAIN_PERCENT = 60
TRICKLE = 1
REST_REOPENS = False
LIST_AT_DAWN = False
PARDON_IN_FOG = False
RESERVED = "lower"
SHUT_COST = 1

FULL = 4 if FOG_PERCENT else 3 if AUDIT_COST else 2
FARMS = ["upper", "lower"]
UNITS = {"rest": 0, "draw": 1, "flood": 2}
WORTH = [0, ONE_UNIT, TWO_UNITS]
STEPS = 3 if AUDIT_COST else 1

Day = namedtuple("Day", "level shut listed slot fog upper lower")


def pump(farm, order, level, shut):
    """The units delivered, and whether the sluice is shut afterwards."""
    units = min(UNITS[order], level, TRICKLE if shut else 2)
    if farm == RESERVED and units == level == 2:
        units = 1
    return units, shut and order == "rest" and not REST_REOPENS


def rings(day, units, left):
    return units > 0 and left <= 1 and not day.fog


def water(day, verdict):
    """Deliveries, the level at dusk, the sluice, and the warden's call as the farms so far and the level."""
    orders, got = {"upper": day.upper, "lower": day.lower}, {}
    level, shut, call = day.level, day.shut, None
    if not AUDIT_COST and level == 2 and day.upper == day.lower == "flood":
        return {"upper": 1, "lower": 1}, 0, False, None
    for farm in FARMS if FAVOURED == "upper" else FARMS[::-1]:
        got[farm], shut = pump(farm, orders[farm], level, shut)
        level -= got[farm]
        if FOG_PERCENT and not call and rings(day, got[farm], level):
            call, shut = (list(got), level), verdict == "shut"
    if AUDIT_COST and not FOG_PERCENT and rings(day, sum(got.values()), level):
        call = (FARMS, level)
    if FOG_PERCENT and not call:
        call, shut = (FARMS, "unseen"), shut or verdict == "shut"
    return got, level, shut, call


def audit(day, farms, got, gain):
    """Who is on the list afterwards, and who was found out."""
    orders, listed = {"upper": day.upper, "lower": day.lower}, day.listed
    emptier = None
    if OFFENCE == "emptying" and 0 < sum(got.values()) == day.level:
        emptier = "lower" if got["lower"] else "upper"
    found = [farm for farm in farms if orders[farm] == "flood" or farm == emptier]
    for farm in found:
        if farm != (day.listed if LIST_AT_DAWN else listed):
            listed = farm
            continue
        fine, other = min(FINE, WORTH[got[farm]]), "lower" if farm == "upper" else "upper"
        gain[farm] -= fine
        gain["warden"] += (fine + 1) // 2
        gain[other] += fine // 2 if got[other] < UNITS[orders[other]] else 0
        listed = farm if not FINE_CLEARS else None if listed == farm else listed
    return listed, found


def gauge(level):
    return "gaugehigh" if level >= HIGH_MARK else "gaugelow"


def day_end(day, verdict):
    got, level, shut, call = water(day, verdict)
    orders, listed, to_warden = {"upper": day.upper, "lower": day.lower}, day.listed, "noaudit"
    gain = {farm: WORTH[got[farm]] - UNITS[orders[farm]] for farm in FARMS}
    if AUDIT_COST:
        gain["warden"] = -DRY_LOSS * (level == 0) - SHUT_COST * (verdict == "shut")
    if verdict == "audit":
        listed, found = audit(day, call[0], got, gain)
        gain["warden"] -= 0 if FOG_PERCENT and len(found) == 2 else AUDIT_COST
        to_warden = f"found{len(found)}"
    if listed and orders[listed] == "rest" and (not FOG_PERCENT or day.fog == PARDON_IN_FOG):
        listed = None
    rain = (FOG_RAIN_PERCENT if day.fog else RAIN_PERCENT) / 100
    outcomes = []
    for chance, rained in [(rain, 2 if AUDIT_COST else 1), (1 - rain, 0)]:
        risen = level + (level > 0) + rained
        told = {farm: f"got{got[farm]}" + "_youarelisted" * (listed == farm) for farm in FARMS}
        if AUDIT_COST:
            told["upper"] += "_" + gauge(min(risen, FULL))
            told["warden"] = to_warden
            told = {name: news + ("_nightwet" if rained else "_nightdry") for name, news in told.items()}
        outcomes.append(
            {
                "p": chance,
                "next": Day(min(risen, FULL), shut, listed, 0, False, None, None),
                "reward": {**gain, "lower": gain["lower"] - SPILL * max(0, risen - FULL)},
                "observe": told,
            }
        )
    return outcomes


def moves(day):
    if STEPS == 1:
        return FARMS
    if day.slot < 2:
        return [FARMS[day.slot]]
    if not water(day, None)[3]:
        return []
    return {"warden": agents["warden"]}


# The warden's step is the same for both calls. The lower farm learns nothing of a morning call, so it can
# order first, and its water is worked out once he has chosen.
def step(day, actions):
    day = day._replace(
        slot=day.slot + 1, upper=actions.get("upper", day.upper), lower=actions.get("lower", day.lower)
    )
    if day.slot == STEPS:
        return day_end(day, actions.get("warden"))
    if day.slot == 1:
        seen = gauge(day.level - pump("upper", day.upper, day.level, day.shut)[0])
        return [
            {"p": 1 - FOG_PERCENT / 100, "next": day, "observe": {"lower": seen}},
            {"p": FOG_PERCENT / 100, "next": day._replace(fog=True), "observe": {"lower": "gaugefogged"}},
        ]
    call = water(day, None)[3]
    return {"next": day, "observe": {"warden": f"level{call[1]}" if call else None}}


agents = {farm: list(UNITS) for farm in FARMS}
if AUDIT_COST:
    agents["warden"] = ["audit", "ignore"] + ["shut"] * bool(FOG_PERCENT)
start = [{"state": Day(FIRST_LEVEL, False, None, 0, False, None, None)}]
horizon = DAYS * STEPS
discount = DISCOUNT ** (1 / STEPS)  # all is paid in a day's last step, so this only rescales
