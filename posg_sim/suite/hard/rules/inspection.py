"""A cart passes two officers, in an order that the sergeant cannot tell."""

from posg_sim.suite.hard.rules.timetable import timetabled

WOOL_PROFIT = 4
BRANDY_PROFIT = 14
TIP_PERCENT = 60
FALSE_TIP_PERCENT = 20
HIDDEN_PERCENT = 30
FINE = 7
SEARCH_COST = 1
COMPENSATION = 2
BRIBE = 3
COPY_PERCENT = 50
CLERK_PERCENT = 40
OPEN_COST = 2
NEGLECT = 2
SALVAGE = 1
BOND = 2
SURCHARGE = 3
FINE_CAP = 12
APPEAL_COSTS = 2
DELAY = 1
REVIEW_PRIZE = 2
DILIGENCE = 4
RELIEF = 5

HAS_CLERK, HAS_ROUTES = bool(OPEN_COST), bool(BOND)
OTHER = {"sergeant": "clerk", "clerk": "sergeant"}


def slot(step):
    """With routes, the sergeant's step leaves room for the clerk before it and after it."""
    return step if HAS_ROUTES else step - 3


def tips(play, load):
    tip = (TIP_PERCENT if load == "brandy" else FALSE_TIP_PERCENT) / 100
    copy = COPY_PERCENT / 100
    tipped = play.draw({(): 1 - tip, ("sergeant",): tip * (1 - copy), ("sergeant", "clerk"): tip * copy})
    for officer in OTHER:
        play.tell(officer, "tipped" if officer in tipped else "untipped")
    return tipped


def may_dump(play, step, trip):
    if trip["load"] == "brandy" and play.ask(step, "carrier", ["keep", "dump"]) == "dump":
        trip["load"] = "nothing"


def examine(play, officer, trip):
    trip["examiners"][officer] = play.memory[officer]
    play.record(play.memory[officer], trip["load"] == "brandy")
    if trip["load"] == "brandy":
        trip["hidden"] = trip["hidden"] or play.happens(HIDDEN_PERCENT / 100)
        if not trip["hidden"] or (officer == "clerk" and play.happens(CLERK_PERCENT / 100)):
            trip["seizer"] = officer


def meet_sergeant(play, trip):
    trip["offered"] = play.ask(slot(4), "carrier", ["bribe", "refrain"]) == "bribe"
    play.tell("sergeant", "bribeoffered" if trip["offered"] else "nooffer")
    trip["waved"] = play.ask(slot(5), "sergeant", ["wave", "search"]) == "wave"
    play.tell("carrier", "waved" if trip["waved"] else "searched")
    if not trip["waved"]:
        examine(play, "sergeant", trip)


def meet_clerk(play, mark, trip):
    play.tell("clerk", f"mark{mark}")
    step, more = (2, ["refer"]) if mark == "none" else (slot(7), [])
    choice = play.ask(step, "clerk", ["clear", "open", *more])
    if choice == "open":
        examine(play, "clerk", trip)
    return choice


def rules(play):
    load = play.ask(0, "carrier", ["wool", "brandy"])
    route = play.ask(1, "carrier", ["bridge", "ford", "canal"]) if HAS_ROUTES else "bridge"
    tipped = tips(play, load)
    trip = {"load": load, "examiners": {}, "hidden": False, "seizer": None, "offered": False, "waved": False}
    referred = False
    if route == "bridge":
        meet_sergeant(play, trip)
        if HAS_CLERK and not trip["seizer"]:
            may_dump(play, slot(6), trip)
            meet_clerk(play, "chalk" if trip["waved"] else "seal", trip)
    elif meet_clerk(play, "seal" if route == "canal" else "none", trip) == "refer":
        referred = True
        play.tell("carrier", "referred")
        may_dump(play, 3, trip)
        meet_sergeant(play, trip)
    gain = {"carrier": -BOND if route == "canal" else 0, "sergeant": 0, "clerk": 0}
    for officer in trip["examiners"]:
        owed = COMPENSATION if load == "wool" and officer not in tipped else 0
        gain[officer] -= SEARCH_COST if officer == "sergeant" else OPEN_COST
        gain["clerk" if referred and owed else officer] -= owed
        gain["carrier"] += owed
    if trip["offered"] and trip["waved"]:
        gain["carrier"] -= BRIBE
        gain["sergeant"] += BRIBE
    if trip["seizer"]:
        punish(play, gain, trip, route, referred, tipped)
    elif trip["load"] == "nothing":
        gain["carrier"] += SALVAGE
    else:
        profit = WOOL_PROFIT if load == "wool" else BRANDY_PROFIT
        gain["carrier"] += profit - DELAY * min(1 + (load == "brandy"), len(trip["examiners"]) + referred)
    if ruling_sought(play):
        play.record(play.memory["carrier"], lambda: play.expected(trip["examiners"][trip["seizer"]]))
    return lambda: reckoned(play, gain, trip)


def ruling_sought(play):
    return play.memory["carrier"][-1] == "appeal"


def reckoned(play, gain, trip):
    for officer, knew in trip["examiners"].items():
        gain[officer] += DILIGENCE * play.expected(knew)
    if ruling_sought(play):
        gain["carrier"] += RELIEF * (1 - play.expected(play.memory["carrier"]))
    return {agent: gain[agent] for agent in agents}


def punish(play, gain, trip, route, referred, tipped):
    seizer, reviewer = trip["seizer"], OTHER[trip["seizer"]]
    fine = FINE * (2 if trip["offered"] and seizer == "sergeant" else 1)
    ruling = None
    if HAS_ROUTES:
        is_sealed = seizer == "clerk" and (route == "canal" or "sergeant" in trip["examiners"])
        fine = min(fine + SURCHARGE * is_sealed, FINE_CAP)
        play.tell("carrier", f"seizedby{seizer}")
        if play.ask(8, "carrier", ["pay", "appeal"]) == "appeal":
            play.tell(reviewer, "fineraised" if fine > FINE else "finebasic")
            ruling = play.ask(9, reviewer, ["uphold", "reduce"])
            gain[reviewer] += REVIEW_PRIZE if (ruling == "uphold") == ("clerk" in tipped) else 0
    if ruling == "reduce":
        fine = (fine + 1) // 2
    gain["carrier"] -= fine + (APPEAL_COSTS if ruling == "uphold" else 0)
    reward = fine // 2
    share = (reward + 1) // 2 if referred and ruling != "reduce" else 0
    gain[seizer] += reward - share
    gain["clerk"] += share
    if trip["waved"] and ruling != "reduce":
        gain["sergeant"] -= NEGLECT + (BRIBE if trip["offered"] else 0)


agents = {"carrier": ["wool", "brandy", "bribe", "refrain"], "sergeant": ["wave", "search"]}
if HAS_CLERK:
    agents["carrier"] += ["keep", "dump"]
    agents["clerk"] = ["clear", "open"]
if HAS_ROUTES:
    agents["carrier"] += ["bridge", "ford", "canal", "pay", "appeal"]
    agents["sergeant"] += ["uphold", "reduce"]
    agents["clerk"] += ["refer", "uphold", "reduce"]
start, step, moves, terminal = timetabled(rules)
horizon = 10
