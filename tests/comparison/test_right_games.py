"""Small rewards beside large ones, lotteries, the weaker standards, and references with parameters."""

import random

import numpy as np
import pytest

import posg_sim
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.comparison.structural.f1 import compare_structure
from tests.support.games import game_of
from tests.support.places import INPUTS
from tests.support.rewrites import renamed
from tests.support.standard_trials import election, ordinal_faults, parameter_trial, table_game

DATA = INPUTS.parent


def fault(name, **settings):
    path = DATA / "faults" / name
    return posg_sim.load(path, **settings), posg_sim.load(path.with_stem("reference"), **settings)


def judged(candidate, reference, **options):
    games = (game_of(game) if isinstance(game, dict) else game for game in (candidate, reference))
    return posg_sim.compare(*games, **options).behavioural


def choice(*lotteries, **frame):
    """One agent picks among lotteries, each of equally likely rewards."""
    rules = [
        {"actions": {"ann": f"act{at}"}, "outcomes": [{"p": 1 / len(own), "reward": {"ann": r}} for r in own]}
        for at, own in enumerate(lotteries)
    ]
    agents = {"ann": {"actions": [f"act{at}" for at in range(len(lotteries))]}}
    return {
        "horizon": 1,
        "agents": agents,
        "states": ["s"],
        "start": [{"state": "s"}],
        "rules": rules,
    } | frame


def test_a_penalty_hides_no_tripled_reward():
    found = posg_sim.compare(*fault("penalty_hides_reward/triple.yaml"))
    assert found.behavioural.witness["text"].endswith(
        "after choosing `plant` 5 times, `farmer` expects 15.89 in the candidate and 5.298 in the reference."
    )
    assert (found.behavioural.verdict, found.behavioural.right) == ("same_play", False)
    assert found.behavioural.value_distance == pytest.approx(15.9 - 5.3, abs=0.01)
    assert not found.structural.exact


@pytest.mark.parametrize(
    "name",
    [
        "slow_penalty/dearer.yaml",
        "doubling_piles/first_take_swapped.efg",
        "rigged_raffle/ann_always_wins.yaml",
        "wheel_never_spun/nobody_can_win.yaml",
    ],
)
def test_wrong_games_are_not_right(name):
    assert is_right(*fault(name)) is False


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("slow_penalty/dearer.yaml", "`trader` expects 14.24 in the candidate and 11.39 in the reference"),
        ("doubling_piles/first_take_swapped.efg", "`Bob` expects 4 in the candidate and 1 in the reference"),
    ],
)
def test_the_witness_names_a_small_payoff_beside_large_ones(name, said):
    assert said in judged(*fault(name)).witness["text"]


@pytest.mark.parametrize("penalty", [-1e6, -1e12, -1e18])
@pytest.mark.parametrize("shared", [False, True])
def test_one_percent_shows_beside_any_penalty(penalty, shared):
    def game(reward, scale=1):
        lotteries = [[penalty, reward]] if shared else [[penalty], [reward]]
        return choice(*([scale * r for r in own] for own in (*lotteries, [0], [5])), horizon=3, discount=0.9)

    reference = game_of(game(1))
    assert is_right(game_of(renamed(game(1, scale=0.7), random.Random(0))), reference) is True
    assert is_right(game_of(game(1.01)), reference) is not True
    assert not compare_structure(game_of(game(1.01)).tables, reference.tables).exact


@pytest.mark.parametrize(
    "name", ["rigged_raffle/ann_always_wins.yaml", "wheel_never_spun/nobody_can_win.yaml"]
)
def test_the_witness_of_a_rigged_lottery_says_so(name):
    assert "different distributions of returns" in judged(*fault(name)).witness["text"]


def test_a_game_with_too_many_rewards_to_list_is_compared_by_its_returns(monkeypatch):
    monkeypatch.setattr("posg_sim.extensive.payments._MOST_PAYMENTS", 5)

    def right(penalty, reward, scale=1):
        lotteries = [scale * penalty, scale * reward], [0], [scale * 5]
        return is_right(
            game_of(choice(*lotteries, horizon=2)), game_of(choice([penalty, 1], [0], [5], horizon=2))
        )

    assert (right(-3, 1, scale=0.7), right(-3, 1.01), right(-1e12, 1.01)) == (True, False, None)


def test_a_copy_is_found_among_thousands_of_plans_that_a_penalty_makes_alike():
    reference, copy = (choice([2 * k], [k], [0], [-1e12 * k], horizon=6, discount=0.9) for k in (1, 0.3))
    assert is_right(game_of(renamed(copy, random.Random(0))), game_of(reference)) is True


def test_a_reward_counts_however_far_it_is_discounted():
    def game(last):
        data = choice([1], [0], [0]) | {"horizon": 100, "discount": 0.5, "terminal": ["end"]}
        data["states"], data["start"] = [*(f"s{at}" for at in range(100)), "end"], [{"state": "s0"}]
        data["rules"] = [
            {"state": "s0", "actions": {"ann": f"act{at}"}, "next": "end", "reward": {"ann": at}}
            for at in (0, 1)
        ]
        data["moves"] = {state: {"ann": ["act2"]} for state in data["states"][1:-1]}
        for at, state in enumerate(data["states"][1:]):
            reward = {"ann": last if state == "end" else 2}
            data["rules"].append({"state": f"s{at}", "next": state, "reward": reward})
        return game_of(data)

    assert is_right(game(2), game(2)) is True
    assert is_right(game(2.02), game(2)) is not True


