"""Pursuit: a patrol boat hunts a smuggler round a ring of canals, for many rounds."""

from collections.abc import Iterator

from posg_sim.suite.hard.family import Fact, Family, when
from posg_sim.suite.hard.rounds import long_rules


class Pursuit(Family):
    rounds = Fact([100, 150, 200], [40, 50, 60], [20, 24])
    patrol_start = Fact(["quay", "market"])
    passing = Fact(["any", "none"], ["high", "low"])
    towed = Fact([1, -1], [1, 2, -1])
    fuel = Fact([1, 2])
    price = Fact([4, 5, 6], [7, 8, 9])
    fine = Fact([3, 5, 8])
    prize = Fact([5, 7, 9], [5, 7, 9], [7, 9])
    heard_percent = Fact([70, 75, 80])
    imagined_percent = Fact([10, 20])
    discount = Fact([1.0], [0.9, 0.95])
    shallow = Fact[tuple[str, ...]]([()], [("mill", "weir"), ("weir", "market")], [("mill", "weir")])
    fall_percent = Fact([0], [20, 30])
    rise_percent = Fact([0], [40, 60])
    damages = Fact([0], [2, 3])
    tow_loads = Fact([False], [True, False])
    hideout = Fact([""], [""], ["mill", "weir"])
    early_tide = Fact([""], [""], ["high", "low"])
    spy_sees_way = Fact([True], [True], [True, False])
    aground_is_still = Fact([""], [""], ["patrol", "smuggler"])
    hide_percent = Fact([0], [0], [25, 40])
    low_bonus = Fact([0], [0], [3, 4])
    free_place = Fact([""], [""], ["quay", "market"])
    tow_is_free = Fact([True], [True], [True, False])

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        places = when(middle, "four places: the quay, the mill, the weir", "three places: the quay, the mill")
        yield f"""A patrol hunts a smuggler for {self.rounds} rounds on a ring of canals. In clockwise order
            the ring joins {places} and the market. The patrol starts at the {self.patrol_start}, and the
            smuggler at the mill{when(middle, ", with an empty hold and nothing owed to him")}. In every round
            each of them gives one order: clockwise, anticlockwise or stay.
            {when(top, "They give their orders one after the other", "Neither sees the other's order")}, and
            then both boats carry them out at the same moment, each going to the next place in that direction
            or staying where it is."""
        if middle:
            yield self._tide()
        if top:
            yield self._turns()
        yield self._meetings()
        yield self._trade()
        yield self._reports()
        if top:
            yield self._by_laws()
        yield f"""An order other than stay costs the patrol 1 in fuel, and the smuggler
            {self.fuel}{when(middle, ", even if the boat runs aground")}. Each one's payoff in a round is all
            that he gains in it, less all that he pays. {long_rules("round", self.discount)}"""

    def _tide(self) -> str:
        return f"""The tide is high or low, and stays so for a whole round. In the first round the two are
            equally likely. Between rounds a high tide turns low with a chance of {self.fall_percent}%, and a
            low tide turns high with a chance of {self.rise_percent}%. The smuggler learns each round's tide
            as the round begins, and the patrol is never told it. The canal between the {self.shallow[0]} and
            the {self.shallow[1]} is shallow. At low tide the patrol cannot get through it in either
            direction, and nor can the smuggler if he began the round with cargo. A boat that tries runs
            aground, and remains at the place where it was."""

    def _turns(self) -> str:
        seen = when(
            self.spy_sees_way, "what the patrol has ordered", "whether or not the patrol has ordered stay"
        )
        return f"""At {self.early_tide} tide he gives his order first, and otherwise the patrol does. The
            patrol is not told, and cannot tell from his wait, whether he is first or second to give an order.
            Just before giving his order the patrol listens, and hears an engine or silence. If the smuggler
            has already given an order in this round, and it is not stay, the patrol hears an engine with a
            chance of {self.heard_percent}%. In every other case he imagines one with a chance of
            {self.imagined_percent}%, and it sounds just the same. When the smuggler gives his order second, a
            spy first tells him {seen}. The spy tells him nothing if the boats are at opposite places of the
            ring."""

    def _meetings(self) -> str:
        passing = {
            "any": "They also meet if they pass each other in a canal, by exchanging places.",
            "none": "They do not meet if they pass each other in a canal, by exchanging places.",
        }.get(
            self.passing,
            f"""At {self.passing} tide, and only then, they also meet if they pass each other in a canal, by
            exchanging places; the patrol still completes his move.""",
        )
        way = {1: "next place clockwise from", -1: "next place anticlockwise from", 2: "place opposite"}
        if self.level == 1:
            result = f"At a stop the smuggler pays a fine of {self.fine}, and the patrol gains {self.prize}."
        else:
            result = f"""If he has cargo, the stop is a seizure: he loses the cargo and pays the crown a fine
                of {self.fine}, and the patrol gains {self.prize}. If he has no cargo and is owed nothing, the
                patrol pays him {self.damages} in damages."""
        return f"""The boats meet if they are at the same place once the orders have been carried out.
            {passing} When they meet, the smuggler is stopped. {result} After any stop the smuggler is towed
            at once to the {way[self.towed]} the one where the patrol has ended his move."""

    def _trade(self) -> str:
        if self.level == 1:
            return f"""The smuggler gains {self.price} whenever he sails into the market from another place
                and is not stopped in that round. Staying there, or being towed there, gains him nothing."""
        top = self.level == 3
        towed = when(
            self.tow_loads,
            "but one who is towed to the mill takes on cargo there at once, unless the stop was a seizure",
            "wherever he is towed",
        )
        return f"""The smuggler's hold takes one cargo, which costs him nothing. He takes on cargo when he
            ends a round at the mill with an empty hold{when(top, ", having lain still there in that round")}.
            When he ends a round at the market with cargo, he sells it, and the buyer then owes him
            {self.price}{when(top, f", or {self.price + self.low_bonus} if it was sold at low tide")}. Loading
            and selling need no order. A smuggler who has been stopped neither sells nor takes on cargo in
            that round, {towed}. The buyer pays at the end of the round after the sale, wherever the smuggler
            then is, and it counts in that round. But if the smuggler is stopped in that round, the debt is
            cancelled, no damages are due, and the patrol gains half of the debt, rounded down, or
            {self.prize - 3} if that is less. A debt that is left when the last round ends is never paid."""

    def _reports(self) -> str:
        middle, top = self.level >= 2, self.level == 3
        paid = "The patrol is also told whether a buyer paid in this round, but not how much."
        sound = f"""At the same time the patrol hears an engine or silence. He hears an engine with a chance
            of {self.heard_percent}% if the smuggler's order was not stay, and of {self.imagined_percent}% if
            it was."""
        return f"""At the end of each round, after any tow, each is told where his own boat is, and whether
            there was {when(middle, "a seizure, some other stop, or no stop", "a stop")}.
            {when(middle, "The smuggler is also told whether he has cargo, and how much he is owed.")}
            {when(top, paid, sound)}"""

    def _by_laws(self) -> str:
        other = when(self.aground_is_still == "patrol", "smuggler", "patrol")
        fee = when(self.tow_is_free, f"to any place but the {self.hideout}", f"to the {self.hideout}")
        return f"""These by-laws come before the rules above. A boat lies still in a round if its order is
            stay. The {self.aground_is_still} also lies still when he runs aground, but the {other} does not.
            There are reeds at the {self.hideout}. An order that the smuggler gives while he is there makes no
            sound, so the patrol can only imagine an engine. If the boats meet while the smuggler lies still
            at the {self.hideout} and the patrol does not lie still, the smuggler hides: surely if he has no
            cargo, and with a chance of {self.hide_percent}% if he has. A smuggler who hides is not stopped,
            and neither is told that they met; the round goes on as if they had not, with both boats at that
            place. No damages are due if the patrol has ended his move at the {self.free_place}. A tow {fee}
            costs the patrol 1; other tows are free."""
