"""Auctions: a painting of uncertain worth is sold by sealed bids."""

from collections.abc import Iterator

from posg_sim.suite.hard.family import GROUND_RULES, RECKONING, Fact, Family, counted, when

_BIDDERS = ("ada", "ben")


def _crowns(number: int) -> str:
    return counted(number, "crown")


class Auctions(Family):
    genuine_percent = Fact([30, 40, 60])
    right_percent = Fact([70, 75, 80])
    ada_value = Fact([14, 17, 20])
    ben_value = Fact([15, 16, 19])
    copy_value = Fact([1, 2, 3])
    low = Fact([6, 7])
    gap = Fact([3, 4])
    low_tie = Fact(_BIDDERS)
    entry_fee = Fact([1, 2])
    shared_percent = Fact([0], [20, 30, 50])
    raiser_wins_tie = Fact([True], [True, False])
    premium_percent = Fact([0], [25, 40], [35, 45])
    member = Fact([""], _BIDDERS)
    discount = Fact([0], [1, 2, 3])
    raise_fee = Fact([0], [1, 2])
    fooled_percent = Fact([0], [0], [35, 40, 45])
    premium_cap = Fact([0], [0], [2, 3])
    keep_value = Fact([0], [0], [6, 8, 9])
    forfeit = Fact([0], [0], [2, 3])
    envious = Fact([""], [""], _BIDDERS)
    envy = Fact([0], [0], [1, 2, 3])
    signal_margin = Fact([0], [0], [-1, 0])
    commission_per = Fact([0], [0], [3, 4])
    consolation = Fact([0], [0], [3, 4, 5])
    duty_times = Fact([0], [0], [2, 3])
    unsure_percent = Fact([0], [0], [10, 15])
    puzzled_percent = Fact([0], [0], [20, 25])

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        high, first = self.low + self.gap, self.low_tie.title()
        second = "Ben" if first == "Ada" else "Ada"
        yield f"""An auction house offers one painting to two bidders, Ada and
            Ben{when(top, ", on behalf of a seller")}. It is genuine with a chance of {self.genuine_percent}%,
            and otherwise a copy. {when(top, "Only the seller knows which.", "Neither bidder knows which.")}
            If genuine, it is worth {_crowns(self.ada_value)} to Ada and {self.ben_value} to Ben. A copy is
            worth {_crowns(self.copy_value)} to either. Each bidder privately reads an appraisal, which says
            {when(top, "genuine, copy or unsure", "genuine or copy")}. {self._appraisals()}"""
        yield f"""Each bidder then hands in a sealed form, which the other does not see: pass, a low bid of
            {_crowns(self.low)}, or a high bid of {high}. A pass is no bid. Whoever bids pays the house an
            entry fee of {_crowns(self.entry_fee)}, win or lose. If both pass, the painting is unsold.
            Otherwise the highest or only bid leads. {first} leads if both bid low, and {second} if both bid
            high."""
        if middle:
            yield from self._invitations()
        yield f"""The bidder who leads at the end buys the
            painting{when(top, ", unless it is withdrawn or unsold")}. With two bids, the price is the other
            bidder's bid plus 1 crown, but never more than the buyer's own
            bid{when(middle, ", both as they stand after any raises")}. With one bid, the price is
            {_crowns(self.low - 1)}{when(top, ", unless that bid was raised")}."""
        if top:
            yield from self._seller()
        if middle:
            yield from self._conditions()
        if top:
            yield f"""{RECKONING} The house pays a consolation to a bidder who is invited and stands, whatever
                becomes of the painting. It is {_crowns(self.consolation)} times the chance, reckoned on what
                the bidder knew at that choice, that by raising instead he or she would have ended as the
                buyer of a genuine painting. A seller who has made a choice pays the house a duty, whether or
                not there is a sale. It is {self.duty_times} times the expected total of consolation due in
                this auction, reckoned on what he knew at his choice and given the option that he took. An
                auction with no consolation counts as 0."""
        yield f"""A bidder's payoff is the painting's worth to that bidder, if he or she buys it, plus all
            money received, less all money paid. {self._other_payoffs() if top else ""} The house only follows
            the rules. {GROUND_RULES}"""

    def _appraisals(self) -> str:
        accuracy = f"An appraiser is right with a chance of {self.right_percent}%, whatever the painting is."
        if self.level == 1:
            return f"The two come from different appraisers. {accuracy}"
        if self.level == 3:
            accuracy = f"""An appraiser calls a genuine painting genuine with a chance of
                {self.right_percent}%, and calls a copy genuine with a chance of {self.fooled_percent}%. He is
                unsure of a genuine painting with a chance of {self.unsure_percent}%, and of a copy with a
                chance of {self.puzzled_percent}%. In every other case he says copy."""
        return f"""With a chance of {self.shared_percent}% the house saves trouble and gives both bidders the
            same appraiser's single opinion; otherwise two appraisers judge independently. Nobody learns which
            was done. {accuracy}"""

    def _invitations(self) -> Iterator[str]:
        tie = when(self.raiser_wins_tie, "takes the lead", "does not take the lead")
        yield f"""If both have bid, the one who does not lead is invited to stand or to raise. A raise adds
            {_crowns(self.gap)} to one's own bid. It takes the lead if the bid is then higher than the
            other's; a raise that only draws level {tie}. If the raise takes the lead, the other bidder is
            invited in turn, on the same terms. Nobody is invited twice."""
        if self.level == 2:
            yield """With an invitation, a bidder is told whether the other has raised, and nothing about the
                size of the other's bid."""
            return
        yield f"""Invitations are private, and the house words them alike whatever their occasion. With hers,
            Ada is told only whether or not Ben has raised. With his, Ben is told only whether or not Ada has
            a bid that now stands at {_crowns(self.low + self.gap)} or more; he is not told whether she has
            been invited before him."""

    def _seller(self) -> Iterator[str]:
        yield """If exactly one bidder has bid, the seller is told who it is, but not the amount, and chooses
            to accept or to press. If he accepts, the painting is sold. If he presses, that bidder is invited
            to stand or to raise, and is not told that the invitation comes from the seller or that there is
            no other bid. After a raise the painting is sold, and the price is the raised bid less 1 crown. If
            the bidder stands, it is sold if the bid was high, and unsold if it was low."""
        yield f"""If both have bid, then once the invitations are over the seller is told that there were two
            bids, and whether or not the price is more than
            {_crowns(self.low + self.gap + self.signal_margin)}. He is not told who leads or who raised. He
            chooses to confirm the sale or to withdraw the painting. If he withdraws it, he pays the leader a
            third of the price, rounded down, but at most {_crowns(self.forfeit)}, and the house returns the
            other bidder's entry fee."""

    def _conditions(self) -> Iterator[str]:
        top = self.level == 3
        member = self.member.title()
        cap = f"For a buyer who has not raised, the premium is at most {_crowns(self.premium_cap)}."
        yield f"""Conditions of sale. On top of the price, the buyer pays the house a premium of
            {self.premium_percent}% of the price, rounded up to a whole crown. {when(top, cap)} {member} is a
            member of the house, and as a buyer who has not raised pays {_crowns(self.discount)} less. The
            house bears this discount, which does not alter the price as these rules use the word. Each raise
            costs the bidder who makes it a fee of {_crowns(self.raise_fee)}, paid to the house. The fee is
            waived for a bidder who buys the painting after both have
            raised{when(top, ", and for one whom the seller pressed")}."""
        yield f"""The truth about the painting comes out after the sale. If it is a copy and the buyer's own
            appraisal said genuine, {when(top, "the seller", "the house")} refunds the buyer half of what
            remains of the price after any discount, rounded down. The premium and fees are not refunded. A
            buyer who has raised gets no refund{when(top, ", unless the seller pressed for that raise")}."""

    def _other_payoffs(self) -> str:
        envious = self.envious.title()
        return f"""{envious}'s payoff is lower by a further {self.envy} if {envious} has bid, and the other
            bidder buys the painting, and it is genuine. From a sale the seller gets the price, less any
            refund, less the house's commission. The commission is 1 crown for every full
            {self.commission_per} crowns of the price less any refund, and at least 1 crown. A painting that
            stays with the seller, withdrawn or unsold, is worth {_crowns(self.keep_value)} to him if genuine
            and nothing if a copy. His payoff is what he gets from the sale or the worth of what he keeps,
            less any payment for withdrawing and any duty."""
