"""Mend a game of states and rules, and put the mend into its own text."""

from dataclasses import replace
from functools import partial

import yaml

from posg_sim.base.errors import GameError
from posg_sim.comparison.equivalence.by_tables import is_long
from posg_sim.extensive.wording import listed
from posg_sim.formats.native.yaml_tree import parse_yaml
from posg_sim.formats.reading import game_from_text
from posg_sim.game.retiming import retimed
from posg_sim.mending.labels import share_names
from posg_sim.mending.rules.copying import copied
from posg_sim.mending.rules.counterparts import Counterparts
from posg_sim.mending.rules.drafts import Draft, Edit, first_draft
from posg_sim.mending.rules.editing import edited_yaml
from posg_sim.mending.rules.key_edits import horizon_edit
from posg_sim.mending.rules.move_edits import stub_edits
from posg_sim.mending.rules.numbers import refitted
from posg_sim.mending.rules.pairing import paired
from posg_sim.mending.rules.search import Search
from posg_sim.mending.rules.splitting import split
from posg_sim.mending.task import Mend, Task
from posg_sim.mending.trees.grafting import Move
from posg_sim.mending.trees.mending import has_its_shape, mend_by_grafting, written_as_tree
from posg_sim.solving.controllers import unrolls_cheaply

_OPENINGS = (2, 3, 4)
_LONGEST_OPENINGS = 30  # steps, of both games together
_GROWN = (
    "What follows the missing action comes from the reference, so the mended game is a tree, with no patch."
)


def mend_by_play(task: Task) -> Mend | None:
    """From how the unrolled games differ, however their states are cut."""
    found = Search(task).run(first := first_draft(task.candidate))
    return _mend(first, found, not share_names(found.game, task.reference)) if found else None


def mend_by_splitting(task: Task) -> Mend | None:
    """Where only returns are wrong, but plays that must pay differently end by the same rule."""
    first = first_draft(task.candidate)
    if task.payoffs == "ignored" or not (parted := split(first, task)):
        return None
    for found in refitted(parted[0], task, by_row=True):
        if {each.kind for each in found.mistakes} == {"payoff"} and task.accepts(found.game):
            mend = _mend(first, found, not share_names(found.game, task.reference))
            note = (
                f"The mend splits {listed(parted[1], ' and ')}, where plays that must pay differently meet."
            )
            return replace(mend, notes=(note,), fits_any_pairing=True)
    return None


def mend_by_growing(task: Task) -> Mend | None:
    """Where an action is missing with all its rules. What follows it is grown in the game's tree."""
    first = first_draft(task.candidate)
    for agent, action, edit in () if has_its_shape(task) else stub_edits(first, task):
        if (stubbed := first.edited(edit, task)) and (tree := written_as_tree(task, stubbed.game)):
            mend = mend_by_grafting(*tree, partial(_takes, agent, action))
            if mend:
                return replace(mend, mistakes=stubbed.mistakes, text=None, notes=(_GROWN,))
    return None


def _takes(agent: int, action: str, move: Move) -> bool:
    return move[0].player == agent and move[0].actions[move[1]] == action


def mend_by_openings(task: Task) -> Mend | None:
    """For long games: mend their first few steps by play, and prove that mend at the whole horizon."""
    first = first_draft(task.candidate)
    ours, theirs = task.candidate.horizon, task.reference.horizon
    if unrolls_cheaply(task.reference.tables):
        cut = first.edited(horizon_edit(first, theirs), task)
        found = Search(task).run(cut) if cut and unrolls_cheaply(cut.game.tables) else None
        return _mend(first, found, not share_names(found.game, task.reference)) if found else None
    for steps in _OPENINGS:
        # One game may take several steps for each of the other's, or start a few steps late.
        pace, delay = (
            (ours / theirs, 0.0)
            if ours != theirs and not max(ours, theirs) % min(ours, theirs)
            else (1, 0 if ours == theirs else ours - theirs)
        )
        own, other = steps * max(pace, 1) + max(0, delay), steps * max(1 / pace, 1) + max(0, -delay)
        if not own + other < _LONGEST_OPENINGS:
            break
        short = replace(task, reference=retimed(task.reference, round(other), None))
        opening = first.edited(Edit("horizon", [], "", [(("horizon",), round(own))]), task)
        if not opening or is_long(opening.game, short.reference):
            break
        if not short.judged(opening.game) and (found := Search(short).run(replace(opening, edits=0))):
            found = found.edited(Edit("horizon", [], "", [(("horizon",), first.data["horizon"])]), task)
            if found and task.accepts(found.game):
                return _mend(first, found, not share_names(found.game, task.reference))
    return None


def mend_by_tables(task: Task) -> Mend | None:
    """From how the rules differ, at any horizon."""
    first, counterparts = first_draft(task.candidate), Counterparts(task)
    found = copied(first, counterparts, task)
    return replace(_mend(first, found, counterparts.by_likeness), fits_any_pairing=True) if found else None


def mend_by_pairing(task: Task) -> Mend | None:
    """From how the rules differ, where each of the candidate's states stands for one of the reference's."""
    found = paired(first := first_draft(task.candidate), task)
    return _mend(first, found, not share_names(found.game, task.reference)) if found else None


def _mend(first: Draft, found: Draft, by_likeness: bool) -> Mend:
    return Mend(list(found.mistakes), found.game, _text(first, found), by_likeness)


def _text(first: Draft, found: Draft) -> str | None:
    """Only if it reads back as the game that was proved right."""
    source, game = first.game._source, found.game
    if (
        not source
        or source.format not in ("yaml", "json")
        or parse_yaml(source.game).data != first.document.data
    ):
        return None  # another format, or a layout that was converted
    try:
        text = edited_yaml(source.game, first.data, found.data)
        overridden = [
            getattr(game, key) if first.data.get(key) != first.document.data.get(key) else None
            for key in ("horizon", "discount")
        ]
        read = game_from_text(text, game.name, overridden[0], overridden[1])
    except (GameError, yaml.YAMLError):
        return None
    return text if read.spec == game.spec else None
