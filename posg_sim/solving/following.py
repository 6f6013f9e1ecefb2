"""Exact returns of policies that remember everything, by following only the histories that they reach."""

from collections.abc import Sequence

import numpy as np

from posg_envs.tables import WAIT, Tables
from posg_sim.base.arrays import Flags, Floats, Indices, grouped
from posg_sim.base.errors import LimitError
from posg_sim.base.limits import Limit
from posg_sim.extensive.walk import Paths, Walk
from posg_sim.solving.learned import OBSERVED_VALUES
from posg_sim.solving.minds import ControllerMind, Mind, Told

FOLLOWED_HISTORIES = Limit("FOLLOWED_HISTORIES", 100_000, "histories to ask a policy about")
_PATHS_PER_HISTORY = 20  # in one step


def followed_returns(tables: Tables, minds: Sequence[Mind]) -> Floats:
    walk = _Following(tables, minds)
    for _ in walk.steps(len(minds), walk.outcomes.reward, np.zeros(len(walk.outcomes), np.int64)):
        pass
    return walk.returns


class _Following(Walk):
    """An agent's mark is its row in `_memories`."""

    def __init__(self, tables: Tables, minds: Sequence[Mind]) -> None:
        super().__init__(tables, range(len(minds)))
        self._minds, self._memories = minds, [mind.blank(1) for mind in minds]
        self._chances: list[Floats] = []
        self._step = self._asked = 0
        self.returns = np.zeros(len(minds))

    def admit(self, paths: int) -> None:
        if max(self._asked, paths // _PATHS_PER_HISTORY) > FOLLOWED_HISTORIES.value:
            raise LimitError(f"By step {self._step + 1}, play reaches {FOLLOWED_HISTORIES.explain()}.")

    def drawn(self, paths: Paths, ended: Flags) -> None:
        self.returns += np.exp(paths.log_chance[ended]) @ paths.means[ended]

    def key(self, paths: Paths) -> Indices:
        self._chances = []
        for agent, mind in enumerate(self._minds):
            marks, turns = paths.marks[:, agent], self.turns(paths, agent)
            first, group = grouped(marks, *turns)
            told = Told(np.full(len(first), self._step), *(part[first].astype(np.int64) for part in turns))
            if len(first) * mind.width > OBSERVED_VALUES.value:
                raise LimitError(f"By step {self._step + 1}, play reaches {OBSERVED_VALUES.explain()}.")
            memories = mind.after(self._memories[agent][marks[first]], told)
            if isinstance(mind, ControllerMind):  # nodes, in which different histories meet
                first, merged = grouped(memories, told.legal_set)
                memories, told, group = memories[first], told.take(first), merged[group]
            else:
                self._asked += len(first)
                self.admit(0)
            self._memories[agent], paths.marks[:, agent] = memories, group
            self._chances.append(mind.chances(memories, told))
        self._step += 1
        return paths.marks

    def played(self, paths: Paths) -> Paths:
        for agent, chances in enumerate(self._chances):
            action = self.actions[paths.at, agent]
            share = np.where(action == WAIT, 1.0, chances[paths.marks[:, agent], action])
            paths = paths.take(share > 0)
            paths.log_chance[:] += np.log(share[share > 0])
        return paths
