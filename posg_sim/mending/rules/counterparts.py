"""The reference's rules in the candidate's names, for two games whose states are cut alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from posg_envs.tables import WAIT
from posg_sim.base.names import same_names, unique_names
from posg_sim.comparison.structural.f1 import compare_structure
from posg_sim.game.model import Game
from posg_sim.game.source_map import SourceMap
from posg_sim.mending.labels import agent_pairings
from posg_sim.mending.payoff_targets import units
from posg_sim.mending.rules.drafts import RuleData
from posg_sim.mending.task import Task


class Entry(NamedTuple):
    """An outcome or a way to start, with what it takes from its rule filled in."""

    p: float
    next: str
    observe: dict[str, dict[str, float]]
    reward: dict[str, float]

    def followed_by(self, later: "Entry") -> "Entry":
        """Both in one step."""
        reward = {a: self.reward.get(a, 0) + later.reward.get(a, 0) for a in self.reward | later.reward}
        return Entry(self.p * later.p, later.next, self.observe | later.observe, reward)

    def data(self, is_start: bool = False) -> dict[str, Any]:
        observe = {agent: seen if len(seen) > 1 else next(iter(seen)) for agent, seen in self.observe.items()}
        parts = {"p": self.p, "state" if is_start else "next": self.next, "observe": observe}
        return {key: value for key, value in (parts | {"reward": self.reward}).items() if value}


def entries_of(game: Game, sources: SourceMap, row: int | None) -> list[Entry]:
    """Of a row, or of the start."""
    if row is None:
        entries = [Entry(entry.p, entry.state, entry.observe, {}) for entry in game.spec.start]
    else:
        rule, state = game.spec.rules[sources.rule_of(row)], game.states[game.tables.row_state[row]]
        entries = [
            Entry(own.p, own.next or rule.next or state, rule.observe | own.observe, rule.reward | own.reward)
            for own in rule.outcomes
        ]
    total = sum(entry.p for entry in entries)
    return [entry._replace(p=entry.p / total) for entry in entries]


class Counterparts:
    """Each mapping is from the reference's names. What the candidate lacks gets a new name."""

    def __init__(self, task: Task) -> None:
        ours, theirs = task.candidate, task.reference
        self._theirs, self._sources = theirs, SourceMap(replace(theirs, _document=None))
        self.by_likeness = 2 * len(same_names(ours.states, theirs.states)) <= len(ours.states) > 1
        alike: Any = {"agents": {}, "states": {}, "actions": {}, "observations": {}}
        if self.by_likeness:
            task.budget.spend(20_000 + 100 * (len(ours.tables.outcomes) + len(theirs.tables.outcomes)))
            alike = compare_structure(ours.tables, theirs.tables).renaming
        in_order = {
            ours.agents[a]: theirs.agents[b] for a, b in agent_pairings(ours.agents, theirs.agents)[0].items()
        }
        self.agents = _names(ours.agents, theirs.agents, [*alike["agents"].items(), *in_order.items()])
        starts = [(ours.spec.start[0].state, theirs.spec.start[0].state)] * (len(ours.spec.start) == 1)
        self.states = _names(ours.states, theirs.states, [*starts, *alike["states"].items()])
        self._actions, self._observations = {}, {}
        for other, agent in self.agents.items():
            declared, own = theirs.spec.agents[other], ours.spec.agents.get(agent)
            actions, observations = (own.actions, own.observations) if own else ([], [])
            pairs = [*alike["actions"].get(agent, {}).items(), *zip(actions, declared.actions, strict=False)]
            self._actions[other] = _names(actions, declared.actions, pairs)
            self._observations[other] = _names(
                observations, declared.observations, alike["observations"].get(agent, {}).items()
            )
        self._numbers = {self.states[name]: number for number, name in enumerate(theirs.states)}
        self.ends = {self.states[name] for name in theirs.spec.terminal}
        self._scales = dict.fromkeys(self.agents, 1.0)
        for other, agent in self.agents.items():
            if agent in ours.agents:
                sizes = [
                    np.quantile(np.abs(paid[paid != 0]), np.linspace(0, 1, 9), method="nearest")
                    for game, name in ((ours, agent), (theirs, other))
                    if (paid := game.tables.outcomes.reward[:, game.agents.index(name)]).any()
                ]
                if len(sizes) == 2 and not set(sizes[0]) & set(sizes[1]):
                    self._scales[other] = next(
                        scale for scale, shift in units(sizes[0], sizes[1], task) if not shift
                    )

    def sees(self) -> dict[str, list[str]]:
        declared = self._theirs.spec.agents
        return {
            agent: [self.agents[each] for each in declared[other].sees]
            for other, agent in self.agents.items()
        }

    def is_reached(self, state: str) -> bool:
        return state in self._numbers and self._theirs.tables.earliest_step[self._numbers[state]] >= 0

    def rows(self, state: str) -> Iterator[tuple[dict[str, str], int]]:
        """Each joint action of the state's counterpart, with its row there."""
        tables = self._theirs.tables
        for row, joint in tables.rows(self._numbers[state]) if state in self._numbers else ():
            chosen = zip(tables.agents, tables.actions, joint, strict=True)
            yield {self.agents[a]: self._actions[a][own[n]] for a, own, n in chosen if n != WAIT}, row

    def movers(self, state: str) -> dict[str, list[str]]:
        movers: dict[str, dict[str, None]] = {}
        for joint, _ in self.rows(state):
            for agent, action in joint.items():
                movers.setdefault(agent, {})[action] = None
        return {agent: list(actions) for agent, actions in movers.items()}

    def entries(self, row: int | None) -> list[Entry]:
        return [
            Entry(
                entry.p,
                self.states[entry.next],
                {
                    self.agents[agent]: {self._observations[agent][name]: p for name, p in seen.items()}
                    for agent, seen in entry.observe.items()
                },
                {self.agents[agent]: self._scales[agent] * paid for agent, paid in entry.reward.items()},
            )
            for entry in entries_of(self._theirs, self._sources, row)
        ]

    def rule(self, state: str, joint: dict[str, str], row: int) -> RuleData:
        outcomes = [entry.data() for entry in self.entries(row)]
        return RuleData({"state": state, "actions": joint, "outcomes": outcomes}, None, is_new=True)


def _names(ours: Sequence[str], theirs: Sequence[str], alike: Iterable[tuple[str, str]]) -> dict[str, str]:
    names = {theirs[other]: ours[one] for one, other in same_names(tuple(ours), tuple(theirs))}
    taken = set(names.values())
    for one, other in alike:
        if one not in taken and other not in names and other in theirs:
            names[other] = one
            taken.add(one)
    lacking = [name for name in theirs if name not in names]
    return names | dict(zip(lacking, unique_names([*ours, *lacking], "new")[len(ours) :], strict=True))
