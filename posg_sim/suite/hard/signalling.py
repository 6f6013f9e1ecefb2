"""Signalling: a scout warns a governor by letters that may be lost, forged or burnt."""

from collections.abc import Iterator

from posg_sim.comparison.records import Payoffs
from posg_sim.suite.hard.family import GROUND_RULES, Fact, Family, when

_AIMS = {
    "armed": "that the governor arms",
    "honest": "that he does not write a false letter, whether or not it arrives",
    "thrifty": "that he is spared the trouble of writing at all",
}
_CASES = {
    ("peace", "relax"): "relaxing when no raid comes",
    ("peace", "arm"): "arming when no raid comes",
    ("raid", "arm"): "arming when a raid comes",
    ("raid", "relax"): "relaxing when a raid comes",
}
_QUIET, _WASTED, _SAVED, _SACKED = _CASES
_SCOUT_ORDERS = [
    ("armed", "honest", "thrifty"),
    ("honest", "armed", "thrifty"),
    ("honest", "thrifty", "armed"),
]
_GOVERNOR_ORDERS = [
    (_QUIET, _SAVED, _SACKED, _WASTED),
    (_QUIET, _SAVED, _WASTED, _SACKED),
    (_SAVED, _QUIET, _WASTED, _SACKED),
]


class Signalling(Family):
    raid_percent = Fact([25, 30, 40])
    lost_percent = Fact([10, 20, 25])
    scout_order = Fact[tuple[str, ...]](_SCOUT_ORDERS, [()])
    governor_order = Fact[tuple[tuple[str, str], ...]](_GOVERNOR_ORDERS, [()])
    sight_percent = Fact([100], [75, 80, 90])
    echo_percent = Fact([0], [25, 50])
    rumour_percent = Fact([0], [60, 70])
    sack = Fact([0], [11, 13, 15])
    arming = Fact([0], [3, 4])
    wage = Fact([0], [5, 7])
    ride = Fact([0], [1, 2])
    bribe = Fact([0], [6, 8])
    fine = Fact([0], [4, 5])
    trace_percent = Fact([0], [25, 50])
    blame = Fact([0], [3, 4])
    blame_by = Fact([""], ["truth", "sight"])
    lost_is_free = Fact([True], [True, False])
    asking = Fact([0], [0], [1, 2])
    refund = Fact([""], [""], ["silence", "contradiction"])
    fine_cap = Fact([0], [0], [6, 7])
    no_repeat = Fact([""], [""], ["forge", "pass"])
    wage_rounds_up = Fact([True], [True], [True, False])
    doubt = Fact([""], [""], ["silence", "contradiction"])

    @property
    def payoffs(self) -> Payoffs:
        return "ordinal" if self.level == 1 else "affine"

    def paragraphs(self) -> Iterator[str]:
        yield from self._ranked() if self.level == 1 else self._paid()
        yield GROUND_RULES

    def _ranked(self) -> Iterator[str]:
        yield f"""Raiders are coming to a town with a chance of {self.raid_percent}%. A scout sees whether
            they are, and the town's governor does not. The scout chooses among three things: to write alarm,
            to write calm, or to stay silent. A letter is false if it says alarm when no raid is coming, or
            calm when one is. A letter is lost on the way with a chance of {self.lost_percent}%. The governor
            reads the letter if it arrives, and cannot tell a lost letter from silence. She then chooses to
            arm or to relax."""
        first, second, third = (_AIMS[aim] for aim in self.scout_order)
        yield f"""Only the order of preferences is known, and any payoffs in that order will do. The scout
            cares most {first}. Between endings that are alike in this, he cares {second}; and between those
            that are alike in both, {third}. He is indifferent between endings that are alike in all three."""
        best, good, bad, worst = (_CASES[case] for case in self.governor_order)
        yield f"""The governor likes best {best}, then {good}, then {bad}, and least {worst}. Nothing else
            matters to her."""

    def _paid(self) -> Iterator[str]:
        top = self.level == 3
        yield f"""Raiders are coming to a town with a chance of {self.raid_percent}%. The players are a scout,
            a clerk at the post office, and the town's governor, and none of them knows whether a raid is
            coming. The scout looks once at the hills. With a chance of {self.sight_percent}% what he sees is
            right, which is smoke if a raid is coming and none if not, and otherwise it is the reverse. He
            then makes one of five choices: post alarm, post calm, ride alarm, ride calm, or silent. The first
            four write a letter that says alarm or calm, and send it by post or by a rider. A rider goes
            straight to the governor, but is lost on the way with a chance of {self.lost_percent}%."""
        yield f"""Whatever goes by post is handed to the clerk, who reads it and chooses to pass it on as it
            is, to forge it so that it says the opposite and send that on, or to burn it. The post loses
            nothing, and a forgery looks genuine. Before {when(top, "his first choice", "he chooses")} he
            hears a rumour of war or of peace{when(top, ", and he hears no other")}. With a chance of
            {self.echo_percent}% the rumour merely echoes what the scout saw, war for smoke and peace for
            none. Otherwise it comes from a traveller, who is right about the raid with a chance of
            {self.rumour_percent}%, whatever the scout saw. The clerk cannot tell which kind it is."""
        route = when(top, "and sees whether it came by post or by rider", "but cannot tell how it came")
        yield f"""If a letter reaches the governor she reads it, {route}. If none does, she cannot tell
            whether the scout was silent, the rider lost or the letter burnt. Either way she then chooses to
            {when(top, "arm, to relax, or to ask the scout for a reply", "arm or to relax")}. To arm or relax
            ends the game."""
        if top:
            yield f"""If she asks, her messenger finds the scout and tells him whether or not a letter had
                reached her, but not what it said. The scout must choose to reply alarm or to reply calm. If
                no letter had reached her, the messenger takes the reply back himself, safely. Otherwise the
                reply goes by post, however the first letter went. The governor reads the reply if it arrives,
                and must then arm or relax. A reply looks like any other letter, and the clerk is told nothing
                of riders or messengers: when he is handed something for the first time, he cannot tell
                whether it is the scout's first letter or a reply. He may not {self.no_repeat} twice, so that
                option is closed to him for a second letter if he chose it for the first."""
        yield self._accounts()
        yield self._inquiry()

    def _accounts(self) -> str:
        top = self.level == 3
        excuse = _doubt(self.refund)
        asking = f"""If she arms only after asking, the town is half ready, and a raid costs her half of
            {self.sack}, rounded down, on top of the cost of arming. Asking costs her {self.asking}, but
            nothing if {excuse}."""
        halved = f""", or half of that, rounded {when(self.wage_rounds_up, "up", "down")}, if she asked"""
        return f"""Arming costs the governor {self.arming}. A raid costs her {self.sack} if she has relaxed,
            and nothing if she has armed{when(top, " without asking")}. {when(top, asking)} Her decision is
            right if she arms and a raid comes, or relaxes and none comes. If it is right the scout gains
            {self.wage}{when(top, halved)}, whatever he wrote. A rider costs him {self.ride},
            {when(self.lost_is_free, "unless the rider is lost", "even if the rider is lost")}; the post is
            free. The clerk gains 1 for each letter{when(top, " or reply")} that he sends on, forged or not.
            The raiders pay him {self.bribe} if they come and the governor has relaxed, even if he handled
            nothing."""

    def _inquiry(self) -> str:
        top = self.level == 3
        more = f"""It is also held if she asked and then armed and no raid came, and, whatever she decided and
            whatever came, if she asked and {_doubt(self.doubt)}. There is never more than one."""
        burnt = when(
            top,
            f"""It finds a burning for certain if the clerk has also forged, and otherwise with a chance of
            {self.trace_percent}%. For each forgery or burning that is found the clerk pays the governor
            {self.fine}, but no more than {self.fine_cap} in all.""",
            f"""It finds a burning with a chance of {self.trace_percent}%. If it finds either, the clerk pays
            the governor {self.fine}.""",
        )
        standard = when(
            self.blame_by == "truth",
            "calm though a raid came, or alarm though none came",
            "calm though he saw smoke, or alarm though he saw none",
        )
        return f"""An inquiry is held at the end if a raid came and the governor had relaxed.
            {when(top, more)} It finds every forgery. {burnt} If it finds nothing against the clerk, it turns
            to the scout. He loses {self.blame} if
            {when(top, "the last thing that he wrote, letter or reply,", "the letter that he wrote")} said
            {standard}, whether or not it arrived. He loses {self.blame - 1} if he never wrote anything. Each
            one's payoff is all that he or she gains, less all costs, losses and fines."""


def _doubt(kind: str) -> str:
    if kind == "silence":
        return "no reply reached her"
    return "both a letter and a reply reached her and, as she read them, they disagreed"
