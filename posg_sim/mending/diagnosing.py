"""Say what a candidate's mistakes are and where, and prove it by mending them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from posg_sim.base.display import Displayed, Sheet
from posg_sim.base.errors import LimitError
from posg_sim.base.tolerance import DEFAULT_TOLERANCE, same
from posg_sim.comparison.comparing import check_tolerance
from posg_sim.comparison.equivalence.by_tables import is_long
from posg_sim.comparison.records import Payoffs
from posg_sim.game.model import Game, expect_game
from posg_sim.game.retiming import explored_to
from posg_sim.game.source_map import SourceMap
from posg_sim.mending.certainties import certain_differences
from posg_sim.mending.labels import share_names
from posg_sim.mending.numbers.outlines import outline_of
from posg_sim.mending.patches import as_written, unified, whole_text
from posg_sim.mending.records import KINDS, DiagnosisJson, Kind, Mistake, headline, lines_text
from posg_sim.mending.rules.mending import (
    mend_by_growing,
    mend_by_openings,
    mend_by_pairing,
    mend_by_play,
    mend_by_splitting,
    mend_by_tables,
)
from posg_sim.mending.task import MOST_MISTAKES, WORK, Mend, Task
from posg_sim.mending.trees.aligning import Draws
from posg_sim.mending.trees.mending import efg_of, has_its_shape, mend_by_grafting, mend_tree, written_as_tree
from posg_solvers.budget import Budget, GaveUp

_RECUT: set[Kind] = {"actions", "transition", "probability"}  # what another cut of chance can look like
_FEW_NODES = 150  # up to which every node can be held against every other
_SHORT_TRY, _ONE_MISTAKE = 0.2, 0.5  # of the work allowed
_MOST_UNDECIDED = 1_500  # outcomes
_MAY_BE_HARMLESS = "The candidate as written could not be compared, so these differences may do no harm."
_BLIND = "No action has the same name in both games, so a mend of several mistakes could not be trusted."
_BY_LIKENESS = "Names do not settle what corresponds to what, so this rests partly on likeness."

_Attempt: TypeAlias = Callable[[Callable[[Task], Mend | None], float], Mend | None]
"""Runs a way of mending with a share of the work allowed."""


@dataclass(frozen=True, repr=False)
class Diagnosis(Displayed):
    """`proved` means that `mended`, the candidate without its `mistakes`, was compared and found right.

    Otherwise `mended` is None, and `mistakes` holds only differences that are certain.
    """

    right: bool | None  # of the candidate as it is
    proved: bool
    mistakes: tuple[Mistake, ...] = ()
    mended: Game | None = None
    patch: str | None = None  # a unified diff of the candidate's own text
    notes: tuple[str, ...] = ()
    _text: str | None = None  # the candidate's text with the patch applied

    def to_json(self) -> DiagnosisJson:
        return {
            "right": self.right,
            "proved": self.proved,
            "mistakes": [mistake.to_json() for mistake in self.mistakes],
            "patch": self.patch,
            "notes": list(self.notes),
        }

    def _sheet(self) -> Sheet:
        rows = [(lines_text(mistake.lines) or mistake.kind, mistake.text) for mistake in self.mistakes]
        return Sheet(headline(self.to_json()), rows, self.notes)

    def __repr__(self) -> str:
        return f"Diagnosis(proved={self.proved}, mistakes={[mistake.kind for mistake in self.mistakes]})"


def diagnose(
    candidate: Game,
    reference: Game,
    *,
    payoffs: Payoffs = "affine",
    tolerance: float = DEFAULT_TOLERANCE,
    names: Mapping[str, Sequence[str]] | None = None,
) -> Diagnosis:
    """What is wrong with the candidate, in its own file, and the candidate with that mended.

    The options are those of `compare`. A right candidate has no mistakes, and is `proved`.
    """
    check_tolerance(tolerance)
    task = Task(expect_game(candidate), expect_game(reference), payoffs, tolerance, names)
    if right := task.judged(candidate):
        source = candidate._source
        return Diagnosis(
            True, True, mended=candidate, _text=as_written(source, source.text) if source else None
        )
    candidate = explored_to(candidate, reference.horizon)
    task, notes = replace(task, candidate=candidate, is_built=_is_built(candidate)), list[str]()

    def attempt(way: Callable[[Task], Mend | None], share: float = 1) -> Mend | None:
        try:
            mend = way(replace(task, budget=Budget(share * WORK.value)))
            return mend if mend and _is_trusted(mend, task) else None
        except GaveUp:
            notes.append(f"The search for a mend needed {WORK.explain()}.")
        except LimitError as error:
            notes.append(str(error))
        return None

    if right is None and len(candidate.tables.outcomes) > _MOST_UNDECIDED:
        mend = None  # a mended copy would be as slow to judge, and most likely undecided too
    elif text := efg_of(candidate):
        mend = _of_tree(task, text, attempt, 1)
    elif is_long(candidate, reference):
        mend = None
        for way in (mend_by_pairing, mend_by_tables, mend_by_openings):
            if not mend or len(mend.mistakes) > 1:
                mend = _shortest(mend, attempt(way))
    elif task.is_built:
        mend = _of_built(task, attempt)
    else:
        mend = attempt(mend_by_play, _ONE_MISTAKE if task.is_blind else 1)
        if not mend or len(mend.mistakes) > 1:
            mend = _shortest(mend, attempt(mend_by_tables))
        if not mend or len(mend.mistakes) > 1:
            mend = _shortest(mend, attempt(mend_by_growing))
        mend = mend or attempt(mend_by_splitting)
    if mend:
        return _proved(mend, candidate, right)
    mistakes = (
        tuple(certain_differences(task)) if right is False and not is_long(candidate, reference) else ()
    )
    notes += [_BLIND] * (right is False and task.is_blind)
    return Diagnosis(right, False, mistakes, notes=tuple(dict.fromkeys(notes)))


def _is_trusted(mend: Mend, task: Task) -> bool:
    """With no names to go by, only payoffs that are mostly right bear out the pairing of several mistakes."""
    if len(mend.mistakes) > 1 and task.is_blind:
        if mend.fits_any_pairing or _kinds(mend) != {"payoff"} or is_long(task.candidate, task.reference):
            return False
        old, new = (outline_of(game).returns for game in (task.candidate, mend.game))
        if old.shape != new.shape or same(old, new, task.tolerance).all(axis=1).mean() < 0.5:
            return False
    return 0 < len(mend.mistakes) <= MOST_MISTAKES


def _is_built(game: Game) -> bool:
    if game._source and game._source.format in ("yaml", "json", "efg", "python"):
        return game._source.format == "python"
    return not SourceMap(game).actions(0)


def _of_built(task: Task, attempt: _Attempt) -> Mend | None:
    """A search among single rows seldom mends a formula, so each way gets only a short try."""
    mend = None
    ways: list[Callable[[], Mend | None]] = [
        partial(attempt, mend_by_play, _SHORT_TRY),
        partial(_as_tree, task, attempt),
    ]
    is_named = set(task.candidate.states) == set(task.reference.states)
    ways.insert(0 if is_named else 1, partial(attempt, mend_by_tables, _SHORT_TRY * (1 + is_named)))
    for way in ways:
        if (mend := _shortest(mend, way())) and len(mend.mistakes) == 1:
            break
    return mend


def _as_tree(task: Task, attempt: _Attempt) -> Mend | None:
    """A tree can grow what the rules lack. Its lines, states and text are not the candidate's."""
    if not (written := written_as_tree(task, task.candidate)):
        return None
    tree, text = written
    mend = _of_tree(
        tree, text, lambda way, share: attempt(partial(_on, tree.candidate, way), share), _SHORT_TRY
    )
    return mend and replace(mend, mistakes=[replace(each, lines=()) for each in mend.mistakes], text=None)


