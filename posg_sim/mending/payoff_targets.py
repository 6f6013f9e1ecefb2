"""The returns that would be right, as near to the candidate's as the payoff standard allows."""

from collections import Counter
from itertools import combinations

import numpy as np

from posg_sim.base.arrays import Flags, Floats
from posg_sim.base.tolerance import same, same_classes, without_noise
from posg_sim.mending.task import Task

_POINTS_FITTED = 10
_DIGITS = 12


def wanted_returns(ours: Floats, theirs: Floats, task: Task) -> Floats:
    """All are (terminal histories, agents). Ours are NaN where the candidate has nothing to keep."""
    if task.payoffs == "ignored":
        return np.where(np.isnan(ours), theirs, ours)
    agents = range(ours.shape[1])
    wanted = np.column_stack([nearest(ours[:, agent], theirs[:, agent], task) for agent in agents])
    faults = (~np.isnan(ours) & (wanted != ours)).sum(axis=0)

    def fitting(own: Floats, agent: int) -> Floats | None:
        found = nearest(own, theirs[:, agent], task)
        return found if (np.isnan(own) | (found == own)).all() else None

    # One cause for many faults beats fewer faults with none.
    for one, other in combinations(np.flatnonzero(faults).tolist(), 2):
        first, second = fitting(ours[:, other], one), fitting(ours[:, one], other)
        if first is not None and second is not None:
            wanted[:, one], wanted[:, other], faults[[one, other]] = first, second, 0
    for agent in np.flatnonzero(faults > 1).tolist():
        if (reversed_sign := fitting(0.0 - ours[:, agent], agent)) is not None:
            wanted[:, agent] = reversed_sign
    return wanted


def nearest(ours: Floats, theirs: Floats, task: Task) -> Floats:
    """For one agent. A return that may stay is given back exactly."""
    if task.payoffs == "ordinal":
        return _ranked_alike(ours, theirs, task.tolerance)
    scale, shift = units(ours, theirs, task)[0]
    return np.where(
        _fits(ours, theirs, scale, shift, task),
        ours,
        tidy(without_noise(scale * theirs + shift, 100 * abs(shift))),
    )


def units(ours: Floats, theirs: Floats, task: Task) -> list[tuple[float, float]]:
    """Positive affine transformations of their returns, from the one that faults fewest of ours.

    A number that is the same in both games is faulted only if that saves more than one other.
    """
    known = ~np.isnan(ours)
    if task.units_are_fixed or not known.any():
        return [(1.0, 0.0)]
    ours, theirs, their_range = ours[known], theirs[known], np.ptp(theirs)
    seen = Counter(zip(theirs.tolist(), ours.tolist(), strict=True))
    points = sorted(sorted(seen, key=lambda point: (-seen[point], abs(point[0])))[:_POINTS_FITTED])
    maps = [(1.0, 0.0), *((1.0, y - x) for x, y in points), *((y / x, 0.0) for x, y in points if x * y > 0)]
    for (x, y), (other_x, other_y) in combinations(points, 2):
        if other_y > y and not same(x, other_x, task.tolerance) and not same(y, other_y, task.tolerance):
            maps.append((scale := (other_y - y) / (other_x - x), y - scale * x))
    maps = list(dict.fromkeys(maps))
    scales, shifts = np.array(maps).T[:, :, None]
    faulted = ~_fits(ours, theirs, scales, shifts, task)
    cost = faulted.sum(axis=1) + (faulted & ~faulted[0]).sum(axis=1) + 0.3 * (scales != 1).ravel()
    cost += 0.3 * (shifts != 0).ravel()
    cost[1:] += faulted[1:].any(axis=1)  # any two points lie on a line
    # Units that explain little are an accident.
    cost[1:] += len(ours) * (faulted.mean(axis=1) > np.where(shifts.ravel(), 1 / 3, 1 / 2))[1:]
    # So is a line through two payoffs that puts the others far outside all that the candidate pays.
    is_thin = np.array([len(set(theirs[~own])) <= 2 for own in faulted]) & faulted.any(axis=1)
    cost += len(ours) * (is_thin & (shifts != 0).ravel() & (scales.ravel() * their_range > 3 * np.ptp(ours)))
    return [maps[index] for index in np.argsort(cost, kind="stable")]


def tidy(values: Floats) -> Floats:
    """Without the last digits, which a fit leaves behind."""
    return np.array([float(f"{value:.{_DIGITS}g}") + 0.0 for value in values.tolist()])


def _fits(ours: Floats, theirs: Floats, scale: Floats | float, shift: Floats | float, task: Task) -> Flags:
    return same(ours, scale * theirs + shift, task.tolerance, 100 * (np.abs(scale * theirs) + np.abs(shift)))


def _ranked_alike(ours: Floats, theirs: Floats, tolerance: float) -> Floats:
    """Keep the most returns that rise with the reference's ranks, and put the others between them."""
    rank = same_classes(theirs, tolerance)
    known = ~np.isnan(ours)
    seen = Counter(zip(rank[known].tolist(), tidy(ours[known]).tolist(), strict=True))
    if not seen:
        return theirs
    chains: dict[tuple[int, float], tuple[float, tuple[tuple[int, float], ...]]] = {}
    for point in sorted(seen):
        below = (chain for (level, value), chain in chains.items() if level < point[0] and value < point[1])
        kept, chain = max(below, default=(0.0, ()), key=lambda chain: chain[0])
        as_written = bool((theirs[rank == point[0]] == point[1]).any())
        chains[point] = kept + seen[point] + 0.01 * as_written, (*chain, point)
    levels, values = map(list, zip(*max(chains.values())[1], strict=True))
    step, top = max(1, round(max(map(abs, values)) / 1000)), int(rank.max()) + 1
    levels, values = (
        [-1, *levels, top],
        [values[0] - step * (levels[0] + 1), *values, values[-1] + step * (top - levels[-1])],
    )
    wanted = tidy(np.interp(rank, levels, values))
    return np.where(same(ours, wanted, 1e-11), ours, wanted)


def broken_preference(ours: Floats, theirs: Floats, at: int, tolerance: float) -> tuple[int, int] | None:
    """Another terminal history that one agent ranks wrongly against this one, and the right sign."""
    own, right = (np.sign(own[at] - own) * ~same(own[at], own, tolerance) for own in (ours, theirs))
    wrong = np.flatnonzero((own != right) & ~np.isnan(ours))
    if not len(wrong):
        return None
    other = int(wrong[np.argmax(np.abs(right[wrong]))])
    return other, int(right[other])
