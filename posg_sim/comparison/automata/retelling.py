"""Tell the agents the same things in another way. Information sets and returns stay as they are.

Each state is paired with what the agents must remember, so the games grow. Both raise `GaveUp`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from posg_sim.base.arrays import grouped
from posg_sim.comparison.automata.coalescing import with_views
from posg_sim.comparison.automata.steps import Signals, Step, with_copies
from posg_solvers.budget import CALL, Budget

_LETTER = 100_000  # the work of naming and pairing one

_Situations: TypeAlias = tuple[tuple[int, ...], ...]
"""Each is a state, and then the number of what each agent is owed."""
_Owed: TypeAlias = tuple[tuple[tuple[int, ...], ...], ...]
"""By agent and number: observations."""


def is_told_early(steps: Sequence[Step]) -> bool:
    """Whether `told_last` has anything to hold back."""
    return any(
        len(np.unique(signal.number[live[step.arrival]])) > 1
        for step in set(steps)
        for signal, live, legal in zip(step.signal, step.next_live.T, step.next_legal.T, strict=True)
        if not legal.any()
    )


def told_last(steps: Sequence[Step], budget: Budget) -> list[Step]:
    """What an agent is told before a step in which it never chooses is held back until it next may."""

    @cache
    def retold(step: Step, situations: _Situations, held: _Owed) -> tuple[Step, _Situations, _Owed]:
        state, *owed = np.array(situations).T
        wider = with_copies(step, state)
        budget.spend(50 * CALL + 1000 * len(wider.arrival))
        silence, live = Signals(0 * wider.arrival, [()]), step.next_live[wider.arrival].T
        told = [
            Signals(own[wider.source], list(seen)).then(signal.where(heard)).where(heard).renumbered()
            for own, seen, signal, heard in zip(owed, held, wider.signal, live, strict=True)
        ]
        chooses = [bool(legal.any()) for legal in step.next_legal.T]
        kept = [silence if now else own for own, now in zip(told, chooses, strict=True)]
        reached = np.array([wider.arrival, *(own.number for own in kept)])
        first, arrival = grouped(*reached)
        wider = replace(
            wider,
            offered=wider.offered * step.choosing,
            arrival=arrival,
            signal=tuple(own if now else silence for own, now in zip(told, chooses, strict=True)),
            next_legal=step.next_legal[reached[0, first]],
            next_live=step.next_live[reached[0, first]],
        )
        later = tuple(map(tuple, reached[:, first].T.tolist()))
        return wider, later, tuple(tuple(own.observations) for own in kept)

    agents = len(steps[0].signal)
    situations: _Situations = ((0,) * (1 + agents),)
    held: _Owed = (((),),) * agents
    found = []
    for step in steps:
        wider, situations, held = retold(step, situations, held)
        found.append(wider)
    return found


def told_views(steps: Sequence[Step], budget: Budget) -> list[Step]:
    """Each view has letters of its own, so it no longer matters what a signal repeats of the past."""
    agents = np.flatnonzero(np.any([step.choosing for step in set(steps)], axis=0)).tolist()
    retold: dict[Step, Step] = {}
    refined = with_views(steps, agents, budget)
    for own in refined:
        if own.step not in retold:
            offered = own.step.offered.copy()
            offered[:, agents] = own.views
            retold[own.step] = replace(own.step, offered=offered)
            budget.spend(_LETTER * sum(int((turn.leads_to >= 0).sum()) for turn in own.turns))
    return [retold[own.step] for own in refined]
