"""A patrol boat and a smuggler on a ring of canals, where the patrol cannot tell who chooses first."""

from collections import namedtuple

ROUNDS = 20
PATROL_START = "quay"
PASSING = "high"  # the tide at which boats that pass each other meet, or "any" or "none"
TOWED = 2  # places clockwise from the patrol
FUEL = 1
PRICE = 6
FINE = 5
PRIZE = 7
HEARD_PERCENT = 80
IMAGINED_PERCENT = 10
DISCOUNT = 0.9
SHALLOW = ("mill", "weir")
FALL_PERCENT = 30
RISE_PERCENT = 50
DAMAGES = 2
TOW_LOADS = True
HIDEOUT = "weir"
EARLY_TIDE = "high"
SPY_SEES_WAY = True
AGROUND_IS_STILL = "patrol"
HIDE_PERCENT = 25
LOW_BONUS = 2
FREE_PLACE = "quay"
TOW_IS_FREE = True

PLACES = ["quay", "mill", "weir", "market"] if SHALLOW else ["quay", "mill", "market"]
TURN = {"clockwise": 1, "anticlockwise": -1, "stay": 0}
STEPS = 3 if EARLY_TIDE else 1

Round = namedtuple("Round", "patrol smuggler tide loaded owed slot patrol_order smuggler_order")


def along(place, steps):
    return PLACES[(PLACES.index(place) + steps) % len(PLACES)]


def sail(place, order, is_deep, tide):
    """Where the boat ends, and whether it ran aground."""
    goal = along(place, TURN[order])
    aground = is_deep and tide == "low" and place != goal and place in SHALLOW and goal in SHALLOW
    return (place if aground else goal), aground


def engine(is_running):
    chance = (HEARD_PERCENT if is_running else IMAGINED_PERCENT) / 100
    return [(chance, "heardengine"), (1 - chance, "heardsilence")]


def tides(tide):
    if not SHALLOW:
        return [(1, tide)]
    change = (FALL_PERCENT if tide == "high" else RISE_PERCENT) / 100
    return [(1 - change, tide), (change, "low" if tide == "high" else "high")]


def round_end(now):
    patrol, patrol_aground = sail(now.patrol, now.patrol_order, True, now.tide)
    smuggler, smuggler_aground = sail(now.smuggler, now.smuggler_order, now.loaded, now.tide)
    passed = (patrol, smuggler) == (now.smuggler, now.patrol) and PASSING in ("any", now.tide)
    stop = 1 if patrol == smuggler or passed else 0
    patrol_still = now.patrol_order == "stay" or (patrol_aground and AGROUND_IS_STILL == "patrol")
    smuggler_still = now.smuggler_order == "stay" or (smuggler_aground and AGROUND_IS_STILL == "smuggler")
    if stop and smuggler == HIDEOUT and smuggler_still and not patrol_still:
        stop = 1 - HIDE_PERCENT / 100 if now.loaded else 0
    outcomes = []
    for chance, stopped in [(stop, True), (1 - stop, False)]:
        if chance:
            outcomes += settle(now, patrol, smuggler, smuggler_still, stopped, chance)
    return outcomes


def settle(now, patrol, smuggler, smuggler_still, stopped, chance):
    gain = {"patrol": -(now.patrol_order != "stay"), "smuggler": -FUEL * (now.smuggler_order != "stay")}
    loaded, owed, seized = now.loaded, 0, stopped and (now.loaded or not SHALLOW)
    if seized:
        gain["patrol"] += PRIZE
        gain["smuggler"] -= FINE
    elif stopped and now.owed:
        gain["patrol"] += min(now.owed // 2, PRIZE - 3)
    elif stopped and patrol != FREE_PLACE:
        gain["patrol"] -= DAMAGES
        gain["smuggler"] += DAMAGES
    if stopped:
        if HIDEOUT and (along(patrol, TOWED) == HIDEOUT) != TOW_IS_FREE:
            gain["patrol"] -= 1
        smuggler = along(patrol, TOWED)
        loaded = TOW_LOADS and smuggler == "mill" and not seized
    elif not SHALLOW:
        gain["smuggler"] += PRICE if smuggler == "market" and not smuggler_still else 0
    elif loaded and smuggler == "market":
        loaded, owed = False, PRICE + LOW_BONUS * (now.tide == "low")
    elif smuggler == "mill" and (smuggler_still or not HIDEOUT):
        loaded = True
    paid = now.owed and not stopped
    gain["smuggler"] += now.owed if paid else 0
    result = "result" + ("seizure" if seized else "stop" if stopped else "none")
    to_patrol = f"at{patrol}_{result}" + "_buyerpaid" * bool(paid and EARLY_TIDE)
    to_smuggler = f"at{smuggler}_{result}_hold{'full' if loaded else 'empty'}_owed{owed}"
    sounds = [(1, "")] if EARLY_TIDE else engine(now.smuggler_order != "stay")
    return [
        {
            "p": chance * tide_chance * sound_chance,
            "next": Round(patrol, smuggler, tide, loaded, owed, 0, None, None),
            "reward": gain,
            "observe": {
                "patrol": f"{to_patrol}_{sound}",
                "smuggler": to_smuggler + f"_tide{tide}" * bool(SHALLOW),
            },
        }
        for tide_chance, tide in tides(now.tide)
        for sound_chance, sound in sounds
    ]


def moves(now):
    if not EARLY_TIDE:
        return ["patrol", "smuggler"]
    # The patrol's step is the same in every round, and the smuggler chooses on either side of it.
    if now.slot == 1:
        return ["patrol"]
    return ["smuggler"] if (now.slot == 0) == (now.tide == EARLY_TIDE) else []


def step(now, actions):
    now = now._replace(
        slot=now.slot + 1,
        patrol_order=actions.get("patrol", now.patrol_order),
        smuggler_order=actions.get("smuggler", now.smuggler_order),
    )
    if now.slot == STEPS:
        return round_end(now)
    if now.slot == 1:
        is_running = now.smuggler_order not in (None, "stay") and now.smuggler != HIDEOUT
        return [{"p": p, "next": now, "observe": {"patrol": sound}} for p, sound in engine(is_running)]
    if now.smuggler_order or now.smuggler == along(now.patrol, 2):
        return {"next": now}
    seen = now.patrol_order if SPY_SEES_WAY or now.patrol_order == "stay" else "move"
    return {"next": now, "observe": {"smuggler": f"spied{seen}"}}


agents = {"patrol": list(TURN), "smuggler": list(TURN)}
start = [
    {
        "state": Round(PATROL_START, "mill", tide, False, 0, 0, None, None),
        "observe": {"smuggler": f"tide{tide}"} if SHALLOW else {},
    }
    for tide in (["high", "low"] if SHALLOW else ["high"])
]
horizon = ROUNDS * STEPS
discount = DISCOUNT ** (1 / STEPS)  # all is paid in a round's last step, so this only rescales
