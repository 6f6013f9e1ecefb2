"""A game without its states: sequences, and the chance and returns of each terminal history."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from posg_sim.base.arrays import Floats, Hashes, Indices, grouped, hash_sums, hashed
from posg_sim.base.names import plain_name
from posg_sim.extensive.form import ExtensiveForm, extensive_form, once_per_form
from posg_sim.extensive.wording import agent_word, joined
from posg_sim.game.model import Game
from posg_sim.mending.task import Task

_ROUNDS = 2


@dataclass(frozen=True, eq=False)
class Outline:
    game: ExtensiveForm
    sequences: Indices  # (agents, terminals), each column once
    chance: Floats  # (terminals,)
    returns: Floats  # (terminals, agents)

    @cached_property
    def shapes(self) -> list[Hashes]:
        """By agent and sequence, a hash of the moves and knowledge around it. No name or number counts."""
        trees = self.game.form.trees
        shapes = [np.zeros(tree.sequences, np.uint64) for tree in trees]
        for _ in range(_ROUNDS):
            ends = np.zeros(len(self.chance), np.uint64)
            for agent in self.game.choosers:
                ends += hashed(shapes[agent][self.sequences[agent]])
            for agent, tree in enumerate(trees):
                own = hash_sums(self.sequences[agent], hashed(ends), tree.sequences)
                for depth in range(int(tree.depth.max(initial=-1)), -1, -1):
                    infosets = np.flatnonzero(tree.depth == depth)
                    below = hashed(np.add.reduceat(hashed(own), tree.first[:-1])[infosets])
                    own += hash_sums(tree.parent[infosets], below, tree.sequences)
                shapes[agent] = own
        return shapes

    @cached_property
    def shape(self) -> list[int]:
        return sorted(int(self.shapes[agent][0]) for agent in self.game.choosers)

    @cached_property
    def features(self) -> Counter[tuple[int, ...]]:
        """Counts that a small change of the game changes a little."""
        features: Counter[tuple[int, ...]] = Counter()
        for tree, last in zip(self.game.form.trees, self.sequences, strict=True):
            if tree.infosets:
                depth = tree.depth[tree.infoset_of[1:]].tolist()
                width = np.diff(tree.first)[tree.infoset_of[1:]].tolist()
                following, ends = (
                    np.bincount(own, minlength=tree.sequences)[1:] for own in (tree.parent, last)
                )
                features.update(zip(depth, width, strict=True))
                features.update(zip(depth, width, following.tolist(), strict=True))
                features.update(zip(depth, width, following.tolist(), ends.tolist(), strict=True))
        return features

    @cached_property
    def _cues(self) -> Counter[tuple[str, ...]]:
        return Counter(
            tuple(map(plain_name, cue)) for own in self.game.infosets for cue in own.infoset_labels
        )

    def strangeness(self, other: "Outline") -> int:
        """How many information sets follow other observations than the other game's do, by name."""
        return (self._cues - other._cues).total()

    def distance(self, other: "Outline") -> float:
        """0 for games of the same shape."""
        if self.shape == other.shape:
            return 0
        apart = (self.features - other.features).total() + (other.features - self.features).total()
        return 1 + apart + abs(len(self.chance) - len(other.chance))

    def may_equal(self, other: "Outline", task: Task) -> bool:
        """A quick test that spares most failing proofs: the same chances and returns, in any order."""
        one, two = np.sort(self.chance), np.sort(other.chance)
        if len(one) != len(two) or not np.allclose(one, two, 1e-3, 0):
            return False
        if task.payoffs == "ignored" or task.numbers_are_free:
            return True
        return all(
            any(np.allclose(ours, theirs, 0, 1e-3) for theirs in other._unit_returns.T)
            for ours in self._unit_returns[:, self.game.choosers].T
        )

    @cached_property
    def _unit_returns(self) -> Floats:
        """Each agent's in ascending order, from 0 to 1; all 0 if they never vary."""
        above = np.sort(self.returns - self.returns.min(axis=0), axis=0)
        varies = above[-1] > 1e-12 * np.abs(self.returns).max(axis=0)
        return np.asarray(above / np.where(varies, above[-1], np.inf))

    def where(self, terminal: int) -> str:
        moves = [
            f"`{agent_word(own.tables, own.agent)}` chooses {own.action_text(last)}"
            + f" {own.infoset_text(own.tree.infoset_of.item(last))}" * (own.tree.infosets > 1)
            for own, last in zip(self.game.infosets, self.sequences[:, terminal].tolist(), strict=True)
            if last
        ]
        return f"when {joined(moves) or 'nobody chooses'}"


def outline_of(game: Game, coalesced: bool = True) -> Outline:
    form = extensive_form(game.tables)
    return _outline(form.coalesced if coalesced else form)


@once_per_form
def _outline(game: ExtensiveForm) -> Outline:
    sequences = game.form.sequences.astype(np.int64)
    first, terminal = grouped(*sequences)
    chance = np.bincount(terminal, game.chance).astype(float)
    returns = np.column_stack([np.bincount(terminal, own) / chance for own in game.form.payoffs])
    return Outline(game, sequences[:, first], chance, returns)
