import re
from itertools import combinations

import pytest

from posg_sim.base.errors import InputError
from posg_sim.studies.distances import behaviour_distance, structure_distance
from posg_sim.studies.variance.analysis import best_payoffs
from posg_sim.suite.family_files import bundled_families, load_families
from tests.support.equivalence import are_equivalent

# Worked out from the wordings: the most that the family's agent gets in an equilibrium.
VALUES = {
    "party": [9, 5.5, 4],
    "fishery": [2, 1, 5],
    "new_shop": [3, 0, 1],
    "night_watch": [1 / 5, 1, 39 / 24],
    "hidden_hand": [-0.4, 0.2, 1],
    "ferry": [4, 6, 7.6],
}
OWN = """\
posg_family: 1
purposes:
  seen:
    wordings: [One., Two.]
    reference: market_entry
  other:
    wordings: [Three.]
    reference:
      horizon: 1
      agents: {entrant: {actions: [go]}}
      states: [here]
      start: [{state: here}]
      rules: [{next: here}]
"""


def test_six_families_are_bundled():
    assert {family.name for family in load_families()} == set(bundled_families()) == set(VALUES)


@pytest.mark.parametrize("name", VALUES)
def test_a_family_has_three_strict_and_distinct_purposes_in_four_wordings(name):
    [family] = load_families([name])
    references = [purpose.scenario.reference for purpose in family.purposes]
    assert [len(purpose.wordings) for purpose in family.purposes] == [4, 4, 4]
    assert not any(reference.findings for reference in references)
    assert [best_payoffs(game).value[family.agent] for game in references] == pytest.approx(VALUES[name])
    for pair in combinations(references, 2):
        assert are_equivalent(*pair) is False
        assert behaviour_distance(*pair).value > 0.1
        assert structure_distance(*pair).value > 0


@pytest.mark.parametrize("name", VALUES)
def test_every_wording_marks_all_the_names_of_its_reference(name):
    for purpose in load_families([name])[0].purposes:
        game = purpose.scenario.reference
        names = {*game.agents}.union(*game.tables.actions, *game.tables.observations)
        for wording in purpose.wordings:
            assert names <= set(re.findall("`(.+?)`", wording)) <= names | set(game.states), wording


def test_a_users_family_and_scenarios_are_read(tmp_path):
    (tmp_path / "own.yaml").write_text(OWN)
    own, scenarios = load_families([str(tmp_path / "own.yaml"), "bluff", "kuhn_poker"])
    assert (own.name, own.agent, own.purposes[0].wordings) == ("own", "entrant", ("One.", "Two."))
    assert [purpose.scenario.name for purpose in scenarios.purposes] == ["bluff", "kuhn_poker"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("next: here", "next: there", r"line 13, purposes.other.reference.rules\[0\].next"),
        ("Two.", "One.", r"line 4, purposes.seen.wordings\[1\]: This wording"),
        ("wordings: [Three.]", "wording: Three.", "line 7.*no key 'wording'"),
        ("posg_family: 1", "posg_family: 2", "reads family format 1"),
        ("posg_family: 1", "agent: entrent", "Did you mean 'entrant'"),
        ("[Three.]", "[Three.", "own.yaml: line"),
    ],
)
def test_a_faulty_family_is_refused_with_its_place(tmp_path, old, new, message):
    (tmp_path / "own.yaml").write_text(OWN.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_families([str(tmp_path / "own.yaml")])
