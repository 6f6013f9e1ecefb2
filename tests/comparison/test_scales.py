"""A small amount beside a huge one: rewrites stay right, and no scale takes up a change."""

import random

import pytest

from tests.support.agreement_trials import hard_rewrite
from tests.support.changes import changed, hard_data
from tests.support.equivalence import are_equivalent
from tests.support.exact_oracle import exact_games, surely_not_equivalent
from tests.support.games import game_of
from tests.support.rewrites import all_outcomes

SHIFTED = [1563, 1000738, 1001322, 2001087, 2001354, 2001835, 2001922, 3001023, 3001507, 4004195]
PAID_EARLY = [3000083, 3000378, 3001106, 3001514, 5102635]
OTHERS = [931, 1503]  # a lottery of 2e18 makes all actions look alike; a shift cancels a reward


@pytest.mark.parametrize("seed", [*SHIFTED, *PAID_EARLY, *OTHERS])
def test_a_rewrite_that_adds_a_little_to_a_huge_reward_is_equivalent(seed):
    rewrite, original = hard_rewrite(seed)
    assert are_equivalent(rewrite, original)
    assert are_equivalent(original, rewrite)


def nudge_a_small_reward(data, rng):
    rewards = (outcome["reward"] for outcome in all_outcomes(data))
    reward, agent = rng.choice([(own, agent) for own in rewards for agent in own if abs(own[agent]) < 1e7])
    reward[agent] = reward[agent] * 1.01 or 0.01


@pytest.mark.parametrize("seed", [4201027, 4201115, 4201378, 4203258, 4205994, 4210379, 4211115, 4314674])
def test_a_change_that_a_scale_could_take_up_is_never_equivalent(seed):
    rng, data = random.Random(seed), hard_data(seed)
    rng.sample([0, 1], 2)
    change = changed(data, rng, [nudge_a_small_reward])[0]
    assert surely_not_equivalent(*exact_games(change, data))
    assert not are_equivalent(game_of(change), game_of(data))
    assert not are_equivalent(game_of(data), game_of(change))
