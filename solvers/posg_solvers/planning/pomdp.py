"""What the agents without a controller face in a chain, if they pool what they know: a POMDP."""

import math
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from posg_solvers.budget import Budget, GaveUp
from posg_solvers.dynamic.chains import Chain
from posg_solvers.dynamic.model import Floats, Indices, horizon_of, offsets, option_counts, runs

END = -1
"""In place of a layer or a situation: play is over."""

_SAVING = 0.35  # without shared draws, outcomes that differ only in the others' move merge instead

LAYER = np.dtype(
    [(name, np.int64) for name in ("next", "stage", "begin", "end", "situations", "options", "pools")]
    + [("discount", np.float64)]
)
"""A step, or all the steps from some step on. Its situations are those from `begin` to before `end`.

Add `situations`, `options` or `pools` to a situation, an option or a support for its place among all layers'.
"""


@dataclass
class TooLong(GaveUp):
    """The bounds of all the steps are too many numbers."""

    horizon: int  # the longest that fits


class Pomdp(NamedTuple):
    """Situation 0, with layer 0, comes before play: its one option draws the start.

    An *option* is a situation with an action. A *signal* is an observation with a legal set, and an *arrival*
    a signal with a situation that it may come in. A belief is a vector over one signal's arrivals, so what is
    seen costs nothing. Signals with the same situations have one *support*; in a layer they share bounds.

    An option has *links* to *draws*, whose *entries* are arrivals. Where others forget what led to their
    move, many options share a draw, which is then followed once. Otherwise, and so always in a chain without
    controllers, each option is the draw of its own number.
    """

    layers: np.ndarray
    first_option: Indices  # (situations + 1,)
    first_link: Indices  # (options + 1,)
    draw: Indices  # (links,)
    share: Floats  # (stages, links) the chance of the others' move, or 1 if `probability` holds it
    first_entry: Indices  # (draws + 1,)
    arrival: Indices  # (entries,) ascending within a draw
    probability: Floats  # (stages, entries) what is missing from 1 ends play
    reward: Floats  # (stages, options)
    situation: Indices  # (arrivals,)
    signal: Indices  # (arrivals,) ascending
    first_arrival: Indices  # (signals + 1,)
    support: Indices  # (signals,)


@dataclass(frozen=True, eq=False)
class Problem:
    """A POMDP, and the way back to its chain."""

    chain: Chain
    pomdp: Pomdp
    original: Indices  # (situations - 1,) the chain's, from situation 1 on
    action: Indices  # (rows,) of the chain: the free agents' joint action, numbered from 0 in each situation
    reward: Floats  # (rows,) of the chain
    seen: Indices  # (signals, 2 * free agents) their observations, and then their legal sets


def problem_of(chain: Chain, paid: int, free: list[int], budget: Budget) -> Problem:
    """The `free` agents seek the return of the agent `paid`. Spends a unit for each number of the bounds."""
    model, dynamics = chain.model, chain.dynamics
    playing = np.flatnonzero(np.diff(dynamics.first_row))
    original = playing[np.argsort(chain.step[playing], kind="stable")]
    number = np.full(len(chain.state), END)
    number[original] = 1 + np.arange(len(original))
    clock = np.append(0, 1 + np.minimum(chain.step[original], _steps_told_apart(chain, number)))
    counts, action = option_counts(model)[chain.state], np.zeros_like(chain.row)
    for agent in free:
        action = action * counts[chain.row_situation, agent] + chain.place[:, agent]
    first_option = offsets(np.append(1, counts[original][:, free].prod(axis=1)))
    option = first_option[number[chain.row_situation]] + action

    shared = _shared_draws(chain)
    rows = shared[0] if shared else np.arange(len(chain.row))
    outcome, owner = runs(dynamics.first_outcome[rows], np.diff(dynamics.first_outcome)[rows])
    later: Indices = np.append(chain.start, dynamics.next_state[outcome])
    kept = np.flatnonzero(number[later] != END)
    observed = np.vstack(
        [model.start.observation[:, free], model.outcomes.observation[:, free][chain.outcome[outcome]]]
    )
    later = later[kept]
    told = np.column_stack(
        [clock[number[later]], observed[kept], model.legal_set[chain.state[later]][:, free]]
    )
    signal, example = numbered(told)
    arrivals, arrival = np.unique((signal + 1) * len(clock) + number[later], return_inverse=True)
    signal, situation = np.divmod(np.append(0, arrivals), len(clock))
    source = np.append(np.zeros_like(chain.start), 1 + owner if shared else option[owner])[kept]
    entries, entry = np.unique(source * len(signal) + arrival + 1, return_inverse=True)
    source, arrival = np.divmod(entries, len(signal))

    options, by_option = first_option[-1], np.argsort(option, kind="stable")
    linked = np.append(0, option[by_option]) if shared else np.arange(options)
    draw = np.append(0, 1 + shared[1][by_option]) if shared else linked
    stages = len(chain.first_steps)
    budget.spend(float(stages) * (len(entries) + len(draw)))
    probability, share = np.zeros((stages, len(entries))), np.ones((stages, len(draw)))
    reward, chance = np.zeros((stages, options)), dynamics.probability[outcome]
    for stage, step in enumerate(chain.first_steps):
        weight = reduce(np.multiply, chain.shares(step))
        if shared:
            share[stage, 1:] = weight[by_option]
        drawn = np.append(model.start.probability, chance if shared else chance * weight[owner])
        probability[stage] = np.bincount(entry, drawn[kept], len(entries))
        reward[stage] = np.bincount(option, weight * chain.reward[:, paid], options)
    first_arrival, supports = offsets(np.bincount(signal)), dict[bytes, int]()
    support = np.array(
        [
            supports.setdefault(own.tobytes(), len(supports))
            for own in np.split(situation, first_arrival[1:-1])
        ]
    )
    first_support = np.append(support, len(supports))[
        np.searchsorted(clock[situation[first_arrival[:-1]]], np.arange(clock[-1] + 2))
    ]
    latest = np.zeros(draw.max() + 1, np.int64)  # the clock at which each draw can be made
    np.maximum.at(latest, draw, np.repeat(clock, np.diff(first_option))[linked])
    goes_back = bool((clock[situation[arrival]] == latest[source]).any())
    pomdp = Pomdp(
        _layers(chain, clock, goes_back, first_option, first_support, budget),
        first_option,
        offsets(np.bincount(linked, minlength=options)),
        draw,
        share,
        offsets(np.bincount(source, minlength=len(latest))),
        arrival,
        probability,
        reward,
        situation,
        signal,
        first_arrival,
        support,
    )
    seen = np.vstack([np.zeros((1, 2 * len(free)), np.int64), told[example, 1:]])
    return Problem(chain, pomdp, original, action, chain.reward[:, paid].copy(), seen)


