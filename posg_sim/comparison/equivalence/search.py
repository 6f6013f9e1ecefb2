"""Search for an equivalence: refine colours, and where symmetry leaves a choice, try each in turn."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from posg_sim.base.arrays import Flags
from posg_sim.base.errors import LimitError
from posg_sim.base.limits import Limit
from posg_sim.base.names import Synonyms
from posg_sim.base.tolerance import DEFAULT_TOLERANCE, same_classes
from posg_sim.comparison.crossings import Crossing
from posg_sim.comparison.equivalence.affine import AffinePayoffs
from posg_sim.comparison.equivalence.balance import TooClose
from posg_sim.comparison.equivalence.forest import Colours, Forest, Nodes
from posg_sim.comparison.equivalence.name_keeping import NameKeeper
from posg_sim.comparison.equivalence.ranks import marks
from posg_sim.comparison.equivalence.refinement import Refiner, singled_out
from posg_sim.comparison.equivalence.standards import Fit, PayoffStandard
from posg_sim.comparison.equivalence.verification import Verifier
from posg_sim.comparison.equivalence.worth import Stakes, dwarfing
from posg_sim.comparison.links import Alignment
from posg_sim.extensive.form import ExtensiveForm
from posg_sim.extensive.payments import Payments, payments

SEARCH_WORK = Limit("EQUIVALENCE_WORK", 30_000_000, "units of work in the search for an equivalence")

_WORK_OF_AN_EMPTY_STEP = 3_000  # for each agent, and once more
_WORK_OF_A_NAME = 40  # nodes are paired one by one, where all else is done on arrays
_SHARE_FOR_FEWER_CROSSINGS = 0.1
_SHARE_FOR_A_COPY = 0.3
_MOST_RANKED_BY_NAME = 100


@dataclass(frozen=True)
class Equivalence:
    alignment: Alignment
    fit: Fit
    crossings: tuple[Crossing, ...]
    fewest_crossings: bool  # False if the search stopped while fewer were still possible


def find_equivalence(
    candidate: ExtensiveForm,
    reference: ExtensiveForm,
    tolerance: float = DEFAULT_TOLERANCE,
    match_names: bool = False,
    payoffs: PayoffStandard | None = None,
    synonyms: Synonyms = (),
    share: float = 1.0,
) -> Equivalence | None:
    """The equivalence that crosses fewest names, or None if there is none. `LimitError` if undecided.

    `share` is the part of the limit on work that it may use.
    """
    payoffs, games = payoffs or AffinePayoffs(), (candidate.coalesced, reference.coalesced)
    if (
        len({tuple(sorted(tree.sequences for tree in game.form.trees if tree.infosets)) for game in games})
        > 1
    ):
        return None
    ours, theirs = (Forest(game, payoffs.counted(game, tolerance)) for game in games)
    if len(ours) != len(theirs):
        return None
    names = NameKeeper(ours, theirs, synonyms)
    return _Search((ours, theirs), payoffs, tolerance, names, match_names, share * SEARCH_WORK.value).run()


class _Search:
    """Depth first, with a bound on the number of crossed names."""

    def __init__(
        self,
        forests: tuple[Forest, Forest],
        payoffs: PayoffStandard,
        tolerance: float,
        names: NameKeeper,
        match_names: bool,
        work: float,
    ) -> None:
        self._forests, self._payoffs, self._tolerance, self._names = forests, payoffs, tolerance, names
        self._verifier = Verifier(*forests, tolerance)
        self._to_beat = 1 if match_names else sys.maxsize
        self._best: Equivalence | None = None
        self._unclear: TooClose | None = None
        self._left = self._all_work = work
        self._stakes: Stakes = [
            {agent: payoffs.stakes(forest.game, side, agent, tolerance) for agent in forest.agents}
            for side, forest in enumerate(forests)
        ]
        paid = sum(len(own.value) for stakes in self._stakes for own in stakes.values() if own)
        entries = max(forest.game.form.entries for forest in forests)
        rounds = len(forests[0].agents) + 1
        self._step = rounds * (_WORK_OF_AN_EMPTY_STEP + len(forests[0])) + entries + paid // 4

    def run(self) -> Equivalence | None:
        if self._left <= 0:
            raise self._out_of_work()
        if all(own is not None for stakes in self._stakes for own in stakes.values()):
            ours, theirs = (self._payoffs.counted(forest.game, self._tolerance) for forest in self._forests)
            if ours.sum() != theirs.sum():  # an agent with nothing at stake would prune nothing
                return None
        for _ in self._visits(Refiner(self._forests, self._stakes, self._tolerance), copy_first=True):
            if self._left <= 0:
                if self._best is None:
                    raise self._out_of_work()
                return self._best
        if self._best is None and self._unclear:
            raise self._unclear
        return self._best and replace(self._best, fewest_crossings=not self._unclear or not self._to_beat)

    @staticmethod
    def _out_of_work() -> LimitError:
        return LimitError(f"These games need {SEARCH_WORK.explain()}.")

    def _visits(self, refiner: Refiner, copy_first: bool = False) -> Iterator[None]:
        """Yields before each piece of work but the first, so that the caller can stop it."""
        colours = refiner.refined(np.zeros((2, len(self._forests[0])), np.uint64))
        stack = [] if colours is None else [self._visit(colours)]
        while stack:
            floor, branches = stack[-1]
            if floor >= self._to_beat or (start := next(branches, None)) is None:
                stack.pop()
                continue
            if copy_first and self._best is None and isinstance(self._payoffs, AffinePayoffs):
                self._seek_a_copy()
                if not self._to_beat:
                    return
            copy_first = False
            yield
            passes, colours = refiner.passes, refiner.refined(start)
            self._left -= self._step * max(1, refiner.passes - passes)
            stack += [] if colours is None else [self._visit(colours)]

    def _seek_a_copy(self) -> None:
        """Returns that a penalty dwarfs look alike, and leave too many choices. In a copy, the order of the
        written rewards tells them apart; in a rewrite, the returns do if only floating point is forgiven.
        Neither is an invariant, so failure here proves nothing."""
        by_order = [
            {agent: _by_order(forest.game, agent) for agent in forest.agents} for forest in self._forests
        ]
        dwarfed = dwarfing(self._forests[1], self._stakes[1]) is not None
        for stakes, tolerance in [(by_order, 1e-12), *[(self._stakes, 0.0)] * dwarfed]:
            until = self._left - _SHARE_FOR_A_COPY * self._all_work
            for _ in self._visits(Refiner(self._forests, stakes, tolerance)):
                if self._left <= until:
                    break
            if self._best:
                return

    def _visit(self, colours: Colours) -> tuple[int, Iterator[Colours]]:
        """Try one correspondence. Returns the crossings that these colours force, and the ways to go on."""
        partner = self._names.completed(colours)
        crossed = self._names.count(partner)
        self._left -= _WORK_OF_A_NAME * len(partner)
        if crossed < self._to_beat:
            self._left -= 3 * self._step
            if found := self._verified(partner):
                self._best, self._to_beat = found, crossed
                self._left = min(self._left, _SHARE_FOR_FEWER_CROSSINGS * self._all_work)
        _, classes, sizes = np.unique(colours[0], return_inverse=True, return_counts=True)
        fixed = sizes[classes] == 1
        forced = self._names.count_forced(partner, colours, fixed) if crossed else 0
        return forced, self._branches(colours, fixed, partner)

    def _verified(self, partner: Nodes) -> Equivalence | None:
        try:
            if (aligned := self._verifier.aligned(partner)) and (
                fit := self._payoffs.fit(aligned, self._tolerance)
            ):
                return Equivalence(aligned, fit, self._names.crossings(partner), fewest_crossings=False)
        except TooClose as error:
            self._unclear = error
        return None

    def _branches(self, colours: Colours, fixed: Flags, partner: Nodes) -> Iterator[Colours]:
        if fixed.all():
            return
        ours = int(np.argmax(np.where(fixed, 0, self._forests[0].subtree_sizes)))
        options = np.flatnonzero(colours[1] == colours[0, ours]).tolist()
        options.sort(key=lambda option: option != partner[ours])
        if len(options) <= _MOST_RANKED_BY_NAME:
            options.sort(key=lambda option: -self._names.closeness(ours, option))
        for theirs in options:
            yield singled_out(colours, ours, theirs)


def _by_order(game: ExtensiveForm, agent: int) -> Payments:
    return payments(game, agent, marks(same_classes(game.tables.outcomes.reward[:, agent], 0)))
