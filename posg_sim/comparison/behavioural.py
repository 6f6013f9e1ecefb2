"""Give the verdict on a candidate's behaviour."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from posg_sim.base.errors import LimitError
from posg_sim.base.names import Synonyms
from posg_sim.base.tolerance import DEFAULT_TOLERANCE
from posg_sim.comparison.automata.deciding import Decision, Terms
from posg_sim.comparison.bounded_play import with_bounded_play
from posg_sim.comparison.crossings import Crossing
from posg_sim.comparison.equivalence.by_tables import by_tables, is_long
from posg_sim.comparison.equivalence.levels import Ladder
from posg_sim.comparison.equivalence.renamed_copies import renamed_copy
from posg_sim.comparison.equivalence.search import Equivalence
from posg_sim.comparison.notes import notes_on_games, notes_on_lotteries
from posg_sim.comparison.play import compare_play, distances
from posg_sim.comparison.records import FitJson, Payoffs, Verdict
from posg_sim.comparison.shortfalls import shortfall
from posg_sim.comparison.structural.f1 import Structural
from posg_sim.comparison.verdicts import Behavioural
from posg_sim.comparison.witness import Consequence, Witness
from posg_sim.game.model import Game


@dataclass(frozen=True)
class Question:
    candidate: Game
    reference: Game
    structural: Structural | None
    tolerance: float
    match_names: bool
    payoffs: Payoffs
    synonyms: Synonyms

    @property
    def best_verdict(self) -> Verdict:
        return "identical" if self.structural and self.structural.exact else "equivalent"

    @cached_property
    def decision(self) -> Decision:
        if not is_long(self.candidate, self.reference):
            return Decision(None)
        terms = Terms(self.payoffs, self.tolerance, self.match_names, self.synonyms)
        return by_tables(self.candidate, self.reference, terms)

    def ladder(self) -> Ladder:
        return Ladder(self.candidate, self.reference, self.tolerance, self.match_names, self.synonyms)


def compare_behaviour(
    candidate: Game,
    reference: Game,
    structural: Structural | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
    match_names: bool = False,
    payoffs: Payoffs = "affine",
    synonyms: Synonyms = (),
) -> Behavioural:
    """Without `structural`, a game that is `identical` is only found `equivalent`."""
    question = Question(candidate, reference, structural, tolerance, match_names, payoffs, synonyms)
    result, reasons = None, []
    for route in _ROUTES:
        try:
            if result := route(question):
                break
        except LimitError as error:
            reasons.append(str(error))
    if result is None or result.right is None:
        result = _by_tables(question, result.notes if result else reasons) or result
    result = result or Behavioural(
        "undecided", notes=list(filter(None, [*reasons, question.decision.reason]))
    )
    if result.right is None and result.witness is None and _no_right_way_round(question):
        result = replace(result, witness=_witness("No equivalence keeps the names that the games share."))
    return replace(result, notes=[*result.notes, *notes_on_games(candidate, reference, synonyms)])


def _right_by_tables(question: Question) -> Behavioural | None:
    """Where unrolling would add no figure."""
    return _by_tables(question, []) if question.decision.right and _pays_as_written(question) else None


def _pays_as_written(question: Question) -> bool:
    found = question.decision
    return bool(found.fits) and found.parameters in (None, question.reference.parameters)


def _by_tables(question: Question, limits: list[str]) -> Behavioural | None:
    """`limits` says why the games were not unrolled."""
    found = question.decision
    if found.right is None:
        return None
    if found.right or found.crossings:
        no_figures = Behavioural("undecided", notes=[f"No distances: {limit}" for limit in limits])
        same = _same_game(
            _NO_DISTANCE if _pays_as_written(question) else no_figures, question.best_verdict, found.crossings
        )
        return replace(same, alignment=found.fits, level=found.level, parameters=found.parameters)
    witness = _witness(found.reason)
    if found.about:
        witness["difference"] = {"kind": "other", "text": found.reason, "about": found.about}
    wrong = Behavioural("undecided", witness=witness, notes=limits, level=found.level)
    return with_bounded_play(wrong, question.candidate, question.reference, found.agents)


def _by_unrolling(question: Question) -> Behavioural:
    ladder = question.ladder()
    found = ladder.equivalence(question.payoffs)
    result = _equivalent(question, ladder, found) if found else _not_equivalent(ladder, question.payoffs)
    return replace(result, level=ladder.level())


def _as_a_copy(question: Question) -> Behavioural | None:
    structural = question.structural
    if not (structural and (copy := renamed_copy(structural, question.synonyms))):
        return None
    if (crossings := sorted(copy.crossings())) and question.match_names:
        return None
    fits = [
        FitJson(candidate=one, reference=other, scale=1, shift=0)
        for one, other in structural.renaming["agents"].items()
    ]
    same = _same_game(_NO_DISTANCE, "identical", crossings)
    return replace(
        same, alignment=fits, level="exact", parameters=dict(question.reference.parameters) or None
    )


_ROUTES = (_right_by_tables, _by_unrolling, _as_a_copy)
"""Tried in turn. Each gives the result, or None if it does not apply, or raises `LimitError`."""

_NO_DISTANCE = Behavioural(
    "equivalent",
    value_distance=0.0,
    equilibrium_distance=0.0,
    transfer_regret=0.0,
    reverse_equilibrium_distance=0.0,
    reverse_transfer_regret=0.0,
    value_distance_share=0.0,
    transfer_regret_share=0.0,
    reverse_transfer_regret_share=0.0,
)


def _equivalent(question: Question, ladder: Ladder, found: Equivalence) -> Behavioural:
    values, fits = found.fit.parameters, found.fit.agents
    as_written = fits is not None and values in (None, dict(question.reference.parameters))
    result = _same_game(
        _NO_DISTANCE if as_written else _distances(ladder), question.best_verdict, found.crossings
    )
    if not found.fewest_crossings:
        result.notes.append("The search for a correspondence that crosses fewer names reached its limit.")
    if fits is None:
        return replace(result, alignment=found.alignment.to_json())
    if question.best_verdict != "identical":
        result.notes.extend(notes_on_lotteries(found, question.tolerance))
    ours, theirs = (game.tables.agents for game in ladder.games)
    alignment = [
        FitJson(
            candidate=ours[fit.candidate], reference=theirs[fit.reference], scale=fit.scale, shift=fit.shift
        )
        for fit in fits
    ]
    return replace(result, alignment=alignment, parameters=values)


def _distances(ladder: Ladder) -> Behavioural:
    try:
        return distances(*ladder.games, ladder.tolerance, ladder.synonyms)
    except LimitError as error:
        return Behavioural("undecided", notes=[f"No distances: {error}"])


def _same_game(figures: Behavioural, verdict: Verdict, crossings: Sequence[Crossing]) -> Behavioural:
    return replace(
        figures,
        verdict=verdict,
        name_conflicts=sorted({crossing.name for crossing in crossings}),
        approximate=[*figures.approximate],
        notes=[*map(str, crossings), *figures.notes],
    )


def _not_equivalent(ladder: Ladder, payoffs: Payoffs) -> Behavioural:
    try:
        result = compare_play(*ladder.games, ladder.tolerance, ladder.synonyms)
    except LimitError as error:
        result = Behavioural("undecided", notes=[str(error)])
    witness = result.witness or _witness("The games are not equivalent.")
    if text := shortfall(ladder, payoffs, witness["difference"]["kind"] in ("payoff", "other")):
        witness = _witness(text, witness["consequence"])
    return replace(result, witness=witness)


def _no_right_way_round(question: Question) -> bool:
    """Names prune a search that symmetry took past its limit."""
    with suppress(LimitError):
        return not question.match_names and not replace(question, match_names=True).ladder().equivalence(
            question.payoffs
        )
    return False


def _witness(text: str, consequence: Consequence | None = None) -> Witness:
    whole = f"{text} {consequence['text']}" if consequence else text
    return {"text": whole, "difference": {"kind": "other", "text": text}, "consequence": consequence}
