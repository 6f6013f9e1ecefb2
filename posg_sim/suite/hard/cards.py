"""Cards: one hand of a poker-like game."""

from collections.abc import Iterator

from posg_sim.suite.hard.family import GROUND_RULES, RECKONING, Fact, Family, counted, when

_RANKS = ("jack", "queen", "king")


def _chips(number: int) -> str:
    return counted(number, "chip")


class Cards(Family):
    twin = Fact(_RANKS)
    ante = Fact([1, 2])
    north_bet = Fact([2, 3, 4], [3, 4])
    south_bet = Fact([1, 2, 3])
    upset_after_bet = Fact([True, False])
    tie_winner = Fact(["north", "south"])
    redealt = Fact([""], ["north", "south"])
    no_swap = Fact([""], _RANKS)
    swap_fee = Fact([0], [1, 2])
    raise_by = Fact([0], [3, 4])
    rake_per = Fact([0], [3, 4])
    bluff_bonus = Fact([0], [1, 2])
    no_peek = Fact([""], [""], _RANKS)
    peek_fee = Fact([0], [0], [1, 2])
    peek_higher = Fact([True], [True], [True, False])
    bell_rank = Fact([""], [""], _RANKS)
    call_on_higher = Fact([True], [True], [True, False])
    steward_sees = Fact([""], [""], _RANKS)
    smudge = Fact([""], [""], _RANKS)
    smudge_percent = Fact([0], [0], [20, 25, 40])
    rake_cap = Fact([0], [0], [2, 3])
    fine = Fact([0], [0], [1, 2])
    loss_margin = Fact([0], [0], [3, 4])
    steward_prize = Fact([0], [0], [2, 3, 4])
    timidity = Fact([0], [0], [2, 3, 4])
    steward_times = Fact([0], [0], [2, 3])

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        lowest = when(top, "The ten ranks lowest, then jacks, then queens,", "Jacks rank lowest")
        yield f"""North and South play one hand of cards{when(top, ", under the eye of a steward")}. The pack
            has {when(top, "five cards: a ten,", "four cards:")} a jack, a queen, a king and a second
            {self.twin}. {lowest} and kings highest, and the two {self.twin}s cannot be told apart. Each
            player puts an ante of {_chips(self.ante)} into the pot. The pack is shuffled, each player is
            dealt one card, and {when(top, "two more", "the other two")} are laid face down as the widow and
            the stock. {when(top, "The fifth card is put away unseen.")} Each player looks at his own card."""
        if middle:
            yield f"""Before the betting, North chooses to keep his card or to swap it, unless it is a
                {self.no_swap}, which he must keep. If he swaps, he takes the widow and looks at it, and his
                old card becomes the widow. South does not see whether North had this choice, or what he
                chose. From then on, North's card and the widow mean the cards that are now in those
                places."""
        yield f"""North opens the betting: he checks, or bets {_chips(self.north_bet)}. After a check, South
            checks too, or bets {_chips(self.south_bet)}. After North's bet, South folds or
            calls{when(middle, f", or raises by matching the bet and adding {_chips(self.raise_by)}")}. If
            South bets{when(middle, " or raises")}, North folds or calls. To call is to match what the other
            has bet in all. Bets go into the pot, and both players see every one of these betting moves. A
            player who folds loses the hand, and whatever part of the other's bets he has not matched is taken
            out of the pot and handed back. After a call or two checks there is a showdown. The winner of the
            hand takes the pot."""
        if top:
            yield from self._peek_and_steward()
        yield f"""At a showdown the higher card wins, and {self.tie_winner.title()} wins if the ranks are
            equal. But a jack beats a king if {when(self.upset_after_bet, "a bet", "no bet")} has been matched
            in the hand. Antes are not bets."""
        if middle:
            yield from self._house_rules()
        if top:
            yield from self._cautions()
        yield f"""Each player's payoff is the number of chips that he gains in all, a loss being
            negative{when(top, ", and so is the steward's")}. Nobody runs short of chips. {GROUND_RULES}"""

    def _peek_and_steward(self) -> Iterator[str]:
        yield f"""When North has opened with a bet, and before answering it, South chooses whether to peek or
            to decline, unless he holds a {self.no_peek}. North does not see whether South had this choice, or
            what he chose. A player who peeks is not shown a card: he is told, yes or no, whether the widow
            ranks strictly {when(self.peek_higher, "higher", "lower")} than his own card. The answer is true,
            except that when the stock is a {self.smudge} it is reversed with a chance of
            {self.smudge_percent}%."""
        yield f"""The steward sits in another room and is called at most once in the hand. He is called
            straight after a swap that gives North a strictly {when(self.call_on_higher, "higher", "lower")}
            card than he had. If he has not been called for that, he is called when South chooses to peek,
            before any answer is given. He is told only whether or not the widow is a {self.steward_sees}. He
            is not told whose move he was called for, and cannot tell how far the hand has gone. He chooses to
            allow or to object, and if he objects, the player whose move it was is cautioned. When he is
            called for a swap, both players at once learn that he was called and what he chose. When he is
            called for a peek, only South learns these things."""
        yield f"""Just before North answers a bet or a raise by South, a bell that only North hears rings if
            exactly one of two things is so: South chose to peek, or South holds a {self.bell_rank}. Otherwise
            it stays silent."""

    def _house_rules(self) -> Iterator[str]:
        top = self.level == 3
        yield f"""House rules. If the deal gives both players a {self.twin}, then before anyone looks,
            {self.redealt.title()}'s card, the widow and the stock are shuffled together and dealt again to
            those three places. This is done only once, whatever comes of it, and nobody learns whether it was
            done. A swap costs North {_chips(self.swap_fee)}, which he adds to the pot when the hand is over,
            before any rake is taken; this is not a bet. The swap is free if the two cards were of the same
            rank.
            {when(top, f"A peek costs South {_chips(self.peek_fee)}, paid to North and not into the pot.")}
            {when(top, "It is free if South goes on to fold.")}"""
        yield f"""Before the winner takes the pot, the house takes from it a rake of one chip for every full
            {self.rake_per} chips in it{when(top, f", but no more than {_chips(self.rake_cap)}")}. There is no
            rake if the hand ends in a fold and no bet has been matched; a raise matches the bet that it
            answers. A player who folds must also pay the other a bonus of {_chips(self.bluff_bonus)}, outside
            the pot, if he would have won a showdown held at that moment, under all the rules for showdowns
            and with only the bets matched so far."""

    def _cautions(self) -> Iterator[str]:
        limit = self.ante + self.north_bet + self.loss_margin
        yield f"""The table has a limit. If the loser of the hand is down by more than {_chips(limit)},
            counting ante, bets, the costs of a swap or a peek whether paid or received, and any bonus, the
            winner pays him back the excess. The rake is not worked out again."""
        yield f"""Cautions override the rules above. A swap stands even if it is objected to, but once North
            is cautioned, South is not offered a peek. A peek that is objected to gets no answer and costs
            nothing, though it still counts for the bell. A cautioned player may not raise. At a showdown he
            loses if the ranks are equal, and his jack never beats a king. No bonus is due to him, though he
            may have to pay one, and the table's limit does not protect him. In a hand with a caution, the
            rake has no upper limit. Last of all, a cautioned player who has won the hand pays the house a
            fine of {_chips(self.fine)}, or his net gain on the hand if that is less, and nothing if he has no
            net gain."""
        yield f"""The house pays the steward half of the rake, rounded up, whether or not he was called. If he
            objected, it pays him {_chips(self.steward_prize)} more if the cautioned player's card ranks
            strictly higher than the other player's, whoever won and however the hand ended; for any other
            objection the steward pays the house 1 chip."""
        yield f"""{RECKONING} A player who folds pays the house a charge for timidity, which does not count
            towards the table's limit. It is {_chips(self.timidity)} times the chance, reckoned on what he
            knew at that choice, that he would have won the showdown had he called instead. A steward who was
            called is also paid by the house {self.steward_times} times the expected charge for timidity in
            this hand, reckoned on what he knew at his choice and given the option that he took. A hand with
            no fold counts as a charge of 0."""
