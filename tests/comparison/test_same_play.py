"""Verdicts on games that are not equivalent: beside penalties, among ties, in any order, under any names."""

import random
from itertools import product

import pytest

import posg_sim
from posg_sim.base.names import synonyms_of
from posg_sim.comparison.play import compare_play, distances
from posg_sim.comparison.transfer.alignment.search import align, best_alignments
from posg_sim.comparison.transfer.trials import Direction
from posg_sim.extensive.form import extensive_form
from tests.support.changes import FAMILIES, changed, hard_data, other_stake
from tests.support.exact_oracle import exact_games, play_differs
from tests.support.games import game_of
from tests.support.matrices import DILEMMA, behaviour, matrix
from tests.support.places import ROOT
from tests.support.replaying import replay
from tests.support.rewrites import renamed


def fault(folder, name):
    return [posg_sim.load(ROOT / "tests/data/faults" / folder / f"{own}.yaml") for own in (name, "reference")]


def forms(*games):
    return [extensive_form(game_of(data).tables) for data in games]


@pytest.mark.parametrize("name", ["named_one_way", "named_other_way"])
def test_four_agents_are_paired_by_their_payoffs(name):
    found = behaviour(*fault("four_firms", name))
    assert found.verdict == "same_play"
    assert any("likeness" in note for note in found.notes)


def test_the_order_of_a_file_changes_neither_verdict_nor_figures():
    one, other = (behaviour(*fault("reordered", name)) for name in ("candidate", "candidate_reordered"))
    assert (one.verdict, one.notes) == (other.verdict, other.notes)
    assert one.value_distance == pytest.approx(other.value_distance)
    assert (one.verdict, one.transfer_regret) == ("different", pytest.approx(1 / 3))
    replay(one.to_json(), *fault("reordered", "candidate"))


def test_synonyms_reach_the_alignment_of_games_that_are_not_equivalent():
    milder = matrix([[(3, 3), (0, 4)], [(4, 0), (1, 1)]], "xy", "xy")
    assert behaviour(milder, matrix(DILEMMA)).verdict == "same_play"
    assert behaviour(milder, matrix(DILEMMA), names={"a": ["y"], "b": ["x"]}).verdict == "different"


