"""An agent's expected return as a list of the rewards that make it up, with none added to another.

The sequence form sums them, and a sum cannot show a small reward beside a penalty.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.arrays import Flags, Floats, Indices, grouped, spans
from posg_sim.base.errors import LimitError
from posg_sim.base.tolerance import FLOAT_ERROR, same_classes
from posg_sim.extensive.coalescing import Coalesced
from posg_sim.extensive.form import ExtensiveForm, once_per_form
from posg_sim.extensive.unrolling_kernels import SEQUENCE
from posg_sim.extensive.unrolling_steps import Stepper

_MOST_PAYMENTS = 2_000_000
_SMALLEST_WEIGHT = 1e-280


@dataclass(frozen=True, eq=False)
class Payments:
    """Each pays `weight` times `value`, times the probability that every agent plays its sequence."""

    sequences: Indices  # (agents, payments)
    weight: Floats  # chance and discount
    value: Floats  # as written
    spread: float = np.inf  # no value has a larger tolerance than a number of this size
    # In a game with too many to list, the values are whole returns, and these describe what went into them.
    finest: float | None = None
    noise: float = 0.0

    @cached_property
    def amount(self) -> Floats:
        return self.weight * self.value

    @cached_property
    def gap(self) -> Floats:
        """(payments,) how far each value is from the nearest other."""
        classes = same_classes(self.value, 0)
        values = np.zeros(classes.max(initial=-1) + 1)
        values[classes] = self.value
        steps = np.diff(values, prepend=-np.inf, append=np.inf)
        return np.asarray(np.minimum(steps[:-1], steps[1:])[classes])

    def slack(self, tolerance: float) -> Floats:
        """(payments,) how far each amount may be off. A weight is a product, and has errors of its own."""
        size = np.abs(self.value)
        rounded = tolerance * np.where(self.weight < 1, 3, 1) * np.minimum(size, self.spread)
        return np.asarray(self.weight * (rounded + FLOAT_ERROR * size + self.noise))

    def take(self, which: Indices | Flags) -> "Payments":
        return replace(
            self, sequences=self.sequences[:, which], weight=self.weight[which], value=self.value[which]
        )


class _Steps(NamedTuple):
    """Each way for play to come to a row."""

    sequences: Indices  # (agents, ways)
    weight: Floats
    row: Indices


def payments(game: ExtensiveForm, agent: int, rewards: Floats | None = None) -> Payments:
    """`rewards`, by outcome, stands in for the agent's."""
    if rewards is not None:
        return _payments(game, rewards)
    if agent not in (kept := _kept(game)):
        kept[agent] = _payments(game, game.tables.outcomes.reward[:, agent], float(game.spread[agent]))
    return kept[agent]


def row_choices(tables: Tables) -> Indices:
    """(agents, rows) the place of each agent's action in its legal set."""
    place = np.arange(len(tables.row_state)) - tables.first_row[tables.row_state]
    choices = np.empty((len(tables.agents), len(place)), np.int64)
    for agent in reversed(range(len(tables.agents))):
        sizes = np.array([len(legal) or 1 for legal in tables.legal_sets[agent]])
        place, choices[agent] = np.divmod(place, sizes[tables.legal_set[tables.row_state, agent]])
    return choices


def finest_reward(tables: Tables, rewards: Floats) -> float:
    """The least that one of the rewards, or the choice between two, adds to a return."""
    values = np.append(rewards, 0)
    values = values[np.unique(same_classes(values, 0), return_index=True)[1]]
    return float(
        np.diff(values).min(initial=np.inf) * ((tables.discount or 1) ** (tables.horizon - 1) or 1e-300)
    )


@once_per_form
def _kept(game: ExtensiveForm) -> dict[int, Payments]:
    return {}


def _payments(game: ExtensiveForm, rewards: Floats, spread: float = np.inf) -> Payments:
    paying = np.flatnonzero(rewards)
    if not len(paying):
        return Payments(np.empty((game.form.agents, 0), np.int64), np.empty(0), np.empty(0))
    spread = max(spread, float(np.ptp(rewards[paying])))
    if (listed := _listed(game, rewards, paying)) is not None:
        return replace(listed, spread=spread)
    returns, terms = game.returns_of(rewards)
    finest, noise = finest_reward(game.tables, rewards), FLOAT_ERROR * float(terms.max())
    return Payments(game.form.sequences.astype(np.int64), game.chance, returns, spread, finest, noise)


def _listed(game: ExtensiveForm, rewards: Floats, paying: Indices) -> Payments | None:
    tables = game.tables
    if (steps := _steps(game.original)) is None:
        return None
    first, group = grouped(tables.outcome_row[paying], rewards[paying])
    chance = np.bincount(group, tables.outcomes.probability[paying])
    by_row = tables.outcome_row[paying[first]].searchsorted(np.arange(len(tables.row_state) + 1))
    if (counts := np.diff(by_row)[steps.row]).sum() > _MOST_PAYMENTS:
        return None
    way, draw = np.arange(len(counts)).repeat(counts), spans(by_row, steps.row)
    found = Payments(steps.sequences[:, way], steps.weight[way] * chance[draw], rewards[paying[first]][draw])
    if found.weight.min(initial=1) < _SMALLEST_WEIGHT:
        raise LimitError(f"Some rewards have a weight below {_SMALLEST_WEIGHT:g}, too small to compute with.")
    for own in game.infosets:
        if isinstance(own, Coalesced):  # a reward between two choices that are now one goes to each way on
            starts, ways = _ways_through(own)
            if (counts := np.diff(starts)[found.sequences[own.agent]]).sum() > _MOST_PAYMENTS:
                return None
            onward = ways[spans(starts, found.sequences[own.agent])]
            found = found.take(np.arange(len(counts)).repeat(counts))
            found.sequences[own.agent] = onward
    return found


def _ways_through(own: Coalesced) -> tuple[Indices, Indices]:
    """The coalesced sequences that pass through each of the original's, and where each list starts."""
    paths = [(0,), *own.paths[1:]]
    parts = np.fromiter((part for path in paths for part in path), np.int64)
    order = np.argsort(parts, kind="stable")
    ways = np.arange(len(paths)).repeat(list(map(len, paths)))[order]
    return parts[order].searchsorted(np.arange(own.original.tree.sequences + 1)), ways


@once_per_form
def _steps(game: ExtensiveForm) -> _Steps | None:
    tables, stepper = game.tables, Stepper(game.tables)
    choices, counted = row_choices(tables), np.ones(stepper.agents, np.int64)
    frontier, parts, total = stepper.origin(), [], 0
    for step in range(tables.horizon if tables.discount else 1):
        if (following := stepper.advance(frontier, step - 1, counted, _MOST_PAYMENTS)) is None:
            return None
        frontier = following
        state = frontier.state.astype(np.int64)
        sizes = tables.first_row[state + 1] - tables.first_row[state]
        if (total := total + int(sizes.sum())) > _MOST_PAYMENTS:
            return None
        node = np.arange(len(frontier.history)).repeat(np.diff(frontier.first_item)).repeat(sizes)
        row = spans(tables.first_row, state)
        sequences = frontier.histories[frontier.history, SEQUENCE].T[:, node] + choices[:, row]
        parts.append((sequences, frontier.mass.repeat(sizes) * stepper.weight(step), row))
        if not len(state):
            break
    return _Steps(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))
