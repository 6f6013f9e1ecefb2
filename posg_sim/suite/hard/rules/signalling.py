"""A scout writes to a governor, past a clerk who cannot tell a first letter from a reply."""

from posg_sim.suite.hard.rules.timetable import timetabled

RAID_PERCENT = 40
LOST_PERCENT = 20
SCOUT_ORDER = ()
GOVERNOR_ORDER = ()
SIGHT_PERCENT = 80
ECHO_PERCENT = 50
RUMOUR_PERCENT = 70
SACK = 11
ARMING = 3
WAGE = 5
RIDE = 1
BRIBE = 6
FINE = 3
TRACE_PERCENT = 50
BLAME = 4
BLAME_BY = "truth"
LOST_IS_FREE = True
ASKING = 2
REFUND = "silence"
FINE_CAP = 5
NO_REPEAT = "forge"
WAGE_ROUNDS_UP = True
DOUBT = "silence"

horizon = 8

OPPOSITE = {"alarm": "calm", "calm": "alarm"}


def ranked(raid, written, armed):
    """Any numbers in the described order."""
    has = {"armed": armed, "honest": written != ("calm" if raid else "alarm"), "thrifty": not written}
    case = ("raid" if raid else "peace", "arm" if armed else "relax")
    scout = sum(2 ** (2 - at) * has[aim] for at, aim in enumerate(SCOUT_ORDER))
    return {"scout": scout, "governor": 3 - GOVERNOR_ORDER.index(case)}


def noisy(play, truth, percent):
    return truth if play.happens(percent / 100) else not truth


def through_clerk(play, step, letter, raid, smoke, deeds):
    if not deeds:
        agrees = RUMOUR_PERCENT / 100 if smoke == raid else 1 - RUMOUR_PERCENT / 100
        echo = ECHO_PERCENT / 100
        rumour = noisy(play, smoke, 100 * (echo + (1 - echo) * agrees))
        play.tell("clerk", "rumourwar" if rumour else "rumourpeace")
    play.tell("clerk", f"reads{letter}")
    options = [deed for deed in agents["clerk"] if deed != NO_REPEAT or deed not in deeds]
    deeds.append(play.ask(step, "clerk", options))
    return {"pass": letter, "forge": OPPOSITE[letter], "burn": None}[deeds[-1]]


def rules(play):
    raid = play.happens(RAID_PERCENT / 100)
    smoke = noisy(play, raid, SIGHT_PERCENT)
    play.tell("scout", "seessmoke" if smoke else "seesnone")
    first = play.ask(0, "scout", FIRST)
    route, _, written = first.partition("_") if WAGE else ("ride", "", first)
    written = written if written in OPPOSITE else None
    deeds, letter = [], written
    lost = written and route == "ride" and play.happens(LOST_PERCENT / 100)
    if lost:
        letter = None
    elif written and route == "post":
        letter = through_clerk(play, 3 if ASKING else 1, written, raid, smoke, deeds)
    # The clerk's first step is the same for any letter, so play after a rider runs early, up to that step.
    by_rider = bool(ASKING and letter and route == "ride")
    play.tell("governor", f"reads{letter or 'nothing'}" + "_byrider" * by_rider)
    step = 1 if by_rider or not WAGE else 4 if ASKING else 2
    order = play.ask(step, "governor", agents["governor"])
    if not WAGE:
        return ranked(raid, written, order == "arm")
    asked, reply = order == "ask", None
    if asked:
        play.tell("scout", "letterarrived" if letter else "letternever")
        reply = written = play.ask(step + 1, "scout", ["reply_alarm", "reply_calm"]).partition("_")[2]
        if letter:
            reply = through_clerk(play, step + 2, written, raid, smoke, deeds)
        play.tell("governor", f"reply{reply or 'nothing'}")
        order = play.ask(step + 3, "governor", ["arm", "relax"])
    armed = order == "arm"
    gain = {"scout": 0, "clerk": len(deeds) - deeds.count("burn"), "governor": -ARMING * armed}
    if route == "ride" and not (lost and LOST_IS_FREE):
        gain["scout"] -= RIDE
    if raid and (asked or not armed):
        gain["governor"] -= SACK // 2 if armed else SACK
    if raid and not armed:
        gain["clerk"] += BRIBE
    contradicted = bool(letter and reply and letter != reply)
    if asked and not (contradicted if REFUND == "contradiction" else not reply):
        gain["governor"] -= ASKING
    if armed == raid:
        gain["scout"] += (WAGE + WAGE_ROUNDS_UP) // 2 if asked else WAGE
    doubted = contradicted if DOUBT == "contradiction" else asked and not reply
    if doubted or (armed != raid and (raid or asked)):
        hold_inquiry(play, gain, deeds, written, raid if BLAME_BY == "truth" else smoke)
    return gain


def hold_inquiry(play, gain, deeds, written, danger):
    found = deeds.count("forge")
    if "burn" in deeds and (found or play.happens(TRACE_PERCENT / 100)):
        found += deeds.count("burn")
    fine = min(FINE * found, FINE_CAP) if ASKING else FINE * found
    gain["clerk"] -= fine
    gain["governor"] += fine
    if not found and written != ("alarm" if danger else "calm"):
        gain["scout"] -= BLAME if written else BLAME - 1


FIRST = [f"{route}_{word}" for route in ("post", "ride") for word in OPPOSITE] if WAGE else list(OPPOSITE)
FIRST.append("silent")
agents = {
    "scout": FIRST + ["reply_alarm", "reply_calm"] * bool(ASKING),
    "governor": ["arm", "relax"] + ["ask"] * bool(ASKING),
}
if WAGE:
    agents["clerk"] = ["pass", "forge", "burn"]
start, step, moves, terminal = timetabled(rules)
