"""A reward that dwarfs the rest loosens no tolerance of solving, claims or certification."""

import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import posg_sim
from posg_sim.solving.solution import default_tolerance
from tests.support.games import game_of
from tests.support.matrices import matrix
from tests.support.outliers import KINDS, drawn

FAULTS = Path(__file__).parents[1] / "data" / "faults"
SEEDS = range(30)


def dilemma(penalty, horizon=1):
    cells = [[(3, 3), (0, 4), (0, -penalty)], [(4, 0), (1, 1), (1, -penalty)]]
    cells.append([(-penalty, 0), (-penalty, 1), (-penalty, -penalty)])
    return game_of(matrix(cells) | {"horizon": horizon})


def mixes_of(solution, case):
    profile = solution.policy._tabular()._profile
    return [
        dict(zip(own, behaviour[1:].tolist() or [1], strict=True))
        for own, behaviour in zip(case.actions.values(), profile, strict=True)
    ]


def statuses(game, claims):
    return [result.status for result in posg_sim.check_claims(game, claims).results]


@pytest.mark.parametrize("name", ["game", "game_1e9"])
def test_the_dilemma_beside_a_penalty(name):
    game = posg_sim.load(FAULTS / "penalty_dilemma" / f"{name}.yaml")
    solution = posg_sim.solve(game)
    assert (solution.converged, solution.values) == (True, pytest.approx({"row": 1, "col": 1}))
    assert statuses(game, FAULTS / "penalty_dilemma" / "claims.yaml") == ["fails", "fails", "fails", "holds"]


@pytest.mark.parametrize("penalty", [1e3, 1e6, 1e12, 1e18])
def test_no_penalty_changes_the_tolerance_or_the_equilibria(penalty):
    found = posg_sim.equilibria(dilemma(penalty))
    assert found.complete
    assert [(*one.values.values(), one.tolerance) for one in found] == [pytest.approx((1, 1, 4e-6))]
    repeated = posg_sim.solve(dilemma(penalty, horizon=4))
    assert (repeated.converged, repeated.values["row"]) == (True, pytest.approx(4, abs=1e-4))
    assert default_tolerance(dilemma(penalty, horizon=1000).tables) == pytest.approx(4e-3)


@pytest.mark.parametrize("name", ["bluff", "two_doors", "rock_paper_scissors"])
def test_ordinary_games_are_solved_to_a_millionth_of_their_range(name):
    tables = posg_sim.load(name).tables
    assert default_tolerance(tables) == pytest.approx(1e-6 * tables.payoff_range)


def test_a_reward_of_the_wrong_sign_is_not_safe():
    model, world = (posg_sim.load(FAULTS / "wrong_sign_is_safe" / f"{n}.yaml") for n in ("model", "world"))
    result = posg_sim.certify(model, world)
    assert not result.safe
    assert [one.actions for one in result.transitions if one.reward_agrees is False] == [{"farmer": "plant"}]


def test_a_lottery_typed_to_nine_digits_is_safe():
    def lottery(third):
        outcomes = [
            {"p": third, "next": 1, "reward": {"a": 2}},
            {"p": 1 - third, "next": 2, "reward": {"a": -1}},
        ]
        return posg_sim.build({"a": ["x", "y"]}, 0, lambda *_: outcomes, 1)

    assert posg_sim.certify(lottery(0.333333333), lottery(1 / 3)).safe


@pytest.mark.parametrize("penalty", [1e13, 1e18])
def test_a_zero_sum_penalty_does_not_make_the_dilemma_constant_sum(penalty):
    won, lost = (penalty, -penalty), (-penalty, penalty)
    game = game_of(matrix([[(3, 3), (0, 4), won], [(4, 0), (1, 1), won], [lost, lost, (2, -2)]]))
    assert statuses(game, [{"payoffs": "constant_sum"}]) == ["fails"]
    with pytest.raises(posg_sim.InputError, match="constant-sum"):
        posg_sim.solve(game, "lp")


def test_what_rounding_hides_is_undecided():
    def step(state, actions):
        return [{"p": 1, "next": state + 1, "reward": {"a": [1e18, int(actions["a"] == "x"), -1e18][state]}}]

    game = posg_sim.build({"a": ["x", "y"]}, 0, step, 3)
    claims = [{"returns": "a", "equals": 0}, {"dominant": {"a": "x"}, "turn": 2}]
    assert statuses(game, claims) == ["undecided", "undecided"]


