"""A game as a list of steps. Steps that offer the same play are one object, so a long game has few."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posg_envs.tables import NOTHING, WAIT, Tables
from posg_sim.base.arrays import Flags, Floats, Indices, distinct, grouped, run_starts, spans
from posg_solvers.budget import CALL, Budget

ENDED = -1
"""In place of a state: play is over. It has one row, whose one outcome leads to itself."""


@dataclass(frozen=True, eq=False)
class Signals:
    """What one agent is told. It can tell two entries apart exactly if their numbers differ."""

    number: Indices
    observations: list[tuple[int, ...]]  # by number

    def at(self, places: Indices) -> "Signals":
        return Signals(self.number[places], self.observations)

    def where(self, heard: Flags) -> "Signals":
        """With one new number for all the other entries."""
        return Signals(np.where(heard, self.number, len(self.observations)), [*self.observations, ()])

    def renumbered(self) -> "Signals":
        """Without the numbers that are not used."""
        used, number = np.unique(self.number, return_inverse=True)
        return Signals(number, [self.observations[at] for at in used.tolist()])

    def then(self, later: "Signals") -> "Signals":
        pairs, number = np.unique(self.number * len(later.observations) + later.number, return_inverse=True)
        parts = (divmod(pair, len(later.observations)) for pair in pairs.tolist())
        return Signals(number, [self.observations[one] + later.observations[other] for one, other in parts])


@dataclass(frozen=True, eq=False)
class Step:
    """States are numbered within the step, and all can be reached. A forced move counts as waiting."""

    states: Indices  # in the tables
    legal: Indices  # (states, agents) the legal set, or 0 without a choice
    offered: Indices  # parts the letters of actions: the legal set even of a forced move, or else a view
    entry: tuple[Signals, ...]  # told in each state, before the choice
    first_row: Indices
    action: Indices  # (rows, agents)
    first_outcome: Indices
    probability: Floats
    arrival: Indices  # (outcomes,) a state of the next step
    signal: tuple[Signals, ...]  # told after each outcome
    reward: Floats  # (outcomes, agents)
    discount: float
    next_legal: Indices  # (the next step's states, agents)
    next_live: Flags  # (the next step's states, agents) whether a choice may yet come

    @cached_property
    def row_state(self) -> Indices:
        return np.repeat(np.arange(len(self.states)), np.diff(self.first_row))

    @cached_property
    def outcome_row(self) -> Indices:
        return np.repeat(np.arange(len(self.action)), np.diff(self.first_outcome))

    @cached_property
    def source(self) -> Indices:
        """(outcomes,) the state that each leaves."""
        return self.row_state[self.outcome_row]

    @cached_property
    def choosing(self) -> Flags:
        """(agents,) those with a choice in some state."""
        return np.asarray(self.legal.any(axis=0))

    @cached_property
    def arrivals(self) -> tuple[Indices, Indices]:
        """The outcomes in the order of the states that they lead to, and where each state's begin."""
        order = np.argsort(self.arrival, kind="stable")
        return order, np.flatnonzero(run_starts(self.arrival[order]))

    @cached_property
    def links(self) -> tuple[Indices, Indices, Indices]:
        """The outcomes by source and arrival; where each such link begins; where each state's links do."""
        order = np.lexsort((self.arrival, self.source))
        starts = np.flatnonzero(run_starts(self.source[order], self.arrival[order]))
        return order, starts, np.flatnonzero(run_starts(self.source[order[starts]]))

    @property
    def cost(self) -> int:
        """Of one pass over it, for a `Budget`."""
        return 20 * CALL + 40 * self.reward.size


def steps_of(tables: Tables, most_steps: int, budget: Budget) -> list[Step]:
    """The start, as a step in which no one chooses, and then play up to its end or to `most_steps`.

    An agent is told nothing once it can have no more choices.
    """
    flat = _Flat(tables)
    supports = [np.array([flat.start])]
    known: dict[bytes, Indices] = {}
    ahead: dict[int, Indices] = {}
    for step in range(most_steps + 1):
        here = supports[-1]
        if step == tables.most_steps:
            following = np.array([flat.ended])
        elif (following := ahead.get(id(here), here[:0])).size == 0:
            outcomes = flat.outcomes_from(here)
            budget.spend(10 * CALL + 300 * len(outcomes))
            found = distinct(flat.arrival[outcomes])
            following = ahead[id(here)] = known.setdefault(found.tobytes(), found)
        supports.append(following)
        if following[0] == flat.ended:
            break
    live = flat.live(budget)[supports[-1]] if tables.endless else np.zeros((1, len(tables.agents)), np.bool_)
    made: dict[tuple[int, int, bytes], tuple[Step, Flags]] = {}
    steps = []
    for here, following in zip(supports[-2::-1], supports[:0:-1], strict=True):
        if (key := (id(here), id(following), live.tobytes())) not in made:
            made[key] = flat.step(here, following, live)
            budget.spend(5 * made[key][0].cost)
        own, live = made[key]
        steps.append(own)
    return steps[::-1]


