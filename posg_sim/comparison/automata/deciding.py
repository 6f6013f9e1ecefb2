"""Decide whether a candidate is right, without unrolling either game."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.limits import Limit
from posg_sim.base.names import Synonyms
from posg_sim.comparison.automata.agents import AgentPairings
from posg_sim.comparison.automata.bisimulation import AffineMap
from posg_sim.comparison.automata.naming import Naming
from posg_sim.comparison.automata.pair import Pair
from posg_sim.comparison.automata.proofs import equivalences
from posg_sim.comparison.automata.refuting import Refutation, Refuter
from posg_sim.comparison.automata.retelling import is_told_early, told_last, told_untimed, told_views
from posg_sim.comparison.automata.sides import Sides
from posg_sim.comparison.crossings import Crossing
from posg_sim.comparison.records import FitJson, Level, Payoffs
from posg_sim.comparison.witness import About
from posg_sim.extensive.wording import agent_word, listed, number
from posg_solvers.budget import Budget, GaveUp

TABLE_WORK = Limit("TABLE_WORK", 20_000_000_000, "units of work to compare two games' tables")
_FEW_PAIRS = 50_000  # of states, over all steps
_QUICK = 300_000_000  # units of work


@dataclass(frozen=True)
class Decision:
    """A pair is equivalent if `right`, and also if it has `crossings`."""

    right: bool | None
    reason: str = ""  # unless it is equivalent
    fits: list[FitJson] = field(default_factory=list)  # empty if payoffs had to be ignored
    crossings: list[Crossing] = field(default_factory=list)
    level: Level | None = None
    parameters: dict[str, float] | None = None
    agents: dict[str, str] = field(
        default_factory=dict
    )  # of a wrong candidate, if only one pairing keeps names
    about: About | None = None  # what the reason is


_UNKNOWN = Decision(None, "The tables show neither that the games are equivalent nor that they are not.")


@dataclass(frozen=True)
class Terms:
    """What is asked of a pair."""

    payoffs: Payoffs
    tolerance: float
    match_names: bool  # no equivalence that crosses names is looked for
    synonyms: Synonyms = ()
    unscaled: tuple[
        int, ...
    ] = ()  # the reference's agents whom other rewards might suit, but no scale or shift
    quick: bool = False  # little is spent on showing that a pair is wrong


def decide(candidate: Tables, reference: Tables, terms: Terms) -> Decision:
    try:
        sides = Sides((candidate, reference), terms.tolerance, terms.synonyms, Budget(TABLE_WORK.value))
        return _plainly_other(sides) or next(
            (found for found in _attempts(sides, terms) if found.right is not None), _UNKNOWN
        )
    except GaveUp:
        return Decision(None, f"Deciding it from the tables would take {TABLE_WORK.explain()}.")


def _attempts(sides: Sides, terms: Terms) -> Iterator[Decision]:
    """From the cheapest. Sums of squares over many states come last, but for their first few steps."""
    is_wide = any(sum(len(step.states) ** 2 for step in own) > _FEW_PAIRS for own in sides.steps)
    squares = _QUICK if is_wide or terms.quick else math.inf
    yield _Decider(sides, terms, squares).decision()
    if not sides.in_step and (apart := sides.turn_by_turn()).in_step:
        yield _Decider(sides := apart, terms, squares).decision()
    for by_state in (False, True):
        is_early = any(is_told_early(own, by_state) for own in sides.steps)
        with suppress(GaveUp):
            later = sides.retold(partial(told_last, by_state=by_state)) if is_early else sides
            if is_early:
                yield _Decider(later := later.retold(told_untimed), terms, squares).decision()
            if is_early or not by_state:
                yield _Decider(later.retold(told_views), terms, 0).decision()
    if is_wide and not terms.quick:
        yield _Decider(sides, terms, math.inf).decision()


def _plainly_other(sides: Sides) -> Decision | None:
    names = [
        [agent_word(game, at) for at in own] for game, own in zip(sides.tables, sides.choosers, strict=True)
    ]
    if len(names[0]) != len(names[1]):
        text = "Those with a choice are {} in the candidate, and {} in the reference.".format(
            *map(listed, names)
        )
        return Decision(False, text, level="none", about="agents")
    endless = [bool(own[-1].next_live.any()) for own in sides.steps]
    if endless[0] != endless[1]:
        one, other = ("candidate", "reference")[:: 1 if endless[0] else -1]
        text = f"In the {one}, play can go on for ever. In the {other} there is a last choice."
        return Decision(False, text, level="none", about="decision")
    return None


class _Decider:
    def __init__(self, sides: Sides, terms: Terms, squares: float) -> None:
        """`squares` is the most work for sums of squares."""
        self._squares, self._match_names = squares, terms.match_names
        self._sides, self._payoffs, self._by_returns = (
            sides,
            terms.payoffs,
            terms.payoffs in ("exact", "affine"),
        )
        counted = sides.counted(terms.payoffs == "exact" or bool(terms.unscaled))
        self._all_paired = len(counted[0]) == len(counted[1])
        self._agents = counted if self._all_paired else sides.choosers
        self._pairings = AgentPairings(sides.tables, self._agents, sides.synonyms)
        self._free = [place for place, agent in enumerate(self._agents[1]) if agent in terms.unscaled]

    def decision(self) -> Decision:
        if not self._agents[1]:  # no one chooses, and no one's return varies
            return Decision(True) if self._all_paired or self._payoffs == "ignored" else _UNKNOWN
        tried: list[tuple[Pair, Naming, Decision | None]] = []
        for ours in self._pairings.keeping_names():
            pair = self._sides.paired(ours, self._agents[1])
            naming = Naming(pair, self._sides.synonyms)
            if (found := self._proved(pair, naming, True)) and found.right:
                return found
            tried.append((pair, naming, found))
        reasons = []
        for pair, naming, found in tried:
            if not (
                reason := Refutation(found.reason, "payoff", True) if found else self._refuted(pair, naming)
            ):
                return _UNKNOWN
            reasons.append(reason)
        wrong = Decision(False, "The agents' names and their actions' names conflict.")
        if reasons:
            wrong = Decision(False, reasons[0].text, about=reasons[0].about)
        if len(tried) == 1:
            wrong = replace(
                wrong, level=tried[0][2].level if tried[0][2] else None, agents=_names(tried[0][0])
            )
        settled = [
            own[0].agents[0] for own, reason in zip(tried, reasons, strict=True) if not reason.needs_names
        ]
        left = (
            []
            if self._match_names
            else [own for own in self._pairings.fewest_crossings_first() if own not in settled]
        )
        with suppress(GaveUp):
            return self._with_crossings(left) or wrong
        return wrong

    def _with_crossings(self, pairings: Sequence[list[int]]) -> Decision | None:
        for ours in pairings:
            pair = self._sides.paired(ours, self._agents[1])
            naming, crossed = Naming(pair, self._sides.synonyms), self._pairings.crossings(ours)
            for with_names in (True, False)[not crossed :]:
                found = self._proved(pair, naming, with_names)
                if found and found.right and (crossings := sorted([*crossed, *found.crossings])):
                    return replace(found, right=False, crossings=crossings)
        return None

    def _proved(self, pair: Pair, naming: Naming, with_names: bool) -> Decision | None:
        """`right` is false for an equivalence that falls short of the standard, as any other then does."""
        sides = self._sides
        for renaming, found in (
            equivalences(sides, pair, naming, with_names, True) if self._all_paired else ()
        ):
            fits, crossings = _fits(pair, found), [] if with_names else naming.crossings(renaming)
            moved = [place for place, fit in enumerate(fits) if (fit["scale"], fit["shift"]) != (1, 0)]
            others = (
                np.delete(game.outcomes.reward, own, 1)
                for game, own in zip(pair.tables, pair.agents, strict=True)
            )
            level: Level | None = "affine" if moved else None if any(map(np.any, others)) else "exact"
            if self._by_returns and set(moved) & set(self._free):
                break
            if moved and self._payoffs == "exact":
                fit = fits[moved[0]]
                text = (
                    f"The candidate pays `{fit['candidate']}` {number(fit['scale'])} times what the "
                    f"reference does, plus {number(fit['shift'])}."
                )
                return Decision(False, text, level=level)
            return Decision(True, "", fits, crossings, level)
        for renaming, _ in (
            equivalences(sides, pair, naming, with_names, False) if self._payoffs == "ignored" else ()
        ):
            return Decision(True, crossings=[] if with_names else naming.crossings(renaming))
        return None

    def _refuted(self, pair: Pair, naming: Naming) -> Refutation | None:
        paid = [place for place in range(pair.places) if self._by_returns and place not in self._free]
        return Refuter(self._sides, pair, naming, paid).refutation(self._squares)


def _names(pair: Pair) -> dict[str, str]:
    ours, theirs = pair.tables
    return {ours.agents[one]: theirs.agents[other] for one, other in sorted(zip(*pair.agents, strict=True))}


def _fits(pair: Pair, found: AffineMap) -> list[FitJson]:
    ours, theirs = pair.tables
    return [
        FitJson(
            candidate=ours.agents[one],
            reference=theirs.agents[other],
            scale=float(number(scale)),
            shift=float(number(shift)),
        )
        for one, other, scale, shift in zip(*pair.agents, found.scale, found.shift, strict=True)
    ]