def _shared_draws(chain: Chain) -> tuple[Indices, Indices] | None:
    """Rows with the same outcomes: one of each kind, and each row's kind. None where that saves little."""
    first, later = chain.dynamics.first_outcome, chain.dynamics.next_state
    if np.bincount(chain.row).max(initial=0) < 2:
        return None
    kind, example = numbered(np.column_stack([chain.row, np.add.reduceat(later, first[:-1], dtype=np.int64)]))
    twin = np.arange(len(later)) + (first[example[kind]] - first[:-1])[chain.outcome_row]
    unlike = np.unique(chain.outcome_row[later != later[twin]])  # equal sums prove nothing
    kind[unlike], example = len(example) + np.arange(len(unlike)), np.append(example, unlike)
    return (example, kind) if len(kind) + np.diff(first)[example].sum() < _SAVING * len(later) else None


def numbered(rows: Indices) -> tuple[Indices, Indices]:
    """Each row's rank among the distinct rows, and an example of each. No entry is below -1."""
    rank, example = np.zeros(len(rows), np.int64), np.zeros(0, np.int64)
    for column in rows.T:
        key = rank * (int(column.max(initial=0)) + 2) + column + 1
        _, example, rank = np.unique(key, return_index=True, return_inverse=True)
    return rank, example


def _steps_told_apart(chain: Chain, number: Indices) -> int:
    """Before this step, a situation can come at one step only."""
    later = chain.dynamics.next_state
    again = (number[later] != END) & (chain.step[later] <= chain.step[chain.dynamics.origin])
    return int(chain.step[later[again]].min(initial=chain.step.max()))


def _layers(
    chain: Chain,
    clock: Indices,
    goes_back: bool,
    first_option: Indices,
    first_support: Indices,
    budget: Budget,
) -> np.ndarray:
    horizon = horizon_of(chain.model) if goes_back else min(horizon_of(chain.model), clock[-1])
    count = 1 + int(max(clock[-1], chain.first_steps[-1] + 1) if horizon == math.inf else horizon)
    layers, index = np.zeros(count, LAYER), np.arange(count)
    time = np.minimum(index, clock[-1])
    layers["next"] = np.append(index[1:], count - 1 if horizon == math.inf else END)
    layers["stage"] = np.searchsorted(chain.first_steps, np.maximum(index - 1, 0), "right") - 1
    layers["discount"] = np.where(index, chain.model.discount, 1.0)
    begin, end = np.searchsorted(clock, time), np.searchsorted(clock, time, "right")
    layers["begin"], layers["end"] = begin, end
    numbers = np.zeros(count)
    for name, low, high in (
        ("situations", begin, end),
        ("options", first_option[begin], first_option[end]),
        ("pools", first_support[time], first_support[time + 1]),
    ):
        layers[name] = offsets(high - low)[:-1] - low
        numbers += (high - low).cumsum() * {"situations": 4, "options": 1, "pools": 9}[name]
    if numbers[-1] > budget.left:
        raise TooLong(max(int((numbers <= budget.left).sum()) - 1, 0))
    budget.spend(numbers[-1])
    return layers
