import random

import pytest

import posg_sim
from posg_sim.mending.rules.mending import mend_by_pairing
from posg_sim.mending.task import Task
from tests.support import long_games
from tests.support.games import game_of

KINDS = {
    "other_reward": {"payoff"},
    "other_chance": {"probability"},
    "other_successor": {"transition"},
    "other_observation": {"knows_too_little"},
}


@pytest.mark.parametrize("seed", range(12))
def test_one_wrong_rule_is_one_mistake_under_rewrites_and_at_depth(seed):
    rng, data = random.Random(seed), long_games.long_data(4 * seed, 12)
    changed, how = long_games.changed_in_one_rule(data, rng, 5 * (seed % 2))
    reference, candidate = game_of(data), game_of(long_games.disguised(changed, rng, True)[0])
    mend = mend_by_pairing(Task(candidate, reference, "affine", 1e-6, None))
    assert [{mistake.kind} for mistake in mend.mistakes] == [KINDS[how]]
    values = [posg_sim.expected_returns(game, "uniform") for game in (mend.game, candidate)]
    assert values[0] != values[1] or how == "other_observation"
