"""What is worked out once for two games, however their agents are paired."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.names import Synonyms
from posg_sim.comparison.automata.arithmetic import Floating, Inexact, Modular
from posg_sim.comparison.automata.coalescing import UniformPlans, may_coalesce
from posg_sim.comparison.automata.normalising import normalised
from posg_sim.comparison.automata.pair import Pair, equally_long
from posg_sim.comparison.automata.rounds import by_rounds
from posg_sim.comparison.automata.steps import Step
from posg_sim.comparison.automata.values import Values, smallest_rewards
from posg_solvers.budget import Budget

_RETELLING = 0.1


class Sides:
    """The candidate and then the reference."""

    def __init__(
        self,
        tables: Sequence[Tables],
        tolerance: float,
        synonyms: Synonyms,
        budget: Budget,
        steps: Sequence[list[Step]] = (),
    ) -> None:
        self.tables, self.tolerance, self.synonyms, self.budget = tables, tolerance, synonyms, budget
        steps = steps or self._normalised(True)
        self._own_steps, self.steps = steps, equally_long(tables, steps)
        self.choosers = [
            np.flatnonzero(np.any([step.choosing for step in set(own)], axis=0)).tolist()
            for own in self.steps
        ]

    def _normalised(self, at_once: bool) -> list[list[Step]]:
        # Endless games that agree on words as long as their states are many agree on all.
        longest, states = (
            max(own.most_steps or 0 for own in self.tables),
            sum(len(own.states) for own in self.tables),
        )
        enough = 12 * longest + 8 * states + 100
        return [normalised(own, own.most_steps or enough, self.budget, at_once) for own in self.tables]

    @property
    def in_step(self) -> bool:
        """Whether as many agents choose in each step of one game as in that of the other."""
        return all(
            one.choosing.sum() == other.choosing.sum() for one, other in set(zip(*self.steps, strict=True))
        )

    def turn_by_turn(self) -> "Sides":
        """Moves in turn stay apart, since what is told when may let only one game join them."""
        return Sides(self.tables, self.tolerance, self.synonyms, self.budget, self._normalised(False))

    def retold(self, way: Callable[[Sequence[Step], Budget], list[Step]]) -> "Sides":
        """The same games in other steps, with a share of the work that is left. Raises `GaveUp`."""
        budgets = (Budget(self.budget.left * _RETELLING) for _ in self.tables)
        steps = list(map(way, self._own_steps, budgets))
        return Sides(self.tables, self.tolerance, self.synonyms, self.budget, steps)

    def paired(self, ours: Sequence[int], theirs: Sequence[int]) -> Pair:
        return Pair(self.tables, self.steps, (ours, theirs))

    def counted(self, constants_count: bool) -> list[list[int]]:
        """The agents who choose, and those whose payoffs need a counterpart."""

        def is_paid(game: Tables, agent: int) -> bool:
            if not game.outcomes.reward[:, agent].any():
                return False
            return constants_count or bool(game.return_bounds[0][agent] != game.return_bounds[1][agent])

        return [
            [agent for agent in range(len(game.agents)) if agent in own or is_paid(game, agent)]
            for game, own in zip(self.tables, self.choosers, strict=True)
        ]

    @property
    def coalescing(self) -> bool:
        return any(self._coalescers)

    @cached_property
    def _coalescers(self) -> list[list[int]]:
        both = zip(self.steps, self.choosers, strict=True)
        return [[agent for agent in own if may_coalesce(steps, agent)] for steps, own in both]

    @cached_property
    def uniform_plans(self) -> list[UniformPlans]:
        budgets = (Budget(self.budget.left / 8) for _ in self.steps)
        return list(map(UniformPlans, self.steps, self._coalescers, budgets))

    @cached_property
    def floating(self) -> list[Values]:
        return self._values(Floating())

    @cached_property
    def exact(self) -> list[Values] | None:
        """None unless both games end, and all their numbers are plain fractions."""
        return self._read_exactly(partial(self._values, Modular(self.tolerance)))

    @cached_property
    def provable(self) -> list[Values] | None:
        """Exact values, if need be of games within the tolerance of these. So they can refute nothing."""
        return self.exact or self._read_exactly(lambda: list(map(self._by_rounds, self.tables, self.steps)))

    def _read_exactly(self, values: Callable[[], list[Values]]) -> list[Values] | None:
        if not any(game.endless for game in self.tables):
            with suppress(Inexact):
                found = values()
                for own in found:
                    for step in dict.fromkeys(own.steps):
                        own.reading(step)
                return found
        return None

    def _by_rounds(self, game: Tables, steps: list[Step]) -> Values:
        steps, unit = by_rounds(steps, smallest_rewards(game.outcomes.reward), self.tolerance)
        return Values(game, steps, Modular(self.tolerance), self.tolerance, self.budget, unit=unit)

    def readings(self) -> Iterator[list[Values]]:
        yield self.floating
        if self.exact:
            yield self.exact

    def _values(self, arithmetic: Floating) -> list[Values]:
        return [
            Values(game, steps, arithmetic, self.tolerance, self.budget)
            for game, steps in zip(self.tables, self.steps, strict=True)
        ]
