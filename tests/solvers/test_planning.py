import math
import re
from dataclasses import replace

import numpy as np
import pytest

import posg_sim
from posg_sim import InputError, LimitError, expected_returns, solve
from posg_sim.environments.rollouts import roll_out
from posg_sim.solving.controllers import controller_returns
from posg_sim.solving.games import unrolled
from posg_sim.solving.planning import solve_by_planning
from posg_sim.solving.policy import ControllerPolicy, profile_of
from posg_sim.solving.returns import cast_of
from posg_solvers.budget import Budget
from posg_solvers.dynamic.chains import chain_of
from posg_solvers.dynamic.controller import ANY, Controller
from posg_solvers.dynamic.returns import Unanswered
from posg_solvers.planning import pomdp
from posg_solvers.planning.search import BeliefSearch, best_response
from posg_solvers.sequence_form import responses
from posg_solvers.sequence_form.anytime import Goal
from tests.support.controllers import random_controller
from tests.support.games import game_of, random_data, random_game


def response_to(tables, controllers, agent, tolerance=1e-10, work=None):
    """With a check that its value is its controller's return."""
    before, after = controllers[:agent], controllers[agent + 1 :]
    chain = chain_of(tables, [*before, None, *after], Budget(1e8))
    found = best_response(chain, agent, Goal(tolerance), Budget(1e8), work)
    returns = controller_returns(tables, [*before, found.controller, *after])
    assert returns[agent] == pytest.approx(found.value, rel=1e-11, abs=1e-11)
    return found


@pytest.mark.parametrize("seed", range(45))
def test_a_best_response_is_that_of_the_unrolled_game(seed):
    agents = 1 + seed % 3
    tables = random_game(seed, agents=agents, horizon=6 - agents, states=4, actions=2 + seed % 2).tables
    random, game = np.random.default_rng(seed), unrolled(tables)
    controllers = [random_controller(tables, agent, random) for agent in range(agents)]
    profile = profile_of(ControllerPolicy(tables, controllers), game.infosets)
    for agent, best in enumerate(np.add(*responses.payoffs_and_gains(game.stepwise, profile))):
        early = response_to(tables, controllers, agent, work=2000)
        assert early.value - 1e-9 <= best <= early.upper + 1e-9
        found = response_to(tables, controllers, agent)
        assert (found.value, found.upper, found.stop) == (pytest.approx(best), pytest.approx(best), "done")


