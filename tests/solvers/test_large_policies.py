"""Policies with too many information sets to be handled one by one."""

import base64
import json
import zlib

import numpy as np
import pytest

import posg_sim
from posg_sim.extensive.infosets import Turn
from posg_sim.solving import policy_tables
from posg_sim.solving.games import infosets_of, unrolled
from posg_sim.solving.policy import TabularPolicy
from tests.support.brute_force import random_profile
from tests.support.games import game_of, random_data


@pytest.fixture
def as_if_large(monkeypatch):
    for name in ("_MOST_RECALLED", "_MOST_LISTED", "_MOST_LISTED_WITHOUT_TABLE"):
        monkeypatch.setattr(policy_tables, name, -1)
    return monkeypatch


def random_policy(game, seed):
    form = unrolled(game.tables)
    return TabularPolicy(form.infosets, random_profile(form.stepwise, seed))


def test_a_policy_beyond_the_table_saves_loads_prints_and_plays(tmp_path):
    game = posg_sim.load("patrol", horizon=8)
    solution = posg_sim.solve(game, iterations=3)
    solution.policy.save(path := tmp_path / "policy.json")
    assert json.loads(path.read_text())["posg_policy"] == 2
    assert path.stat().st_size < 10 * 760_000  # its sequences
    policy = posg_sim.Policy.load(path, posg_sim.load("patrol", horizon=8))
    assert posg_sim.nash_conv(game, policy) == solution.nash_conv
    assert len(str(policy).splitlines()) == 44
    env, steps, over = posg_sim.gym_env(game, "smuggler", others=policy), 0, False
    env.reset(seed=0)
    while not over:
        over, steps = any(env.step(0)[2:4]), steps + 1
    assert steps == 8
    with pytest.raises(posg_sim.InputError, match=r"does not say what 'smuggler' does.*step 9"):
        posg_sim.Policy.load(path, posg_sim.load("patrol", horizon=9))


@pytest.mark.parametrize("seed", range(12))
def test_a_packed_policy_fits_another_order_and_a_shorter_horizon(as_if_large, tmp_path, seed):
    data = random_data(seed, agents=2 + seed % 2, horizon=3, actions=3 - seed % 2)
    policy = random_policy(game_of(data), seed)
    policy.save(packed := tmp_path / "packed.json.gz")
    as_if_large.undo()
    policy.save(listed := tmp_path / "listed.json")
    for own in data["agents"].values():
        own["actions"].reverse()
        own["observations"].reverse()
    for horizon in (2, 3):
        game = game_of({**data, "horizon": horizon})
        assert posg_sim.Policy.load(packed, game).to_json() == posg_sim.Policy.load(listed, game).to_json()


@pytest.mark.parametrize("seed", range(6))
def test_a_listing_finds_each_history(as_if_large, seed):
    game = game_of(random_data(seed, horizon=3, actions=3))
    policy = random_policy(game, seed)
    for own, behaviour in zip(infosets_of(game.tables), policy._profile, strict=True):
        for infoset in range(own.tree.infosets):
            history = own.history(infoset)
            expected = dict(zip(own.legal(infoset), behaviour[own.tree.sequences_of(infoset)], strict=True))
            assert policy.distribution(own.agent, history) == expected
            too_long = [Turn(*history[-1][:2], own.legal(infoset)[0])] * 4
            with pytest.raises(posg_sim.InputError, match="never has this history"):
                policy.distribution(own.agent, too_long)


def packed(values, kind="<i4"):
    return base64.b64encode(zlib.compress(np.array(values, kind).tobytes())).decode()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("play", "not base64!", "play: this cannot be unpacked"),
        ("play", packed([0.5] * 3, "<f8"), "play: this must hold 4 numbers"),
        ("play", packed([0.5, 0.6, 1, 0], "<f8"), "play: .* sum to 1"),
        ("play", packed([np.nan, 1, 1, 0], "<f8"), "play: .* sum to 1"),
        ("play", packed([-1, 2, 1, 0], "<f8"), "play: .* below 0"),
        ("parent", packed([1, 0]), "parent: each must be"),
        ("choice", packed([0, 1]), "choice: one is not legal"),
        ("observation", packed([0, 9]), "observation: one is not listed"),
        ("observation", packed([0, 0]), "stands twice"),
        ("legal_set", packed([1, -1]), "legal_set: one is not listed"),
        ("histories", 10**12, "POSG_SIM_MAX_POLICY_BYTES"),
    ],
)
def test_a_damaged_packed_policy_is_refused_with_its_place(as_if_large, tmp_path, key, value, message):
    game = posg_sim.load("bluff")
    document = posg_sim.solve(game).policy.to_json()
    document["packed"]["bettor"][key] = value
    (path := tmp_path / "policy.json").write_text(json.dumps(document))
    with pytest.raises(posg_sim.InputError, match=rf"policy.json: packed.bettor.*{message}"):
        posg_sim.Policy.load(path, game)
