"""Recognise a renamed copy from its tables alone, for games too large to unroll."""

import numpy as np

from posg_sim.base.arrays import Floats, Indices, grouped
from posg_sim.base.names import Synonyms
from posg_sim.base.tolerance import same
from posg_sim.comparison.correspondence import Correspondence, by_number
from posg_sim.comparison.structural.f1 import Structural, matching_of
from posg_sim.comparison.structural.facts import NONE
from posg_sim.game.rewards import expected_rewards

# Structural F1's own tolerance is too loose here: over a long horizon, small errors add up.
_ROUNDING = 1e-12

_Numbers = tuple[Indices, Floats]
"""Rows that say, in the reference's numbers, what each amount belongs to; and the amounts."""


def renamed_copy(structural: Structural, synonyms: Synonyms = ()) -> Correspondence | None:
    """The renaming that makes one game the other, if there is one."""
    found = matching_of(structural).correspondence() if structural.exact else None
    # The search for it knew no synonyms, so where it crosses one, another renaming might not.
    if not found or (synonyms and found.crossings(synonyms) != found.crossings()):
        return None
    return found if _has_the_same_numbers(found) else None


def _has_the_same_numbers(found: Correspondence) -> bool:
    candidate, reference = found.candidate, found.reference
    chances, rewards = zip(_numbers(found), _numbers(by_number(reference, reference)), strict=True)
    return candidate.discount == reference.discount and _agree(*chances) and _agree(*rewards)


def _numbers(by: Correspondence) -> tuple[_Numbers, _Numbers]:
    """The probabilities, and the expected rewards."""
    tables, agents = by.candidate, by.agents[:-1]
    rows = np.column_stack([by.states[tables.row_state], by.carried(by.actions, tables.row_actions)])
    places = np.vstack([np.full((len(tables.start), rows.shape[1]), NONE), rows[tables.outcome_row]])
    states, seen, chances = (
        np.concatenate([getattr(outcomes, column) for outcomes in (tables.start, tables.outcomes)])
        for column in ("state", "observation", "probability")
    )
    arrivals = np.column_stack([places, by.states[states], by.carried(by.observations, seen)])
    paid = np.column_stack([rows.repeat(len(agents), axis=0), np.tile(agents, len(rows))])
    return (arrivals, chances), (paid, expected_rewards(tables).ravel())


def _agree(ours: _Numbers, theirs: _Numbers) -> bool:
    first, group = grouped(*np.vstack([ours[0], theirs[0]]).T)
    one = np.bincount(group[: len(ours[0])], ours[1], len(first)).astype(np.float64)
    other = np.bincount(group[len(ours[0]) :], theirs[1], len(first)).astype(np.float64)
    return bool(same(one, other, _ROUNDING).all())