@pytest.mark.parametrize("seed", range(24))
def test_shared_draws_change_no_bound(seed, monkeypatch):
    """Against others who forget their node once they have moved, and others who partly do."""
    agents, random = 2 + seed % 2, np.random.default_rng(seed)
    data = random_data(seed, agents=agents, states=4, actions=2) | {"discount": 0.6}
    tables = game_of(data | {"horizon": math.inf if seed % 3 == 0 else 5}).tables
    others = [random_controller(tables, agent, random) for agent in range(1, agents)]
    for own in others[seed // 2 % 2 :]:
        own.edges[:, 0] = ANY
    controllers, searches, found = [None, *others], [], []
    for saving in (0, math.inf):
        monkeypatch.setattr(pomdp, "_SAVING", saving)
        searches.append(BeliefSearch(chain_of(tables, controllers, Budget(1e8)), 0, [0], Budget(1e8)))
        found.append(response_to(tables, controllers, 0, 1e-7, 1e7))
    for apart, shared in zip(*(search.first_bounds for search in searches), strict=True):
        assert shared == pytest.approx(apart)
    for one, other in (found, found[::-1]):
        assert one.value <= other.upper + 1e-9 < one.value + 1e-3


def test_what_led_to_anothers_move_does_not_multiply_the_outcomes():
    def swayed(observations, masks):
        weights = 1 + observations @ np.random.default_rng(0).random((observations.shape[1], 4))
        return weights / weights.sum(axis=1, keepdims=True)

    tables = posg_sim.load("pursuit", horizon=8).tables
    evader = cast_of(tables, swayed, {"observation": "latest", "batched": True}).controller(1)
    chain = chain_of(tables, [None, evader], Budget(1e8))
    entries = len(pomdp.problem_of(chain, 0, [0], Budget(1e8)).pomdp.arrival)
    assert entries <= len(tables.outcomes) < len(chain.outcome) / 8


def tiger(horizon, discount=0.95, trap=None):
    """Cassandra's, with an action that costs `trap` whatever the state."""

    def step(side, actions):
        other, action = 1 - side, actions["agent"]
        if action == "listen":
            heard = [(0.85, side), (0.15, other)]
            return [
                {"p": p, "next": side, "observe": {"agent": f"at {at}"}, "reward": {"agent": -1}}
                for p, at in heard
            ]
        reward = trap if action == "trap" else -100 if action == f"open {side}" else 10
        return [{"p": 0.5, "next": at, "reward": {"agent": reward}} for at in (0, 1)]

    actions = ["trap"] * bool(trap) + ["listen", "open 0", "open 1"]
    return posg_sim.build(
        {"agent": actions}, [{"p": 0.5, "state": side} for side in (0, 1)], step, horizon, discount=discount
    )


@pytest.mark.parametrize("trap", [None, -1e12])
def test_the_tiger_has_its_published_values(trap):
    for horizon, value in enumerate([-1, -1.75, 0.905], 1):
        assert solve(tiger(horizon, 0.75, trap), "pomdp").bounds["agent"] == pytest.approx((value, value))
    game = tiger(math.inf, trap=trap)
    solution = solve(game, tolerance=1e-7)
    assert solution.bounds["agent"] == pytest.approx((19.37137, 19.37137), abs=1e-5)
    assert (solution.algorithm, solution.stopped, solution.optimal) == ("pomdp", "done", True)
    assert solution.policy._controllers[0].nodes <= 6
    assert expected_returns(game, solution.policy) == pytest.approx(solution.values, rel=1e-12)


@pytest.mark.parametrize("seed", range(16))
def test_endless_play_is_the_limit_of_long_play(seed):
    """Against others whose play changes with the step. Half of the games have a huge penalty."""
    data = random_data(seed, agents=1 + seed % 2, states=4, actions=3) | {"discount": 0.6}
    if seed // 2 % 2:
        data["rules"][seed % len(data["rules"])]["outcomes"][0]["reward"]["agent0"] = -1e12
    endless, long = (game_of(data | {"horizon": horizon}).tables for horizon in (math.inf, 100))
    random = np.random.default_rng(seed)
    controllers = [random_controller(long, agent, random) for agent in range(len(long.agents))]
    found = [response_to(tables, controllers, 0, 1e-6, 3e7) for tables in (endless, long)]
    for one, other in (found, found[::-1]):
        assert one.value <= other.upper + 1e-9 + 1e-12 * abs(one.value)
        assert one.upper - one.value < 1e-3 + 1e-9 * abs(one.value)


@pytest.mark.parametrize("seed", range(20))
def test_a_huge_penalty_leaves_the_optimum_exact(seed):
    data = random_data(seed, agents=1, horizon=6, states=4, actions=3)
    for rule in data["rules"][seed % 3 :: 7]:
        rule["outcomes"][0]["reward"]["agent0"] = -1e12
    tables = game_of(data).tables
    form = unrolled(tables).stepwise
    best, _ = responses.best_response(form, form.uniform(), 0)
    found = response_to(tables, [None], 0)
    assert (found.value, found.upper) == pytest.approx((best, best), rel=1e-11, abs=1e-9)


def test_a_long_horizon_is_planned_rolled_out_and_saved(tmp_path):
    assert solve(tiger(4)).algorithm == "optimum"
    game = tiger(60, 1)
    solution = solve(game)
    assert (solution.algorithm, solution.converged, solution.nash_conv_is_bound) == ("pomdp", True, True)
    rollout = roll_out(game, solution.policy, 300, 0)
    assert rollout.mean["agent"] == pytest.approx(
        solution.values["agent"], abs=4 * rollout.standard_error["agent"]
    )
    solution.policy.save(tmp_path / "policy.json")
    loaded = posg_sim.Policy.load(tmp_path / "policy.json", game)
    assert expected_returns(game, loaded) == pytest.approx(solution.values)


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("goal", "stopped"),
    [
        (Goal(0, iterations=2), "iterations"),
        (Goal(0, deadline=0), "max_seconds"),
        (Goal(0, report=interrupt), "interrupted"),
    ],
)
def test_a_search_that_is_stopped_gives_true_figures(goal, stopped):
    game = tiger(80, 1)
    solution, best = solve_by_planning(game.tables, "auto", goal), solve(game, tolerance=1).bounds["agent"]
    low, high = solution.bounds["agent"]
    assert (solution.stopped, solution.converged, solution.optimal) == (stopped, False, False)
    assert low <= best[1] and best[0] <= high and solution.nash_conv == high - low
    assert expected_returns(game, solution.policy)["agent"] == pytest.approx(low)


def test_a_refusal_names_a_horizon_that_fits(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_CONTROLLER_SIZE", "2000")
    with pytest.raises(LimitError, match="POSG_SIM_MAX_CONTROLLER_SIZE") as refusal:
        solve(tiger(1000))
    horizon = int(re.search(r"Horizon (\d+) fits", str(refusal.value))[1])
    assert solve(tiger(horizon), iterations=1).algorithm == "pomdp"
    with pytest.raises(LimitError):
        solve(tiger(horizon + 1))
    with pytest.raises(InputError, match="one agent has choices, and here 2 have"):
        solve(posg_sim.load("patrol"), "pomdp")


def test_a_controller_that_can_be_led_astray_is_reported():
    tables = posg_sim.load("patrol").tables
    forgetful = replace(Controller.uniform(tables, 1), edges=np.array([[0, -1, ANY, ANY]]))
    with pytest.raises(Unanswered):
        response_to(tables, [None, forgetful], 0)
