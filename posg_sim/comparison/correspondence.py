"""Which agent, state, action and observation of the reference each of the candidate's stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.arrays import Indices
from posg_sim.base.names import Synonyms, keys_of
from posg_sim.comparison.crossings import Crossing, namesakes, respelled
from posg_sim.comparison.records import Renaming

LOST = -2
"""In place of a counterpart that does not exist. -1 (no state, waiting, no observation) stands for itself."""


@dataclass(frozen=True, eq=False)
class Correspondence:
    """Arrays run over the candidate's numbers and hold the reference's, or LOST. Each ends with a -1."""

    candidate: Tables
    reference: Tables
    agents: Indices
    states: Indices
    actions: tuple[Indices, ...]  # by the candidate's agent
    observations: tuple[Indices, ...]

    @property
    def paired_agents(self) -> list[tuple[int, int]]:
        return [(agent, image) for agent, image in enumerate(self.agents.tolist()) if image >= 0]

    def carried(self, maps: tuple[Indices, ...], numbers: np.ndarray) -> Indices:
        """Joint actions or observations of the candidate, in the reference's numbers and order of agents."""
        counterparts = np.column_stack([own[column] for own, column in zip(maps, numbers.T, strict=True)])
        result = np.full((len(numbers), len(self.reference.agents)), -1)
        for agent, image in self.paired_agents:
            result[:, image] = counterparts[:, agent]
        result[(counterparts == LOST).any(axis=1)] = LOST
        return result

    def renaming(self) -> Renaming:
        ours, theirs = self.candidate, self.reference
        actions, observations = {}, {}
        for agent, image in self.paired_agents:
            name = ours.agents[agent]
            actions[name] = _renamed(self.actions[agent], ours.actions[agent], theirs.actions[image])
            seen = ours.observations[agent], theirs.observations[image]
            observations[name] = _renamed(self.observations[agent], *seen)
        agents = _renamed(self.agents, ours.agents, theirs.agents)
        states = _renamed(self.states, ours.states, theirs.states)
        return Renaming(agents=agents, states=states, actions=actions, observations=observations)

    def crossings(self, synonyms: Synonyms = ()) -> list[Crossing]:
        """A renaming holds in all states, so all of an agent's actions or observations are alternatives."""
        ours, theirs = self.candidate, self.reference
        found = [*_crossed("agent", "", self.agents, ours.agent_labels, theirs.agent_labels, synonyms)]
        for agent, image in self.paired_agents:
            done = ours.action_labels[agent], theirs.action_labels[image]
            seen = ours.observation_labels[agent], theirs.observation_labels[image]
            one, other = ([", ".join(parts) for parts in labels] for labels in seen)
            found += _crossed("action", ours.agents[agent], self.actions[agent], *done, synonyms)
            found += _crossed(
                "observation", ours.agents[agent], self.observations[agent], one, other, synonyms
            )
        return found


def by_number(candidate: Tables, reference: Tables) -> Correspondence:
    """For a reference whose names begin with the candidate's."""

    def same(names: tuple[str, ...]) -> Indices:
        return np.append(np.arange(len(names)), -1)

    actions, observations = tuple(map(same, candidate.actions)), tuple(map(same, candidate.observations))
    agents, states = same(candidate.agents), same(candidate.states)
    return Correspondence(candidate, reference, agents, states, actions, observations)


def _renamed(counterparts: Indices, ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    return {name: theirs[at] for name, at in zip(ours, counterparts.tolist(), strict=False) if at >= 0}


def _crossed(
    kind: str,
    agent: str,
    counterparts: Indices,
    ours: Sequence[str],
    theirs: Sequence[str],
    synonyms: Synonyms,
) -> Iterator[Crossing]:
    images = counterparts.tolist()
    # Whole labels only: the search for a renaming makes no effort to keep their parts together.
    our_names = {at: [key] for at, key in enumerate(respelled(ours, theirs, synonyms)) if images[at] >= 0}
    their_names = {at: [key] for at, key in enumerate(keys_of([(label,) for label in theirs]))}
    groups = namesakes(our_names, their_names)
    for at in sorted(at for own in groups if own.are_crossed(images, range(len(theirs))) for at in own.ours):
        yield Crossing(ours[at], kind, agent, theirs[images[at]])