@pytest.mark.parametrize("seed", SEEDS)
def test_solutions_are_equilibria_in_exact_arithmetic(seed):
    case = drawn(seed)
    game = case.game()
    solution, found = posg_sim.solve(game, max_seconds=2.5), posg_sim.equilibria(game)
    pure = {joint for joint in case.rewards if case.is_equilibrium(joint)}
    assert solution.converged or not (pure or KINDS[seed % len(KINDS)] == "zero_sum")
    for one in (solution, *found):
        if one.converged:
            gain = sum(case.gains(mixes_of(one, case)))
            assert gain <= 2 * one.tolerance + 1e-14 * max(map(abs, one.values.values()))
    if KINDS[seed % len(KINDS)] != "wide_span" and any(0 < abs(row[-1]) < 9 for row in case.rewards.values()):
        assert solution.tolerance < 1e-3
    if found.complete:
        listed = [mixes_of(one, case) for one in found]
        assert pure == {
            tuple(max(own, key=own.get) for own in mixes)
            for mixes in listed
            if all(1 in own.values() and sum(map(bool, own.values())) == 1 for own in mixes)
        }


@pytest.mark.parametrize("seed", SEEDS)
def test_claims_agree_with_exact_arithmetic(seed):
    case, rng = drawn(seed), random.Random(seed)
    choosers = [agent for agent, own in case.actions.items() if len(own) > 1]
    judged = []
    for joint in rng.sample(sorted(case.rewards), 2):
        play = {agent: own for agent, own in zip(case.actions, joint, strict=True) if agent in choosers}
        paid = case.returns(joint)[0]
        near = float(paid + (abs(paid) or 1) * Fraction(1, 100))
        gaps = [
            case.returns(case.replaced(other, 0, joint[0]))[0] - case.returns(other)[0]
            for other in case.rewards
            if other[0] != joint[0]
        ]
        worst = min(case.returns(other)[0] for other in case.rewards if other[0] == joint[0])
        judged += [
            ({"equilibrium": "some", "play": play}, case.is_equilibrium(joint)),
            ({"returns": "p0", "when": {"does": play}, "equals": float(paid)}, True),
            ({"returns": "p0", "when": {"does": play}, "at_least": near}, False),
            ({"expected": "p0", "play": play, "equals": near}, False),
            ({"expected": "p0", "play": {"p0": joint[0]}, "at_least": 0.25}, worst >= 0.25),
            ({"dominant": {"p0": joint[0]}}, min(gaps) > 0),
        ]
    if len(case.actions) > 1:
        judged.append(({"payoffs": "constant_sum"}, len(set(map(sum, case.rewards.values()))) == 1))
    found = statuses(case.game(), [claim for claim, _ in judged])
    for (claim, truth), status in zip(judged, found, strict=True):
        assert status in ("holds" if truth else "fails", "undecided"), claim
    assert "undecided" not in found or KINDS[seed % len(KINDS)] == "wide_span"


@pytest.mark.parametrize("seed", SEEDS)
def test_one_reward_off_by_a_hundredth_is_never_safe(seed):
    case, rng = drawn(seed), random.Random(seed)
    joint = rng.choice(sorted(case.rewards))
    first, *rest = case.rewards[joint]
    changed = replace(case, rewards=case.rewards | {joint: (1.01 * first or 0.01, *rest)})
    rounded = {joint: tuple(paid * 0.1 * 10 / 3 * 3 for paid in row) for joint, row in case.rewards.items()}
    world = case.game()
    assert not posg_sim.certify(changed.game(), world).safe
    assert posg_sim.certify(replace(case, rewards=rounded).game(), world).safe


@pytest.mark.parametrize("penalty", [1e6, 1e12])
def test_a_mixed_equilibrium_is_found_beside_a_penalty(penalty):
    won = [[2, -1, penalty], [-1, 1, penalty], [-penalty, -penalty, 0]]
    solution = posg_sim.solve(game_of(matrix([[(amount, -amount) for amount in row] for row in won])))
    assert (solution.converged, solution.values["row"]) == (True, pytest.approx(1 / 5, abs=1e-5))


def test_a_penalty_that_is_not_dominated_leaves_the_list_incomplete():
    found = posg_sim.equilibria(game_of(matrix([[(0, 0), (-1, 1)], [(1, -1), (-1e15, -1e15)]])))
    assert not found.complete
    assert sorted(one.values["row"] for one in found if one.nash_conv == 0) == [-1, 1]
