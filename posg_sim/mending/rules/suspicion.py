"""Which parts of a draft the plays that go wrong have in common."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from posg_sim.base.arrays import Floats, Indices
from posg_sim.base.tolerance import same
from posg_sim.mending.numbers.matching import matchings, return_gaps
from posg_sim.mending.numbers.outlines import outline_of
from posg_sim.mending.numbers.plays import plays_of
from posg_sim.mending.rules.drafts import Draft
from posg_sim.mending.task import Task


@dataclass(frozen=True)
class Suspicion:
    agents: dict[int, int]  # ours to theirs
    _passing: csc_array  # (plays, outcomes)
    _terminal: Indices
    _wrong: Floats  # (terminals,) from 0 to 1

    def of(self, outcomes: list[int]) -> float:
        """From 0 to 1: high if the plays through these outcomes go wrong, and if no others do."""
        first, plays = self._passing.indptr, self._passing.indices
        through = np.concatenate([plays[first[outcome] : first[outcome + 1]] for outcome in outcomes])
        if not len(wrong := self._wrong[np.unique(self._terminal[through])]):
            return 0.0
        return 0.02 + float(wrong.mean() * np.sqrt(wrong.sum() / max(self._wrong.sum(), 1e-9)))


def suspicion_of(draft: Draft, task: Task) -> Suspicion:
    ours, theirs = outline_of(draft.game), outline_of(task.reference)
    plays, wrong = plays_of(ours, task.budget), np.ones(len(ours.chance))
    found = next(matchings(ours, theirs, task))
    if found and (paired := found[0].terminals >= 0).any():
        other = found[0].terminals[paired]
        differs = ~same(ours.chance[paired], theirs.chance[other], task.tolerance)
        differs |= return_gaps(ours, theirs, found[0], task)[paired].any(axis=1)
        wrong[paired] = 0.7 * differs
    return Suspicion(found[0].agents if found else {}, plays.passing().tocsc(), plays.terminal, wrong)
