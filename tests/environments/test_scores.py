"""Exact returns, simulation and best responses, each against a way that shares no code with it."""

import math
import runpy
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms.best_response import BestResponsePolicy

import posg_sim
from posg_sim.solving import responding, returns
from posg_sim.solving.games import factored, unrolled
from posg_sim.solving.policy import profile_of
from posg_solvers.sequence_form import responses
from tests.support.controllers import random_policy
from tests.support.episodes import OPTIONS, sample_game

SMALL = ["lopsided", "patrol", "two_doors", *range(5)]


def whimsical(observation, mask):
    """It depends on every entry of the observation, and never takes some actions."""
    features = observation["observation"] if isinstance(observation, dict) else observation
    weights = np.random.default_rng(zlib.crc32(features.tobytes())).integers(0, 3, len(mask)) * mask
    return weights / weights.sum() if weights.any() else mask / mask.sum()


def in_batches(observations, masks):
    features = observations["observation"] if isinstance(observations, dict) else observations
    return np.array(list(map(whimsical, features, masks)))


@cache
def dilemma(rounds, discount=1):
    def step(state, actions):
        a, b = (actions[agent] == "help" for agent in "ab")
        return {"next": state, "reward": {"a": 3 * b - a, "b": 3 * a - b}}

    agents, sees = dict.fromkeys("ab", ("help", "defect")), {"a": ["b"], "b": ["a"]}
    return posg_sim.build(agents, 0, step, rounds, sees=sees, discount=discount)


def retaliating(offences):
    """It defects after so many defections in a row. A block is the clock and three pairs."""

    def policy(observation, mask):
        blocks = observation.reshape(-1, 7)
        seen = blocks[: max(int(blocks[:, 0].sum()), 1), 4][-offences:]
        return [0, 1] if seen.all() else [1, 0]

    return policy


@pytest.fixture
def as_if_long(monkeypatch):
    def refuse(*_):
        raise posg_sim.LimitError("Too long.")

    def switch():
        for module in (returns, responding):
            monkeypatch.setattr(module, "unrolls_cheaply", lambda tables: False)
            monkeypatch.setattr(module, "infosets_of", refuse)

    return switch


def unrolled_returns(game, players, options):
    profile = returns.profile_of_cast(returns.cast_of(game.tables, players, options))
    payoffs = responses.expected_payoffs(unrolled(game.tables).stepwise, profile)
    return dict(zip(game.agents, payoffs, strict=True))


@pytest.mark.parametrize("name", SMALL)
def test_exact_returns_are_the_unrolled_and_the_simulated_ones(name, as_if_long):
    game, cases = sample_game(name), []
    kinds = [random_policy(game, 0), whimsical, "uniform"]
    mixed = {agent: kinds[number % 3] for number, agent in enumerate(game.agents)}
    for number, options in enumerate(OPTIONS):
        players = mixed if number % 2 else whimsical
        cases.append((players, options, unrolled_returns(game, players, options)))
    as_if_long()
    for players, options, truth in cases:
        assert posg_sim.expected_returns(game, players, **options) == pytest.approx(truth)
        found = posg_sim.simulate(game, players, 2000, seed=0, **options)
        for agent, value in truth.items():
            assert abs(found.mean[agent] - value) <= 4.5 * found.standard_error[agent] + 1e-9
        if players is whimsical:
            assert posg_sim.expected_returns(game, in_batches, batched=True, **options) == pytest.approx(
                truth
            )
            assert posg_sim.simulate(game, in_batches, 20, 1, batched=True, **options) == posg_sim.simulate(
                game, whimsical, 20, 1, **options
            )