def test_a_copy_too_large_to_unroll_is_not_right_if_it_crosses_synonyms(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_TABLE_WORK", "1")
    monkeypatch.setenv("POSG_SIM_MAX_HISTORIES", "1")
    games = matrix(DILEMMA, "xy", "xy") | {"horizon": 3}, matrix(DILEMMA) | {"horizon": 3}
    assert behaviour(*games, names={"a": ["x"], "b": ["y"]}).right
    assert not behaviour(*games, names={"a": ["y"], "b": ["x"]}).right


def test_an_optimal_plan_that_the_solver_did_not_find_is_tried():
    games = fault("tied_zero_sum", "candidate")
    found = behaviour(*games)
    assert (found.verdict, found.reverse_transfer_regret) == ("different", pytest.approx(0.5))
    replay(found.to_json(), *games)


def test_the_proof_over_all_optimal_plans_agrees_with_the_exact_oracle():
    outcomes = []
    for seed in range(FAMILIES.index("tied zero-sum"), 320, len(FAMILIES)):
        reference = hard_data(seed)
        candidate = changed(reference, random.Random(seed), [other_stake])[0]
        alignment = align(*forms(candidate, reference))
        ways = [Direction(own, 1e-6) for own in (alignment, alignment.flipped())]
        for way in ways:
            way.trials.clear()
        proved = sum(way.all_optima_hold() for way in ways) == 2
        differs = play_differs(*exact_games(candidate, reference))
        assert (proved, any(way.failed for way in ways)) == (not differs, differs), seed
        outcomes.append(differs)
    assert 10 <= sum(outcomes) <= len(outcomes) - 10


@pytest.mark.parametrize("penalty", [-999999, -1e12, -1e18])
def test_a_gain_of_1_beside_a_penalty_is_a_gain(penalty):
    def with_penalty(payoffs):
        return game_of(matrix([*payoffs, [(penalty, 0)] * 2]))

    reference = with_penalty(DILEMMA)
    candidate = with_penalty([[(3, 3), (2, 5)], [(5, 0), (1, 1)]])
    found = behaviour(candidate, reference)
    assert (found.verdict, found.transfer_regret, found.value_distance) == ("different", 1, 4)
    replay(found.to_json(), candidate, reference)
    found = behaviour(with_penalty([[(3, 3), (0, 5)], [(5, 0), (2, 1)]]), reference)
    assert (found.verdict, found.transfer_regret, found.value_distance) == ("same_play", 0, 1)


def harvest(toll, plant, rest):
    """Everyone pays the toll, and then chooses."""
    paid = [("gate", "pay", "field", toll), ("field", "plant", "end", plant), ("field", "rest", "end", rest)]
    return {
        "horizon": 2,
        "agents": {"farmer": {"actions": ["pay", "plant", "rest"]}},
        "states": ["gate", "field", "end"],
        "terminal": ["end"],
        "start": [{"state": "gate"}],
        "moves": {"gate": {"farmer": ["pay"]}, "field": {"farmer": ["plant", "rest"]}},
        "rules": [
            {"state": state, "actions": {"farmer": action}, "next": to, "reward": {"farmer": amount}}
            for state, action, to, amount in paid
        ],
    }


@pytest.mark.parametrize("toll", [-1e12, -1e18])
def test_what_was_paid_before_a_choice_hides_no_gain(toll):
    found = compare_play(*forms(harvest(toll, 1, 2), harvest(toll, 2, 1)), 1e-6)
    assert (found.verdict, found.transfer_regret) == ("different", 1)


def test_a_gap_that_rounding_swallows_is_undecided():
    def gamble(low, high):
        data = matrix([[(0, 0)], [(0, 0)]])
        for rule, prize in zip(data["rules"], (low, high), strict=True):
            del rule["reward"]
            rule["outcomes"] = [{"p": 0.5, "reward": {"row": amount}} for amount in (-1e18, prize)]
        return data

    assert compare_play(*forms(gamble(1, 2), gamble(2, 1)), 1e-6).verdict == "undecided"


def test_five_renamed_agents_find_their_places():
    rng, agents = random.Random(0), list("abcde")
    rules = [
        {
            "state": "s",
            "actions": dict(zip(agents, joint, strict=True)),
            "reward": {
                a: rng.randint(0, 8) + 10 * (act == "y") for a, act in zip(agents, joint, strict=True)
            },
        }
        for joint in product("yn", repeat=5)
    ]
    reference = matrix([[(0, 0)]]) | {"agents": {a: {"actions": ["y", "n"]} for a in agents}, "rules": rules}
    candidate = renamed(reference, rng)
    rules[0]["reward"]["a"] += 1
    found = behaviour(candidate, reference)
    assert (found.verdict, found.value_distance) == ("same_play", 1)


def test_every_equally_good_alignment_is_returned():
    """The two agents are alike in both games, so either may be either."""
    milder = [[(3, 3), (0, 4)], [(4, 0), (1, 1)]]
    found = best_alignments(*forms(renamed(matrix(milder), random.Random(0)), matrix(DILEMMA)))
    assert {frozenset(link.agents for link in own.links) for own in found} == {
        frozenset({(0, 0), (1, 1)}),
        frozenset({(0, 1), (1, 0)}),
    }


def test_names_that_contain_one_another_settle_the_alignment():
    milder = matrix([[(3, 3), (0, 4)], [(4, 0), (1, 1)]], *[["do_cheat", "do_help"]] * 2)
    found = behaviour(milder, matrix(DILEMMA, *[["help", "cheat"]] * 2))
    assert (found.verdict, found.notes) == ("different", [])


def test_synonyms_settle_the_alignment():
    milder = matrix([[(3, 3), (0, 4)], [(4, 0), (1, 1)]], *[["betray", "aid"]] * 2)
    games = forms(milder, matrix(DILEMMA, *[["help", "cheat"]] * 2))
    assert compare_play(*games, 1e-6).verdict == "same_play"
    assert (
        compare_play(*games, 1e-6, synonyms_of({"help": ["aid"], "cheat": ["betray"]})).verdict == "different"
    )


def test_distances_alone_are_those_of_the_comparison():
    games = forms(matrix([[(3, 3), (2, 5)], [(5, 0), (1, 1)]]), matrix(DILEMMA))
    alone, whole = distances(*games, 1e-6), compare_play(*games, 1e-6)
    assert (
        (alone.value_distance, alone.transfer_regret)
        == (whole.value_distance, whole.transfer_regret)
        == (4, 1)
    )
    assert alone.witness is None
