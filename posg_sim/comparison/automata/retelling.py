"""Tell the agents the same things in another way. Information sets and returns stay as they are.

States may be paired with what the agents must remember, so the games grow. Each way raises `GaveUp`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from posg_sim.base.arrays import Flags, grouped
from posg_sim.comparison.automata.coalescing import tells_as_much, with_views
from posg_sim.comparison.automata.steps import Signals, Step, with_copies
from posg_solvers.budget import CALL, Budget

_LETTER = 100_000  # the work of naming and pairing one

_Situations: TypeAlias = tuple[tuple[int, ...], ...]
"""Each is a state, and then the number of what each agent is owed."""
_Owed: TypeAlias = tuple[tuple[tuple[int, ...], ...], ...]
"""By agent and number: observations."""


def _waits(step: Step, by_state: bool) -> Flags:
    """(agents, outcomes) Who has no choice in the next state, or else in the whole of the next step."""
    chooses = step.next_legal > 0
    return (step.next_live & ~(chooses if by_state else chooses.any(axis=0)))[step.arrival].T


def is_told_early(steps: Sequence[Step], by_state: bool) -> bool:
    """Whether `told_last` has anything to hold back."""
    return any(
        len(np.unique(signal.number[waits])) > 1
        for step in set(steps)
        for signal, waits in zip(step.signal, _waits(step, by_state), strict=True)
    )


def told_last(steps: Sequence[Step], budget: Budget, by_state: bool = False) -> list[Step]:
    """What an agent is told while it waits is held back until the next step in which it may choose.

    With `by_state`, until it does choose. That covers more, but what is held back may grow without end.
    """

    @cache
    def retold(step: Step, situations: _Situations, held: _Owed) -> tuple[Step, _Situations, _Owed]:
        state, *owed = np.array(situations).T
        wider = with_copies(step, state)
        budget.spend(50 * CALL + 1000 * len(wider.arrival))
        waits = _waits(wider, by_state)
        hears = step.next_live[wider.arrival].T & ~waits
        told = [
            Signals(own[wider.source], list(seen)).then(signal)
            for own, seen, signal in zip(owed, held, wider.signal, strict=True)
        ]
        kept = [own.where(later).renumbered() for own, later in zip(told, waits, strict=True)]
        reached = np.array([wider.arrival, *(own.number for own in kept)])
        first, arrival = grouped(*reached)
        wider = replace(
            wider,
            offered=wider.offered * (wider.legal > 0 if by_state else step.choosing),
            arrival=arrival,
            signal=tuple(own.where(now).renumbered() for own, now in zip(told, hears, strict=True)),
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


def told_untimed(steps: Sequence[Step], budget: Budget) -> list[Step]:
    """Signals that differ only in when their parts came become one, if no history has both to follow it."""
    signals = {step: list(step.signal) for step in steps}
    for agent in range(len(steps[0].signal)):
        merged = {step: _untimed(step, agent) for step in signals}
        loses = (len(set(own.number)) < len(set(step.signal[agent].number)) for step, own in merged.items())
        if any(loses) and tells_as_much(steps, agent, merged, budget):
            for step, own in merged.items():
                signals[step][agent] = own
    retold = {step: replace(step, signal=tuple(own)) for step, own in signals.items()}
    return [retold[step] for step in steps]


def _untimed(step: Step, agent: int) -> Signals:
    told = step.signal[agent]
    numbers: dict[tuple[int, ...], int] = {}
    parts = np.array([numbers.setdefault(own, len(numbers)) for own in told.observations])[told.number]
    first, number = grouped(parts, step.next_legal[step.arrival, agent])
    return Signals(number, [told.observations[at] for at in told.number[first].tolist()])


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
