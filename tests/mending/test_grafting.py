"""What a candidate lacks is grown, wherever either game draws its chance."""

import pytest

from posg_sim import diagnose, load, save
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.formats.reading import game_from_text
from posg_sim.mending.rules.mending import mend_by_growing
from posg_sim.mending.task import Task
from tests.support.mistakes import case_for, grade, patched_text


def grown(candidate, reference):
    return mend_by_growing(Task(candidate, reference, "affine", 1e-6, None))


@pytest.mark.parametrize("seed", [7000077, 7000095, 7000167, 7000437, 7000806])
def test_a_tree_that_ends_too_soon_is_blamed_only_there(seed):
    case = case_for(seed)
    found = diagnose(case.candidate, case.renamed if seed == 7000167 else case.reference)
    assert grade(found, case) == "found"
    assert "play ends" in found.mistakes[0].text
    assert is_right(patched_text(case.text, found.patch)[1], case.reference)


@pytest.mark.parametrize("seed", [7000013, 7000382, 7000409, 7000427, 7000634])
def test_an_action_that_is_missing_with_all_its_rules(seed):
    case = case_for(seed)
    for reference in (case.reference, case.renamed):
        mend = grown(case.candidate, reference)
        ((kinds, lines),), (mistake,) = case.faults, mend.mistakes
        assert mistake.kind in kinds and set(mistake.lines) <= lines
        assert is_right(mend.game, reference) and mend.text is None


def test_growing_hides_no_other_mistake():
    case = case_for(7000382)
    head, _, rest = case.text.partition("reward: {agent0: ")
    dearer = game_from_text(f"{head}reward: {{agent0: 100{rest.lstrip('-')}", "dearer")
    assert grown(dearer, case.reference) is None


def test_a_tree_that_is_too_deep_says_so():
    def centipede(prize):
        nodes = (f'p "" 1 {n} "" {{ "stop" "go" }} 0\nt "" {n} "" {{ {n % 7} }}' for n in range(1, 153))
        text = "\n".join(['EFG 2 R "" { "ann" } ""', *nodes, f't "" 153 "" {{ {prize} }}'])
        return game_from_text(text, "centipede")

    found = diagnose(centipede(1), centipede(9))
    assert (found.right, found.proved) == (False, False)
    assert found.notes == ("No mend is sought in a tree that is over 150 moves deep.",)


@pytest.mark.parametrize(("kind", "value"), [("horizon", 2), ("discount", 0.5)])
def test_a_tree_that_was_loaded_with_another_horizon_or_discount_is_blamed_for_that(tmp_path, kind, value):
    save(load("centipede"), path := tmp_path / "centipede.efg")
    found = diagnose(load(path, **{kind: value}), load(path))
    assert found.proved and found.patch is None
    assert [(each.kind, each.lines) for each in found.mistakes] == [(kind, ())]