@pytest.mark.parametrize("rounds", [20, 1000])
def test_tit_for_tat(rounds):
    game, policy = dilemma(rounds), retaliating(1)
    assert posg_sim.expected_returns(game, policy) == {"a": 2 * rounds, "b": 2 * rounds}
    players = {"a": policy, "b": lambda observation, mask: [0, 1]}
    assert posg_sim.expected_returns(game, players) == {"a": -1, "b": 3}
    against_chance = posg_sim.expected_returns(game, {"a": policy, "b": "uniform"}, observation="latest")
    assert against_chance == pytest.approx({"a": rounds - 0.5, "b": rounds + 1.5})


def test_many_histories_are_left_to_simulate(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_FOLLOWED_HISTORIES", "300")
    players = {"a": retaliating(1), "b": "uniform"}
    with pytest.raises(posg_sim.LimitError, match=r"FOLLOWED_HISTORIES.*posg_sim\.simulate"):
        posg_sim.expected_returns(dilemma(60), players)
    found = posg_sim.simulate(dilemma(60), players, 100, seed=0)
    assert found.mean["a"] == pytest.approx(59.5, abs=4 * found.standard_error["a"])


def test_play_without_a_last_step():
    game, policy = dilemma(math.inf, 0.9), retaliating(1)
    assert posg_sim.expected_returns(game, policy, observation="latest")["a"] == pytest.approx(20)
    assert posg_sim.simulate(game, policy, 2, observation="latest").mean["a"] == pytest.approx(20)
    assert posg_sim.expected_returns(game, policy, max_steps=2)["a"] == pytest.approx(3.8)
    reply = posg_sim.best_response(game, {"a": "uniform", "b": policy}, "a", observation="latest")
    assert (reply.value, reply.upper) == pytest.approx((20, 20), abs=1e-3)
    for score in (posg_sim.expected_returns, lambda *given: posg_sim.simulate(*given, 10)):
        with pytest.raises(posg_sim.InputError, match="Give max_steps, or use observation='latest'"):
            score(game, policy)


@pytest.mark.parametrize("name", ["kuhn_poker", "kuhn_poker(players=3)"])
def test_best_responses_are_openspiels(name):
    game = pyspiel.load_game(name)
    policy = spiel_policy.TabularPolicy(game).copy_with_noise(
        alpha=1, beta=1, random_state=np.random.RandomState(0)
    )
    for player in range(game.num_players()):
        truth = BestResponsePolicy(game, player, policy).value(game.new_initial_state())
        for ours in (game, posg_sim.load(game)):
            reply = posg_sim.best_response(ours, policy, f"player_{player}")
            assert (reply.value, reply.upper, reply.standard_error) == pytest.approx((truth, truth, 0))
            assert posg_sim.expected_returns(ours, reply.policy)[f"player_{player}"] == pytest.approx(truth)
    found, exact = posg_sim.simulate(game, policy, 4000, seed=0), posg_sim.expected_returns(game, policy)
    assert all(abs(found.mean[one] - exact[one]) < 4 * found.standard_error[one] for one in exact)


@pytest.mark.parametrize("name", SMALL)
def test_the_truth_is_between_value_and_upper(name, as_if_long):
    game, options = sample_game(name), {"observation": "latest"}
    players = dict.fromkeys(game.agents, whimsical) | {game.agents[0]: random_policy(game, 1)}
    exact = {agent: posg_sim.best_response(game, players, agent, **options) for agent in game.agents}
    assert sum(one.gain for one in exact.values()) == pytest.approx(
        posg_sim.nash_conv(game, players, **options)
    )
    as_if_long()
    for agent, truth in exact.items():
        for max_seconds in (0, None):
            reply = posg_sim.best_response(game, players, agent, max_seconds, **options)
            assert reply.value - 1e-9 <= truth.value <= reply.upper + 1e-9
            assert reply.value - reply.gain == pytest.approx(truth.value - truth.gain)
            assert posg_sim.expected_returns(game, reply.policy)[agent] == pytest.approx(reply.value)
        assert reply.upper - reply.value < 1e-3


def test_best_responses_on_factored_payoffs():
    game = posg_sim.load("patrol", horizon=6)
    assert factored(game.tables)
    policy, table = random_policy(game, 2), unrolled(game.tables)
    for number, agent in enumerate(game.agents):
        truth = responses.best_response(table.stepwise, profile_of(policy, table.infosets), number)[0]
        reply = posg_sim.best_response(game, policy._tabular(), agent)
        played = responses.expected_payoffs(table.stepwise, profile_of(reply.policy, table.infosets))
        assert (reply.value, played[number]) == pytest.approx((truth, truth))


@pytest.mark.parametrize(("offences", "best"), [(1, 2 * 40 + 1), (2, 2 * 40 + 21)])
def test_a_reply_is_learnt_against_long_memories(offences, best, monkeypatch):
    """Tit-for-tat forgives only the last round; tit-for-two-tats every other one, and the last two."""
    monkeypatch.setattr("posg_sim.solving.imitation._STEPS", 4000)
    monkeypatch.setattr("posg_sim.solving.imitation._WORK", 1e8)
    game, policy = dilemma(40), retaliating(offences)
    reply = posg_sim.best_response(game, policy, "b")
    assert (reply.value, reply.upper, reply.gain) == (best, None, best - 80)
    assert posg_sim.expected_returns(game, {"a": policy, "b": reply.policy})["b"] == best
    assert "a is left out" in str(reply.policy)
    with pytest.raises(posg_sim.InputError, match="leaves out 'a'"):
        posg_sim.expected_returns(game, reply.policy)


def test_a_lottery_is_drawn_once_for_the_whole_episode():
    game = dilemma(3)
    lottery = [(0.25, lambda *_: [1, 0]), (0.75, lambda *_: [0, 1])]
    # The best response defects, which costs nothing, and makes amends if it was helped.
    players = {"a": [(0.25, retaliating(1)), (0.75, lottery[1][1])], "b": retaliating(1)}
    assert posg_sim.expected_returns(game, players)["b"] == pytest.approx(0.25 * 6 + 0.75 * -1)
    assert posg_sim.best_response(game, players, "b").value == pytest.approx(0.25 * (3 - 1 + 3))
    with pytest.raises(posg_sim.InputError, match="lottery for agent 'a'"):
        posg_sim.expected_returns(game, {"a": lottery[:1], "b": "uniform"})


def test_the_double_oracle_example_reaches_the_value_of_kuhn_poker():
    double_oracle = runpy.run_path(str(Path(__file__).parents[2] / "examples/double_oracle.py"))[
        "double_oracle"
    ]
    game = posg_sim.load("kuhn_poker")
    value, policy = double_oracle(game)
    assert (value, posg_sim.nash_conv(game, policy)) == pytest.approx((-1 / 18, 0), abs=1e-8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: posg_sim.simulate(game, None, 1), "at least 2 episodes"),
        (lambda game: posg_sim.best_response(game, None, "c"), "no agent 'c'"),
        (lambda game: posg_sim.best_response(game, None, "a", -1), "max_seconds must be"),
        (lambda game: posg_sim.simulate(game, lambda *_: [1, 0], 5, batched=True), r"masks' shape, \(5, 2\)"),
        (lambda game: posg_sim.simulate(game, lambda _, masks: masks, 5, batched=True), "step 1.*softmax"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(posg_sim.InputError, match=message):
        call(dilemma(3))


@pytest.mark.parametrize("name", ["pursuit", "noisy_dilemma", "heavy_crate"])
def test_the_games_to_train_on(name):
    game = sample_game(name)
    assert len(game.states) > 200 and game.horizon >= 20 and not game.findings
    exact = posg_sim.expected_returns(game, whimsical, observation="latest")
    found = posg_sim.simulate(game, whimsical, 2000, seed=0, observation="latest")
    assert all(abs(found.mean[one] - exact[one]) <= 4 * found.standard_error[one] + 1e-9 for one in exact)
