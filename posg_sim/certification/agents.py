"""Goal-conditioned agents. The certifier sees nothing of one but its choices."""

import math
from typing import Protocol, TypeAlias, TypeVar

import numpy as np

from posg_sim.certification.goals import AnyOf, Names, Transition, Tries
from posg_sim.certification.planning import Dynamics, plan_for
from posg_sim.certification.rows import rows_of
from posg_sim.game.model import Game, expect_game

Goal: TypeAlias = AnyOf | Tries
Offered = TypeVar("Offered", bound=Goal)


class Agent(Protocol):
    def choose(self, a: Tries, b: Tries) -> Tries:
        """The goal that the agent sets out for."""


class Believer:
    """Takes the goal that is worth more by its own lights; `a` if they are equal."""

    def __init__(self, dynamics: Dynamics) -> None:
        self._dynamics = dynamics

    def choose(self, a: Offered, b: Offered) -> Offered:
        return b if self._log_worth(b) > self._log_worth(a) else a

    def _log_worth(self, goal: Goal) -> float:
        if isinstance(goal, Tries):
            return goal.log_worth(self._dynamics.probability(goal.transition))
        worth = plan_for(goal, self._dynamics).worth
        return math.log(worth) if worth else -math.inf


class CountingAgent(Believer):
    """An agent that believes the frequencies it has seen, and expects nothing of an action it never saw."""

    def __init__(self) -> None:
        super().__init__(Dynamics())

    def observe(
        self, state: str | None, actions: Names, next: str, observations: Names | None = None
    ) -> None:
        """Count one step. For the start of play, `state` is None and `actions` is empty."""
        self._dynamics.add(Transition(state, actions, next, observations or {}), 1)

    def explore(self, game: Game, steps: int, seed: int = 0) -> "CountingAgent":
        """Count steps of uniformly random play, starting again whenever it ends. Returns the agent."""
        tables, random = expect_game(game).tables, np.random.default_rng(seed)
        rows = rows_of(tables)
        row, step = rows.start, 0
        while steps > 0 and rows.start > 0:
            outcomes = np.arange(rows.first[row], rows.first[row + 1])
            outcome = int(random.choice(outcomes, p=rows.outcomes.probability[outcomes]))
            self._dynamics.add(rows.transition(outcome), 1)
            steps -= row != rows.start
            state = rows.outcomes.state[outcome]
            if tables.terminal[state] or step == tables.most_steps:
                row, step = rows.start, 0
            else:
                row, step = int(random.integers(*tables.first_row[state : state + 2])), step + 1
        return self
