"""Queues: a baker and a brewer wait their turn at a windmill, for many days."""

from collections.abc import Iterator

from posg_sim.suite.hard.family import Fact, Family, when
from posg_sim.suite.hard.rounds import long_rules


def _rolls(rolls: tuple[int, ...]) -> str:
    return f"{', '.join(map(str, rolls[:-1]))} or {rolls[-1]}"


class Queues(Family):
    days = Fact([50, 100, 150], [30, 40, 50], [20, 25])
    discount = Fact([1.0, 0.98], [1.0])
    first_holder = Fact(["baker", "brewer"])
    token_passes = Fact(["tie", "day"], ["tie", "refusal"])
    wind_from = Fact([3, 4, 5], [3, 4])
    fresh = Fact([9, 10, 12])
    stale = Fact([6, 7])
    cart = Fact([1, 2])
    rent = Fact([1, 2])
    salvage = Fact([1, 3])
    toll = Fact([0], [0], [2, 3])
    stranger_rolls = Fact[tuple[int, ...]]([()], [(2, 5, 6), (1, 2, 6), (2, 4, 6)])
    fee = Fact([0], [3, 5])
    lame_percent = Fact([0], [25, 40], [0])
    leavers_first = Fact([True], [True, False])
    refund_rounds_up = Fact([True], [True, False])
    stranger_quits = Fact([True], [True, False])
    damp_rolls = Fact[tuple[int, ...]]([()], [()], [(1, 5), (2, 6), (1, 2, 5)])
    hire = Fact([0], [0], [1, 2])
    spared = Fact([False], [False], [True, False])
    amends = Fact([0], [0], [1, 2])
    idle_horse = Fact([""], [""], ["old", "fresh"])
    rent_on_spoilt = Fact([True], [True], [True, False])

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        yield f"""A baker and a brewer are the customers of a windmill for {self.days}
            days{when(top, ", and the miller is a third player")}. Sacks wait there in a line with two places,
            which is empty at first; when a sack leaves the first place, the one behind it moves up. Each
            morning both customers choose at the same time. One who has no sack at the mill chooses to bring
            one or to skip the day. One who has a sack there chooses to keep it there or to withdraw it, and
            cannot bring another that day. To bring a sack costs {self.cart}, and a withdrawn sack is sold for
            {self.salvage}."""
        yield self._arrivals()
        if middle:
            yield self._horse()
        toll = f"""The miller gains a toll of {self.toll} for every sack that is ground, a stranger's too, and
            a customer pays it for his own."""
        yield f"""Every afternoon{when(middle, ", after any offers,")} one fair six-sided die is rolled, out
            of sight. The day is windy if it shows {self.wind_from} or more, and otherwise calm. On a windy
            day the first sack in the line, if there is one, is
            ground{when(middle, ", unless a customer has accepted the horse")}. No more than one sack is ever
            ground in a day, and it leaves the mill at once. A customer's sack is fresh on the day that he
            brings it, and old on every later day. He gains {self.fresh} if it is ground fresh, and
            {self.stale} if it is ground old. {when(top, toll)} At the end of each day, the last included, a
            customer whose sack is still in the line pays {self.rent} in rent to the parish."""
        if middle:
            yield self._evening()
        yield self._reports()
        if top:
            yield self._customs()
        yield f"""Each one's payoff for a day is all that he gains on that day, less all that he pays. Sacks
            that are left at the end are worth nothing. {long_rules("day", self.discount)}"""

    def _arrivals(self) -> str:
        passes = {
            "day": "every morning, once any sacks have joined the line, whatever the customers chose",
            "tie": "after every morning on which both brought a sack, and at no other time",
            "refusal": "after a morning on which both brought a sack and just one was refused, and only then",
        }
        room = when(
            self.leavers_first,
            "Withdrawn sacks leave before new ones arrive, so their places can be taken that same morning.",
            "Withdrawn sacks leave only after the new ones have been let in or refused.",
        )
        full = f"""A sack that finds the line full is refused: it goes home, and its cost is not returned.
            {room}"""
        return f"""A new sack joins the back of the line. If both customers bring one, the holder of a token
            goes first. The {self.first_holder} holds it at the start, and it passes to the other customer
            {passes[self.token_passes]}. The mill keeps track of it, and the customers are not told when it
            passes. {when(self.level >= 2, full)}"""

    def _horse(self) -> str:
        if self.level == 2:
            offer = f"""Each day the mill's horse is lame with a chance of {self.lame_percent}%, which the
                customers do not see. Unless it is lame, it is offered at noon to the customer whose sack is
                furthest back in the line, if either has one there, and to nobody else."""
        else:
            offer = f"""Each morning, while the customers are choosing, the miller chooses to hire a horse for
                that day, which costs him {self.hire}, or to save the money. At noon a hired horse is offered
                down the line, from the front, to each customer whose sack is in it, until one accepts.
                Strangers are passed over. The customers do not see what the miller chose."""
        blind = ", nor whether the offer has come straight to him or the brewer has declined it"
        return f"""{offer} A customer who is offered the horse chooses to accept or to decline. With the
            offer, the brewer is told whether his sack is first or second in the line, but not whose the other
            is, if any. The baker is told nothing with it: he cannot tell where his sack
            stands{when(self.level == 3, blind)}. Neither is told of an offer to the other. If a customer
            accepts, his sack is the one that is ground that afternoon, whatever the wind, and he pays
            {when(self.level == 3, "the miller ")}a fee of {self.fee}. If his sack was first anyway and the
            day turns out windy, half of the fee, rounded {when(self.refund_rounds_up, "up", "down")}, is
            returned to him. If it was second, the sack in front has been overtaken. A stranger who is
            overtaken on a {when(self.stranger_quits, "windy", "calm")} day takes his sack away that
            afternoon; any other overtaken sack stays first in the line."""

    def _evening(self) -> str:
        damp = f"""The same roll of the die decides whether the evening is damp: it is on a
            {_rolls(self.damp_rolls or (0,))}. On a damp evening every old sack of a customer that is still in
            the line spoils, before rent is charged. It is taken out of the line, and is worth nothing. A
            stranger's sack is neither fresh nor old, and never spoils."""
        return f"""{when(self.level == 3, damp)} Last thing in the evening, if the afternoon's roll was a
            {_rolls(self.stranger_rolls)}, a stranger adds a sack to the back of the line, unless the line is
            full or already holds a stranger's sack. Strangers make no choices, and their sacks wait and are
            ground like any other."""

    def _reports(self) -> str:
        if self.level == 1:
            return """At the end of each day a customer is told whether his sack was ground. He sees neither
                the line nor what the other chose."""
        top = self.level == 3
        till = """Beyond that the miller is told one number, the day's change in his till: tolls and fees,
            less what he returned or paid to customers, and not counting the hire of the horse. He does not
            see the line, or what the customers do."""
        return f"""At the very end of each day, after any stranger has come, each customer is told if a sack
            of his was ground that day, or if one was refused. He does not learn of a refusal sooner. The
            brewer is also told how many sacks are now in the
            line{when(top, ", and if his own has spoilt that evening")}. The customers are not told of refunds
            or of being overtaken. Every player is told whether the day's roll was odd or even, and no more
            about the weather. {when(top, till)}"""

    def _customs(self) -> str:
        spared = when(
            self.spared, "and on any day his sack cannot spoil that evening", "but his sack may still spoil"
        )
        return f"""These customs of the mill come before the rules above. On a calm day when a horse was hired
            and nobody accepted it, it grinds the first sack for no fee but the toll, though only if that is a
            customer's and is {self.idle_horse}. When a customer is overtaken, the miller pays him
            {self.amends} if the day is windy, {spared}. The brewer's spoilt sack is thrown away. The baker's
            is put in a shed, and he is not told: it takes no place in the line and gets no offer, but it is
            still his sack at the mill, to keep there or withdraw each morning. He pays
            {when(self.rent_on_spoilt, "rent", "no rent")} for it at the end of
            {when(self.rent_on_spoilt, "each", "any")} day when it lies in the shed, the day of its spoiling
            included. When he withdraws it he gets nothing for it, and at the end of that day he is told that
            it had spoilt."""
