"""Pair two games' sequences: by shared names first, and then so that most terminal histories agree.

Given the others' pairings, one agent's best is a tree of assignment problems. Agents take turns at that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from posg_sim.base.arrays import Floats, Indices, grouped, spans
from posg_sim.base.names import plain_name
from posg_sim.base.tolerance import same
from posg_sim.extensive.infosets import InformationSets
from posg_sim.mending.labels import agent_pairings, paired_labels
from posg_sim.mending.numbers.outlines import Outline
from posg_sim.mending.payoff_targets import nearest
from posg_sim.mending.task import Task

_Worth = Callable[[int, int], tuple[float, list[tuple[int, int]]]]
"""Of pairing two infosets or sequences, negative if it cannot be, and the sequences paired next."""

_SWEEPS = 4
_DEEPEST = 30  # choices in a row that the recursion follows
_SHAPE = 1e4  # outweighs any agreement of numbers
_SAME_LABELS = 0.05
_FIRM_LABELS = 3


class _Start(NamedTuple):
    """A wrong number may be nearest to that of another action, so no one way to begin is enough."""

    guess: float = 0  # the weight of a random guess at the labels; its negative guesses the opposite
    seed: int = 0
    holds_labels: bool = False  # then a label stands for one label throughout, almost whatever the numbers
    heeds_chance: bool = True


_STARTS = (
    _Start(),
    _Start(holds_labels=True),
    _Start(1, heeds_chance=False),
    _Start(-1, heeds_chance=False),
    _Start(8, 1),
    _Start(16, 2, holds_labels=True),
)


@dataclass(frozen=True)
class Matching:
    agents: dict[int, int]
    sequences: dict[int, Indices]  # by agent who chooses: for each of ours, theirs or -1
    terminals: Indices  # likewise
    score: float


def matchings(ours: Outline, theirs: Outline, task: Task) -> Iterator[list[Matching]]:
    """From each of several starts, the matchings that are new, the best first."""
    labels = (outline.game.tables.agent_labels for outline in (ours, theirs))
    pairings = agent_pairings(*labels)
    if ours.shape == theirs.shape:
        pairings = [
            agents
            for agents in pairings
            if all(
                a in agents and ours.shapes[a][0] == theirs.shapes[agents[a]][0] for a in ours.game.choosers
            )
        ]
    matchers, seen = [_Matcher(ours, theirs, agents, task) for agents in pairings], set()
    for turn, start in enumerate(_STARTS):
        found = []
        for matcher in matchers:
            matching = matcher.run(start, turn)
            if (key := (*matching.agents.items(), matching.terminals.tobytes())) not in seen:
                seen.add(key)
                found.append(matching)
        yield sorted(found, key=lambda matching: -round(matching.score, 6))
        if not any(matcher.by_likeness for matcher in matchers):
            return


def return_gaps(ours: Outline, theirs: Outline, matching: Matching, task: Task) -> Floats:
    """(terminals, agents) what our returns lack; 0 where they may stay, or have no counterpart."""
    gaps, paired = np.zeros_like(ours.returns), matching.terminals >= 0
    for agent, other in matching.agents.items() if task.payoffs != "ignored" else ():
        own = ours.returns[paired, agent]
        gaps[paired, agent] = nearest(own, theirs.returns[matching.terminals[paired], other], task) - own
    return gaps


class _Matcher:
    def __init__(self, ours: Outline, theirs: Outline, agents: dict[int, int], task: Task) -> None:
        self._games, self._agents, self._task = (ours, theirs), agents, task
        self._links = [pair for pair in agents.items() if pair[0] in ours.game.choosers]
        self._paid = list(agents) if task.payoffs != "ignored" else []
        self._numbers = self._scaled(ours, self._paid), self._scaled(theirs, [agents[a] for a in self._paid])
        sides = {
            agent: (ours.game.infosets[agent], theirs.game.infosets[other]) for agent, other in self._links
        }
        self._labels = {
            agent: list(zip(*map(_label_numbers, own), strict=True)) for agent, own in sides.items()
        }
        self._actions = {a: [_without_groups(*own), _without_groups(*own[::-1])] for a, own in sides.items()}
        self.by_likeness = False

    @staticmethod
    def _scaled(outline: Outline, agents: list[int]) -> tuple[Floats, Floats]:
        """(terminals, columns) the chance and returns as they are, and in units that do not matter."""
        returns = outline.returns[:, agents]
        spread = returns.std(axis=0)
        standard = (returns - returns.mean(axis=0)) / np.where(spread > 1e-12, spread, 1)
        return np.column_stack([outline.chance, returns]), np.column_stack([np.log(outline.chance), standard])

    def run(self, start: _Start, turn: int) -> Matching:
        """The agents take turns to be paired first."""
        rng = np.random.default_rng(start.seed)
        maps: dict[int, Indices] = {}
        turn %= max(len(self._links), 1)
        links = self._links[turn:] + self._links[:turn]
        for _ in range(_SWEEPS):
            before = dict(maps)
            for agent, other in links:
                score = self._scores(agent, maps, start.heeds_chance)
                score += self._label_scores(agent, maps.get(agent), score, start, rng)
                maps[agent] = self._best(agent, other, score)
            if not self.by_likeness or (before and all((before[a] == maps[a]).all() for a in maps)):
                break
        one, two = self._joined(maps)
        terminals = np.full(len(self._games[0].chance), -1)
        terminals[one] = two
        return Matching(self._agents, maps, terminals, self._alike(one, two, True).sum())

    def _joined(self, maps: dict[int, Indices]) -> tuple[Indices, Indices]:
        """All pairs of terminal histories in which these agents' sequences correspond."""
        ours, theirs = self._games
        count = len(ours.chance)
        columns = [
            np.append(own[ours.sequences[a]], theirs.sequences[self._agents[a]]) for a, own in maps.items()
        ]
        first, key = grouped(*columns or [np.zeros(count + len(theirs.chance), np.int64)])
        order = np.argsort(key[count:], kind="stable")
        starts = key[count:][order].searchsorted(np.arange(len(first) + 1))
        sizes = np.diff(starts)[key[:count]]
        self._task.budget.spend(200 + len(key) / 2 + sizes.sum() * (1 + len(self._paid)) / 4)
        return np.arange(count).repeat(sizes), order[spans(starts, key[:count])]

    def _alike(self, one: Indices, other: Indices, heeds_chance: bool) -> Floats:
        (raw, standard), (their_raw, their_standard) = self._numbers
        near = np.exp(-2 * np.abs(standard[one] - their_standard[other]))
        alike = near + same(raw[one], their_raw[other], 1e-6, 10)
        return np.asarray(1 + alike[:, 0 if heeds_chance else 1 :].sum(axis=1))

    def _scores(self, agent: int, maps: dict[int, Indices], heeds_chance: bool) -> Floats:
        """(our sequences, theirs) how well the terminal histories that end in them agree."""
        (ours, theirs), other = self._games, self._agents[agent]
        size = len(ours.shapes[agent]), len(theirs.shapes[other])
        self._task.budget.spend(size[0] * size[1] * (2 + len(self._paid)) / 10)
        rest = {a: own for a, own in maps.items() if a != agent}
        if len(rest) < len(self._links) - 1:
            # With others still unpaired, only the spread of each sequence's numbers can be compared.
            sides = zip(self._games, (agent, other), self._numbers, size, strict=True)
            one_way, other_way = (_moments(game.sequences[a], own[1], n) for game, a, own, n in sides)
            return np.asarray(np.exp(-np.abs(one_way[:, None] - other_way[None])).sum(axis=2))
        one, two = self._joined(rest)
        cell = ours.sequences[agent][one] * size[1] + theirs.sequences[other][two]
        alike = self._alike(one, two, heeds_chance)
        return np.bincount(cell, alike, size[0] * size[1]).astype(float).reshape(size)

    def _label_scores(
        self, agent: int, paired: Indices | None, score: Floats, start: _Start, rng: np.random.Generator
    ) -> Floats:
        """A label should stand for one label throughout. At first a guess at that breaks symmetries."""
        total = np.zeros(score.shape)
        for ours, theirs in self._labels[agent]:
            votes: Floats = np.zeros((ours.max() + 1, theirs.max() + 1))
            if paired is None:
                votes += (
                    start.guess * (rng.random(votes.shape) - 0.5) if start.guess else np.eye(*votes.shape)
                )
            else:
                voters = np.flatnonzero(paired >= 0)
                np.add.at(votes, (ours[voters], theirs[paired[voters]]), 1 + score[voters, paired[voters]])
                winners = linear_sum_assignment(votes, maximize=True)
                votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1)
                votes[winners] += start.holds_labels * _FIRM_LABELS / _SAME_LABELS
            total += _SAME_LABELS * (votes - votes.min())[np.ix_(ours, theirs)]
        return total

    def _best(self, agent: int, other: int, score: Floats) -> Indices:
        ours, theirs = self._games[0].game.infosets[agent], self._games[1].game.infosets[other]
        shapes = self._games[0].shapes[agent].tolist(), self._games[1].shapes[other].tolist()
        exact = self._games[0].shape == self._games[1].shape

        def assigned(
            left: Sequence[int], right: Sequence[int], labels: list[list[tuple[str, ...]]], worth: _Worth
        ) -> tuple[float, list[tuple[int, int]]]:
            """The best pairing of these alternatives that keeps their names."""
            self._task.budget.spend(15 + len(left) * len(right))
            sides = zip(labels, (left, right), strict=True)
            named = paired_labels(*(tuple(", ".join(own[n]) for n in among) for own, among in sides))
            self.by_likeness |= len(left) - len(named) > 1
            taken = set(named.values())
            values = [
                [
                    worth(x, y)[0] if named.get(a) == b or (a not in named and b not in taken) else -1
                    for b, y in enumerate(right)
                ]
                for a, x in enumerate(left)
            ]
            rows, columns = (own.tolist() for own in linear_sum_assignment(values, maximize=True))
            pairs = [(a, b) for a, b in zip(rows, columns, strict=True) if values[a][b] >= 0]
            return sum(values[a][b] for a, b in pairs), [(left[a], right[b]) for a, b in pairs]

        @cache
        def of_sequences(one: int, two: int) -> tuple[float, list[tuple[int, int]]]:
            if exact and shapes[0][one] != shapes[1][two]:
                return -1, []
            own = score.item(one, two) + _SHAPE * exact
            left, right = ours.tree.children[one], theirs.tree.children[two]
            if not left or not right:
                return own, []
            total, pairs = assigned(left, right, [ours.infoset_labels, theirs.infoset_labels], of_infosets)
            return own + total, [pair for infosets in pairs for pair in of_infosets(*infosets)[1]]

        @cache
        def of_infosets(one: int, two: int) -> tuple[float, list[tuple[int, int]]]:
            left, right = ours.tree.sequences_of(one), theirs.tree.sequences_of(two)
            if exact and sum(shapes[0][n] for n in left) != sum(shapes[1][n] for n in right):
                return -1, []
            return assigned(left, right, self._actions[agent], of_sequences)

        # Deep pairs first, so that the recursion above them soon meets the cache.
        for depth in reversed(range(_DEEPEST, int(ours.tree.depth.max(initial=0)) + 1, _DEEPEST)):
            for pair in product(
                *(np.flatnonzero(own.tree.depth == depth).tolist() for own in (ours, theirs))
            ):
                of_infosets(*pair)
        paired, pending = np.full(ours.tree.sequences, -1), [(0, 0)]
        for one, two in pending:
            paired[one] = two
            pending += of_sequences(one, two)[1]
        return paired


