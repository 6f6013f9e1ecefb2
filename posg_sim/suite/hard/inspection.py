"""Inspection: a carrier takes a cart past customs officers."""

from collections.abc import Iterator

from posg_sim.suite.hard.family import GROUND_RULES, RECKONING, Fact, Family, counted, when


def _coins(number: int) -> str:
    return counted(number, "coin")


class Inspection(Family):
    wool_profit = Fact([3, 4, 5])
    brandy_profit = Fact([12, 14, 17])
    tip_percent = Fact([50, 60, 70])
    false_tip_percent = Fact([10, 20, 25])
    hidden_percent = Fact([20, 30, 40])
    fine = Fact([7, 9], [7, 9], [7, 8, 9])
    search_cost = Fact([1, 2])
    compensation = Fact([1, 2, 3])
    bribe = Fact([2, 3, 4])
    copy_percent = Fact([0], [40, 50, 75])
    clerk_percent = Fact([0], [25, 50, 60])
    open_cost = Fact([0], [1, 2, 3])
    neglect = Fact([0], [1, 2, 3])
    salvage = Fact([0], [1, 2])
    bond = Fact([0], [0], [1, 2, 3])
    surcharge = Fact([0], [0], [2, 3])
    fine_cap = Fact([0], [0], [12, 13])
    appeal_costs = Fact([0], [0], [2, 3, 4])
    delay = Fact([0], [0], [1, 2])
    review_prize = Fact([0], [0], [1, 2])
    diligence = Fact([0], [0], [2, 3, 4])
    relief = Fact([0], [0], [3, 4, 5])

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        officers = when(middle, "two customs officers, a sergeant and a clerk", "a customs sergeant")
        copy = f"""If he gets one, then with a chance of {self.copy_percent}% the clerk gets a copy; she gets
            no tip in any other way. Each officer knows from the start whether he or she has a tip, but is not
            told whether the other has."""
        yield f"""A carrier takes a cart to market through a district watched by {officers}. The carrier
            secretly loads it with wool, which is lawful, or with brandy, which is not. Bringing wool to
            market earns him {_coins(self.wool_profit)}, and brandy {self.brandy_profit}. The sergeant then
            gets an anonymous tip with a chance of {self.tip_percent}% if the load is brandy, and
            {self.false_tip_percent}% if it is wool. {when(middle, copy)} The carrier does not learn of any
            tip."""
        if top:
            yield """As he loads, the carrier also secretly chooses his route: the bridge, the ford or the
                canal. By the bridge he comes first to the sergeant and then to the clerk. By the ford or the
                canal he comes straight to the clerk. Neither officer is told the route, or hears of the
                cart's dealings with the other, except by the marks and appeals described below."""
        elif middle:
            yield """The cart comes first to the sergeant and then to the clerk, who hears nothing of what
                passed between carrier and sergeant except by the marks described below."""
        yield f"""Whenever he comes to the sergeant, with any load{when(top, " or none")}, the carrier
            chooses to offer a bribe of {_coins(self.bribe)} or to refrain. The sergeant sees which, and
            chooses to wave the cart on or to search it. An offered bribe is paid if he waves the cart on, and
            not if he searches. A search costs the sergeant {_coins(self.search_cost)}. Brandy is well hidden
            with a chance of {self.hidden_percent}%; this is settled once, at loading, and nobody is told, not
            even the carrier. A search finds brandy unless it is well hidden. Brandy that is found is seized,
            which ends the journey, and earns the carrier nothing. A cart that has passed
            {when(middle, "its last officer", "the sergeant")} without a seizure goes to market."""
        if middle:
            yield from self._clerk()
        yield from self._penalties()
        if top:
            yield from self._appeals()
        yield f"""Each one's payoff is the coins that he{when(middle, " or she")} earns or receives, less
            those paid or spent. Fines go to the Crown, which pays the rewards and only follows the rules.
            {GROUND_RULES}"""

    def _clerk(self) -> Iterator[str]:
        top = self.level == 3
        canal = f"""A cart that goes by the canal is given the very same seal as it sets out, for a fee of
            {_coins(self.bond)} that the carrier never gets back. A cart that comes by the ford has no
            mark."""
        yield f"""The sergeant chalks a cart that he waves on, and seals one that he has searched without
            finding anything. {when(top, canal)} The clerk sees the mark on a cart that comes to her, and
            chooses to clear it or to open it. Opening costs her {_coins(self.open_cost)}. It always finds
            brandy that is not well hidden, and finds well hidden brandy with a chance of
            {self.clerk_percent}%."""
        if top:
            yield """For a cart with no mark, and only for such a cart, the clerk has a third option: to refer
                it to the sergeant, unopened and still unmarked. He deals with it as with any other, and
                cannot tell it from a cart that has come by the bridge. It does not return to the clerk."""
        yield f"""The carrier sees what each officer does with his cart. On the way from one officer to the
            other{when(top, ", in either direction")}, a carrier who has brandy chooses, unseen, to keep it or
            to dump it. If he dumps it, he goes on as before with an empty cart, which looks like any other
            and in which nothing can be found, and earns just {_coins(self.salvage)} for the casks."""

    def _penalties(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        sealed = f"""It is {_coins(self.surcharge)} more if the clerk made the seizure from a sealed cart. No
            fine is more than {_coins(self.fine_cap)}."""
        neglect = f"""If the clerk seizes brandy from a cart that was waved on, the sergeant pays the Crown a
            penalty of {_coins(self.neglect)}, and hands over to it any bribe that he took as well."""
        yield f"""After a seizure the carrier pays a fine. The basic fine is {_coins(self.fine)}. It is
            doubled if the carrier offered a
            bribe{when(middle, " and it was the sergeant who made the seizure")}. {when(top, sealed)} The
            {when(middle, "officer who made the seizure", "sergeant")} is rewarded with half of the fine that
            is paid, rounded down. {when(middle, neglect)}"""
        if not middle:
            yield f"""If the sergeant searches a load of wool without having had a tip, he pays the carrier
                {_coins(self.compensation)} in compensation."""
            return
        yield f"""An officer who searches or opens a load of wool without having had a tip of his or her own
            pays the carrier {_coins(self.compensation)} in compensation. Both may have to. Nothing is due for
            an empty cart."""
        if top:
            yield f"""Referrals change two things. Any compensation that the sergeant owes for a referred cart
                is paid by the clerk instead, whether or not she had a tip. And if he seizes brandy from a
                referred cart, half of his reward, rounded up, goes to her instead. Each search, opening or
                referral is also a delay, which takes {_coins(self.delay)} off what the load earns if it
                reaches market. Wool loses this only once, however many delays there are, and the sum for the
                casks is never reduced."""

    def _appeals(self) -> Iterator[str]:
        yield f"""After a seizure, the carrier chooses to pay or to appeal. An appeal is heard by the officer
            who did not make the seizure, whether or not that officer has met the cart. The officer is told
            only that the other has seized brandy and whether or not the fine is above the basic fine, and
            chooses to uphold the fine or to reduce it. If it is upheld, the carrier also pays the Crown costs
            of {_coins(self.appeal_costs)}, which are no part of the fine. If it is reduced, the fine is
            halved, after the upper limit has been applied, and rounded up; the sergeant is then excused any
            penalty and keeps any bribe that he took, and the clerk gets no share of his reward. The Crown
            pays whoever hears the appeal {_coins(self.review_prize)} for upholding if both officers had a
            tip, and the same for reducing if they did not both have one."""
        yield f"""{RECKONING} The grounds for a search or an opening are the chance, reckoned on what the
            officer knew at that choice, that there was brandy in the cart at that moment. For each search or
            opening, whatever it finds, the Crown pays the officer {_coins(self.diligence)} times its grounds.
            It also pays relief to a carrier who appeals, whatever the ruling, which alters neither the fine
            nor any reward. The relief is {_coins(self.relief)} times the expected amount by which the grounds
            for the search or opening that led to the seizure fall short of 1, reckoned on what the carrier
            knew when he chose to appeal."""
