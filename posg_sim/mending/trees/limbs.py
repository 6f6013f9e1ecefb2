"""A game tree as nested nodes, seen without its forced moves and with draws in a row as one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from posg_sim.base.errors import LimitError
from posg_sim.formats.trees.nodes import CHANCE, InformationSet, Tree
from posg_sim.mending.labels import paired_labels

_DEEPEST = 150  # the walks here are recursive


class Branch(NamedTuple):
    label: str
    chance: float  # 1 for an action
    limb: "Limb"


@dataclass(eq=False, repr=False)
class Limb:
    choice: InformationSet | None = None  # None at a leaf
    children: list["Limb"] = field(default_factory=list)
    returns: tuple[float, ...] = ()  # summed from the root
    origin: int | None = None  # the node of the candidate's tree that it keeps the text of
    line: int | None = None
    counterpart: tuple[InformationSet, list[int]] | None = (
        None  # the reference's set, and each child's action
    )

    @property
    def player(self) -> int | None:
        return self.choice.player if self.choice else None

    @property
    def ways(self) -> list[Branch]:
        """As written, without what has no chance."""
        if not self.choice:
            return []
        chances = self.choice.chances or [1.0] * len(self.children)
        return [way for way in map(Branch, self.choice.actions, chances, self.children) if way.chance]

    @cached_property
    def settled(self) -> "Limb":
        """The first node from here at which something is chosen or drawn, or play ends."""
        return ways[0].limb.settled if len(ways := self.ways) == 1 else self

    @cached_property
    def branches(self) -> list[Branch]:
        """Of a settled node."""
        branches = []
        for way in self.ways:
            if self.player == way.limb.settled.player == CHANCE:
                branches += [
                    Branch(f"{way.label}, {label}".strip(", "), way.chance * chance, limb)
                    for label, chance, limb in way.limb.settled.branches
                ]
            else:
                branches.append(way)
        return branches

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(branch.label for branch in self.branches)

    @cached_property
    def leaves(self) -> int:
        return sum(way.limb.leaves for way in self.ways) or 1

    @cached_property
    def mean(self) -> list[float] | None:
        """The expected returns, if no choice is left."""
        if not self.choice:
            return list(self.returns)
        if self.player != CHANCE or any(branch.limb.settled.choice for branch in self.branches):
            return None
        weighted = ([chance * own for own in limb.settled.returns] for _, chance, limb in self.branches)
        return list(map(sum, zip(*weighted, strict=True)))

    @cached_property
    def without_twins(self) -> "Limb":
        """Of a draw: with branches that lead to the same game as one."""
        assert self.choice
        twins: defaultdict[int, list[Branch]] = defaultdict(list)
        for branch in self.branches:
            twins[branch.limb.settled._fingerprint].append(branch)
        merged = [own[0]._replace(chance=sum(way.chance for way in own)) for own in twins.values()]
        return Limb(*fork(self.choice, merged))

    @cached_property
    def _fingerprint(self) -> int:
        if self.mean:
            return hash(repr([round(amount, 12) + 0.0 for amount in self.mean]))
        below = tuple((round(way.chance, 12), way.limb.settled._fingerprint) for way in self.branches)
        return hash((None if self.player == CHANCE else self.choice, below))

    def descendants(self) -> Iterator["Limb"]:
        """In the order of a file, from this node."""
        pending = [self]
        while pending:
            yield (limb := pending.pop())
            pending += reversed(limb.children)


def limbs_of(tree: Tree, index: int = 0, above: Sequence[float] = (), depth: int = 0) -> Limb:
    if depth > _DEEPEST:
        raise LimitError(f"No mend is sought in a tree that is over {_DEEPEST} moves deep.")
    node, nothing = tree.nodes[index], [0.0] * len(tree.players)
    returns = tuple(a + b for a, b in zip(above or nothing, node.payoffs or nothing, strict=True))
    children = [limbs_of(tree, child, returns, depth + 1) for child in node.children]
    return Limb(node.choice, children, returns, index, node.line)


def fork(like: InformationSet, branches: Sequence[Branch]) -> tuple[InformationSet, list[Limb]]:
    """The set with these branches in place of its own, and their nodes."""
    labels, chances, limbs = zip(*branches, strict=True)
    return replace(like, actions=labels, chances=chances if like.player == CHANCE else ()), list(limbs)


def situations(draw: Limb, player: int | None) -> dict[Limb, float]:
    """What can follow a draw, with its chance. The nodes of one set become one, with the draw after it.

    Where the player's move may as well come first, it does.
    """
    found: dict[Limb, float] = {}
    members: defaultdict[InformationSet, list[Branch]] = defaultdict(list)
    for way in draw.branches:
        limb = (player is not None and hoisted(way.limb, player, True)) or way.limb.settled
        if limb.choice:
            members[limb.choice].append(way._replace(limb=limb))
        else:
            found[limb] = found.get(limb, 0) + way.chance
    for choice, ways in members.items():
        total, like = sum(way.chance for way in ways), InformationSet(CHANCE, -id(choice), "", ())
        below = (
            fork(like, [Branch(label, chance / total, limb.children[n]) for label, chance, limb in ways])
            for n in range(len(choice.actions))
        )
        found[Limb(choice, [Limb(*each) for each in below])] = total
    return found


def hoisted(limb: Limb, player: int, unseen: bool) -> Limb | None:
    """Thompson's interchange of moves: the tree with a move of this player, which always comes, made first.

    With `unseen`, only if the player learns nothing of the moves that it passes, so that the game is kept.
    """
    limb = limb.settled
    if limb.player == player or limb.choice is None:
        return limb if limb.choice else None
    below = []
    for branch in limb.branches:
        if (found := hoisted(branch.limb, player, unseen)) is None:
            return None
        below.append(found)
    first, orders = below[0], []
    for other in below:
        order = paired_labels(first.labels, other.labels)
        if first.labels == other.labels:
            order = {index: index for index in range(len(first.labels))}
        if not len(order) == len(first.labels) == len(other.labels):
            return None
        orders.append([other.branches[order[index]] for index in range(len(order))])
        if [way.chance for way in orders[-1]] != [way.chance for way in orders[0]]:
            return None
        if unseen and player != CHANCE and other.choice is not first.choice:
            return None
    assert first.choice is not None
    swapped = []
    for index, way in enumerate(first.branches):
        children = [order[index].limb for order in orders]
        choice = limb.choice
        if choice.player == CHANCE:
            choice, _ = fork(choice, limb.branches)
        swapped.append(way._replace(limb=replace(limb, choice=choice, children=children)))
    choice, children = fork(first.choice, swapped)
    return replace(first, choice=choice if player == CHANCE else first.choice, children=children)
