"""The payoff standards as the rungs of a ladder: a pair that meets one meets all those below it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from posg_sim.base.errors import LimitError
from posg_sim.base.names import Synonyms, synonyms_of
from posg_sim.base.tolerance import DEFAULT_TOLERANCE
from posg_sim.comparison.automata.deciding import Terms
from posg_sim.comparison.equivalence.affine import AffinePayoffs, ExactPayoffs
from posg_sim.comparison.equivalence.by_tables import by_tables, is_long
from posg_sim.comparison.equivalence.ordinal import OrdinalPayoffs
from posg_sim.comparison.equivalence.parameters import ParametricPayoffs
from posg_sim.comparison.equivalence.renamed_copies import renamed_copy
from posg_sim.comparison.equivalence.search import Equivalence, find_equivalence
from posg_sim.comparison.equivalence.standards import IgnoredPayoffs, PayoffStandard
from posg_sim.comparison.records import Level, Payoffs
from posg_sim.comparison.structural.f1 import compare_structure
from posg_sim.comparison.verdicts import check_standard
from posg_sim.extensive.form import extensive_form
from posg_sim.game.model import Game
from posg_sim.game.parameters import linear_form

SHARE_FOR_THE_LEVEL = 0.05


def is_right(
    candidate: Game,
    reference: Game,
    *,
    payoffs: Payoffs = "affine",
    tolerance: float = DEFAULT_TOLERANCE,
    names: Mapping[str, Sequence[str]] | None = None,
    quick: bool = False,
) -> bool | None:
    """`right` alone, with no equilibria; and with no F1, unless a limit is reached. None if undecided.

    With `quick`, long games that are not right are more often undecided, and sooner.
    """
    check_standard(payoffs)
    terms = Terms(payoffs, tolerance, True, synonyms_of(names), quick=quick)
    if is_long(candidate, reference) and (right := by_tables(candidate, reference, terms).right) is not None:
        return right
    with suppress(LimitError):
        return Ladder(candidate, reference, tolerance, True, terms.synonyms).equivalence(payoffs) is not None
    copy = renamed_copy(compare_structure(candidate.tables, reference.tables), terms.synonyms)
    return True if copy and not copy.crossings() else None


class Ladder:
    """Each search is made at most once. Raises `LimitError` if a game is too large to unroll."""

    def __init__(
        self, candidate: Game, reference: Game, tolerance: float, match_names: bool, synonyms: Synonyms = ()
    ) -> None:
        self.games = extensive_form(candidate.tables), extensive_form(reference.tables)
        self.tolerance, self._match_names, self.synonyms = tolerance, match_names, synonyms
        exact, affine = ExactPayoffs(), AffinePayoffs()
        self.standards: dict[Payoffs, Sequence[PayoffStandard]] = {
            "exact": [exact],
            "affine": [affine],
            "ordinal": [OrdinalPayoffs(realised=False), OrdinalPayoffs(realised=True)],
            "ignored": [IgnoredPayoffs()],
        }
        if reference.parameters and (linear := linear_form(reference)).paid_by_parameters.any():
            self.standards["exact"] = [ParametricPayoffs(linear, exact)]
            self.standards["affine"] = [ParametricPayoffs(linear, affine)]
        if all(game.is_certain for game in self.games):  # then the two readings are one
            self.standards["ordinal"] = self.standards["ordinal"][:1]
        self._found: dict[PayoffStandard, Equivalence | LimitError | None] = {}

    def equivalence(self, payoffs: Payoffs, share: float = 1.0) -> Equivalence | None:
        """The one that crosses fewest names; among those, by the strictest standard. Raises `LimitError`."""
        best, undecided = None, None
        for standard, own_share in self._ways(payoffs, share):
            try:
                found = self._search(standard, own_share)
            except LimitError as error:
                undecided = error
                continue
            if found and (best is None or len(found.crossings) < len(best.crossings)):
                best = found
            if best and not best.crossings:
                break
        if best is None and undecided:
            raise undecided
        return best

    def level(self) -> Level | None:
        """None if a search that might have found a higher one reached its limit."""
        with suppress(LimitError):
            if found := self.equivalence("affine", SHARE_FOR_THE_LEVEL):
                same = all((fit.scale, fit.shift) == (1, 0) for fit in found.fit.agents or ())
                paid = all(len(found.alignment.links) == game.form.agents for game in self.games)
                return (
                    "exact" if (same and paid) or self.equivalence("exact", SHARE_FOR_THE_LEVEL) else "affine"
                )
            if not self._search(self.standards["ignored"][0], SHARE_FOR_THE_LEVEL):
                return "none"
            return "ordinal" if self.equivalence("ordinal", SHARE_FOR_THE_LEVEL) else "form"
        return None

    def _ways(self, payoffs: Payoffs, share: float) -> Iterator[tuple[PayoffStandard, float]]:
        if payoffs in ("ordinal", "ignored"):
            # Paying the mean of a lottery that is seen changes ranks, yet leaves a game equivalent.
            yield self.standards["affine"][0], min(share, SHARE_FOR_THE_LEVEL)
        yield from ((standard, share) for standard in self.standards[payoffs])

    def _search(self, standard: PayoffStandard, share: float) -> Equivalence | None:
        if standard not in self._found:
            try:
                self._found[standard] = find_equivalence(
                    *self.games, self.tolerance, self._match_names, standard, self.synonyms, share
                )
            except LimitError as error:
                self._found[standard] = error
        if isinstance(found := self._found[standard], LimitError):
            raise found
        return found
