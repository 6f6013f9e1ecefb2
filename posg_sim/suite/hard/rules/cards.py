"""A hand of cards, with a hidden exchange, a hidden peek and a steward who cannot tell which called him."""

from posg_sim.suite.hard.rules.timetable import timetabled

TWIN = "queen"
ANTE = 1
NORTH_BET = 2
SOUTH_BET = 3
UPSET_AFTER_BET = True  # or else only after two checks
TIE_WINNER = "south"
REDEALT = "south"
NO_SWAP = "king"
SWAP_FEE = 1
RAISE_BY = 4
RAKE_PER = 3
NO_PEEK = "jack"
PEEK_FEE = 1
PEEK_HIGHER = True
BELL_RANK = "queen"
CALL_ON_HIGHER = True
STEWARD_SEES = "jack"
SMUDGE = "king"
SMUDGE_PERCENT = 25
RAKE_CAP = 3
BLUFF_BONUS = 2
FINE = 2
LOSS_MARGIN = 3
STEWARD_PRIZE = 3
TIMIDITY = 4
STEWARD_TIMES = 2

RANK = {name: at for at, name in enumerate(["ten"] * bool(FINE) + ["jack", "queen", "king"])}
OTHER = {"north": "south", "south": "north"}


def orders(cards):
    if not cards:
        return [()]
    return [(card, *rest) for at, card in enumerate(cards) for rest in orders(cards[:at] + cards[at + 1 :])]


def deals():
    """North's card, South's, the widow and the stock."""
    chances, packs = {}, orders((*RANK, TWIN))
    for pack in packs:
        first = pack[:4]
        finals = [first]
        if REDEALT and first[0] == first[1]:
            finals = [(TWIN, *rest) for rest in orders(first[1:])]
            if REDEALT == "north":
                finals = [(one[1], one[0], *one[2:]) for one in finals]
        for final in finals:
            chances[final] = chances.get(final, 0) + 1 / len(packs) / len(finals)
    return chances


DEALS = deals()


def objects(play, widow):
    play.tell("steward", f"widowis{STEWARD_SEES}" if widow == STEWARD_SEES else "widowdiffers")
    return play.ask(3, "steward", ["allow", "object"]) == "object"


def rules(play):
    north, south, widow, stock = play.draw(DEALS)
    play.tell("north", f"dealt{north}")
    play.tell("south", f"dealt{south}")
    swap_fee, called, cautioned, peeked = 0, False, None, False
    if SWAP_FEE and north != NO_SWAP and play.ask(0, "north", ["keep", "swap"]) == "swap":
        north, widow = widow, north
        play.tell("north", f"took{north}")
        swap_fee = SWAP_FEE if north != widow else 0
        if FINE and north != widow and (RANK[north] > RANK[widow]) == CALL_ON_HIGHER:
            called = True
            cautioned = "north" if objects(play, widow) else None
            for player in OTHER:
                play.tell(player, "objected" if cautioned else "allowed")
    # The steward's step is the same whenever he is called, so a hand that begins with him runs late.
    opening = 4 if called else 1 if SWAP_FEE else 0
    reply = 6 if called else 4 if FINE else opening + 1
    staked = {"north": ANTE, "south": ANTE}
    if play.ask(opening, "north", ["check", "bet"]) == "check":
        play.tell("south", "northchecked")
        answer = play.ask(reply, "south", ["check", "bet"])
        staked["south"] += SOUTH_BET if answer == "bet" else 0
    else:
        staked["north"] += NORTH_BET
        play.tell("south", "northbet")
        if PEEK_FEE and south != NO_PEEK and cautioned is None:
            peeked = play.ask(opening + 1, "south", ["peek", "decline"]) == "peek"
        if peeked and not called:
            cautioned = "south" if objects(play, widow) else None
            play.tell("south", "objected" if cautioned else "allowed")
        if peeked and cautioned is None:
            says = RANK[widow] > RANK[south] if PEEK_HIGHER else RANK[widow] < RANK[south]
            if stock == SMUDGE and play.happens(SMUDGE_PERCENT / 100):
                says = not says
            play.tell("south", "toldyes" if says else "toldno")
        may_raise = RAISE_BY and cautioned != "south"
        answer = play.ask(reply, "south", ["fold", "call", "raise"] if may_raise else ["fold", "call"])
        staked["south"] += {"fold": 0, "call": NORTH_BET, "raise": NORTH_BET + RAISE_BY}[answer]
    folder = "south" if answer == "fold" else None
    if answer in ("bet", "raise"):
        if BELL_RANK:
            play.tell("north", "bellrang" if peeked != (south == BELL_RANK) else "bellsilent")
        if play.ask(reply + 1, "north", ["fold", "call"]) == "fold":
            folder = "north"
        else:
            staked["north"] = staked["south"]
    cards = {"north": RANK[north], "south": RANK[south]}
    gain = settle(cards, min(staked.values()), folder, cautioned, swap_fee, peeked)
    if not FINE:
        return gain
    if folder:
        play.record(play.memory[folder], showdown(cards, max(staked.values()), cautioned) == folder)
    if "steward" in play.memory:
        play.record(play.memory["steward"], lambda: charge(play, folder))
    return lambda: charged(play, gain, folder)


