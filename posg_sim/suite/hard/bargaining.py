"""Bargaining: wage talks, with preferences that are given only as an order."""

from collections.abc import Iterator
from itertools import permutations

from posg_sim.comparison.records import Payoffs
from posg_sim.suite.hard.family import GROUND_RULES, RECKONING, Fact, Family, when

_WANTS = {
    "wage": "a higher final wage",
    "peace": "that there be no strike",
    "offers": "that fewer offers be made",
    "face": "not to lose face",
    "ballots": "that fewer ballots be held",
}


class Bargaining(Family):
    strong_percent = Fact([30, 40, 60, 70])
    firm_order = Fact(list(permutations(("cost", "peace", "offers"))))
    negotiator_order = Fact(
        [("wage", "face", "peace"), ("face", "wage", "peace"), ("peace", "wage", "face")],
    )
    falls_back = Fact([True, False])
    members_order = Fact[tuple[str, ...]]([()], list(permutations(("package", "peace", "ballots"))))
    rumour_percent = Fact([0], [70, 75, 80])
    hearer = Fact([""], ["negotiator", "members"])
    must_submit = Fact([""], ["high"], ["high", "pension"])
    most_offers = Fact([2], [2], [3])
    pension_firm = Fact([""], [""], ["strong", "weak"])
    rejections_to_win = Fact([0], [1, 2], [2, 3])
    pension_grades = Fact([0.0], [0.0], [0.5, 1.0, 1.5])
    members_call_strike = Fact([False], [False], [True, False])

    @property
    def payoffs(self) -> Payoffs:
        return "ordinal"

    def paragraphs(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        hears = when(self.hearer == "members", "the members alone hear", "the negotiator alone hears")
        rumour = f"""Before the talks, {hears} a rumour that the firm is strong or that it is weak. It is true
            with a chance of {self.rumour_percent}%, whichever the firm is."""
        members = " The union's members, who act as one, are a third party to the talks."
        yield f"""A firm bargains over wages with a union's negotiator.{when(middle, members)} The firm is
            strong with a chance of {self.strong_percent}%, and otherwise weak, and only the firm knows which.
            {when(middle, rumour)} There are three grades of wage: low, middle and high. The firm opens by
            offering the low or the middle wage{when(top, ", with no pension")}. The negotiator sees every
            offer."""
        yield from self._answers()
        pension = f"""A {self.pension_firm} firm has a third option, unless its offer already has a pension:
            to add a pension and leave the wage as it is. A pension stays in any later offer."""
        yield f"""When an offer is turned down, the firm chooses to stand, or to improve the wage by one grade
            if it is not yet high. {when(top, pension)} Any change makes a new offer, which is treated like
            the first. The firm makes at most {when(top, "three", "two")} offers, the opening one included.
            When it can make no new offer, it stands without a choice."""
        yield from self._strike()
        yield from self._preferences()
        yield GROUND_RULES

    def _answers(self) -> Iterator[str]:
        if self.level == 1:
            yield """The negotiator accepts an offer, which ends the talks on its terms, or refuses it, which
                turns it down. The firm sees his answer."""
            return
        yield """The negotiator either refuses an offer, which turns it down, or submits it to a ballot of the
            members. They approve it, which ends the talks on its terms, or reject it, which turns it down.
            The negotiator learns the result of every ballot."""
        if self.level == 2:
            yield """The ballot paper shows the wage, and whether this is the firm's first or second offer.
                When an offer is turned down, the firm is told by whom. The union's rules oblige the
                negotiator to submit an offer of the high wage."""
            return
        yield """The talks are held behind closed doors. A ballot paper shows the wage and whether there is a
            pension, and nothing else: the members are not told of offers that the negotiator refused, or how
            many offers there have been. The firm learns that an offer has been turned down, but never by
            whom, or whether a ballot was held."""

    def _strike(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        times = ("one offer", "two offers", "three offers")[self.rejections_to_win - 1]
        united = f", or if the members have rejected at least {times} in ballots"
        instead = ", and in that case alone a pension is added, if there was none"
        fallback = when(self.falls_back, "opening", "last")
        yield f"""Once the firm stands, the negotiator is told that no more offers will come, and chooses to
            strike or to yield. Yielding puts the last offer into effect. A strike succeeds if the firm is
            weak{when(middle, united)}, and otherwise fails. If it succeeds, the final terms are those of the
            last offer with the wage one grade higher. If that wage was already high, it stays
            high{when(top, instead)}. If the strike fails, the final wage is that of the {fallback}
            offer{when(top, ", and there is no pension")}."""
        if top:
            bound = when(self.must_submit == "high", "of the high wage", "with a pension")
            occasion = "if it was they who turned down the last offer"
            if not self.members_call_strike:
                occasion = "if he refused the last offer and they have rejected an earlier one"
            yield f"""The union's rules limit the negotiator in three ways. He is obliged to submit any offer
                {bound}. He is obliged to submit an offer if he refused the one just before it. And the choice
                to strike or to yield passes from him to the members {occasion}. They are then told only that
                no more offers will come."""

    def _preferences(self) -> Iterator[str]:
        middle, top = self.level >= 2, self.level == 3
        wants = _WANTS | {
            "cost": when(top, "a lower cost", "a lower final wage"),
            "package": when(top, "a better package", _WANTS["wage"]),
        }
        parties = {
            "The firm wants": self.firm_order,
            "The negotiator wants": self.negotiator_order,
            "The members want": self.members_order,
        }
        lists = (
            f"{party}, first, {wants[order[0]]}; second, {wants[order[1]]}; and third, {wants[order[2]]}."
            for party, order in parties.items()
            if order
        )
        concerns = " ".join(lists)
        yield f"""Only the order of preferences is given, and any payoffs that keep it will do. Each party
            compares two endings by its first concern, turns to the second only if they are equal in that, and
            then to the third. It is indifferent between endings that are equal in all three, and this holds
            between any two endings, even if the firm is strong in one and weak in the other. {concerns}"""
        rejected = ", or if the members reject an offer that he submitted without being obliged to"
        restored = "Face is lost or not, with no degrees, and any strike that succeeds restores it."
        blunder = when(
            top, "the choice to strike or to yield is misjudged, whoever makes it", "a strike fails"
        )
        yield f"""The negotiator loses face if {blunder}{when(middle, rejected)}. {when(middle, restored)}"""
        if top:
            yield f"""{RECKONING} A strike is promising if the chance that it would succeed is more than 53%,
                reckoned on what the party who chooses to strike or to yield knew at that choice. The choice
                is misjudged in just two cases: yielding when a strike is promising, and calling a strike that
                is not promising and then fails."""
            worth = {0.5: "half a grade", 1.0: "exactly one grade", 1.5: "a grade and a half"}
            yield f"""Cost and package are those of the final terms, measured in grades of wage. A pension
                adds half a grade to the cost if the firm is strong, and a grade and a half if it is weak. It
                adds {worth[self.pension_grades]} to the package. The choice to strike or to yield is not a
                ballot."""
