"""Compare reach and returns as functions of the strategies, by giving each letter a random weight.

Any plan is uniform play plus a sum of switches: follow one history, there play weights that sum to 0, and
then play uniformly. So an agent is either still *seeking*, with a random weight for each letter, or *done*. A
*mode* is the set of those who seek. One pass over modes and states meets every coefficient of the functions.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from posg_envs.tables import WAIT
from posg_sim.base.arrays import Hashes, grouped, hashed
from posg_sim.comparison.automata.arithmetic import Numbers
from posg_sim.comparison.automata.pair import Pair
from posg_sim.comparison.automata.proportions import Proportion
from posg_sim.comparison.automata.values import Values
from posg_solvers.budget import CALL, Budget

MOST_PROBED = 5
"""Agents. Any others play uniformly, so agreement then proves nothing."""

REACH = -1

OPENING = 6
"""Steps. Far from the end a choice may be worth too little for floating point, but not for residues."""


@dataclass(frozen=True, eq=False)
class Figures:
    """Each is an array and its errors."""

    reach: tuple[Numbers, Numbers]
    gain: tuple[Numbers, Numbers]  # (those who are paid, figures)

    def gain_of(self, paid: int) -> tuple[Numbers, Numbers]:
        return self.gain[0][paid], self.gain[1][paid]


def probed(pair: Pair) -> list[int]:
    """The places of agents with a choice."""
    chooses = [np.any([step.choosing for step in set(own)], axis=0) for own in pair.steps]
    return np.flatnonzero(chooses[0][pair.agents[0]] | chooses[1][pair.agents[1]]).tolist()


def probes(pair: Pair, colours: Hashes, values: Sequence[Values], budget: Budget) -> Iterator[list[Figures]]:
    """Step by step. Exact gains are discounted, and others are in their step's own units."""
    arithmetic, places = values[0].arithmetic, probed(pair)[:MOST_PROBED]
    choice = grouped(
        *np.array([(own.phase, own.side, own.place, own.offered, own.after) for own in pair.letters]).T
    )[1]
    bounds = np.searchsorted([own.phase for own in pair.letters], np.arange(len(pair.phases) + 1))
    start = arithmetic.read(np.ones((1, 1 if arithmetic.exact else 2, 2 ** len(places))))
    masses, discounts = [start, start], [start[0, 0, :1]] * 2
    weights = np.zeros((2, len(colours)), start.dtype)
    for time, phase in enumerate(pair.phase_at):
        both, here = pair.phases[phase], slice(*bounds[phase : phase + 2])
        budget.spend(sum(40 * CALL + own.step.cost * 2 ** len(places) // 2 for own in both))
        weights[0, here], raw = (
            arithmetic.random(hashed(colours[here], np.array([2 * time + at]))) for at in (0, 1)
        )
        own_choice = choice[here] - choice[here].min()
        totals = np.bincount(own_choice, raw).astype(raw.dtype)
        weights[1, here] = arithmetic.reduced(np.bincount(own_choice)[own_choice] * raw - totals[own_choice])
        found = []
        for side in (0, 1):
            masses[side], figures = _advance(pair, side, time, values[side], places, weights, masses[side])
            if arithmetic.exact:
                figures = Figures(
                    figures.reach, (arithmetic.times(figures.gain[0], discounts[side]), figures.gain[1])
                )
                discounts[side] = arithmetic.times(
                    discounts[side], values[side].reading(values[side].steps[time]).discount
                )
            found.append(figures)
        yield found
        if not arithmetic.exact:
            largest = max(mass.max() for mass in masses)
            masses = [mass / largest for mass in masses]


class Agreement:
    """The proportions that the games' reach and returns may still have. `paid` lists places."""

    def __init__(self, exact: bool, paid: Iterable[int]) -> None:
        self._reach, self.fits = Proportion(exact, 1, 0), {place: Proportion(exact) for place in paid}

    def misfit(self, figures: Sequence[Figures], drift: float = 0) -> int | None:
        """`REACH`, or the place whose returns one step's figures leave no proportion."""
        ours, theirs = figures
        if not self._reach.admits(ours.reach, theirs.reach):
            return REACH
        for place, fit in self.fits.items():
            if not fit.admits(ours.gain_of(place), theirs.gain_of(place), drift):
                return place
        return None


def first_misfit(
    pair: Pair, colours: Hashes, values: Sequence[Values], paid: Iterable[int], steps: int, budget: Budget
) -> int | None:
    agreement = Agreement(values[0].arithmetic.exact, paid)
    found = map(agreement.misfit, islice(probes(pair, colours, values, budget), steps), pair.drift)
    return next((own for own in found if own is not None), None)


def _advance(
    pair: Pair, side: int, time: int, values: Values, places: list[int], weights: Numbers, mass: Numbers
) -> tuple[Numbers, Figures]:
    """`mass` is (states, lanes, modes). In floating point a second lane holds the terms of the first."""
    own, arithmetic, agents = pair.phases[pair.phase_at[time]][side], values.arithmetic, pair.agents[side]
    step, read, times = own.step, values.reading(values.steps[time]), arithmetic.times
    flow = times(mass[step.row_state], read.joint[:, :, None])
    switched, reach, switches = flow.copy(), [], []
    for bit, place in enumerate(places):
        seeking, switch = weights[0, own.actions[:, place]], weights[1, own.actions[:, place], None]
        switch = switch if arithmetic.exact else np.hstack([switch, np.abs(switch)])
        switches.append(switch)
        chooses = step.action[:, agents[place]] != WAIT
        reach.append(
            arithmetic.reduced(times(switched[chooses, :, 1 << bit], seeking[chooses, None]).sum(axis=0))
        )
        done, seeks = _halves(flow, bit)
        done[...] = arithmetic.reduced(done + seeks * switch[:, :, None, None])
        seeks[...] = times(seeks, seeking[:, None, None, None])
    for bit, switch in enumerate(switches):
        seeks = _halves(switched, bit)[1]
        seeks[...] = times(seeks, switch[:, :, None, None])
    gain, error = (part[:, agents] for part in values.advantages(time))
    totals = arithmetic.reduced(times(gain[:, :, None], switched[:, :1, 1:]).sum(axis=0))
    reached = np.array(reach).reshape(len(places), flow.shape[1])
    slack = 4 * (time + 1) * values.tolerance
    errors = totals if arithmetic.exact else (error + slack * np.abs(gain)).T @ switched[:, 1, 1:]
    figures = Figures((reached[:, 0], slack * reached[:, -1]), (totals, errors))

    order, starts = step.arrivals
    onward = times(flow[step.outcome_row[order]], read.probability[order, :, None])
    for bit, place in enumerate(places):
        seeks = _halves(onward, bit)[1]
        seeks[...] = times(seeks, weights[0, own.signals[order, place], None, None, None])
    return arithmetic.sums(onward, starts), figures


def _halves(flow: Numbers, bit: int) -> tuple[Numbers, Numbers]:
    """Views of the modes in which an agent is done, and of those in which it seeks."""
    split = flow.reshape(*flow.shape[:2], -1, 2, 1 << bit)
    return split[:, :, :, 0], split[:, :, :, 1]
