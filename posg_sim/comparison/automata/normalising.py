"""Make one step of those that only look like several: idle steps, and moves made in turn unseen."""

from dataclasses import replace
from functools import cache

import numpy as np

from posg_envs.tables import WAIT, Tables
from posg_sim.base.arrays import Indices, grouped, spans
from posg_sim.comparison.automata.steps import Signals, Step, after_the_end, steps_of
from posg_solvers.budget import Budget

_MOST_IN_ONE = 12  # steps
_MOST_OUTCOMES = 2_000_000


def normalised(tables: Tables, most_steps: int, budget: Budget, at_once: bool = True) -> list[Step]:
    """Information sets and expected returns stay as they are. Each `signal` holds the next `entry` too.

    Without `at_once`, only idle steps are joined.
    """

    @cache
    def join(first: Step, second: Step, is_start: bool) -> Step | None:
        if (is_start or not at_once) and second.choosing.any():
            return None
        return _joined(first, second, budget)

    @cache
    def told(step: Step, following: Step) -> Step:
        budget.spend(step.cost)
        parts = zip(step.signal, following.entry, step.next_live[step.arrival].T, strict=True)
        signal = tuple(own.then(entry.at(step.arrival)).where(live) for own, entry, live in parts)
        return replace(step, signal=signal, next_legal=following.legal)

    steps = steps_of(tables, most_steps, budget)
    # A move that is only noted down belongs with the next, even where it could join the one before.
    for may_lead in (cache(_only_notes), lambda _: True):
        steps, later, count = steps[:1], steps[1:], 1
        for step in later:
            if (
                count < _MOST_IN_ONE
                and may_lead(steps[-1])
                and (both := join(steps[-1], step, len(steps) == 1))
            ):
                steps[-1], count = both, count + 1
            else:
                steps.append(step)
                count = 1
    found = list(map(told, steps, steps[1:]))
    return found[:-1] if tables.endless else [*found, told(steps[-1], after_the_end(len(tables.agents)))]


def _only_notes(step: Step) -> bool:
    """Someone chooses, and then nothing is drawn and no two plays meet."""
    return bool(step.choosing.any()) and len(step.arrival) == len(step.action) == len(step.next_legal)


def _joined(first: Step, second: Step, budget: Budget) -> Step | None:
    """None unless all that the second's choosers learn in the first could have been told before it."""
    if (first.choosing & second.choosing).any():
        return None
    between = [
        own.then(entry.at(first.arrival)) for own, entry in zip(first.signal, second.entry, strict=True)
    ]
    sample = first.first_outcome[first.first_row[:-1]]  # one outcome of each state
    live, heard = first.next_live[first.arrival], np.tile(sample, (len(between), 1))
    if (second.legal[first.arrival] != second.legal[first.arrival[sample]][first.source]).any():
        return None
    for agent in np.flatnonzero(second.choosing).tolist():
        matters, told = np.flatnonzero(live[:, agent]), between[agent].number
        heard[agent, first.source[matters]] = matters
        if (told[matters] != told[heard[agent]][first.source[matters]]).any():
            return None
    size = np.diff(second.first_outcome[second.first_row])[first.arrival].sum()
    if size > min(_MOST_OUTCOMES, 1000 + 64 * (len(first.arrival) + len(second.arrival))):
        return None
    budget.spend(first.cost + 300 * size)
    options = np.diff(second.first_row)[first.arrival[sample]]
    first_new = np.append(0, options[first.row_state].cumsum())  # by the first's row
    later_row = spans(second.first_row, first.arrival)
    earlier = np.arange(len(first.arrival)).repeat(options[first.source])
    row = first_new[first.outcome_row[earlier]] + later_row - second.first_row[first.arrival[earlier]]
    action = np.empty((first_new[-1], first.action.shape[1]), np.int64)
    later_action = second.action[later_row]
    action[row] = np.where(later_action == WAIT, first.action[first.outcome_row[earlier]], later_action)

    counts, later = np.diff(second.first_outcome)[later_row], spans(second.first_outcome, later_row)
    earlier, row = earlier.repeat(counts), row.repeat(counts)
    entry: list[Signals] = []
    signal: list[Signals] = []
    for agent, own in enumerate(between):
        after = second.signal[agent].at(later)
        entry.append(
            first.entry[agent].then(own.at(heard[agent])) if second.choosing[agent] else first.entry[agent]
        )
        signal.append(after if second.choosing[agent] else own.at(earlier).then(after))
    reward = first.reward[earlier] + first.discount * second.reward[later]
    kept, outcome = grouped(row, second.arrival[later], *(own.number for own in signal), *reward.T)
    return replace(
        second,
        states=first.states,
        legal=first.legal + second.legal[first.arrival[sample]],
        offered=np.where(
            second.choosing, np.take_along_axis(second.offered, first.arrival[heard].T, 0), first.offered
        ),
        entry=tuple(entry),
        first_row=first_new[first.first_row],
        action=action,
        first_outcome=_firsts(row[kept]),
        probability=np.bincount(outcome, first.probability[earlier] * second.probability[later]).astype(
            float
        ),
        arrival=second.arrival[later[kept]],
        signal=tuple(own.at(kept) for own in signal),
        reward=reward[kept],
        discount=first.discount * second.discount,
    )


def _firsts(groups: Indices) -> Indices:
    return np.append(0, np.bincount(groups).cumsum())
