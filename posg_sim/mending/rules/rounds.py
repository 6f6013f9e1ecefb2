"""Two games' rules round by round, and which of the reference's states each of the candidate's stands for."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from posg_envs.tables import WAIT
from posg_sim.base.documents import Place
from posg_sim.base.names import same_names, words_of
from posg_sim.game.model import Game
from posg_sim.game.source_map import SourceMap
from posg_sim.mending.rules.counterparts import Entry, entries_of

END, START = "<end>", "<start>"
_COMMON = 30  # states: a feature that more have says too little

Joint: TypeAlias = frozenset[tuple[str, str]]
Seen: TypeAlias = Mapping[str, Mapping[str, str | None]]
"""By agent: the reference's observation that each of the candidate's stands for."""


class Uneven(Exception):
    """The rounds cannot be lined up."""


@dataclass(frozen=True)
class Play:
    """A round's joint action. All its steps but the last are certain."""

    place: Place  # of the last step's outcomes
    entries: list[Entry]
    paid: dict[str, float]  # in the earlier steps
    weight: float  # of the last step's rewards

    def reward(self, entry: Entry, agent: str) -> float:
        return self.paid.get(agent, 0.0) + self.weight * entry.reward.get(agent, 0.0)


class Rounds:
    """`plays` has the states in which a round begins, the earliest first. Joint actions are in the names
    that `actions` gives, and leave out forced moves. Raises `Uneven`."""

    def __init__(
        self,
        game: Game,
        sources: SourceMap,
        pace: int,
        actions: Mapping[str, Mapping[str, tuple[str, str]]],
        seen: Seen,
    ) -> None:
        self.game, self._sources, self._actions = game, sources, actions
        self._seen = seen
        self._told: dict[int, tuple[Hashable, ...]] = {}
        self._number = {name: at for at, name in enumerate(game.states)}
        self._ends, self.discount = set(game.spec.terminal), game.discount**pace
        self.plays = {START: {Joint(): Play(("start",), entries_of(game, sources, None), {}, 1.0)}}
        self.round = {START: -1}
        self.is_layered = True  # each state belongs to one round
        for state in (queue := [START]):
            later = self.round[state] + 1
            for name in (entry.next for play in self.plays[state].values() for entry in play.entries):
                if name not in self.round and name not in self._ends and later * pace < game.horizon:
                    self.round[name], self.plays[name] = later, dict(self._plays(name, pace, {}, 1.0))
                    queue.append(name)
                self.is_layered &= self.round.get(name, later) == later
        self.last = game.horizon / pace - 1

    def next_of(self, entry: Entry) -> str:
        return END if entry.next in self._ends else entry.next

    def told(self, entry: Entry) -> tuple[Hashable, ...]:
        """By agent, the chances of what it observes, in the reference's names."""
        if (key := id(entry.observe)) not in self._told:  # `plays` keeps it alive
            self._told[key] = tuple(
                _renamed(entry.observe.get(agent, {}), own) for agent, own in self._seen.items()
            )
        return self._told[key]

    def _plays(
        self, state: str, steps: int, paid: dict[str, float], weight: float
    ) -> Iterator[tuple[Joint, Play]]:
        tables, at = self.game.tables, self._number[state]
        options = (sets[own] for sets, own in zip(tables.legal_sets, tables.legal_set[at], strict=True))
        choosers = [agent for agent, own in enumerate(options) if len(own) > 1]
        for row, done in tables.rows(at):
            chosen = ((tables.agents[n], tables.actions[n][done[n]]) for n in choosers if done[n] != WAIT)
            joint = Joint(self._actions[agent].get(action, (agent, "")) for agent, action in chosen)
            entries = entries_of(self.game, self._sources, row)
            play = Play(("rules", self._sources.rule_of(row), "outcomes"), entries, paid, weight)
            if steps == 1 or all(entry.next in self._ends for entry in entries):
                yield joint, play
                continue
            if len(entries) > 1:
                raise Uneven
            so_far = {agent: play.reward(entries[0], agent) for agent in tables.agents}
            for rest, own in self._plays(entries[0].next, steps - 1, so_far, weight * self.game.discount):
                yield joint | rest, own


