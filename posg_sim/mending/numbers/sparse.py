"""The fewest changes to written rewards that make one agent's returns right."""

from collections.abc import Callable

import numpy as np

from posg_sim.base.arrays import Flags, Floats
from posg_sim.base.tolerance import same, without_noise
from posg_sim.mending.payoff_targets import nearest, units
from posg_sim.mending.task import Task

_OTHER_UNITS = 1.2  # the cost of blaming rewards in other units than the reference's, beside 1 for a reward
_MOST_CHANGES = 80
_NOISE = 1e4  # how much more floating-point error a fit has than a sum


def reward_changes(
    effects: Floats,
    made_up: Flags,
    ours: Floats,
    theirs: Floats,
    doubt: Callable[[int, float], float],
    task: Task,
) -> dict[int, float] | None:
    """`effects` is (terminals, rewards). `doubt` is the cost, near 1, of changing a reward by an amount."""
    if not (wanted := nearest(ours, theirs, task) - ours).any():
        return {}
    nothing, ones = np.zeros((len(ours), 0)), np.ones((len(ours), 1))
    terms = _NOISE * (np.abs(ours) + np.abs(theirs) + np.median(np.abs(ours)))
    # A gap to close, the directions that come free, and what it costs to take that view.
    views = [(theirs - ours, nothing, 0.0)]
    if task.payoffs == "ordinal":
        views.insert(0, (wanted, nothing, -0.1))
    if not task.units_are_fixed:
        scale, shift = units(ours, theirs, task)[0]
        views += [(scale * theirs + shift - ours, nothing, _OTHER_UNITS - 0.3)] * ((scale, shift) != (1, 0))
        views += [(theirs - ours, ones, _OTHER_UNITS), (-ours, np.column_stack([ones, theirs]), _OTHER_UNITS)]
    agreeing = same(ours, theirs, task.tolerance)
    best, least = None, float(_MOST_CHANGES)
    for gap, free, cost in views:
        if cost >= least or not (
            found := _pursuit(effects, made_up, gap, free, terms, doubt, least - cost, task)
        ):
            continue
        changes, coefficients = found
        if len(coefficients) == 2 and -coefficients[1] * np.ptp(theirs) <= 1e-6 * np.ptp(ours):
            continue  # the scale must be positive
        if cost > 0:  # a reward is hardly wrong if all that it pays is the same in both games
            cost += sum(agreeing[effects[:, reward] != 0].all() for reward in changes)
        if (cost := cost + sum(doubt(*change) for change in changes.items())) < least:
            best, least = changes, cost
    return best


def _pursuit(
    effects: Floats,
    made_up: Flags,
    gap: Floats,
    free: Floats,
    terms: Floats,
    doubt: Callable[[int, float], float],
    most: float,
    task: Task,
) -> tuple[dict[int, float], Floats] | None:
    """Orthogonal least squares: add the reward that closes most of the gap, until none is left."""
    basis = np.linalg.qr(free)[0] if free.size else free
    rest, left = effects - basis @ (basis.T @ effects), gap - basis @ (basis.T @ gap)
    size, chosen = (effects**2).sum(axis=0), list[int]()
    while not same(gap, gap - left, task.tolerance / 10, terms).all():
        task.budget.spend(60 + effects.size / 200)
        norms = (rest**2).sum(axis=0)
        usable = norms > 1e-12 * size
        amounts = np.where(usable, left @ rest, 0) / np.where(usable, norms, 1)
        gains = amounts**2 * norms
        if (~made_up[chosen]).sum() > most + 1 or not gains.max(initial=0) > 1e-18 * (left @ left):
            return None
        if (gains * made_up).max() > 1e-18 * (left @ left):  # these blame nobody, so they come first
            gains *= made_up
        tied = np.flatnonzero(gains >= gains.max() * (1 - 1e-9)).tolist()
        chosen.append(pick := min(tied, key=lambda reward: doubt(reward, amounts.item(reward))))
        unit = rest[:, pick] / np.sqrt(norms[pick])
        rest, left = rest - np.outer(unit, unit @ rest), left - unit * (unit @ left)
    solved = np.linalg.lstsq(np.column_stack([effects[:, chosen], free]), gap)[0]
    smallest = [terms[effects[:, reward] != 0].min() for reward in chosen]
    amounts = without_noise(solved[: len(chosen)], 100 * np.array(smallest))
    changes = {reward: amount for reward, amount in zip(chosen, amounts.tolist(), strict=True) if amount}
    return changes, solved[len(chosen) :]
