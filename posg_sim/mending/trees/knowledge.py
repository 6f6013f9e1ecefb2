"""Give the mended tree the reference's information sets, and say where the candidate's were wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from posg_sim.base.names import plain_name
from posg_sim.extensive.wording import listed
from posg_sim.formats.trees.nodes import InformationSet
from posg_sim.mending.labels import paired_labels
from posg_sim.mending.records import Kind, Mistake
from posg_sim.mending.task import likewise, mistake
from posg_sim.mending.trees.limbs import Limb
from posg_sim.mending.trees.regrowing import Decision, after


def regroup(root: Limb) -> None:
    """A set is written as the candidate's set that has its label, or else most of its nodes."""
    members: defaultdict[InformationSet, list[Limb]] = defaultdict(list)
    for limb in root.descendants():
        if limb.counterpart:
            members[limb.counterpart[0]].append(limb)
    shares = Counter(
        (target, limb.choice.player, limb.choice.number)
        for target, limbs in members.items()
        for limb in limbs
        if limb.choice and limb.choice.number >= 0
    )
    numbers: dict[InformationSet, int] = {}
    taken = set()
    parts = Counter((player, number) for _, player, number in shares)
    for target, limbs in members.items():
        for limb in limbs:
            if limb.choice and limb.choice.number >= 0 and limb.choice.label == target.label != "":
                shares[target, limb.choice.player, limb.choice.number] += len(limbs)
    for (target, player, number), _ in shares.most_common():
        if target not in numbers and (player, number) not in taken:
            numbers[target] = number
            taken.add((player, number))
    for target, limbs in members.items():
        model = max(limbs, key=lambda limb: (_number(limb) == numbers.get(target), _number(limb) >= 0))
        assert model.choice and model.counterpart
        choice, order = model.choice, model.counterpart[1]
        if target not in numbers:
            choice = replace(choice, number=-id(target), label="")
        elif parts[choice.player, choice.number] > 1 and choice.label != target.label:
            choice = replace(choice, label="")  # it may describe the part that was split off
        choice = replace(choice, actions=tuple(_label(limbs, target, action) for action in order))
        for limb in limbs:
            assert limb.counterpart
            children = dict(zip(limb.counterpart[1], limb.children, strict=True))
            limb.choice, limb.children = choice, [children[action] for action in order]


def _label(limbs: Sequence[Limb], target: InformationSet, action: int) -> str:
    """One set has one list of actions, so where its nodes had several, a label must be true of each."""
    labels = [
        limb.choice.actions[limb.counterpart[1].index(action)]
        for limb in [limb for limb in limbs if limb.origin is not None] or limbs
        if limb.choice and limb.counterpart
    ]
    distinct = tuple({plain_name(label): label for label in reversed(labels)}.values())[::-1]
    if named := paired_labels(distinct, target.actions[action : action + 1]):
        return distinct[next(iter(named))]
    return " or ".join(filter(None, distinct))


def _number(limb: Limb) -> int:
    return limb.choice.number if limb.choice else -1


def knowledge_mistakes(decisions: Sequence[Decision], player: int, name: str) -> Iterator[Mistake]:
    own = [decision for decision in decisions if decision.ours.player == player]
    wordings: list[tuple[Kind, int, str]] = [
        ("knows_too_much", 1, "`{}` can tell its choice {} from its choice {}, and should not be able to."),
        ("knows_too_little", 0, "`{}` cannot tell its choice {} from its choice {}, and should be able to."),
    ]
    for kind, side, wording in wordings:
        # A set of one game, by the sets of the other that its nodes are in.
        parts: defaultdict[object, defaultdict[object, list[Decision]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for decision in own:
            sets = decision.ours.choice, decision.theirs.choice
            parts[sets[side]][sets[1 - side]].append(decision)
        if split := [list(groups.values()) for groups in parts.values() if len(groups) > 1]:
            one, other = (group[0] for group in split[0][:2])
            places = [after(each.path) for each in (one, other)]
            if places[0] == places[1]:
                places = [f"on line {each.ours.line}" for each in (one, other)]
            lines = (each.ours.line for groups in split for group in groups for each in group)
            text = wording.format(name, *places)
            menus = [each.ours.labels for each in (one, other)]
            if side and len(paired_labels(*menus)) < len(menus[0]) == len(menus[1]) and menus[0] != menus[1]:
                first, second = (listed(own, " or ") for own in menus)
                text += (
                    f" It chooses {first} in one and {second} in the other, so the mend gives both one list."
                )
            yield mistake(kind, [name], lines, text + likewise(len(split) - 1))
