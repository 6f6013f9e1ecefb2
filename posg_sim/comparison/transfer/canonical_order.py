"""An order of one game's agents, infosets and actions that its file does not decide.

Colour refinement on chances and returns sets it. Names that the other game shares break the ties that leaves.
What is still tied then is, but for rare regular structures, interchangeable, so that any order is the same.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

from posg_sim.base.arrays import Hashes, Indices, grouped, hash_sums, hashed, run_starts
from posg_sim.base.names import Key, Synonyms, restricted, shared_names
from posg_sim.base.tolerance import same_classes
from posg_sim.comparison.crossings import common_spellings
from posg_sim.comparison.transfer.precision import return_terms
from posg_sim.extensive.form import ExtensiveForm, once_per_form
from posg_sim.extensive.infosets import InformationSets
from posg_solvers.sequence_form.form import Treeplex

_WORK = 2e7  # for breaking ties: nodes and entries, over all passes
_PASS = 3_000


@dataclass(frozen=True, eq=False)
class Side:
    """One agent of one game, in order."""

    game: ExtensiveForm
    agent: int
    actions: list[list[int]]  # [infoset] its sequences
    children: list[list[int]]  # [sequence] the infosets that follow it

    @property
    def infosets(self) -> InformationSets:
        return self.game.infosets[self.agent]

    @property
    def tree(self) -> Treeplex:
        return self.infosets.tree

    @cached_property
    def observed(self) -> list[Key]:
        """[infoset] all that the agent has observed so far."""
        observed: list[Key] = []
        for parent, key in zip(self.tree.parent.tolist(), self.infosets.infoset_keys, strict=True):
            observed.append((observed[self.tree.infoset_of[parent]] if parent else ()) + key)
        return observed

    @cached_property
    def named_histories(self) -> list[int]:
        """[sequence] the first sequence whose actions have the same names."""
        firsts: dict[tuple[int, Key], int] = {}
        histories = [0]
        for sequence, key in enumerate(self.infosets.action_keys[1:], start=1):
            before = histories[self.tree.parent[self.tree.infoset_of[sequence]]]
            histories.append(firsts.setdefault((before, key), sequence) if key else sequence)
        return histories

    @cached_property
    def ordered(self) -> list[int]:
        """The sequences, breadth first."""
        ordered = [0]
        for sequence in ordered:
            ordered += (action for infoset in self.children[sequence] for action in self.actions[infoset])
        return ordered

    @cached_property
    def place(self) -> Indices:
        """(sequences,) where each comes in `ordered`."""
        return np.argsort(self.ordered)

    @cached_property
    def ordered_tree(self) -> Treeplex:
        infosets = [infoset for sequence in self.ordered for infoset in self.children[sequence]]
        first = np.cumsum([1, *(len(self.actions[infoset]) for infoset in infosets)])
        return Treeplex(self.place[self.tree.parent[infosets]], first)


def names_in_common(
    candidate: ExtensiveForm, reference: ExtensiveForm, synonyms: Synonyms = ()
) -> frozenset[str]:
    """The plain names of agents, actions and observations that both games have, in any spelling."""
    games = candidate, reference
    keys = (
        [key for own in game.infosets for key in {(own.key,), *own.action_keys, *own.infoset_keys}]
        for game in games
    )
    ours, theirs = ([labels for own in game.infosets for labels in choices_of(own)] for game in games)
    spelling = common_spellings(ours, theirs, synonyms)
    return frozenset({*shared_names(*keys), *spelling, *spelling.values()})


def choices_of(own: InformationSets) -> list[list[str]]:
    """The labels of each set of actions that the agent may have to choose from."""
    labels, legal_sets = own.tables.action_labels[own.agent], own.tables.legal_sets[own.agent]
    return [sorted(labels[action] for action in legal) for legal in legal_sets if len(legal) > 1]


def sides_of(game: ExtensiveForm, shared: frozenset[str] = frozenset()) -> list[Side]:
    """The agents who have a choice, in order."""
    return _forest_of(game).sides(shared)


class _Forest:
    """A node for each sequence, then for each infoset. An agent is its empty sequence."""

    def __init__(self, game: ExtensiveForm) -> None:
        self._game, trees = game, game.form.trees
        starts = np.cumsum([0, *(tree.sequences for tree in trees), *(tree.infosets for tree in trees)])
        self._roots, self._infosets, self._nodes = starts[: len(trees)], starts[len(trees) : -1], starts[-1]
        above = [first + tree.infoset_of for first, tree in zip(self._infosets, trees, strict=True)]
        above += [root + tree.parent for root, tree in zip(self._roots, trees, strict=True)]
        self._parent = np.concatenate(above)
        self._parent[self._roots] = self._nodes
        depths = [np.append(0, 2 * tree.depth[tree.infoset_of[1:]]) for tree in trees]
        self._depth = np.concatenate([*depths, *(2 * tree.depth - 1 for tree in trees)])
        self._last = game.form.sequences + self._roots[:, None]
        self._chance = same_classes(game.chance, 1e-12)
        pairs = zip(game.returns, return_terms(game), strict=True)
        self._returns = np.array([same_classes(returns, 0, terms) for returns, terms in pairs])
        self._pass = _PASS + self._nodes + self._last.size
        self._unnamed = self._refined(hashed(self._depth), np.zeros(self._nodes, np.int64))[0]
        self._sides: dict[frozenset[str], list[Side]] = {}

    def sides(self, shared: frozenset[str]) -> list[Side]:
        if self._first_tie(self._unnamed) is None:
            shared = frozenset()
        if shared not in self._sides:
            rank = np.argsort(np.lexsort((self._ties_broken(shared), self._unnamed)))
            agents = sorted(self._game.choosers, key=lambda agent: rank[self._roots[agent]])
            self._sides[shared] = [self._side(agent, rank) for agent in agents]
        return self._sides[shared]

    def _side(self, agent: int, rank: Indices) -> Side:
        tree = self._game.form.trees[agent]
        of_sequence = rank[self._roots[agent] :][: tree.sequences].tolist().__getitem__
        of_infoset = rank[self._infosets[agent] :][: tree.infosets].tolist().__getitem__
        actions = [sorted(tree.sequences_of(infoset), key=of_sequence) for infoset in range(tree.infosets)]
        return Side(self._game, agent, actions, [sorted(own, key=of_infoset) for own in tree.children])

    def _ties_broken(self, shared: frozenset[str]) -> Hashes:
        if self._first_tie(self._unnamed) is None:
            return self._unnamed
        infosets, known = self._game.infosets, set(shared)
        keys = [(own.agent, key) for own in infosets for key in [(own.key,), *own.action_keys[1:]]]
        keys += [(~own.agent, key) for own in infosets for key in own.infoset_keys]
        codes = {pair: crc32(repr(restricted(pair[1], known)).encode()) for pair in set(keys)}
        namesakes = _numbered(keys)  # which nodes carry one name counts, even where the name does not
        colours, work = self._refined(
            hashed(self._unnamed, np.array([codes[key] for key in keys])), namesakes
        )
        while work < _WORK and (node := self._first_tie(colours)) is not None:
            colours, more = self._refined(hashed(colours, np.arange(self._nodes) == node), namesakes)
            work += more
        return colours

    def _first_tie(self, colours: Hashes) -> int | None:
        """A node that has a sibling of its colour."""
        group = grouped(self._parent, colours)[1]
        tied = np.flatnonzero(np.bincount(group)[group] > 1)
        return int(tied[np.lexsort((colours[tied], self._depth[tied]))[0]]) if len(tied) else None

    def _refined(self, colours: Hashes, namesakes: Indices) -> tuple[Hashes, int]:
        """The stable colours, and the work that they took."""
        before, work = 0, 0
        while before < (count := int(run_starts(np.sort(colours)).sum())) < self._nodes:
            parts = hashed(colours[self._last], self._returns)
            terminals = hashed(parts, hashed(parts.sum(axis=0), self._chance))
            ends = hash_sums(self._last.ravel(), terminals.ravel(), self._nodes)
            below = hash_sums(self._parent, colours, self._nodes + 1)[:-1]
            above = np.append(colours, np.uint64(0))[self._parent]
            alike = hash_sums(namesakes, colours, self._nodes)[namesakes]
            colours, before, work = hashed(colours, ends, below, above, alike), count, work + self._pass
        return colours, work


_forest_of = once_per_form(_Forest)


def _numbered(items: Sequence[Hashable]) -> Indices:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items])
