"""Games made to mislead a comparison."""

import random
from copy import deepcopy
from itertools import product

import pyspiel
import pytest
from open_spiel.python.algorithms.gambit import export_gambit

import posg_sim
from posg_sim.formats.reading import game_from_text
from tests.support.changes import blinded, chain
from tests.support.equivalence import are_equivalent
from tests.support.games import game_of, random_data
from tests.support.matrices import DILEMMA, behaviour, matrix
from tests.support.places import INPUTS, PAIRS
from tests.support.rewrites import renamed, scale_rewards
from tests.support.trees import shuffled_efg


def cycles(*lengths):
    """A coordination game whose winning cells form cycles. Every action looks like every other."""
    following = [sum(lengths[:i]) + (j + 1) % n for i, n in enumerate(lengths) for j in range(n)]
    size = len(following)
    return matrix([[(1, 1) if j in (i, following[i]) else (0, 0) for j in range(size)] for i in range(size)])


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
def test_poker_is_recognised_after_renaming_and_shuffling(name):
    text = export_gambit(pyspiel.load_game(name))
    copy = game_from_text(shuffled_efg(text, random.Random(0)), "copy")
    assert behaviour(copy, game_from_text(text, name)).verdict == "identical"


def test_symmetry_is_searched_through():
    assert are_equivalent(game_of(renamed(cycles(6, 3, 3), random.Random(0))), game_of(cycles(3, 6, 3)))
    assert are_equivalent(game_of(cycles(6, 6)), game_of(cycles(4, 4, 4))) is False