def with_copies(step: Step, states: Indices) -> Step:
    """Played from these of its states, which may repeat."""
    rows = spans(step.first_row, states)
    outcomes = spans(step.first_outcome, rows)
    return replace(
        step,
        states=step.states[states],
        legal=step.legal[states],
        offered=step.offered[states],
        entry=(),
        first_row=np.append(0, np.diff(step.first_row)[states].cumsum()),
        action=step.action[rows],
        first_outcome=np.append(0, np.diff(step.first_outcome)[rows].cumsum()),
        probability=step.probability[outcomes],
        arrival=step.arrival[outcomes],
        signal=tuple(own.at(outcomes) for own in step.signal),
        reward=step.reward[outcomes],
    )


def after_the_end(agents: int) -> Step:
    zero, one = np.zeros(1, np.int64), np.arange(2)
    nobody, silent = np.zeros((1, agents), np.int64), (Signals(zero, [()]),) * agents
    chance, unpaid = np.ones(1), np.zeros((1, agents))
    return Step(
        zero + ENDED,
        nobody,
        nobody,
        silent,
        one,
        nobody + WAIT,
        one,
        chance,
        zero,
        silent,
        unpaid,
        1,
        nobody,
        nobody > 0,
    )


class _Flat:
    """The tables, with the start and the end as two more states."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.start, self.ended = tables, len(tables.states), len(tables.states) + 1
        start, outcomes, blank = tables.start, tables.outcomes, np.zeros((1, len(tables.agents)), np.int64)
        self.first_row = np.append(tables.first_row, tables.first_row[-1] + np.array([1, 2]))
        self.first_outcome = np.append(tables.first_outcome, len(outcomes) + len(start) + np.array([0, 1]))
        arrival = np.concatenate([outcomes.state, start.state, [self.ended]])
        self.arrival = np.where(np.diff(self.first_row)[arrival] > 0, arrival, self.ended)
        self.probability = np.concatenate([outcomes.probability, start.probability, [1.0]])
        self.reward = np.vstack([outcomes.reward, start.reward, blank])
        self.observation = np.vstack([outcomes.observation, start.observation, blank + NOTHING])
        self.told = np.vstack([tables.legal_set, blank, blank])
        sizes = [np.array(list(map(len, sets))) for sets in tables.legal_sets]
        self.legal = self.told * np.column_stack([own[self.told[:, at]] > 1 for at, own in enumerate(sizes)])
        chosen = np.where(self.legal[tables.row_state] > 0, tables.row_actions, WAIT)
        self.action = np.vstack([chosen, blank + WAIT, blank + WAIT])

    def outcomes_from(self, states: Indices) -> Indices:
        return spans(self.first_outcome[self.first_row], states)

    def live(self, budget: Budget) -> Flags:
        """(states, agents) whether a choice may yet come, with no horizon."""
        live, first = self.legal > 0, self.first_outcome[self.first_row]
        playing = np.flatnonzero(np.diff(first))
        while (found := np.logical_or.reduceat(live[self.arrival], first[playing]) & ~live[playing]).any():
            budget.spend(5 * CALL + 10 * self.reward.size)
            live[playing] |= found
        return np.asarray(live)

    def step(self, here: Indices, following: Indices, next_live: Flags) -> tuple[Step, Flags]:
        """With the states in which each agent is live."""
        rows, outcomes = spans(self.first_row, here), self.outcomes_from(here)
        first_row = np.append(0, np.diff(self.first_row)[here].cumsum())
        first_outcome = np.append(0, np.diff(self.first_outcome)[rows].cumsum())
        arrival = np.searchsorted(following, self.arrival[outcomes])  # at the horizon, all lead to the end
        heard = next_live[arrival]
        live = (self.legal[here] > 0) | np.logical_or.reduceat(heard, first_outcome[first_row[:-1]])
        entry = tuple(Signals(own, [()] * (own.max() + 1)) for own in (self.told[here] * live).T)
        signal = []
        for own in np.where(heard, self.observation[outcomes], NOTHING).T:
            first, number = grouped(own)
            signal.append(Signals(number, [(seen,) * (seen != NOTHING) for seen in own[first].tolist()]))
        step = Step(
            np.where(here < self.start, here, ENDED),
            self.legal[here],
            self.told[here] * live,
            entry,
            first_row,
            self.action[rows],
            first_outcome,
            self.probability[outcomes],
            arrival,
            tuple(signal),
            self.reward[outcomes],
            1.0 if here[0] == self.start else self.tables.discount,
            self.legal[following],
            next_live,
        )
        return step, live
