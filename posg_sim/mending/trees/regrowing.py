"""Carry out a plan: make the mended tree, and note each change to its moves and chances."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from posg_sim.base.tolerance import same
from posg_sim.extensive.wording import listed
from posg_sim.formats.trees.nodes import CHANCE, InformationSet
from posg_sim.mending.records import Kind, Mistake
from posg_sim.mending.task import Task, chances_text, mistake
from posg_sim.mending.trees.aligning import Plan
from posg_sim.mending.trees.limbs import Branch, Limb, fork

Path: TypeAlias = tuple[str, ...]
_LABELS_SHOWN = 6


class Ending(NamedTuple):
    """A leaf of the mended tree, whose returns are still to be set."""

    leaf: Limb
    ours: Limb | None  # None if it is new
    theirs: Limb
    path: Path


class Decision(NamedTuple):
    """A choice that both trees have."""

    ours: Limb
    theirs: Limb
    path: Path


def after(path: Path) -> str:
    labels = [label for label in path if label]
    if not labels:
        return "here" if path else "at the start"
    if len(labels) > _LABELS_SHOWN:
        return f"after {len(path)} moves, the last {listed(labels[-3:], ' and ')}"
    return f"after {listed(labels)}"


def signs(path: Path) -> tuple[str, ...]:
    return tuple(f"play passes through `{label}`" for label in reversed(path) if label)


def among(limb: Limb) -> str:
    if all(limb.labels) and len(limb.labels) <= _LABELS_SHOWN:
        return f"between {listed(limb.labels, ' and ')}"
    return f"between {len(limb.labels)} branches"


class Regrower:
    def __init__(self, names: Sequence[str], players: dict[int, int], task: Task) -> None:
        """`players` gives ours for each of the reference's, and `names` covers those that are new."""
        self._names, self._players, self._task = names, players | {CHANCE: CHANCE}, task
        self.notes: list[tuple[Hashable, Mistake]] = []  # with their causes
        self.endings: list[Ending] = []
        self.decisions: list[Decision] = []
        self.reordered: set[int] = set()  # players whose knowledge follows from a change of order

    def grown(self, limb: Limb, plan: Plan, path: Path = ()) -> Limb:
        if limb is not limb.settled and plan.how != "regrow":
            label, _, only = limb.ways[0]
            mended = self.grown(only, plan, (*path, label))
            return replace(limb, children=[mended if child is only else child for child in limb.children])
        ours, theirs = plan.ours, plan.theirs
        if plan.how == "keep":
            return limb
        if plan.how == "leaf":
            self.endings.append(Ending(leaf := replace(limb), limb, theirs, path))
            return leaf
        if plan.how == "spread":
            ways = [
                way._replace(limb=self.grown(way.limb, below, (*path, way.label)))
                for way, (_, _, below) in zip(ours.branches, plan.below, strict=True)
            ]
            return self._redrawn(ours, ways, path)
        if plan.how == "pair":
            return self._paired(plan, path)
        if plan.how == "regrow":
            if ours.mean and theirs.mean:
                text = f"chance should decide {among(theirs)}" if theirs.choice else "chance has no part"
                self._note("probability", "lottery", ours, path, text)
            elif theirs.choice:
                self._note("transition", "ends", ours, path, f"play ends. {self._should(theirs)}")
            else:
                self._note("transition", "goes on", ours, path, "play goes on. It should end")
            return self._copied(theirs, path)
        ((one, other, below),) = plan.below
        if plan.how == "reorder":
            first, second = self._who(ours.player), self._who(below.ours.player)
            self.reordered |= {player for player in (ours.player, below.ours.player) if player is not None}
            self._note(
                "actions", "order", ours, path, f"{first} moves before {second}. {second} should be first"
            )
            return self.grown(below.ours, below, path)
        if plan.how == "skip":
            text = f"{self._who(ours.player)} decides {among(ours)}. There should be no such move"
            self._note(_kind(ours), ("skip", ours.player), ours, path, text)
            return self.grown(ours.branches[one].limb, below, (*path, ours.labels[one]))
        self._note(
            _kind(theirs), ("insert", theirs.player), ours, path, f"a move is missing. {self._should(theirs)}"
        )
        return self._copied(theirs, path, {other: self.grown(ours, below, path)})

    def _paired(self, plan: Plan, path: Path) -> Limb:
        ours, theirs = plan.ours, plan.theirs
        assert ours.choice and theirs.choice
        player, who = self._players[theirs.choice.player], self._who(ours.player)
        branches, actions = [], []
        for one, other, below in plan.below:
            label, _, limb = ours.branches[one]
            branches.append(
                Branch(label, theirs.branches[other].chance, self.grown(limb, below, (*path, label)))
            )
            actions.append(other)
        kept = {one for one, _, _ in plan.below}
        extra = [label for one, label in enumerate(ours.labels) if one not in kept]
        missing = [other for other in range(len(theirs.labels)) if other not in actions]
        for other in missing:
            label, _, limb = way = theirs.branches[other]
            branches.append(way._replace(limb=self._copied(limb, (*path, label))))
        verb = "draw" if ours.player == CHANCE else "choose"
        if player != ours.player:
            self._note(
                "actions", ("mover", player), ours, path, f"{who} moves. It should be {self._who(player)}"
            )
        if extra:
            text = f"{who} can {verb} {listed(extra, ' or ')}, which should not be possible"
            self._note(_kind(ours), ("extra", player), ours, path, text)
        if missing:
            text = (
                f"{who} should also be able to {verb} {listed((theirs.labels[n] for n in missing), ' or ')}"
            )
            self._note(_kind(ours), ("missing", player), ours, path, text)
        if player == ours.player == CHANCE and not extra and not missing:
            return self._redrawn(ours, branches, path)
        like = ours.choice
        if player != ours.player:
            like = InformationSet(player, -id(ours), "", ())
        elif player != CHANCE:
            self.decisions.append(Decision(ours, theirs, path))
        choice, children = fork(like, branches)
        counterpart = None if player == CHANCE else (theirs.choice, actions + missing)
        return replace(ours, choice=choice, children=children, counterpart=counterpart)

    def _redrawn(self, ours: Limb, branches: Sequence[Branch], path: Path) -> Limb:
        """Draws in a row stay apart, and each gets the chances that make their products right."""
        mended = {old.limb: new for old, new in zip(ours.branches, branches, strict=True)}

        def visit(limb: Limb, path: Path) -> Branch:
            if limb in mended:
                return mended[limb]
            assert limb.choice
            ways = {way.limb: visit(way.limb, (*path, way.label)) for way in limb.ways}
            total, choice = sum(way.chance for way in ways.values()), limb.choice
            chances = tuple(ways[child].chance / total if child in ways else 0.0 for child in limb.children)
            if not same(np.array(choice.chances), np.array(chances), self._task.tolerance).all():
                cause = tuple(sorted(zip(choice.chances, (round(new, 9) for new in chances), strict=True)))
                self._note(
                    "probability",
                    cause,
                    limb,
                    path,
                    chances_text(choice.actions, choice.chances, chances)[:-1],
                )
                choice = replace(choice, chances=chances)
            children = [ways[child].limb if child in ways else child for child in limb.children]
            return Branch("", total, replace(limb, choice=choice, children=children))

        return visit(ours, path).limb

    def _copied(self, theirs: Limb, path: Path, kept: dict[int, Limb] | None = None) -> Limb:
        theirs, kept = theirs.settled, kept or {}
        if not theirs.choice:
            self.endings.append(Ending(leaf := Limb(), None, theirs, path))
            return leaf
        branches = [
            way._replace(limb=kept.get(index) or self._copied(way.limb, (*path, way.label)))
            for index, way in enumerate(theirs.branches)
        ]
        player = self._players[theirs.choice.player]
        choice, children = fork(InformationSet(player, -id(theirs), "", ()), branches)
        counterpart = None if player == CHANCE else (theirs.choice, list(range(len(branches))))
        return Limb(choice, children, counterpart=counterpart)

    def _note(self, kind: Kind, cause: Hashable, at: Limb, path: Path, text: str) -> None:
        agents = [name for name in self._names if f"`{name}`" in text]
        self.notes.append((cause, mistake(kind, agents, [at.line], f"{after(path)}, {text}.")))

    def _who(self, player: int | None) -> str:
        return "chance" if player is None or player == CHANCE else f"`{self._names[player]}`"

    def _should(self, theirs: Limb) -> str:
        assert theirs.choice
        return f"Here {self._who(self._players[theirs.choice.player])} should decide {among(theirs)}"


def _kind(limb: Limb) -> Kind:
    return "probability" if limb.player == CHANCE else "actions"