def charge(play, folder):
    return TIMIDITY * play.expected(play.memory[folder]) if folder else 0


def charged(play, gain, folder):
    if folder:
        gain[folder] -= charge(play, folder)
    if "steward" in play.memory:
        gain["steward"] += STEWARD_TIMES * play.expected(play.memory["steward"])
    return gain


def showdown(cards, stake, cautioned):
    if cards["north"] == cards["south"]:
        return OTHER[cautioned] if cautioned else TIE_WINNER
    low, high = ("north", "south") if cards["north"] < cards["south"] else ("south", "north")
    is_jack_and_king = (cards[low], cards[high]) == (RANK["jack"], RANK["king"])
    is_upset = is_jack_and_king and (stake > ANTE) == UPSET_AFTER_BET and cautioned != low
    return low if is_upset else high


def settle(cards, stake, folder, cautioned, swap_fee, peeked):
    winner = OTHER[folder] if folder else showdown(cards, stake, cautioned)
    loser = OTHER[winner]
    pot = 2 * stake + swap_fee
    rake = pot // RAKE_PER if RAKE_PER and (stake > ANTE or not folder) else 0
    if RAKE_CAP and not cautioned:
        rake = min(rake, RAKE_CAP)
    gain = {"north": -stake - swap_fee, "south": -stake}
    gain[winner] += pot - rake
    if peeked and cautioned != "south" and folder != "south":
        gain["south"] -= PEEK_FEE
        gain["north"] += PEEK_FEE
    if folder and cautioned != winner and showdown(cards, stake, cautioned) == folder:
        gain[loser] -= BLUFF_BONUS
        gain[winner] += BLUFF_BONUS
    if not FINE:
        return gain
    excess = max(0, -gain[loser] - (ANTE + NORTH_BET + LOSS_MARGIN)) if cautioned != loser else 0
    gain[loser] += excess
    gain[winner] -= excess
    gain["steward"] = (rake + 1) // 2
    if cautioned == winner:
        gain[winner] -= min(FINE, max(0, gain[winner]))
    if cautioned:
        gain["steward"] += STEWARD_PRIZE if cards[cautioned] > cards[OTHER[cautioned]] else -1
    return gain


agents = {
    "north": ["keep", "swap"] * bool(SWAP_FEE) + ["check", "bet", "fold", "call"],
    "south": ["peek", "decline"] * bool(PEEK_FEE)
    + ["check", "bet", "fold", "call"]
    + ["raise"] * bool(RAISE_BY),
}
if FINE:
    agents["steward"] = ["allow", "object"]
start, step, moves, terminal = timetabled(rules)
horizon = 8