def test_the_scale_does_not_take_up_a_change_that_nearly_all_plans_share():
    one, other = (choice([0], [3e18, fee], [3e18, fee, 3e18, fee + 1e13]) for fee in (-6e12, -2e12))
    assert is_right(game_of(one), game_of(other)) is not True


def test_the_scale_does_not_take_up_a_change_whose_trace_is_below_rounding():
    one, other = (choice([0], [3e18, fee], [3e18, fee, 0, 5e6]) for fee in (-4.04e12, -4e12))
    assert is_right(game_of(one), game_of(other)) is not True


def test_a_large_part_that_all_rewards_share_hides_nothing():
    one, other = (choice(*([1e9 + r] for r in (0, 1, last))) for last in (3, 4))
    assert is_right(game_of(one), game_of(other)) is False


def test_rounding_is_forgiven_beside_a_penalty():
    thirds, rounded = (choice([-1e12], [third], [1], [0, 0, 2], horizon=3) for third in (1 / 3, 0.333333333))
    assert judged(rounded, thirds).level == "exact"


def test_a_lottery_equals_its_mean_only_where_a_choice_fixes_the_scale():
    found = judged(choice([2], [0]), choice([1, 3], [0]))
    assert found.right
    assert "lottery" in found.notes[0]
    assert judged(choice([0, 10, 30]), choice([1, 2, 4])).alignment[0]["scale"] == 10
    assert judged(choice([0, 10, 40]), choice([1, 2, 4])).level == "ordinal"
    assert judged(choice([1, 1, 4]), choice([1, 4, 4])).right is False


def test_either_reading_of_ordinal_is_enough():
    reference = choice([0, 3], [1], [5])
    assert judged(choice([0, 1.5], [1], [5]), reference).level == "ordinal"  # the realised returns
    assert judged(choice([2], [1], [5]), reference).level == "ordinal"  # the means
    assert judged(choice([0.5], [1], [5]), reference, match_names=True).level == "form"


def test_free_numbers():
    right = judged(*fault("free_numbers/right_other_numbers.yaml"), payoffs="ordinal")
    assert (right.right, right.level, right.value_distance) == (True, "ordinal", 3)
    wrong = judged(*fault("free_numbers/wrong_lone_rest_unpaid.yaml"), payoffs="ordinal")
    assert (wrong.right, wrong.level) == (False, "form")
    assert "the same" in wrong.witness["text"]
    assert "scale" not in wrong.witness["text"]


@pytest.mark.parametrize("payoffs", ["exact", "affine", "ordinal", "ignored"])
def test_a_reference_with_no_payoffs(payoffs):
    found = judged(*fault("no_payoffs/right.yaml"), payoffs=payoffs)
    assert (found.right, found.level) == (payoffs == "ignored", "form")
    assert any("No payoff of the reference varies" in note for note in found.notes)
    assert "scale" not in str([found.notes, found.witness])


def test_exact_payoffs_name_the_transformation():
    found = judged(choice([1], [3]), choice([0], [1]), payoffs="exact")
    assert (found.right, found.level) == (False, "affine")
    assert "2 times what the reference does, plus 1" in found.witness["text"]


def test_synonyms_say_which_way_round_a_game_is():
    candidate = choice([1], [0])
    candidate["agents"]["ann"]["actions"] = ["left", "right"]
    for rule, name in zip(candidate["rules"], ["left", "right"], strict=True):
        rule["actions"]["ann"] = name
    assert "share no action name" in judged(candidate, choice([0], [1])).notes[0]
    assert judged(candidate, choice([0], [1]), names={"act0": ["left"], "act1": ["right"]}).right is False


def test_each_voter_must_keep_its_own_preferences():
    reference = game_of(election([3, 2, 1]))
    assert is_right(game_of(election([9, 2, 1])), reference, payoffs="ordinal") is True
    assert is_right(game_of(election([9, 2, 1], shift=1)), reference, payoffs="ordinal") is False


@pytest.mark.parametrize("seed", range(12))
def test_ordinal_and_parameters_agree_with_brute_force(seed):
    assert [*ordinal_faults(seed), *parameter_trial(seed)[1]] == []


def test_parameters_are_found_or_the_broken_constraint_is_named():
    reference = posg_sim.load(DATA / "noisy_leader.yaml")
    found = judged(posg_sim.load(DATA / "noisy_leader.yaml", parameters={"lead_cs": 50}), reference)
    assert (found.right, found.parameters["lead_cs"]) == (True, 50)
    text = (DATA / "noisy_leader.yaml").read_text()
    loose = game_of(text.replace("Player 1: lead_sc", "Player 1: 2"))
    assert "`lead_sc == 3`: lead_sc = 2" in judged(loose, reference).witness["text"]


def test_a_parameter_that_sets_a_probability_keeps_its_value():
    game = posg_sim.load(DATA / "lifting.yaml")
    assert any("`slip`" in note for note in judged(game, game).notes)


def test_an_unknown_standard_is_refused():
    game = game_of(table_game(np.array([[0, 1]])))
    with pytest.raises(posg_sim.InputError, match="one of exact, affine, ordinal, ignored"):
        posg_sim.compare(game, game, payoffs="cardinal")
