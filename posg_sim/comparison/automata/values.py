"""What states and joint actions are worth under uniform play.

Unlike rewards, advantages stay the same when something is paid sooner or later.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.arrays import Floats
from posg_sim.base.tolerance import FLOAT_ERROR
from posg_sim.comparison.automata.arithmetic import Floating, Inexact, Numbers
from posg_sim.comparison.automata.steps import Step
from posg_sim.game.rewards import expected_rewards, reward_terms
from posg_solvers.budget import Budget
from posg_solvers.dynamic.chains import whole_game
from posg_solvers.dynamic.returns import for_ever


@dataclass(frozen=True, eq=False)
class Reading:
    """A step's numbers in some arithmetic."""

    probability: Numbers  # (outcomes, 1)
    mean: Numbers  # (rows, agents) the expected reward
    discount: Numbers
    share: Numbers  # (rows, agents) the chance of each agent's action
    joint: Numbers  # (rows, 1) and of the joint action


def smallest_rewards(rewards: Floats, above: Floats | float = 0, default: Floats | float = 1) -> Floats:
    """By agent, the least size that is `above`. An agent who is never paid so much gets the `default`."""
    sizes = np.abs(rewards)
    finest = sizes.min(axis=0, initial=np.inf, where=sizes > above)
    return np.where(np.isfinite(finest), finest, default)


class Values:
    """In floating point, each figure comes with how far numbers within the tolerance could move it."""

    def __init__(
        self,
        tables: Tables,
        steps: list[Step],
        arithmetic: Floating,
        tolerance: float,
        budget: Budget,
        shares: Callable[[Step, Numbers], Numbers] = lambda _, uniform: uniform,
        unit: Floats | None = None,
    ) -> None:
        """`shares` turns the uniform profile into another, for a game that ends."""
        self._shares = shares
        self.tables, self.steps, self.arithmetic, self._budget = tables, steps, arithmetic, budget
        self.tolerance = 0.0 if arithmetic.exact else tolerance + FLOAT_ERROR
        # Exact rewards are counted in the smallest, so that rescaling leaves them plain fractions.
        usual = smallest_rewards(tables.outcomes.reward) if arithmetic.exact else np.ones(len(tables.agents))
        self.unit = usual if unit is None else unit
        self._readings: dict[Step, Reading] = {}
        self._links: dict[Step, tuple[Numbers, ...]] = {}

    def reading(self, step: Step) -> Reading:
        """Raises `Inexact`."""
        if step not in self._readings:
            self._budget.spend(4 * step.cost)
            arithmetic, starts = self.arithmetic, step.first_outcome[:-1]
            probability = arithmetic.read(step.probability)[:, None]
            if arithmetic.exact and (arithmetic.sums(probability, starts) != 1).any():
                raise Inexact
            mean = arithmetic.sums(
                arithmetic.times(probability, arithmetic.read(step.reward / self.unit)), starts
            )
            share, discount = (
                self._shares(step, self._uniform(step)),
                arithmetic.read(np.array([float(step.discount)])),
            )
            joint = reduce(arithmetic.times, share.T)[:, None]
            self._readings[step] = Reading(probability, mean, discount, share, joint)
        return self._readings[step]

    def _uniform(self, step: Step) -> Numbers:
        sizes = [np.array([len(own) or 1 for own in sets]) for sets in self.tables.legal_sets]
        options = np.column_stack([own[step.legal[:, agent]] for agent, own in enumerate(sizes)])
        return self.arithmetic.inverse(options)[step.row_state]

    def at(self, time: int) -> tuple[Numbers, Numbers]:
        """(states, agents) the return from this step on, in its own units; and its error."""
        if not self.tables.endless:
            return self._backward[time]
        value, error = self._for_ever
        if time:
            return value[self.steps[time].states], error[self.steps[time].states]
        start, (later, later_error) = self.steps[0], self.at(1)
        chance = start.probability[None]
        paid = start.reward + start.discount * later[start.arrival]
        return chance @ paid, chance @ (self.tolerance * np.abs(paid) + later_error[start.arrival])

    def advantages(self, time: int) -> tuple[Numbers, Numbers]:
        """(rows, agents) what each joint action is worth beyond its state; and the error."""
        step, arithmetic = self.steps[time], self.arithmetic
        read, starts = self.reading(step), step.first_outcome[:-1]
        (value, error), (later, later_error) = self.at(time), self.at(time + 1)
        ahead = arithmetic.sums(arithmetic.times(read.probability, later[step.arrival]), starts)
        gain = arithmetic.reduced(read.mean + arithmetic.times(read.discount, ahead) - value[step.row_state])
        if arithmetic.exact:
            return gain, gain * 0
        moved = np.abs(step.reward) + np.abs(later[step.arrival] - ahead[step.outcome_row])
        own = arithmetic.sums(read.probability * (self.tolerance * moved + later_error[step.arrival]), starts)
        return gain, own + error[step.row_state] + self._drift(step.discount) * np.abs(ahead)

    def _drift(self, discount: float) -> float:
        return self.tolerance if discount < 1 else FLOAT_ERROR

    @cached_property
    def _backward(self) -> list[tuple[Numbers, Numbers]]:
        arithmetic, agents = self.arithmetic, len(self.unit)
        value = error = arithmetic.read(np.zeros((1, agents)))
        found = [(value, error)]
        for step in reversed(self.steps):
            paid, size, weight, source, arrival = self._chain(step)
            self._budget.spend(step.cost // 8)
            later = value[arrival]
            ahead = arithmetic.sums(arithmetic.times(weight, later), step.links[2])
            value = arithmetic.reduced(paid + arithmetic.times(self.reading(step).discount, ahead))
            if not arithmetic.exact:
                moved = weight * (self.tolerance * np.abs(later - ahead[source]) + error[arrival])
                error = size + step.discount * np.add.reduceat(moved, step.links[2])
                error += self._drift(step.discount) * np.abs(ahead)
            found.append((value, error))
        return found[::-1]

    def _chain(self, step: Step) -> tuple[Numbers, ...]:
        """By state, the reward and its error; by link, the chance, the source and the arrival."""
        if step not in self._links:
            read, (order, starts, _), arithmetic = self.reading(step), step.links, self.arithmetic
            chance = arithmetic.times(read.joint[step.outcome_row], read.probability)
            size = np.add.reduceat(chance * np.abs(step.reward), step.first_outcome[step.first_row[:-1]])
            self._links[step] = (
                arithmetic.sums(arithmetic.times(read.joint, read.mean), step.first_row[:-1]),
                2 * self.tolerance * size,
                arithmetic.sums(chance[order], starts),
                step.source[order[starts]],
                step.arrival[order[starts]],
            )
        return self._links[step]

    @cached_property
    def _for_ever(self) -> tuple[Floats, Floats]:
        """By the tables' states, and then for the end."""
        tables, chain = self.tables, whole_game(self.tables)
        share = 1 / np.diff(tables.first_row)[tables.row_state]

        def total(by_row: Floats) -> Floats:
            found = np.zeros((len(tables.states) + 1, by_row.shape[1]))
            np.add.at(found, tables.row_state, share[:, None] * by_row)
            found[:-1] = np.column_stack([for_ever(chain, share, column) for column in found[:-1].T])
            return found

        value = total(expected_rewards(tables))
        later = tables.outcomes.probability[:, None] * np.abs(value[tables.outcomes.state])
        sizes = reward_terms(tables) + np.add.reduceat(later, tables.first_outcome[:-1])
        return value, 2 * self.tolerance * total(sizes)
