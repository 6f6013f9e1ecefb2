import copy
import json
import random
from dataclasses import replace

import pytest

import posg_sim
from posg_sim.certification.certifying import certify_matched
from posg_sim.comparison.structural.f1 import compare_structure
from tests.support.certification import GameSimulator, blurred, coins, wrong_verdict_rate
from tests.support.commands import run
from tests.support.games import game_of, random_data
from tests.support.places import PAIRS, ROOT
from tests.support.structure import shuffled


def pair(name):
    return posg_sim.load(PAIRS / f"{name}.yaml"), posg_sim.load(name.split("/")[0])


def places(result, status):
    return [(entry.state, entry.next) for entry in result.transitions if entry.status == status]


@pytest.mark.parametrize("name", ["bluff/renamed", "patrol/renamed", "patrol/split_state", "bluff/lottery"])
def test_a_correct_model_is_safe(name):
    result = posg_sim.certify(*pair(name))
    assert result.safe
    assert result.counts["certified"] == len(result.transitions) > 0


def test_a_model_that_is_right_only_with_crossed_names_is_not_safe():
    result = posg_sim.certify(*pair("rock_paper_scissors/reversed"))
    assert result.counts["certified"] == len(result.transitions)
    assert result.crossed_names
    assert not result.safe


def test_capitals_hide_no_crossed_name():
    games = (
        posg_sim.load(ROOT / "tests/data/faults/capitals/reversed.yaml"),
        posg_sim.load("rock_paper_scissors"),
    )
    result = posg_sim.certify(*games)
    assert not result.safe
    crossed = {name.split(": ")[-1] for name in result.crossed_names}
    assert crossed & {"Rock", "Paper", "Scissors"}
    assert posg_sim.compare(*games).behavioural.name_conflicts


@pytest.mark.parametrize(
    "actions", ["Rock, Paper, Scissors", "Paper, Scissors, Rock", "Scissors, Paper, Rock"]
)
def test_a_correct_symmetric_model_in_capitals_is_safe(actions):
    text = (
        (ROOT / "tests/data/faults/capitals/reversed.yaml")
        .read_text()
        .replace("Rock, Paper, Scissors", actions)
    )
    righted = (
        text.replace(": 1", ": +").replace(": -1", ": 1").replace(": +", ": -1").replace("zon: -", "zon: ")
    )
    assert posg_sim.certify(game_of(righted), posg_sim.load("rock_paper_scissors")).safe


@pytest.mark.parametrize(
    ("p", "status"), [(0.468, "refuted"), (0.47, "certified"), (0.53, "certified"), (0.532, "refuted")]
)
def test_certified_means_within_the_interval(p, status):
    assert ("coin0", "heads") in places(posg_sim.certify(coins([0.5]), coins([p])), status)


def test_an_outcome_of_one_side_alone_has_probability_0_on_the_other():
    result = posg_sim.certify(*pair("bluff/bettor_is_blind"))
    start = [(entry.model, entry.world, entry.status) for entry in result.transitions if entry.state is None]
    assert sorted(start) == [(0, 0.5, "refuted")] * 2 + [(0.5, 0, "refuted")] * 2


def test_a_transition_with_no_counterpart_is_unmatched_on_either_side():
    """A sampled world gives no mend to stand in for it."""
    model, world = pair("bluff/telling_pause")
    for result in posg_sim.certify(model, world, samples=100), posg_sim.certify(world, model, samples=100):
        assert sorted(places(result, "unmatched")) == [("high", "pause"), ("pause", "high_raised")]


def test_rewards_are_compared_directly():
    result = posg_sim.certify(*pair("market_entry/fighting_pays"))
    assert [entry.actions for entry in result.transitions if not entry.reward_agrees] == [
        {"incumbent": "fight"}
    ]
    assert (result.counts["wrong_rewards"], result.counts["refuted"], result.safe) == (1, 0, False)


@pytest.mark.parametrize("seed", range(25))
def test_changing_one_distribution_refutes_what_moved_and_nothing_else(seed):
    rng, data = random.Random(seed), random_data(seed, agents=1 + seed % 3, states=3 + seed % 8, horizon=6)
    model, changed = game_of(data), copy.deepcopy(data)
    reached = {
        state for state, row in zip(model.states, model.tables.earliest_step, strict=True) if 0 <= row < 6
    }
    rules = [
        rule["outcomes"]
        for rule in changed["rules"]
        if rule["state"] in reached and len(rule["outcomes"]) > 1
    ]
    entries = rng.choice([*rules, changed["start"]])
    weights = [entry["p"] * rng.uniform(0.3, 3) for entry in entries]
    for entry, weight in zip(entries, weights, strict=True):
        entry["p"] = weight / sum(weights)
    world = game_of(changed)

    def chance(entry):
        rules = [
            rule
            for rule in changed["rules"]
            if (rule["state"], rule["actions"]) == (entry.state, entry.actions)
        ]
        outcomes = rules[0]["outcomes"] if rules else changed["start"]
        arrival = entry.next, entry.observations
        return sum(it["p"] for it in outcomes if (it.get("next") or it["state"], it["observe"]) == arrival)

    for true in world, replace(world, tables=shuffled(world.tables, seed)):
        for entry in posg_sim.certify(model, true).transitions:
            assert entry.status == (
                "certified" if entry.low <= chance(entry) <= entry.high + 1e-12 else "refuted"
            )


def test_a_model_with_every_number_a_little_off_is_paired_by_its_names():
    model, world = coins([0.2, 0.5, 0.8]), coins([0.21, 0.51, 0.81])
    assert posg_sim.certify(model, world).safe
    data = random_data(1, states=12, horizon=8)
    result = posg_sim.certify(game_of(blurred(data, 0, 0.01)), game_of(data))
    assert result.counts["certified"] == len(result.transitions)


