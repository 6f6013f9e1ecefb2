"""Wage talks in which the members cannot tell how many offers came before. Rewards are only ranks."""

from posg_sim.suite.hard.rules.timetable import timetabled

STRONG_PERCENT = 40
FIRM_ORDER = ("cost", "peace", "offers")
NEGOTIATOR_ORDER = ("wage", "face", "peace")
FALLS_BACK = True  # a failed strike ends on the opening offer, not the last
MEMBERS_ORDER = ("package", "peace", "ballots")
RUMOUR_PERCENT = 75
HEARER = "negotiator"
MUST_SUBMIT = "high"
MOST_OFFERS = 3
PENSION_FIRM = "strong"
REJECTIONS_TO_WIN = 2
PENSION_GRADES = 1.5
MEMBERS_CALL_STRIKE = True  # after their own rejection, or else after the negotiator's refusal

WAGES = ("low", "middle", "high")
HAS_MEMBERS, IS_SECRET = bool(MEMBERS_ORDER), bool(PENSION_FIRM)


def ranked(order, merits):
    return sum(merits[name] * 20**place for place, name in enumerate(reversed(order)))


def rules(play):
    strong = play.happens(STRONG_PERCENT / 100)
    kind = "strong" if strong else "weak"
    play.tell("firm", f"is{kind}")
    if RUMOUR_PERCENT:
        says_strong = play.happens(RUMOUR_PERCENT / 100) == strong
        play.tell(HEARER, "saidstrong" if says_strong else "saidweak")
    opening = WAGES.index(play.ask(0, "firm", ["low", "middle"]))
    wage, pension, offers, caller = opening, False, 1, None
    ballots, rejections, refused, embarrassed, struck, won = 0, 0, False, False, False, False
    while True:
        # The members know only the terms, so the terms and not the count of offers must set the step.
        now = 1 + 3 * (wage + pension if IS_SECRET else offers - 1)
        terms = f"wage{WAGES[wage]}" + "withpension" * pension
        play.tell("negotiator", terms)
        is_bound = (MUST_SUBMIT == "high" and wage == 2) or (MUST_SUBMIT == "pension" and pension)
        is_bound = is_bound or (IS_SECRET and refused)
        options = ["submit" if HAS_MEMBERS else "accept", "refuse"]
        refused = not is_bound and play.ask(now, "negotiator", options) == "refuse"
        if not refused:
            if not HAS_MEMBERS:
                break
            ballots += 1
            play.tell("members", terms if IS_SECRET else f"{terms}_offer{offers}")
            if play.ask(now + 1, "members", ["approve", "reject"]) == "approve":
                break
            rejections += 1
            embarrassed = embarrassed or not is_bound
        if HAS_MEMBERS and not IS_SECRET:
            play.tell("firm", "bynegotiator" if refused else "bymembers")
        options = ["stand"] + ["improve"] * (wage < 2) + ["pension"] * (kind == PENSION_FIRM and not pension)
        move = play.ask(now + 2, "firm", options) if offers < MOST_OFFERS and options[1:] else "stand"
        if move == "stand":
            is_theirs = IS_SECRET and (not refused if MEMBERS_CALL_STRIKE else refused and ballots > 0)
            caller = "members" if is_theirs else "negotiator"
            play.tell(caller, "talksover")
            # Members who missed the last offer cannot tell its terms, so they choose at the last step.
            step = 13 if is_theirs and refused else now + 3
            struck = play.ask(step, caller, ["strike", "yield"]) == "strike"
            break
        wage, pension, offers = wage + (move == "improve"), pension or move == "pension", offers + 1
    would_win = not strong or 0 < REJECTIONS_TO_WIN <= rejections
    if caller:
        play.record(play.memory[caller], would_win)
    if struck:
        won = would_win
        if won:
            wage, pension = min(wage + 1, 2), pension or (IS_SECRET and wage == 2)
        else:
            wage, pension = opening if FALLS_BACK else wage, False
    has_lost_face = not won and (embarrassed or (struck and not IS_SECRET))
    merits = {
        "cost": -2 * wage - pension * (1 if strong else 3),
        "wage": wage,
        "package": 2 * wage + 2 * PENSION_GRADES * pension,
        "peace": -struck,
        "offers": -offers,
        "face": -has_lost_face,
        "ballots": -ballots,
    }
    return lambda: ranks(play, merits, caller, struck and not won, struck)


def ranks(play, merits, caller, has_failed, struck):
    if IS_SECRET and caller:
        is_promising = play.expected(play.memory[caller]) > 0.53  # which no such chance equals
        is_misjudged = has_failed and not is_promising if struck else is_promising
        if is_misjudged:
            merits["face"] = -1
    orders = {"firm": FIRM_ORDER, "negotiator": NEGOTIATOR_ORDER, "members": MEMBERS_ORDER}
    return {agent: ranked(order, merits) for agent, order in orders.items() if order}


agents = {
    "firm": ["low", "middle", "stand", "improve"] + ["pension"] * IS_SECRET,
    "negotiator": ["submit" if HAS_MEMBERS else "accept", "refuse", "strike", "yield"],
}
if HAS_MEMBERS:
    agents["members"] = ["approve", "reject"] + ["strike", "yield"] * IS_SECRET
start, step, moves, terminal = timetabled(rules)
horizon = 14
