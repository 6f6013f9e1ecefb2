"""Keep the names that two forests share together where that is possible, and list those that cross."""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posg_sim.base.names import Key, Synonyms, is_reversed, plain_name, restricted, same_names
from posg_sim.comparison.crossings import Crossing, Namesakes, namesakes
from posg_sim.comparison.equivalence.forest import Colours, Forest, Nodes


@dataclass(frozen=True)
class _Named:
    kind: str
    agent: str
    labels: tuple[str, ...]
    key: Key

    def words(self) -> Key:
        """Those of a compound name such as `high_bet`, unless one of them turns the others round."""
        found = tuple(plain_name(word) for label in self.labels for word in re.findall(r"[^\W\d_]+", label))
        return () if is_reversed(found) else found


class NameKeeper:
    """The alternatives are siblings: `bet` at one information set says nothing of `bet` at another.

    An agent carries its own name, and those of the actions that no other agent has.
    """

    def __init__(self, candidate: Forest, reference: Forest, synonyms: Synonyms = ()) -> None:
        self._synonyms = synonyms
        self._forests = candidate, reference
        self._namesakes: dict[tuple[int, int], list[Namesakes]] = {}

    @cached_property
    def _names(self) -> tuple[list[_Named], list[_Named]]:
        return _names_of(self._forests[0]), _names_of(self._forests[1])

    def closeness(self, ours: int, theirs: int) -> int:
        """How many names two nodes have in common, for trying the likeliest first."""
        parents = int(self._forests[0].parent[ours]), int(self._forests[1].parent[theirs])
        return sum(ours in group.ours and theirs in group.theirs for group in self._below(*parents))

    def completed(self, colours: Colours) -> Nodes:
        """The reference's node for each of the candidate's: of its colour, and its name if one has it."""
        our_colours, their_colours = colours.tolist()
        partner = [0] * len(our_colours)
        for node, children in enumerate(self._forests[0].children):
            if (alike := self._in_step(node, partner[node], our_colours, their_colours)) is not None:
                for ours, theirs in zip(children, alike, strict=True):
                    partner[ours] = theirs
                continue
            free: defaultdict[int, OrderedDict[int, None]] = defaultdict(OrderedDict)
            for theirs in self._forests[1].children[partner[node]]:
                free[their_colours[theirs]][theirs] = None
            groups = self._below(node, partner[node]) if len(free) < len(children) else []
            for group in sorted(groups, key=lambda group: len(group.ours) + len(group.theirs)):
                options = defaultdict(list)
                for theirs in reversed(group.theirs):
                    if theirs in free[their_colours[theirs]]:
                        options[their_colours[theirs]].append(theirs)
                for ours in group.ours:
                    if not partner[ours] and options[our_colours[ours]]:
                        partner[ours] = options[our_colours[ours]].pop()
                        del free[our_colours[ours]][partner[ours]]
            for ours in children:
                partner[ours] = partner[ours] or free[our_colours[ours]].popitem(last=False)[0]
        return np.array(partner)

    def _in_step(
        self, ours: int, theirs: int, our_marks: Sequence[int], their_marks: Sequence[int]
    ) -> Sequence[int] | None:
        """Their children, if each has the name and mark of ours in its place. Then no name crosses there."""
        children, others = self._forests[0].children[ours], self._forests[1].children[theirs]
        our_names, their_names = self._names
        in_step = len(children) == len(others) and all(
            our_marks[one] == their_marks[other] and our_names[one].key == their_names[other].key
            for one, other in zip(children, others, strict=True)
        )
        return others if in_step and ours else None  # agents also carry the names of their actions

    def count(self, partner: Nodes) -> int:
        return sum(1 for _ in self._parted(partner, partner.tolist(), range(len(partner))))

    def count_forced(self, partner: Nodes, colours: Colours, fixed: np.ndarray) -> int:
        """The crossings that every correspondence with these colours has."""
        return sum(bool(fixed[node]) for node, _ in self._parted(partner, *colours.tolist()))

    def crossings(self, partner: Nodes) -> tuple[Crossing, ...]:
        found = set()
        for _, group in self._parted(partner, partner.tolist(), range(len(partner))):
            for node in group.ours:
                ours, theirs = self._names[0][node], self._names[1][partner[node]]
                if ours.kind == "agent" and group in self._action_owners:
                    found |= self._traded(node, group.name, partner)
                else:
                    own = [label for label in ours.labels if plain_name(label) in group.name] or ours.labels
                    found |= {Crossing(name, ours.kind, ours.agent, ", ".join(theirs.labels)) for name in own}
        return tuple(sorted(found))

    def _traded(self, agent_node: int, actions: Key, partner: Nodes) -> set[Crossing]:
        agent = self._names[0][agent_node].agent
        return {
            Crossing(label, "action", agent, ", ".join(self._names[1][other].labels))
            for named, other in zip(self._names[0], partner.tolist(), strict=True)
            if (named.kind, named.agent) == ("action", agent)
            for label in named.labels
            if plain_name(label) in actions
        }

    def _parted(
        self, partner: Nodes, our_marks: Sequence[int], their_marks: Sequence[int]
    ) -> Iterator[tuple[int, Namesakes]]:
        """Each parent and name whose carriers have no mark in common."""
        for node, other in enumerate(partner.tolist()):
            if self._in_step(node, other, our_marks, their_marks) is None:
                groups = self._below(node, other)
                yield from ((node, group) for group in groups if group.are_crossed(our_marks, their_marks))

    def _below(self, ours: int, theirs: int) -> list[Namesakes]:
        if not self._forests[0].children[ours]:
            return []
        if (ours, theirs) not in self._namesakes:
            one, other = [
                {child: names[child] for child in forest.children[parent]}
                for forest, names, parent in zip(self._forests, self._names, (ours, theirs), strict=True)
            ]
            one = _respelled(one, other, self._synonyms)
            found = namesakes(_carried(one, other), _carried(other, one))
            self._namesakes[ours, theirs] = found + ([] if ours else self._action_owners)
        return self._namesakes[ours, theirs]

    @cached_property
    def _action_owners(self) -> list[Namesakes]:
        """Pairs of agents who alone have some action names in common. One could be a coincidence."""
        owners: list[defaultdict[str, set[int]]] = [defaultdict(set), defaultdict(set)]
        for forest, names, own in zip(self._forests, self._names, owners, strict=True):
            for agent in forest.agents:
                for name in {name for node in forest.sequence_nodes[agent][1:] for name in names[node].key}:
                    own[name].add(forest.agent_node(agent))
        shared = defaultdict(list)
        for name in sorted(owners[0].keys() & owners[1].keys()):
            if len(owners[0][name]) == len(owners[1][name]) == 1:
                shared[*owners[0][name], *owners[1][name]].append(name)
        return [Namesakes(tuple(names), [a], [b]) for (a, b), names in shared.items() if len(names) > 1]


