"""One agent's policy as it runs, in many episodes at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from posg_envs.encoding import IDLE
from posg_envs.tables import WAIT, Tables
from posg_sim.base.arrays import Floats, Indices, grouped
from posg_sim.extensive.infosets import InformationSets, Turn
from posg_sim.solving.controllers import unanswered
from posg_solvers.dynamic.controller import LOST, Controller
from posg_solvers.dynamic.model import runs

Memories: TypeAlias = NDArray[Any]
"""A number or a row for each episode."""

Distribution: TypeAlias = Callable[[int, Sequence[Turn]], dict[int, float]]


class Told(NamedTuple):
    """What an agent learns before a step. Each is (episodes,)."""

    step: Indices
    action: Indices  # its own in the step before, or WAIT
    observation: Indices
    legal_set: Indices

    def take(self, which: Indices) -> "Told":
        return Told(*(part[which].astype(np.int64, copy=False) for part in self))


class Mind(ABC):
    """It holds no episode: the caller keeps the memories."""

    width = 1  # the numbers in one episode's memory

    def __init__(self, tables: Tables, agent: int) -> None:
        self.tables, self.agent = tables, agent
        self.legal = np.zeros((len(tables.legal_sets[agent]), len(tables.actions[agent])), np.bool_)
        for legal_set, actions in enumerate(tables.legal_sets[agent]):
            self.legal[legal_set, list(actions or (IDLE,))] = True
        self.options = self.legal.sum(axis=1)

    def blank(self, episodes: int) -> Memories:
        return np.zeros(episodes, np.int64)

    @abstractmethod
    def after(self, memories: Memories, told: Told) -> Memories:
        """May change `memories` in place."""

    def chances(self, memories: Memories, told: Told) -> Floats:
        """(episodes, actions), from memories that include `told`. An agent who waits plays IDLE."""
        choosing = self.options[told.legal_set] > 1
        if choosing.all():
            return self._choose(memories, told.step, told.legal_set)
        chances = self.legal[told.legal_set].astype(np.float64)
        if choosing.any():
            chances[choosing] = self._choose(
                memories[choosing], told.step[choosing], told.legal_set[choosing]
            )
        return chances

    @abstractmethod
    def _choose(self, memories: Memories, step: Indices, legal_set: Indices) -> Floats:
        """`chances` where two or more actions are legal."""


class ControllerMind(Mind):
    """A memory is a node."""

    def __init__(self, tables: Tables, agent: int, controller: Controller) -> None:
        super().__init__(tables, agent)
        self._own = controller

    def after(self, memories: Memories, told: Told) -> Memories:
        return self._own.next_nodes(np.column_stack([memories, *told[1:]]))

    def _choose(self, memories: Memories, step: Indices, legal_set: Indices) -> Floats:
        own, chances = self._own, np.zeros((len(step), self.legal.shape[1]))
        choice = own.choices_at(np.column_stack([memories, legal_set]))
        if (choice == LOST).any():
            raise unanswered(self.tables, self.agent, own, f"at step {step[choice == LOST][0] + 1}")
        slot, owner = runs(own.first[choice], self.options[legal_set])
        chances[self.legal[legal_set]] = own.play[
            (own.first_step.searchsorted(step, "right") - 1)[owner], slot
        ]
        return chances

    def behaviour(self, own: InformationSets) -> Floats:
        every, histories = told_in(own, self), own.histories
        nodes = self.blank(len(every.step) + 1)  # the last is the parent of those at the start
        order = every.step.argsort(kind="stable")
        for at in np.split(order, np.flatnonzero(np.diff(every.step[order])) + 1):
            nodes[at] = self.after(nodes[histories.parent[at]], every.take(at))
        told = every.take(histories.of_infoset)
        return np.append(1.0, self.chances(nodes[histories.of_infoset], told)[self.legal[told.legal_set]])


class HistoryMind(Mind):
    """A memory is the number of a whole history. `distribution` is asked once for each."""

    def __init__(self, tables: Tables, agent: int, distribution: Distribution) -> None:
        super().__init__(tables, agent)
        self._distribution = distribution
        self._links: list[tuple[int, ...]] = [()]  # the history before, and what the agent was then told
        self._numbers: dict[tuple[int, ...], int] = {}
        self._answers: dict[int, Floats] = {}

    def after(self, memories: Memories, told: Told) -> Memories:
        first, group = grouped(memories, *told[1:])
        numbers = []
        for link in zip(*(column[first].tolist() for column in (memories, *told[1:])), strict=True):
            numbers.append(self._numbers.setdefault(link, len(self._links)))
            if numbers[-1] == len(self._links):
                self._links.append(link)
        return np.array(numbers, np.int64)[group]

    def _choose(self, memories: Memories, step: Indices, legal_set: Indices) -> Floats:
        first, group = grouped(memories)
        return np.array(list(map(self._answer, memories[first].tolist())))[group]

    def _answer(self, number: int) -> Floats:
        if number not in self._answers:
            turns, earlier, taken = [], number, WAIT
            while earlier:
                earlier, action, observation, legal_set = self._links[earlier]
                turns.append(Turn(observation, legal_set, taken))
                taken = action
            answer, chances = self._distribution(self.agent, turns[::-1]), np.zeros(self.legal.shape[1])
            chances[list(answer)] = list(answer.values())
            self._answers[number] = chances
        return self._answers[number]


def told_in(own: InformationSets, mind: Mind) -> Told:
    """For each of the agent's histories, its last step."""
    histories = own.histories
    before = np.append(histories.legal_set, 0)[histories.parent]
    by_place = np.argsort(~mind.legal, axis=1, kind="stable")
    action = np.where(before > 0, by_place[before, histories.choice * (before > 0)], WAIT)
    return Told(
        histories.step.astype(np.int64),
        action,
        *np.array([histories.observation, histories.legal_set], np.int64),
    )


def drawn(chances: Floats, rng: np.random.Generator) -> Indices:
    """One action for each row, and never one of probability 0."""
    totals = chances.cumsum(axis=1)
    actions: Indices = (totals <= rng.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1)
    return actions
