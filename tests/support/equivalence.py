"""Equivalence alone, by the search on unrolled games."""

from posg_sim.base.errors import LimitError
from posg_sim.comparison.equivalence.search import find_equivalence
from posg_sim.extensive.form import extensive_form


def are_equivalent(first, second, match_names=False):
    """Whether the games are equivalent, whatever their names. None if undecided."""
    try:
        games = extensive_form(first.tables), extensive_form(second.tables)
        return find_equivalence(*games, match_names=match_names) is not None
    except LimitError:
        return None
