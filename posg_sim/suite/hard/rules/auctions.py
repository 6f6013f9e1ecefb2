"""A sealed-bid sale with linked appraisals, and invitations to raise whose order Ben cannot tell."""

from posg_sim.suite.hard.rules.timetable import timetabled

GENUINE_PERCENT = 40
RIGHT_PERCENT = 75
ADA_VALUE = 14
BEN_VALUE = 16
COPY_VALUE = 2
LOW = 5
GAP = 2
LOW_TIE = "ada"
ENTRY_FEE = 1
SHARED_PERCENT = 30
RAISER_WINS_TIE = True
PREMIUM_PERCENT = 30
MEMBER = "ben"
DISCOUNT = 2
RAISE_FEE = 1
FOOLED_PERCENT = 40
PREMIUM_CAP = 3
KEEP_VALUE = 7
FORFEIT = 3
ENVIOUS = "ada"
ENVY = 2
SIGNAL_MARGIN = 0
COMMISSION_PER = 4
CONSOLATION = 5
DUTY_TIMES = 2
UNSURE_PERCENT = 10
PUZZLED_PERCENT = 25

HIGH = LOW + GAP
OTHER = {"ada": "ben", "ben": "ada"}
HAS_SELLER = bool(FORFEIT)


def appraisals(genuine):
    """What each bidder's says."""
    says = (RIGHT_PERCENT if genuine else FOOLED_PERCENT or 100 - RIGHT_PERCENT) / 100
    unsure, shared = (UNSURE_PERCENT if genuine else PUZZLED_PERCENT) / 100, SHARED_PERCENT / 100
    one = {"genuine": says, "copy": 1 - says - unsure, "unsure": unsure}
    return {(a, b): one[a] * ((1 - shared) * one[b] + shared * (a == b)) for a in one for b in one}


def raises(play, bidder, is_second, bids):
    step = 2 + is_second
    if HAS_SELLER and bidder == "ben":
        step = 4  # he cannot tell where he comes, so the others go before and after this
        play.tell("ben", "adahigh" if bids["ada"] >= HIGH else "adabelow")
    else:
        step = 3 + 2 * is_second if HAS_SELLER else step
        play.tell(bidder, "rivalraised" if is_second else "rivalunchanged")
    is_raised = play.ask(step, bidder, ["stand", "raise"]) == "raise"
    bids[bidder] += GAP * is_raised
    return is_raised


def rules(play):
    genuine = play.happens(GENUINE_PERCENT / 100)
    ada_says, ben_says = play.draw(appraisals(genuine))
    says, bids = {"ada": ada_says, "ben": ben_says}, {}
    play.tell("seller", "isgenuine" if genuine else "iscopy")
    for step, bidder in enumerate(OTHER):
        play.tell(bidder, f"says{says[bidder]}")
        bids[bidder] = {"pass": 0, "low": LOW, "high": HIGH}[play.ask(step, bidder, ["pass", "low", "high"])]
    gain = {bidder: -ENTRY_FEE if bids[bidder] else 0 for bidder in OTHER}
    leader = "ada" if bids["ada"] > bids["ben"] else "ben"
    if bids["ada"] == bids["ben"]:
        leader = LOW_TIE if bids["ada"] == LOW else OTHER[LOW_TIE]
    raised, pressed, sold, price = [], False, bids[leader] > 0, LOW - 1
    if bids[OTHER[leader]]:
        while RAISE_FEE and len(raised) < 2 and raises(play, OTHER[leader], bool(raised), bids):
            raised.append(OTHER[leader])
            if bids[raised[-1]] == bids[leader] and not RAISER_WINS_TIE:
                break
            leader = raised[-1]
        price = min(bids[OTHER[leader]] + 1, bids[leader])
        if HAS_SELLER:
            play.tell("seller", "priceabove" if price > HIGH + SIGNAL_MARGIN else "pricewithin")
            if play.ask(6, "seller", ["confirm", "withdraw"]) == "withdraw":
                sold = False
                forfeit = min(FORFEIT, price // 3)
                gain[OTHER[leader]] += ENTRY_FEE
                gain[leader] += forfeit
                gain["seller"] = -forfeit
    elif sold and HAS_SELLER:
        play.tell("seller", f"only{leader}")
        pressed = play.ask(2, "seller", ["accept", "press"]) == "press"
        if pressed and raises(play, leader, False, bids):
            raised, price = [leader], bids[leader] - 1
        elif pressed:
            sold = bids[leader] == HIGH
    for bidder in raised:
        gain[bidder] -= 0 if pressed or (sold and bidder == leader and len(raised) == 2) else RAISE_FEE
    earned = KEEP_VALUE if genuine else 0
    if sold:
        earned = pay(gain, leader, price, genuine, says[leader] == "genuine", leader in raised, pressed)
    if not HAS_SELLER:
        return gain
    gain["seller"] = gain.get("seller", 0) + earned
    for bidder in raised:
        play.record(play.memory[bidder], sold and genuine and bidder == leader)
    if "seller" in play.memory:
        play.record(play.memory["seller"], lambda: sum(consolation(play, bidder) for bidder in OTHER))
    return lambda: consoled(play, gain)


def consolation(play, bidder):
    *knew, choice = play.memory[bidder]
    return CONSOLATION * play.expected((*knew, "raise")) if choice == "stand" else 0


def consoled(play, gain):
    for bidder in OTHER:
        gain[bidder] += consolation(play, bidder)
    if "seller" in play.memory:
        gain["seller"] -= DUTY_TIMES * play.expected(play.memory["seller"])
    return gain


def pay(gain, buyer, price, genuine, said_genuine, has_raised, pressed):
    """Adds the sale to the bidders' gains, and returns the seller's."""
    premium = (price * PREMIUM_PERCENT + 99) // 100
    if PREMIUM_CAP and not has_raised:
        premium = min(premium, PREMIUM_CAP)
    paid = price - (DISCOUNT if buyer == MEMBER and not has_raised else 0)
    is_covered = RAISE_FEE and not genuine and said_genuine and (pressed or not has_raised)
    refund = paid // 2 if is_covered else 0
    worth = {"ada": ADA_VALUE, "ben": BEN_VALUE}[buyer] if genuine else COPY_VALUE
    gain[buyer] += worth - paid - premium + refund
    if OTHER[buyer] == ENVIOUS and genuine and gain[ENVIOUS] < 0:  # only one who bid has paid a fee
        gain[ENVIOUS] -= ENVY
    commission = max(1, (price - refund) // COMMISSION_PER) if COMMISSION_PER else 0
    return price - refund - commission


agents = {bidder: ["pass", "low", "high"] + ["stand", "raise"] * bool(RAISE_FEE) for bidder in OTHER}
if HAS_SELLER:
    agents["seller"] = ["accept", "press", "confirm", "withdraw"]
start, step, moves, terminal = timetabled(rules)
horizon = 7
