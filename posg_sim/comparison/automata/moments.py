"""Figures that no renaming changes: sums of squares over an agent's decisions, under uniform play.

A square needs two plays that the agent cannot tell apart, so the pass is over pairs of states.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from posg_sim.base.arrays import Flags, grouped, hashed
from posg_sim.comparison.automata.arithmetic import MOST_TERMS, Numbers
from posg_sim.comparison.automata.coalescing import UniformPlans
from posg_sim.comparison.automata.probing import Figures
from posg_sim.comparison.automata.steps import Step
from posg_sim.comparison.automata.values import Values
from posg_solvers.budget import CALL, Budget, GaveUp

_MOST_NUMBERS = 20_000_000
_OPENING_STEPS = 20


def is_regular(steps: list[Step], agent: int) -> bool:
    """Whether the step says how many choices the agent has made."""
    return all(
        (step.next_legal[step.next_live[:, agent], agent] > 0).all()
        for step in set(steps)
        if step.next_legal[:, agent].any()
    )


def moments(
    values: Values,
    agent: int,
    by_choice: bool,
    plans: UniformPlans | None,
    budget: Budget,
    opening: bool = False,
) -> Iterator[Figures]:
    """For each of a regular agent's choices in turn; or else one total, with weights that fall with each.

    With `opening`, the totals for its first three decisions, at whatever steps they come, if that is soon.
    """
    arithmetic, times, steps = values.arithmetic, values.arithmetic.times, values.steps
    fall = arithmetic.random(hashed(np.arange(3))) if arithmetic.exact else np.array([0.5, 0.9, 1])
    fall = (fall[:1] * 0 + 1 if by_choice else fall)[:, None, None]
    together, discount = fall * 0 + 1, fall[0, 0] * 0 + 1
    if opening:
        together[1:] = 0
    total: Numbers | int = 0
    onward: dict[Step, tuple[csr_array, csr_array, Flags]] = {}
    for time, step in enumerate(steps[: len(steps) - values.tables.endless]):
        ends = (step.legal[step.row_state, agent] > 0) & ~(
            plans.continues(agent, step) if plans else np.False_
        )
        if step.choosing[agent]:
            budget.spend(3 * step.cost + 40 * CALL)
            found = _squares(values, time, agent, together, discount, ends if plans else None)
            total = arithmetic.reduced(total + found)
            if by_choice:
                yield _moments(found)
        if not (step.next_live[:, agent].any() and together.any()):
            break
        if opening and time > _OPENING_STEPS:
            return
        if step not in onward:
            onward = {} if len(onward) > 8 else onward
            onward[step] = _by_letter(values, step, agent, ends)
        chosen, given, counted = onward[step]
        here, later = len(step.states), len(step.next_legal)
        size = len(counted) * here * later + (here + later) * given.nnz / 8
        budget.spend(30 * CALL + size * len(fall) * (40 if arithmetic.exact else 10))
        left = arithmetic.applied(given, together.transpose(2, 1, 0).reshape(here, -1))
        left = left.reshape(-1, later, here, len(fall))
        if opening:
            left[counted] = np.roll(left[counted], 1, axis=3)
            left[counted, :, :, 0] = 0
        else:
            left = times(left, np.where(counted, fall, 1).T[:, None])
        right = arithmetic.applied(chosen, left.swapaxes(1, 2).reshape(-1, later * len(fall)))
        together = right.reshape(later, later, -1).transpose(2, 0, 1)
        discount = times(discount, values.reading(step).discount)
    if not by_choice:
        yield _moments(np.asarray(total))


def _moments(found: Numbers) -> Figures:
    return Figures((found[0, :2], found[1, :2]), (found[0, 2:], found[1, 2:]))


def _by_letter(values: Values, step: Step, agent: int, ends: Flags) -> tuple[csr_array, csr_array, Flags]:
    """Chances with its own action's, as (next states, letters by states); without, as (letters by next
    states, states); and the letters that end a decision."""
    arithmetic, read, row = values.arithmetic, values.reading(step), step.outcome_row
    first, letter = grouped(
        read.share[row, agent], ends[row], step.action[row, agent], step.signal[agent].number
    )
    shape = len(first), len(step.states), len(step.next_legal)
    kept, link = grouped(letter, step.source, step.arrival)
    told, source, arrival = letter[kept], step.source[kept], step.arrival[kept]
    if np.prod(shape) > _MOST_NUMBERS or np.bincount(arrival).max() > MOST_TERMS:
        raise GaveUp
    chance = np.zeros(len(kept), read.probability.dtype)
    np.add.at(chance, link, arithmetic.times(read.joint[row, 0], read.probability[:, 0]))
    chosen = arithmetic.reduced(chance)
    given = arithmetic.times(chosen, arithmetic.inverse(read.share[row[first], agent])[told])
    letters, here, later = shape
    return (
        csr_array((chosen, (arrival, told * here + source)), (later, letters * here)),
        csr_array((given, (told * later + arrival, source)), (letters * later, here)),
        ends[row[first]],
    )


def _squares(
    values: Values, time: int, agent: int, together: Numbers, discount: Numbers, ends: Flags | None
) -> Numbers:
    """(figure or error, 2 + agents, weights). With `ends`, reach counts only where a decision ends."""
    step, arithmetic, times = values.steps[time], values.arithmetic, values.arithmetic.times
    read, (gain, error) = values.reading(step), values.advantages(time)
    rows = np.flatnonzero(step.legal[step.row_state, agent])
    state = step.row_state[rows]
    first, action = grouped(read.share[rows, agent], step.action[rows, agent])
    options = arithmetic.inverse(read.share[rows, agent, None])

    def by_action(amounts: Numbers) -> Numbers:
        found = np.zeros((len(first), len(step.states), amounts.shape[1]), amounts.dtype)
        np.add.at(found, (action, state), times(times(read.joint[rows], options), amounts))
        return arithmetic.reduced(found)

    def summed(one: Numbers, other: Numbers) -> Numbers:
        weighted = times(other, read.share[rows[first], agent, None, None])
        return arithmetic.reduced(
            times(arithmetic.product(together[:, None], one), weighted).sum(axis=(1, 2))
        ).T

    reach = [options * 0 + 1, options] if ends is None else [options * 0 + ends[rows, None]] * 2
    amounts = by_action(np.hstack([*reach, times(gain[rows], discount)]))
    squares = summed(amounts, amounts)
    if arithmetic.exact:
        return np.array([squares, squares])
    slack = 4 * (time + 1) * values.tolerance
    doubt = slack * np.abs(amounts) + by_action(np.hstack([options * 0, options * 0, error[rows] * discount]))
    return np.array([squares, summed(doubt, 2 * np.abs(amounts) + doubt)])
