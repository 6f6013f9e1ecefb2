"""Our policies in the user's loops and in OpenSpiel, and OpenSpiel's policies here."""

import math

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import expected_game_score

import posg_sim
from tests.support.controllers import random_policy
from tests.support.episodes import sample_game


def policies(game):
    return random_policy(game, 0), posg_sim.solve(game, algorithm="cfr", iterations=3).policy


def assert_earns(game, policy, returns):
    errors = returns.std(axis=0) / np.sqrt(len(returns))
    exact = list(posg_sim.expected_returns(game, policy).values())
    assert (np.abs(returns.mean(axis=0) - exact) <= 4.5 * errors + 1e-9).all()


@pytest.mark.parametrize("name", ["lopsided", "patrol"])
def test_a_policy_acts_in_a_parallel_loop(name):
    game = sample_game(name)
    env = posg_sim.parallel_env(game, observation="latest", on_illegal="raise")
    for policy in policies(game):
        act, returns = policy.actor(env, seed=0), np.zeros((300, 2))
        for episode, total in enumerate(returns):
            env.reset(seed=episode)
            weight = 1.0
            while env.agents:
                total += weight * np.array([*env.step({one: act(one) for one in env.agents})[1].values()])
                weight *= game.discount
        assert_earns(game, policy, returns)


@pytest.mark.parametrize("name", ["lopsided", "patrol", 0, 1])
def test_a_policy_acts_in_a_batch(name):
    game, n = sample_game(name), 4000
    env = posg_sim.batch_env(game, n, pad=True, on_illegal="raise")
    for policy in policies(game):
        act, returns = policy.actor(env, seed=0), np.zeros((n, len(game.agents)))
        env.reset(seed=0)
        finished, weight = np.zeros(n), np.ones(n)
        while finished.min() < 2:  # the second episode is scored, so memories must have been wiped
            _, rewards, ended, *_ = env.step({one: act(one) for one in env.agents})
            returns += ((finished == 1) * weight * np.array([*rewards.values()])).T
            finished += ended[game.agents[0]]
            weight = np.where(ended[game.agents[0]], 1, weight * game.discount)
        assert_earns(game, policy, returns)


def test_an_actor_refuses_what_it_cannot_follow():
    game = sample_game("patrol")
    policy, env = random_policy(game, 0), posg_sim.batch_env(game, 50)
    with pytest.raises(posg_sim.InputError, match="parallel_env, aec_env or batch_env"):
        policy.actor(game)
    env.reset(seed=0)
    env.step(dict.fromkeys(game.agents, np.zeros(50, int)))
    with pytest.raises(posg_sim.InputError, match="missed a step of 'guard'"):
        policy.actor(env)("guard")


def test_a_reply_in_a_long_game_goes_everywhere(tmp_path):
    game = posg_sim.load("patrol", horizon=30)
    reply = posg_sim.best_response(game, random_policy(game, 0), "guard", max_seconds=0.05)
    reply.policy.save(tmp_path / "reply.json")
    for policy in (posg_sim.Policy.load(tmp_path / "reply.json", game), reply.policy.to_openspiel()):
        assert posg_sim.expected_returns(game, policy)["guard"] == pytest.approx(reply.value)
    env = posg_sim.gym_env(game, "smuggler", reply.policy)
    env.reset(seed=0)
    while not env.step(env.action_space.sample())[2]:
        pass
    theirs = reply.policy.to_openspiel()
    state = theirs.game.new_initial_state()
    while not state.is_terminal():
        chances = dict(state.chance_outcomes()) if state.is_chance_node() else theirs(state)
        assert sum(chances.values()) == pytest.approx(1)
        state.apply_action(max(chances, key=chances.get))


def test_openspiel_scores_a_controller_as_we_do():
    game = sample_game("lopsided")
    theirs = (policy := random_policy(game, 0)).to_openspiel()
    scores = expected_game_score.policy_value(theirs.game.new_initial_state(), [theirs] * 2)
    assert list(posg_sim.expected_returns(game, policy).values()) == pytest.approx(scores)


@pytest.mark.parametrize(
    "name", ["kuhn_poker", "matrix_rps", "goofspiel(num_cards=3,imp_info=True)", "nim(pile_sizes=1;3)"]
)
def test_a_policy_for_openspiels_game_fits_the_loaded_one(name, tmp_path):
    name = f"openspiel:{name}"
    loaded, solution = posg_sim.load(name), posg_sim.solve(name, algorithm="cfr", iterations=3)
    solution.policy.save(tmp_path / "policy.json")
    for policy in (solution.policy, posg_sim.Policy.load(tmp_path / "policy.json", loaded)):
        assert posg_sim.expected_returns(loaded, policy) == pytest.approx(solution.values)
        assert posg_sim.nash_conv(loaded, policy) == pytest.approx(solution.nash_conv)
    back = posg_sim.solve(loaded, algorithm="cfr", iterations=3)
    assert posg_sim.nash_conv(name, back.policy) == pytest.approx(back.nash_conv)


