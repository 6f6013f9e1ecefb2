"""Join choices that the reference makes in two steps and the candidate in one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from posg_sim.base.names import plain_name
from posg_sim.formats.trees.nodes import CHANCE, InformationSet
from posg_sim.mending.trees.limbs import Limb, hoisted


def coalesced_like(theirs: Limb, ours: Limb) -> Limb:
    """The same game as theirs. A choice is joined to the next only where that makes it one of ours."""
    menus = {frozenset(map(plain_name, choice.actions)) for choice in _members(ours)}
    members = _members(theirs)
    labels = {plain_name(label) for choice in members for label in choice.actions}
    is_named = any(menu & labels - {""} for menu in menus)
    widths = {len(choice.actions) for choice in _members(ours)}

    def is_ours(actions: Sequence[str]) -> bool:
        if not is_named:
            return len(actions) in widths
        return len(own := set(map(plain_name, actions))) == len(actions) and any(
            own <= menu for menu in menus
        )

    joined: dict[InformationSet, tuple[int, InformationSet]] = {}  # the action that is taken apart
    for choice, nodes in members.items():
        for action in () if is_ours(choice.actions) else range(len(choice.actions)):
            following = (hoisted(node.children[action], choice.player, True) for node in nodes)
            sets = {limb and limb.choice for limb in following}
            if len(sets) == 1 and (second := sets.pop()):
                actions = (*choice.actions[:action], *second.actions, *choice.actions[action + 1 :])
                if is_ours(actions):
                    joined[choice] = action, replace(choice, actions=actions)

    def rebuilt(limb: Limb) -> Limb:
        choice, children = limb.choice, list(limb.children)
        if choice and choice in joined:
            action, choice = joined[choice]
            second = hoisted(children[action], choice.player, True)
            assert second
            children[action : action + 1] = second.children
        return replace(limb, choice=choice, children=list(map(rebuilt, children)))

    return rebuilt(theirs) if joined else theirs


def _members(root: Limb) -> dict[InformationSet, list[Limb]]:
    members = defaultdict(list)
    for limb in root.descendants():
        if limb.choice and limb.player != CHANCE and len(limb.children) > 1:
            members[limb.choice].append(limb)
    return members