@pytest.mark.parametrize("name", ["bluff/skewed_deck", "stag_hunt/four_end_states", "bluff/telling_pause"])
def test_a_comparison_that_is_already_made_gives_the_same_counts(name):
    model, world = pair(name)
    assert (
        certify_matched(compare_structure(model.tables, world.tables), model, world).counts
        == posg_sim.certify(model, world).counts
    )


@pytest.mark.parametrize("simulated", [False, True])
def test_sampling_keeps_wrong_verdicts_within_alpha(simulated):
    assert wrong_verdict_rate(15 if simulated else 60, 100 if simulated else 20_000, 0.2, simulated) <= 0.2


@pytest.mark.parametrize("view", ["parallel_env", "aec_env", "gym_env", "game", "simulator"])
def test_sampling_decides_given_enough_samples(view):
    model, world = pair("bluff/skewed_deck")
    if view != "game":
        options = {"others": "uniform"} if view == "gym_env" else {}
        world = GameSimulator(world) if view == "simulator" else getattr(posg_sim, view)(world, **options)
    assert posg_sim.certify(model, world, samples=10).counts["undecided"] >= 8
    result = posg_sim.certify(model, world, samples=2500)
    assert result.counts == {"certified": 8, "refuted": 2, "undecided": 0, "unmatched": 0, "wrong_rewards": 0}


def test_a_simulator_may_have_outcomes_and_rewards_that_the_model_lacks():
    result = posg_sim.certify(coins([1, 0.5]), GameSimulator(coins([0.6, 0.5])), samples=300)
    assert places(result, "refuted") == [("coin0", "heads"), ("coin0", "tails")]
    model, world = pair("market_entry/fighting_pays")
    assert posg_sim.certify(model, GameSimulator(world), samples=50).counts["wrong_rewards"] == 1
    model, world = pair("bluff/lottery")
    for one, other in (model, world), (world, model):
        assert posg_sim.certify(one, GameSimulator(other), samples=100).counts["wrong_rewards"] == 0


class Replying:
    def __init__(self, reply):
        self.reply = reply

    def set_state(self, state):
        pass

    def step(self, actions):
        return self.reply


def test_a_simulator_without_reset_leaves_the_start_unmatched():
    result = posg_sim.certify(coins([0.5]), Replying("tails"), samples=1000)
    assert places(result, "unmatched") == [(None, "coin0")]
    assert places(result, "certified") == [("heads", "tails")]


@pytest.mark.parametrize(
    "reply",
    [
        None,
        ("tails", 0),
        {"state": "tails"},
        {"next": "tails", "reward": 1},
        {"next": "tails", "reward": {"tosser": float("nan")}},
        {"next": "tails", "observe": {"nobody": "x"}},
    ],
)
def test_a_simulator_s_bad_reply_is_named(reply):
    with pytest.raises(posg_sim.InputError, match=r"step\(.*`coin0` returned"):
        posg_sim.certify(coins([0.5]), Replying(reply), samples=5)


class Undecided:
    def choose(self, a, b):
        return 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"delta": 1}, "delta"),
        ({"delta": -0.1}, "delta"),
        ({"delta": float("nan")}, "delta"),
        ({"tries": 0}, "tries"),
        ({"tries": 2.5}, "tries"),
        ({"tries": 10**30}, "tries"),
        ({"samples": 0}, "samples"),
        ({"alpha": 0}, "alpha"),
        ({"seed": -1}, "seed"),
        ({"goals": "any"}, "'exact' or 'threshold'"),
        ({"agent": object()}, "choose"),
        ({"agent": Undecided()}, "must return a or b"),
        ({"world": "bluff"}, "set_state"),
        ({"world": Replying("elsewhere"), "samples": 5}, "nothing in common"),
        ({"world": posg_sim.load("stag_hunt")}, "nothing in common"),
    ],
)
def test_impossible_settings_get_a_clear_message(settings, message):
    game = posg_sim.load("bluff")
    with pytest.raises(posg_sim.InputError, match=message):
        posg_sim.certify(game, **{"world": game} | settings)


def test_having_nothing_in_common_is_a_result_for_an_evaluation():
    model, world = map(posg_sim.load, ("bluff", "stag_hunt"))
    counts = certify_matched(compare_structure(model.tables, world.tables), model, world).counts
    assert counts["certified"] == 0 < counts["unmatched"]


def test_the_command_prints_a_row_for_each_transition(tmp_path):
    arguments = "certify", PAIRS / "bluff/skewed_deck.yaml", "--world", "bluff"
    document = run(*arguments, "--json", "--region").json
    assert all(
        {"state", "actions", "next", "status", "estimate", "low", "high"} <= row.keys()
        for row in document["transitions"]
    )
    assert [row["status"] for row in document["transitions"]] == ["refuted"] * 2 + ["certified"] * 8
    assert document["region"]["stays"] == 0
    shown = run(*arguments, "--plan", tmp_path / "plan.json", "--require-safe")
    assert shown.status == 1
    assert "8 certified, 2 refuted" in shown.out
    assert "NOT safe" in shown.out
    assert json.loads((tmp_path / "plan.json").read_text())
    assert "The policy stays" in run(*arguments, "--policy", tmp_path / "plan.json", "--samples", 100).out
    assert run("certify", "bluff", "--world", "bluff", "--require-safe").status == 0


@pytest.mark.parametrize(
    "option", [("--delta", 1), ("--tries", 0), ("--samples", 0), ("--world", "stag_hunt")]
)
def test_the_command_refuses_impossible_settings(option):
    finished = run("certify", "bluff", "--world", "bluff", *option)
    assert (finished.status, finished.out) == (2, "")
    assert finished.err.startswith("posg-sim: ")