def test_many_interchangeable_agents():
    agents = [f"voter{i}" for i in range(7)]
    rules = [
        {
            "actions": dict(zip(agents, votes, strict=True)),
            "reward": dict.fromkeys(agents, votes.count("y") // 4),
        }
        for votes in product("yn", repeat=len(agents))
    ]
    data = matrix([[(0, 0)]]) | {
        "agents": {agent: {"actions": ["y", "n"]} for agent in agents},
        "rules": rules,
    }
    assert are_equivalent(game_of(renamed(data, random.Random(0))), game_of(data))


def test_a_search_that_reaches_its_limit_says_so(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_EQUIVALENCE_WORK", "10000")
    found = behaviour(cycles(6, 6), cycles(4, 4, 4))
    assert (found.verdict, found.value_distance) == ("undecided", None)
    assert "POSG_SIM_MAX_EQUIVALENCE_WORK" in found.notes[0]


def test_the_last_move_of_a_very_long_chain_counts():
    data = chain(random.Random(0), 2, 1200)
    reference = game_of(data)
    assert are_equivalent(game_of(renamed(data, random.Random(0))), reference)
    data["rules"][-1]["outcomes"][0]["reward"]["agent0"] += 0.001
    assert are_equivalent(game_of(data), reference) is False


def test_a_difference_that_two_hidden_climbs_must_both_reach():
    """Neither sees the other, so conditioning on one agent's depth does not bring the other's."""

    def climbs(prize, height=40):
        states = {(step, up) for step in range(height) for up in ("ab", "a", "b")} - {(0, "a"), (0, "b")}
        rules = []
        for step, up in sorted(states):
            for joint in product(["on", "off"], repeat=len(up)):
                left = "".join(agent for agent, action in zip(up, joint, strict=True) if action == "on")
                paid = {agent: step for agent in up if agent not in left}
                paid = {"a": prize} if left == "ab" and step == height - 1 else paid
                following = f"{step + 1}{left}" if left and step < height - 1 else "end"
                actions = dict(zip(up, joint, strict=True))
                rules.append({"state": f"{step}{up}", "actions": actions, "next": following, "reward": paid})
        return {
            "horizon": height,
            "agents": {agent: {"actions": ["on", "off"]} for agent in "ab"},
            "states": [*(f"{step}{up}" for step, up in states), "end"],
            "terminal": ["end"],
            "start": [{"state": "0ab"}],
            "moves": {f"{step}{up}": list(up) for step, up in states},
            "rules": rules,
        }

    assert are_equivalent(game_of(climbs(1)), game_of(climbs(1)))
    assert are_equivalent(game_of(climbs(1.0005)), game_of(climbs(1))) is False


def test_crossed_names_are_listed_and_can_be_forbidden():
    reverse, reference = (
        posg_sim.load(PAIRS / "rock_paper_scissors/reversed.yaml"),
        posg_sim.load("rock_paper_scissors"),
    )
    assert len(behaviour(reverse, reference).name_conflicts) == 2
    forbidden = behaviour(reverse, reference, match_names=True)
    assert (forbidden.verdict, forbidden.name_conflicts) == ("same_play", [])


def test_swapped_observations_are_crossed_names():
    reference = posg_sim.load("bluff")
    data = reference.spec.model_dump(exclude_defaults=True)
    data["start"][0]["observe"], data["start"][1]["observe"] = (
        data["start"][1]["observe"],
        data["start"][0]["observe"],
    )
    assert behaviour(data, reference).name_conflicts == ["high", "low"]
    assert behaviour(data, reference, match_names=True).verdict == "different"


def test_names_are_kept_where_symmetry_allows_either():
    pennies = [[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]]
    assert behaviour(matrix(pennies, "ba", "ba"), matrix(pennies)).name_conflicts == []


def test_the_tolerance_is_adjustable():
    thirds, rounded = ([[(share, 0), (0, 1)], [(0, 1), (1, 0)]] for share in (1 / 3, 0.333))
    assert behaviour(matrix(rounded), matrix(thirds)).verdict == "different"
    assert behaviour(matrix(rounded), matrix(thirds), tolerance=1e-3).verdict == "equivalent"
    with pytest.raises(posg_sim.InputError, match="tolerance"):
        behaviour(matrix(thirds), matrix(thirds), tolerance=float("nan"))


def test_an_extra_action_matters_only_if_equilibrium_play_takes_it():
    useless = behaviour(matrix([*DILEMMA, [(-1, 0), (-1, 0)]]), matrix(DILEMMA))
    assert (useless.verdict, useless.transfer_regret) == ("same_play", 0)
    assert "can choose `c`" in useless.witness["text"]
    tempting = behaviour(matrix([*DILEMMA, [(9, 0), (9, 1)]]), matrix(DILEMMA))
    assert (tempting.verdict, tempting.transfer_regret, tempting.value_distance) == ("different", None, 8)
    assert tempting.witness["consequence"]["kind"] == "no_counterpart"
    assert tempting.reverse_transfer_regret == 8


def test_unshared_names_are_aligned_by_likeness_whatever_their_order():
    milder = [[(3, 3), (0, 4)], [(4, 0), (1, 1)]]
    for seed in range(4):
        found = behaviour(renamed(matrix(milder), random.Random(seed)), matrix(DILEMMA))
        assert (found.verdict, found.equilibrium_distance) == ("same_play", 0)
        assert {link["rests_on"]["actions"] for link in found.alignment} == {"likeness"}


def test_shared_names_outweigh_a_flattering_likeness():
    found = behaviour(matrix([[(3, 3), (0, 4)], [(4, 0), (1, 1)]], "ba", "ba"), matrix(DILEMMA))
    assert (found.verdict, found.equilibrium_distance, found.transfer_regret) == ("different", 1, 4)


def test_agents_count_only_if_they_choose_or_their_payoff_varies():
    reference = matrix(DILEMMA)
    with_dealer = matrix(DILEMMA)
    with_dealer["agents"]["dealer"] = {"actions": ["deal"]}
    assert behaviour(with_dealer, reference).verdict == "equivalent"
    with_dealer["rules"][0]["reward"]["dealer"] = 1
    assert behaviour(with_dealer, reference).verdict == "same_play"
    with_dealer["agents"]["dealer"]["actions"].append("shuffle")
    found = behaviour(with_dealer, reference)
    assert (found.verdict, found.witness["difference"]["kind"]) == ("different", "agents")


def test_games_too_large_to_unroll_are_identical_or_undecided(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_TABLE_WORK", "1")
    long = posg_sim.load(INPUTS / "long_horizon.yaml")
    assert behaviour(posg_sim.load(PAIRS / "patrol/renamed.yaml", horizon=200), long).verdict == "identical"
    found = behaviour(posg_sim.load(PAIRS / "patrol/split_state.yaml", horizon=200), long)
    assert found.verdict == "undecided"
    assert found.notes


@pytest.mark.parametrize("penalty", [-999, -1e7])
def test_a_huge_penalty_hides_no_difference(penalty):
    stag_hunt = [[(4, 4), (0, 3)], [(3, 0), (3, 3)]]
    games = [
        matrix([*payoffs, [(penalty, 0)] * 2])
        for payoffs in (stag_hunt, [[(3, 4), (0, 3)], [(5, 0), (1, 3)]])
    ]
    found = behaviour(*games, tolerance=1e-3)
    assert (found.verdict, found.equilibrium_distance) == ("different", 1)


@pytest.mark.parametrize("seed", range(6))
def test_likeness_is_not_misled_by_a_useless_action(seed):
    rng = random.Random(seed)
    payoffs = [[(rng.uniform(0, 5), rng.uniform(0, 5)) for _ in range(2)] for _ in range(2)]
    assert behaviour(renamed(matrix([*payoffs, [(-10, 1)] * 2]), rng), matrix(payoffs)).verdict == "same_play"


def test_the_witness_of_a_rescaled_game_names_the_payoff_that_changed():
    found = behaviour(matrix([[(30, 30), (0, 50)], [(60, 0), (10, 10)]]), matrix(DILEMMA))
    assert "60 in the candidate and 5 in the reference" in found.witness["text"]
    assert "makes 50" in found.witness["text"]


@pytest.mark.parametrize("seed", range(4))
def test_figures_for_three_agents_do_not_depend_on_the_files_order(seed):
    games = [random_data(seed + shift, agents=3, horizon=1, states=1) for shift in (0, 100)]
    for data in games:
        data["moves"], data["start"] = {}, [{"state": "state0"}]
        rng, agents = random.Random(str(data)), list(data["agents"])
        data["rules"] = [
            {
                "actions": dict(zip(agents, joint, strict=True)),
                "reward": {a: rng.randint(0, 3) for a in agents},
            }
            for joint in product(["act0", "act1"], repeat=3)
        ]
    before = behaviour(*games)
    for data in games:
        data["agents"] = {name: {"actions": ["act1", "act0"]} for name in reversed(data["agents"])}
    after = behaviour(*games)
    for figure in ("value_distance", "equilibrium_distance", "transfer_regret"):
        assert getattr(after, figure) == pytest.approx(getattr(before, figure), abs=1e-8)


def test_the_witness_names_a_payoff_that_differs_even_if_most_did_so():
    found = behaviour(matrix([[(3, 3), (2, 5)], [(7, 0), (3, 1)]]), matrix(DILEMMA))
    assert found.witness["difference"]["candidate"] != found.witness["difference"]["reference"]


@pytest.mark.parametrize("seed", range(8))
def test_the_verdict_on_a_changed_game_does_not_depend_on_its_units(seed):
    reference = random_data(seed, agents=2, horizon=2, states=2)
    candidate = deepcopy(reference)
    blinded(candidate, random.Random(seed))
    before = behaviour(renamed(candidate, random.Random(seed)), reference).verdict
    scale_rewards(candidate, 1e12, candidate["agents"])
    assert behaviour(renamed(candidate, random.Random(seed)), reference).verdict == before