def _on(candidate: Game, way: Callable[[Task], Mend | None], task: Task) -> Mend | None:
    return way(replace(task, candidate=candidate))


def _of_tree(task: Task, text: str, attempt: _Attempt, share: float) -> Mend | None:
    ours, theirs = task.candidate, task.reference
    ways: list[Draws] = ["by_label", "never", "by_chance"]
    if len(ours.states) > _FEW_NODES and not share_names(ours, theirs):
        ways = ["never", "by_chance", "by_label"]
    mends: dict[Draws, Mend | None] = {}
    best = None
    for draws in ways:
        if draws == "by_chance" and has_its_shape(task):
            continue  # like "never", it would only fit the numbers
        mends[draws] = attempt(partial(mend_tree, text=text, draws=draws), share)
        recut = min(filter(None, (mends.get("never"), mends.get("by_chance"))), key=_doubt, default=None)
        best = _likelier(mends.get("by_label"), recut)
        if best and not _is_doubtful(best) and (len(mends) > 1 or not theirs.parameters):
            break
    if (not best or len(best.mistakes) > 1) and not has_its_shape(task):
        best = _shortest(best, attempt(partial(mend_by_grafting, text=text), share))
    return best


def _kinds(mend: Mend) -> set[Kind]:
    return {each.kind for each in mend.mistakes}


def _is_doubtful(mend: Mend) -> bool:
    """Chance that is only cut otherwise looks like wrong moves, and likeness may pair nodes wrongly."""
    if mend.draws_are_named:
        return False
    if len(mend.mistakes) == 1:
        return _kinds(mend) == {"actions"}
    return mend.by_likeness or bool(_kinds(mend) & _RECUT)


def _likelier(node_by_node: Mend | None, any_cut: Mend | None) -> Mend | None:
    """The second ignores chance labels, so it must find no new fault in the moves, and be shorter."""
    if not node_by_node or not any_cut:
        return node_by_node or any_cut
    if node_by_node.draws_are_named or (_kinds(any_cut) - _kinds(node_by_node)) & {"actions", "transition"}:
        return node_by_node
    return min(node_by_node, any_cut, key=_doubt)


def _doubt(mend: Mend) -> tuple[int, int]:
    payoff_lines = sum(len(each.lines) for each in mend.mistakes if each.kind == "payoff")
    return sum(1 + (each.kind in _RECUT) for each in mend.mistakes), payoff_lines


def _shortest(*mends: Mend | None) -> Mend | None:
    """With fewest mistakes, and then with fewest lines."""
    return min(
        filter(None, mends),
        key=lambda mend: (len(mend.mistakes), sum(len(each.lines) for each in mend.mistakes)),
        default=None,
    )


def _proved(mend: Mend, candidate: Game, right: bool | None) -> Diagnosis:
    mistakes = tuple(sorted(mend.mistakes, key=lambda mistake: (KINDS.index(mistake.kind), mistake.lines)))
    found = Diagnosis(
        right,
        True,
        mistakes,
        mend.game,
        notes=mend.notes + (_BY_LIKENESS,) * mend.by_likeness + (_MAY_BE_HARMLESS,) * (right is None),
    )
    source = candidate._source
    if source and mend.text and (text := whole_text(source, mend.text)):
        return replace(found, patch=unified(source, text), _text=as_written(source, text))
    return found
