"""Certify a model whose states do not pair off with the world's.

A mended model is the world, written in the model's own states, and so can stand in for it.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from posg_sim.base.errors import InputError
from posg_sim.base.tolerance import DEFAULT_TOLERANCE, same
from posg_sim.certification.evidence import Evidence, from_correspondence, from_game
from posg_sim.comparison.correspondence import by_number
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.comparison.structural.f1 import compare_structure
from posg_sim.game.model import Game
from posg_sim.mending.diagnosing import Diagnosis, diagnose

_FEW_OUTCOMES = 5_000  # up to which an equivalence is sought even though the states pair off
_ROUNDING = 1e-12
_OTHER_PAYOFFS = "The model's payoffs are in other units than the world's, and are judged in its own."


def best_evidence(direct: Evidence, model: Game, world: Game, diagnosis: Diagnosis | None = None) -> Evidence:
    """That of the mended model, if there is one and it leaves less in doubt. `direct` pairs the states."""
    listing, faults = direct.listing, _faults(direct)
    # Where the world has the very same transitions, its probabilities stand, though no choice turns on them.
    if not any(faults) or (faults[0] and direct.pairs_off and (listing.believed * listing.actual).all()):
        return direct
    world = _as_it_stands(world)
    if diagnosis is None and direct.pairs_off:
        is_small = len(model.tables.outcomes) <= _FEW_OUTCOMES
        diagnosis = Diagnosis(True, True, mended=model) if is_small and is_right(model, world) else None
    elif diagnosis is None:
        with suppress(InputError):
            diagnosis = diagnose(model, world)
    if not (diagnosis and diagnosis.mended) or (diagnosis.mistakes and direct.pairs_off):
        return direct
    found = mended_evidence(model, world, diagnosis)
    return found if _faults(found) < faults else direct


def mended_evidence(model: Game, world: Game, diagnosis: Diagnosis) -> Evidence:
    """The diagnosis must be proved. A right model is its own mend."""
    mended, world = diagnosis.mended or model, _as_it_stands(world)
    if diagnosis.mistakes:
        found = from_game(compare_structure(model.tables, mended.tables))
    else:
        found = from_correspondence(
            by_number(model.tables, model.tables), {"basis": "names", "minimised": False}
        )
    found = replace(
        found,
        stand_in="proved mend" if diagnosis.mistakes else "equivalence",
        blamed=frozenset(line for mistake in diagnosis.mistakes for line in mistake.lines),
    )
    if not is_right(mended, world, payoffs="exact"):
        found = replace(found, differences=[*found.differences, _OTHER_PAYOFFS])
    elif not is_right(mended, world, payoffs="exact", tolerance=_ROUNDING):
        found = replace(found, drift=DEFAULT_TOLERANCE)
    return found


def _as_it_stands(world: Game) -> Game:
    """Other values that its constraints allow for its parameters are not this world."""
    return replace(world, spec=world.spec.model_copy(update={"parameters": {}}))


def _faults(evidence: Evidence) -> tuple[int, int, int]:
    """The gravest first."""
    listing = evidence.listing
    doubtful = ~(listing.paired & same(listing.believed, listing.actual, DEFAULT_TOLERANCE))
    others = len(evidence.differences) + len(listing.correspondence.crossings())
    return int(np.count_nonzero(doubtful)), others, int(np.count_nonzero(~evidence.reward_agrees))