def _names_of(forest: Forest) -> list[_Named]:
    named = [_Named("game", "", (), ())] * len(forest)
    for agent in forest.agents:
        own = forest.game.infosets[agent]
        for nodes, kind, keys, labels in (
            (forest.sequence_nodes[agent], "action", own.action_keys, own.action_labels),
            (forest.infoset_nodes[agent], "observation", own.infoset_keys, own.infoset_labels),
        ):
            for node, key, label in zip(nodes.tolist(), keys, labels, strict=True):
                named[node] = _Named(kind, own.name, label, key)
        named[forest.agent_node(agent)] = _Named(
            "agent", own.name, (own.name,), (own.key,) if own.key else ()
        )
    return named


def _respelled(
    siblings: dict[int, _Named], others: dict[int, _Named], synonyms: Synonyms
) -> dict[int, _Named]:
    """With the other game's spelling of each name that it has too."""
    if {named.key for named in siblings.values()} == {named.key for named in others.values()}:
        return siblings
    ours, theirs = (
        tuple(dict.fromkeys(label for named in own.values() for label in named.labels))
        for own in (siblings, others)
    )
    spelling = {plain_name(ours[a]): plain_name(theirs[b]) for a, b in same_names(ours, theirs, synonyms)}
    return {
        node: replace(named, key=tuple(spelling.get(name, name) for name in named.key))
        for node, named in siblings.items()
    }


def _carried(siblings: dict[int, _Named], others: dict[int, _Named]) -> dict[int, set[Key]]:
    """Each name, and each run of names, since `high` then `low` is not `low` then `high`."""
    other_names = {name for named in others.values() for name in named.key}
    # `avoid_fight` is not `fight`, so an action is split into words only against choices in a row.
    in_a_row = any(len(named.key) > 1 for named in others.values())
    carried = {}
    for node, named in siblings.items():
        key = restricted(named.key, other_names)
        if named.kind == "observation" or in_a_row:
            key = key or restricted(named.words(), other_names)
        carried[node] = {key, named.key, *((part,) for part in (*key, *named.key))}
    return carried