def _renamed(chances: dict[str, float], names: Mapping[str, str | None]) -> Hashable:
    if len(chances) < 2:
        return names.get(next(iter(chances), ""))
    found: defaultdict[str | None, float] = defaultdict(float)
    for name, p in chances.items():
        found[names.get(name)] += p
    return (
        frozenset((name, round(p, 7)) for name, p in found.items()) if len(found) > 1 else next(iter(found))
    )


def paces(ours: Game, theirs: Game) -> tuple[int, int]:
    """The steps that each game takes for a round."""
    ratio = ours.horizon / theirs.horizon
    if math.isnan(ratio):
        ratio = (
            math.log(theirs.discount) / math.log(ours.discount)
            if max(ours.discount, theirs.discount) < 1
            else 1
        )
    if not 0 < ratio < math.inf or abs((whole := max(ratio, 1 / ratio)) - round(whole)) > 1e-6:
        raise Uneven
    return (round(whole), 1) if ratio > 1 else (1, round(whole))


def named_observations(ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Several may stand for one, if they add words to it."""
    by_words = {words_of(name): name for name in theirs}
    found = {
        name: next((by_words[own] for own in _beginnings(name) if own in by_words), None) for name in ours
    }
    same = {ours[one]: theirs[other] for one, other in same_names(tuple(ours), tuple(theirs))}
    return {**same, **{name: other for name, other in found.items() if other}}


def _beginnings(name: str) -> list[tuple[str, ...]]:
    """The longest first."""
    words = words_of(name)
    return [words[:count] for count in range(len(words), 0, -1)]


def paired_states(ours: Rounds, theirs: Rounds) -> dict[str, str]:
    """By the most features in common, rare ones counting most: names, chances, and paired neighbours."""
    holders: defaultdict[Hashable, set[str]] = defaultdict(set)
    events = _events(ours), _events(theirs)
    for state, own in events[1].items():
        for feature in (*_beginnings(state)[:1], *_features(own, None)):
            holders[feature].add(state)
        for event, following in own:
            holders["after", state, event].add(following)
    found = {START: START, END: END}
    sources: defaultdict[str, list[tuple[str, Hashable]]] = defaultdict(list)
    for state, own in events[0].items():
        for event, following in own:
            sources[following].append((state, event))
    for state in 2 * list(ours.plays)[1:]:
        after = (("after", found.get(source), event) for source, event in sources[state])
        score: defaultdict[str, float] = defaultdict(float)
        for feature in dict.fromkeys((*_beginnings(state), *_features(events[0][state], found), *after)):
            if len(others := holders.get(feature, ())) <= _COMMON:
                for other in others:
                    score[other] += 1 / len(others)
        joints = ours.plays[state].keys()
        alike = (own for own in sorted(score) if own in theirs.plays and theirs.plays[own].keys() == joints)
        if best := max(alike, key=score.__getitem__, default=None):
            found[state] = best
    return found


def _events(rounds: Rounds) -> dict[str, dict[tuple[Hashable, str], float]]:
    """By state: the chance of each joint action's observations and next state."""
    found: dict[str, dict[tuple[Hashable, str], float]] = {}
    for state, plays in rounds.plays.items():
        own = found[state] = defaultdict[tuple[Hashable, str], float](float)
        for joint, play in plays.items():
            for entry in play.entries:
                own[(joint, rounds.told(entry)), rounds.next_of(entry)] += entry.p
    return found


def _features(
    events: Mapping[tuple[Hashable, str], float], states: Mapping[str, str] | None
) -> Iterator[Hashable]:
    chances: defaultdict[Hashable, float] = defaultdict(float)
    for (event, following), p in events.items():
        chances[event] += p
        yield "before", event, states.get(following) if states else following
    yield from (("chance", event, round(p, 7)) for event, p in chances.items())