def _without_groups(own: InformationSets, other: InformationSets) -> list[tuple[str, ...]]:
    """The labels by sequence. Where one game first picks a group of actions, the other has no name for it."""
    known = set(map(plain_name, other.tables.action_labels[other.agent]))
    groups = {label for label in own.tables.action_labels[own.agent] if plain_name(label) not in known}
    return [
        (*(label for label in path[:-1] if label not in groups), *path[-1:]) for path in own.action_labels
    ]


def _moments(sequence: Indices, numbers: Floats, sequences: int) -> Floats:
    columns = [*numbers.T, *(numbers**2).T, *(numbers[:, 1:] * numbers[:, :-1]).T]
    sums = np.column_stack([np.bincount(sequence, column, sequences) for column in columns])
    return np.asarray(sums / np.maximum(np.bincount(sequence, minlength=sequences), 1)[:, None])


def _label_numbers(own: InformationSets) -> Iterator[Indices]:
    """By sequence, a number for the label of its first action, of its last, and of its information set."""
    seen = [(), *(own.infoset_labels[infoset] for infoset in own.tree.infoset_of[1:].tolist())]
    for labels in ([path[:1] for path in own.action_labels], [path[-1:] for path in own.action_labels], seen):
        numbers: dict[tuple[str, ...], int] = {}
        yield np.array([numbers.setdefault(label, len(numbers)) for label in labels])
