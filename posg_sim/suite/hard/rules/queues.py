"""A baker and a brewer queue at a windmill, where the baker cannot tell if an offer has been declined."""

from collections import namedtuple

DAYS = 20
DISCOUNT = 1
FIRST_HOLDER = "baker"
TOKEN_PASSES = "tie"
WIND_FROM = 4
FRESH = 9
STALE = 6
CART = 1
RENT = 1
SALVAGE = 2
TOLL = 2
STRANGER_ROLLS = (2, 5, 6)
FEE = 3
LAME_PERCENT = 0
LEAVERS_FIRST = True
REFUND_ROUNDS_UP = True
STRANGER_QUITS = True
DAMP_ROLLS = (1, 5)
HIRE = 2
SPARED = True
AMENDS = 1
IDLE_HORSE = "old"
RENT_ON_SPOILT = True

CUSTOMERS = ["baker", "brewer"]
OTHER = {"baker": "brewer", "brewer": "baker"}
STEPS = 4 if HIRE else 2 if FEE else 1

# `line` holds each sack's owner and whether it is old. `spoilt` is a sack that the baker has yet to hear of.
Day = namedtuple("Day", "line holder spoilt slot horse refused collected buyer")


def dawn(line, holder, spoilt):
    return Day(tuple((owner, owner != "stranger") for owner, _ in line), holder, spoilt, 0, False, (), "", "")


def owners(line):
    return [owner for owner, _ in line]


def morning(day, actions):
    gain, refused = dict.fromkeys(agents, 0), []
    leaving = [name for name in CUSTOMERS if actions[name] == "withdraw"]
    coming = [name for name in (day.holder, OTHER[day.holder]) if actions[name] == "bring"]
    line = [sack for sack in day.line if sack[0] not in leaving]
    room = 2 - len(line if LEAVERS_FIRST else day.line)
    for name in leaving:
        gain[name] += SALVAGE if name in owners(day.line) else 0
    for at, name in enumerate(coming):
        gain[name] -= CART
        if at < room:
            line.append((name, False))
        else:
            refused.append(name)
    passes = {"day": True, "tie": len(coming) == 2, "refusal": len(coming) == 2 and len(refused) == 1}
    holder = OTHER[day.holder] if passes[TOKEN_PASSES] else day.holder
    collected = "spoilt" if day.spoilt and "baker" in leaving else ""
    horse = actions["miller"] == "hire" if HIRE else bool(FEE)
    if HIRE:
        gain["miller"] -= HIRE * horse
    spoilt = day.spoilt and not collected
    return Day(tuple(line), holder, spoilt, 0, horse, tuple(refused), collected, ""), gain


def offered(day):
    """Who is offered the horse in this step. The baker's step is the same in either place."""
    waiting = owners(day.line)
    if day.buyer or not day.horse:
        return []
    if not HIRE:
        return [name for name in waiting if name != "stranger"][-1:]
    if day.slot == 2:
        return ["baker"] if "baker" in waiting else []
    return ["brewer"] if "brewer" in waiting and waiting.index("brewer") == day.slot // 2 else []


def dusk(day, roll, gain):
    line, windy = list(day.line), roll >= WIND_FROM
    gain = {"miller": 0, **gain}
    ground, overtaken = None, None
    if day.buyer:
        at = owners(line).index(day.buyer)
        fee = FEE - (FEE + REFUND_ROUNDS_UP) // 2 if windy and at == 0 else FEE
        gain[day.buyer] -= fee
        gain["miller"] += fee
        overtaken = line[0][0] if at else None
        ground = line.pop(at)
    elif line and (windy or (HIRE and day.horse and age(line[0]) == IDLE_HORSE)):
        ground = line.pop(0)
    if overtaken == "stranger" and windy == STRANGER_QUITS:
        line = []
    elif overtaken in CUSTOMERS and windy:
        gain[overtaken] += AMENDS
        gain["miller"] -= AMENDS
    if ground:
        gain["miller"] += TOLL
        if ground[0] != "stranger":
            gain[ground[0]] += STALE if ground[1] else FRESH
            gain[ground[0]] -= TOLL
    rotten = [name for name, old in line if old and roll in DAMP_ROLLS and not (SPARED and name == overtaken)]
    line = [sack for sack in line if sack[0] not in rotten]
    spoilt = day.spoilt or "baker" in rotten
    for name in CUSTOMERS:
        gain[name] -= RENT if name in owners(line) or (name == "baker" and spoilt and RENT_ON_SPOILT) else 0
    if roll in STRANGER_ROLLS and len(line) < 2 and "stranger" not in owners(line):
        line.append(("stranger", False))
    told = {name: "sackground" if ground and ground[0] == name else "nonews" for name in CUSTOMERS}
    for name in day.refused:
        told[name] = "sackrefused"
    if day.collected:
        told["baker"] = "sackspoilt"
    if "brewer" in rotten:
        told["brewer"] = "sackspoilt"
    if FEE:
        told["brewer"] += f"_length{len(line)}"
    if HIRE:
        told["miller"] = f"till{gain['miller']}".replace("-", "minus")
    if FEE:
        told = {name: f"{news}_roll{'odd' if roll % 2 else 'even'}" for name, news in told.items()}
    return {
        "next": dawn(line, day.holder, spoilt),
        "reward": {name: gain[name] for name in agents},
        "observe": told,
    }


def age(sack):
    return "stranger" if sack[0] == "stranger" else "old" if sack[1] else "fresh"


def moves(day):
    if day.slot:
        return {name: ["accept", "decline"] for name in offered(day)}
    queued = owners(day.line) + ["baker"] * day.spoilt
    legal = {name: ["keep", "withdraw"] if name in queued else ["bring", "skip"] for name in CUSTOMERS}
    return {**legal, "miller": agents["miller"]} if HIRE else legal


def step(day, actions):
    slot, gain = day.slot + 1, dict.fromkeys(agents, 0)
    if not day.slot:
        day, gain = morning(day, actions)
    elif "accept" in actions.values():
        day = day._replace(buyer=offered(day)[0])
    if slot == STEPS:
        return [dusk(day, roll, gain) for roll in range(1, 7)]
    day = day._replace(slot=slot)
    if not HIRE:
        return [
            noon(day, gain, 1 - LAME_PERCENT / 100),
            noon(day._replace(horse=False), gain, LAME_PERCENT / 100),
        ]
    return noon(day, gain, 1)


def noon(day, gain, chance):
    told = {"brewer": f"place{owners(day.line).index('brewer') + 1}"} if offered(day) == ["brewer"] else {}
    return {"p": chance, "next": day, "reward": gain, "observe": told}


agents = {
    name: ["bring", "skip", "keep", "withdraw"] + ["accept", "decline"] * bool(FEE) for name in CUSTOMERS
}
if HIRE:
    agents["miller"] = ["hire", "save"]
start = [{"state": dawn([], FIRST_HOLDER, False)}]
horizon = DAYS * STEPS
discount = DISCOUNT  # below 1 only where a day is one step
