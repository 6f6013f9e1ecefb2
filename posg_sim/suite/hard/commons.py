"""Commons: two farms water their fields from one pond, for many days."""

from collections.abc import Iterator

from posg_sim.suite.hard.family import Fact, Family, when
from posg_sim.suite.hard.rounds import long_rules


class Commons(Family):
    days = Fact([60, 100, 200], [30, 40, 50], [20, 24])
    first_level = Fact([1, 2], [2, 3], [3, 4])
    favoured = Fact(["upper", "lower"], ["upper"])
    one_unit = Fact([3, 4], [3, 4], [3, 5])
    two_units = Fact([6, 7], [7, 8, 9], [8, 9])
    rain_percent = Fact([25, 30, 40])
    spill = Fact([1, 2, 3])
    discount = Fact([1.0, 0.98], [1.0], [0.9, 0.95])
    high_mark = Fact([0], [2, 3])
    offence = Fact([""], ["flood", "emptying"])
    audit_cost = Fact([0], [1, 2])
    fine = Fact([0], [5, 6], [6, 7])
    fine_clears = Fact([True], [True, False])
    dry_loss = Fact([0], [3, 4])
    fog_percent = Fact([0], [0], [20, 25])
    fog_rain_percent = Fact([0], [0], [50, 60])
    trickle = Fact([0], [0], [0, 1])
    rest_reopens = Fact([True], [True], [True, False])
    list_at_dawn = Fact([False], [False], [True, False])
    pardon_in_fog = Fact([True], [True], [True, False])
    reserved = Fact([""], [""], ["upper", "lower"])
    shut_cost = Fact([0], [0], [1, 2])

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        full = self.level + 1
        yield f"""An upper farm and a lower farm share a pond for {self.days}
            days{when(middle, ", and a warden looks after it")}. The pond holds at most {full} units of water,
            and on the first morning it holds {self.first_level}. Every day each farm gives one order: rest,
            draw or flood, which ask for 0, 1 and 2 units. A farm pays 1 for each unit that it asks for,
            whether or not it gets it. The water that a farm receives in a day is worth {self.one_unit} to it
            if it is one unit, and {self.two_units} in all if it is two."""
        yield self._turns()
        if middle:
            yield self._bell()
            yield self._audits()
        dry = f"The warden loses {self.dry_loss} on every day when the pond is empty at dusk."
        rain = f"a chance of {self.rain_percent}%"
        if top:
            rain += f" after a clear day and of {self.fog_rain_percent}% after a foggy one"
        yield f"""Each night, which counts as part of the day before it, a spring adds 1 unit to the pond
            unless it was empty at dusk. Rain, which falls with {rain}, adds
            {when(middle, "2 units", "1 unit")} whether it was empty or not. Whatever the pond cannot hold
            spills over the lower farm, and costs it {self.spill} for each unit. {when(middle, dry)}"""
        yield self._reports()
        if top:
            yield self._by_laws()
        yield f"""Each one's payoff for a day is all that it gains on that day, less all that it pays or
            loses. Nothing is paid for water that is left at the end. {long_rules("day", self.discount)}"""

    def _turns(self) -> str:
        if self.level == 1:
            return f"""The farms order at the same time. The {self.favoured} farm is served first, and each
                gets what it asked for, or all that is left if that is less. There is one exception: if both
                flood when the pond holds 2 units, each gets 1."""
        fog = f"""Each day is foggy with a chance of {self.fog_percent}%, and otherwise clear. On a foggy day
            the lower farm sees only that the gauge is hidden by fog; nobody else is told of fog."""
        return f"""The upper farm has its turn in the morning, and the lower farm in the afternoon. In its
            turn a farm orders, and the pond at once delivers what it asked for, or all that is left if that
            is less. A gauge shows high while the pond holds at least {self.high_mark} units, and otherwise
            low. The lower farm looks at it just before ordering. {when(self.level == 3, fog)}"""

    def _bell(self) -> str:
        if self.level == 2:
            return """At dusk a bell calls the warden if any water was delivered that day and the pond now
                holds 1 unit or none. He is told which of the two it holds, and chooses to audit or to ignore
                the call. The farms do not hear the bell, and are not told whether he was called or what he
                chose."""
        return f"""A bell calls the warden straight after a turn in which some water was delivered, if the
            pond then holds 1 unit or none. It rings at most once a day, for the first such turn, and never on
            a foggy day. The warden is told whether the pond holds 1 unit or none, and chooses at once to
            audit, to shut the sluice, or to ignore the call. He knows which day it is, but he is not told
            whose turn it was, and cannot tell morning from afternoon. On a day when the bell has not rung, he
            is called at dusk instead, is told only that it has not rung, and has the same three options. The
            farms do not hear the bell, cannot see the sluice, and are not told when he was called or what he
            chose. Shutting the sluice costs him {self.shut_cost}, even if it is shut already. The sluice is
            open on the first morning. A farm whose turn finds it shut receives
            {when(self.trickle, "at most 1 unit", "no water")}, whatever it asks for. Once shut, it opens
            again by itself at the end of the next
            turn{when(not self.rest_reopens, " in which a farm orders draw or flood")}, be that on the same
            day or a later one{when(self.rest_reopens, ", even if that farm rests")}, and before any bell that
            the turn may ring."""

    def _audits(self) -> str:
        top = self.level == 3
        scope = when(
            top,
            """the turns that had been taken that day when he was called, and no later one; it is settled at
            dusk, when both farms have had their water""",
            "both of that day's turns",
        )
        offence = when(self.offence == "emptying", ", or if its draw took the last unit in the pond")
        order = when(
            self.list_at_dawn,
            "but whether the lower farm is fined or only listed goes by the list as it stood that morning",
            "and the lower farm is judged by the list as it stands after that",
        )
        after = when(
            self.fine_clears,
            "then its own name, but no other, is struck off",
            "its name is on the list afterwards, in place of any other",
        )
        return f"""An audit costs the warden {self.audit_cost}. It covers {scope}. A farm offends if, in a
            turn that the audit covers, it ordered a flood, whatever it received{offence}. The warden keeps a
            list with room for one name, which is empty at first. An offender that is not on the list pays
            nothing and is put on it, in place of any other name. An offender that is on the list is fined,
            and {after}. If both offend, the upper farm is dealt with first, {order}. The fine is {self.fine},
            or the worth of the water that the offender received that day if that is less. Half of the fine,
            rounded up, goes to the warden. The rest goes to the other farm if that farm received less than it
            asked for that day, even if it offended too, and otherwise to nobody. After any audit has been
            settled, a listed farm that rested that day is struck off the list; this happens on days without
            an audit too."""

    def _reports(self) -> str:
        if self.level == 1:
            return """At the end of each day a farm is told how many units it received. It sees neither the
                pond, the rain nor the other's order."""
        return f"""Reports come at the end of each night. Each farm is told how many units it received that
            day, and whether its own name is now on the list; it is not told of audits, fines or spills. All
            three are told whether it rained, the warden even if he was not called. The upper farm also reads
            the gauge then{when(self.level == 3, ", whatever the weather")}, and at no other time. A warden
            who audited that day is told how many farms offended, but not which, and he never sees the list,
            which his clerk writes up."""

    def _by_laws(self) -> str:
        return f"""These by-laws come before the rules above. When the {self.reserved} farm floods and the
            pond holds exactly 2 units, it receives at most 1. Resting takes a farm off the list only on a
            {when(self.pardon_in_fog, "foggy", "clear")} day. An audit in which both farms offend costs the
            warden nothing."""