def test_openspiels_policies_are_accepted():
    kuhn, bluff = pyspiel.load_game("kuhn_poker"), sample_game("bluff")
    loaded = posg_sim.load(kuhn)
    for spiel, games in (
        (kuhn, [kuhn, loaded]),
        (posg_sim.to_openspiel(loaded), [loaded]),
        (posg_sim.to_openspiel(bluff), [bluff]),
    ):
        solver = pyspiel.CFRSolver(spiel)
        for _ in range(3):
            solver.evaluate_and_update_policy()
        average = solver.average_policy()
        truth = pyspiel.nash_conv(spiel, average)
        for policy in (
            average,
            spiel_policy.pyspiel_policy_to_python_policy(spiel, solver.tabular_average_policy()),
        ):
            for game in games:
                assert posg_sim.nash_conv(game, policy) == pytest.approx(truth)
    env = posg_sim.gym_env(bluff, others=policy)
    env.reset(seed=0)
    env.step(0)
    with pytest.raises(
        posg_sim.InputError, match=r"policy is for kuhn_poker\(\), and the game is posg_bluff"
    ):
        posg_sim.nash_conv(bluff, spiel_policy.TabularPolicy(kuhn))


class Reading(spiel_policy.Policy):
    """Asks a function about the information state's tensor."""

    def __init__(self, game, function, read=lambda state: state.information_state_tensor()):
        super().__init__(posg_sim.to_openspiel(game), [0, 1])
        self.function, self.read = function, read

    def action_probabilities(self, state, player_id=None):
        chances = self.function(np.array(self.read(state)), np.array(state.legal_actions_mask()))
        return {action: chances[action] for action in state.legal_actions()}


def swayed(observation, mask):
    weights = mask * (1.1 + np.sin(observation @ np.arange(len(observation)) + np.arange(len(mask))))
    return weights / weights.sum()


@pytest.mark.parametrize("name", ["lopsided", "patrol"])
def test_openspiels_policy_plays_alike_when_it_is_asked_as_play_goes(name, monkeypatch):
    game = sample_game(name)
    theirs = Reading(game, swayed)
    walked = posg_sim.expected_returns(game, theirs), posg_sim.nash_conv(game, theirs)
    for module in ("players", "returns"):
        monkeypatch.setattr(f"posg_sim.solving.{module}.unrolls_cheaply", lambda tables: False)
    assert posg_sim.expected_returns(game, theirs) == pytest.approx(walked[0])
    assert posg_sim.nash_conv(game, theirs) == pytest.approx(walked[1])


def test_openspiels_policies_come_back_in_a_long_game():
    game = posg_sim.load("patrol", horizon=30)
    theirs = Reading(game, swayed)
    assert posg_sim.simulate(game, theirs, 20, 0) == posg_sim.simulate(game, swayed, 20, 0, pad=True)
    assert posg_sim.best_response(game, theirs, "guard", max_seconds=0).standard_error > 0
    env = posg_sim.gym_env(game, others=theirs)
    env.reset(seed=0)
    env.step(0)
    for peek in (str, lambda state: state.history(), lambda state: state.information_state_tensor(1)):
        with pytest.raises(posg_sim.InputError, match="'smuggler', at step 1: it has no answer"):
            posg_sim.simulate(game, Reading(game, swayed, peek), 2)
    with pytest.raises(posg_sim.InputError, match="policy is for posg_patrol"):
        posg_sim.simulate(posg_sim.load("patrol", horizon=31), theirs, 2)


def test_an_endless_policy_goes_to_openspiel_for_some_steps():
    endless, short = (posg_sim.load("patrol", horizon=steps, discount=0.9) for steps in (math.inf, 2))
    policy = random_policy(endless, 0)
    with pytest.raises(posg_sim.InputError, match="Give max_steps"):
        policy.to_openspiel()
    theirs = policy.to_openspiel(max_steps=2)
    scores = expected_game_score.policy_value(theirs.game.new_initial_state(), [theirs] * 2)
    assert list(posg_sim.expected_returns(short, policy).values()) == pytest.approx(scores)
