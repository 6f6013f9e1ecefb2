"""Games that GPT models wrote, against the verdicts of GameInterpreter's authors (Deng, Wang and Savani)."""

from pathlib import Path

import pytest

import posg_sim
from posg_sim.comparison.equivalence.levels import is_right
from tests.support.places import PUBLIC, needs_public, rows_of

FOLDER = PUBLIC / "llm_games"
DISAGREEMENTS = {
    "bach_or_stravinsky": set(),
    "bagwell": set(),
    "rock_paper_scissors": set(),
    "colonial_control": {5, 6, 7, 8, 9, 26},  # labelled correct, but the countries have each other's payoffs
    "nim_with_5_in_one_pile": {13, 14, 21, 22, 28, 29, 30},  # labelled incorrect; they leave out forced moves
}
# The first's reference has its signs reversed. The second swaps the results of two moves.
CROSSED = ("rock_paper_scissors", "nim_with_5_in_one_pile/generated/28")


@needs_public
@pytest.mark.parametrize("name", DISAGREEMENTS)
def test_equivalence_agrees_with_the_authors(name):
    reference = posg_sim.load(FOLDER / name / "reference.efg")
    rows = [row for row in rows_of(FOLDER / "labels.tsv") if f"/{name}/" in row["file"]]
    disagreements = set()
    for row in rows:
        try:
            found = posg_sim.compare(posg_sim.load(PUBLIC / row["file"]), reference).behavioural
        except posg_sim.GameError:
            found = None
        same = found is not None and found.verdict in ("identical", "equivalent")
        if same != (row["authors_verdict"] == "correct"):
            disagreements.add(int(Path(row["file"]).stem))
        if same:
            assert bool(found.name_conflicts) == any(part in row["file"] for part in CROSSED), row["file"]
    assert rows
    assert disagreements == DISAGREEMENTS[name]


@needs_public
def test_the_right_kuhn_pokers_are_those_that_the_authors_call_correct():
    """Without their equilibria, which are slow to list."""
    reference = posg_sim.load(FOLDER / "kuhn_poker/reference.efg")
    rows = [row for row in rows_of(FOLDER / "labels.tsv") if "/kuhn_poker/" in row["file"]]
    assert len(rows) == 49
    for row in rows:
        path = PUBLIC / row["file"]
        right = posg_sim.audit(path).valid and is_right(posg_sim.load(path), reference)
        assert right is (row["authors_verdict"] == "correct"), path
