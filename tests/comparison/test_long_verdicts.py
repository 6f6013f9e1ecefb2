import math
import random
from functools import partial

import pytest

import posg_sim
from posg_sim.base.errors import LimitError
from posg_sim.comparison.automata.deciding import Terms, _Decider
from posg_sim.comparison.automata.retelling import told_last, told_untimed, told_views
from posg_sim.comparison.automata.sides import Sides
from posg_sim.comparison.behavioural import compare_behaviour
from posg_sim.comparison.equivalence.by_tables import by_tables
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.game.retiming import retimed
from posg_solvers.budget import Budget
from tests.support import long_games, rewrites
from tests.support.changes import changed, seeded_data
from tests.support.games import game_of
from tests.support.long_trials import both_routes, long_trials, unrolled_right
from tests.support.places import ROOT

LONG = ROOT / "tests" / "data" / "faults" / "long"
FRAMES = [{"horizon": 10}, {"horizon": 1000}, {"horizon": math.inf, "discount": 0.9}]


def dilemma(both=3, tempted=5, neither=1, helps="C", defects="D", **frame):
    paid = {(helps, helps): both, (helps, defects): 0, (defects, helps): tempted, (defects, defects): neither}
    rules = [{"actions": {"a": a, "b": b}, "reward": {"a": paid[a, b], "b": paid[b, a]}} for a, b in paid]
    agents = {own: {"actions": [helps, defects], "sees": [other]} for own, other in ("ab", "ba")}
    return game_of(
        {"horizon": 100, "agents": agents, "states": ["s"], "start": [{"state": "s"}], "rules": rules} | frame
    )


@pytest.mark.parametrize("frame", FRAMES)
def test_a_repeated_dilemma_is_itself_and_its_double_at_any_horizon(frame):
    game = posg_sim.load(LONG / "repeated_dilemma.yaml", **frame)
    assert posg_sim.compare(game, game).behavioural.verdict == "identical"
    doubled = posg_sim.compare(dilemma(6, 10, 2, **frame), game)
    found = doubled.behavioural
    assert (found.verdict, found.right, found.level) == ("equivalent", True, "affine")
    assert [(fit["scale"], fit["shift"]) for fit in found.alignment] == [(2, 0), (2, 0)]
    assert 0 < doubled.to_json()["structural"]["f1"] < 1
    assert is_right(dilemma(6, 10, 2, **frame), game, payoffs="exact") is False


def test_a_prize_that_is_almost_never_reached_is_the_mistake():
    reference = posg_sim.load(LONG / "hidden_climb.yaml")
    found = posg_sim.compare(posg_sim.load(LONG / "hidden_climb_other_prize.yaml"), reference).behavioural
    assert found.right is False
    assert "After 61 rounds" in found.witness["text"]
    assert f"is paid 7 with chance {2**-60:.6g} in the candidate and 0 in" in found.witness["text"]


@pytest.mark.parametrize("frame", FRAMES[1:])
def test_one_percent_of_a_reward_shows(frame):
    assert is_right(dilemma(3.03, **frame), dilemma(**frame)) is False
    assert is_right(dilemma(3.000000001, **frame), dilemma(**frame)) is True
    beside_a_penalty = is_right(dilemma(3.03, neither=-1e12, **frame), dilemma(neither=-1e12, **frame))
    assert beside_a_penalty is (None if "discount" in frame else False)


def test_other_horizons_and_discounts_are_other_games():
    endless = dilemma(horizon=math.inf, discount=0.9)
    assert is_right(dilemma(horizon=101), dilemma()) is False
    assert is_right(dilemma(horizon=math.inf, discount=0.8), endless) is False
    assert "go on for ever" in compare_behaviour(endless, dilemma(discount=0.9)).witness["text"]


def test_crossed_names_are_equivalent_and_not_right():
    found = compare_behaviour(dilemma(helps="D", defects="C"), dilemma())
    assert (found.verdict, found.right) == ("equivalent", False)
    assert {"C", "D"} <= set(found.name_conflicts)
    assert is_right(dilemma(helps="share", defects="grab"), dilemma()) is True


def test_weaker_standards_forgive_other_numbers():
    assert is_right(dilemma(4), dilemma(), payoffs="ignored") is True
    assert is_right(dilemma(4), dilemma(), payoffs="ordinal") is None
    assert is_right(dilemma(horizon=99), dilemma(), payoffs="ignored") is False


@pytest.mark.parametrize("frame", [{}, FRAMES[2]])
def test_parameters_are_found_and_a_broken_constraint_is_named(frame):
    free = {"parameters": {"r": 3, "t": 5}, "constraints": ["t > r > 1"]}
    reference = dilemma("r", "t", **free, **frame)
    found = compare_behaviour(dilemma(4.5, 7, **frame), reference)
    assert (found.right, found.parameters) == (True, {"r": 4.5, "t": 7})
    assert (
        "break the constraint `t > r`" in compare_behaviour(dilemma(6, 4, **frame), reference).witness["text"]
    )
    assert is_right(dilemma(4.5, 7, 2, **frame), reference) is False


def test_a_long_lottery_is_not_its_mean_when_nothing_else_varies():
    def raffle(*prizes):
        outcomes = [{"p": 1 / len(prizes), "reward": {"ann": prize}} for prize in prizes]
        agents = {"ann": {"actions": ["left", "right"]}}
        return game_of(
            {
                "horizon": 50,
                "agents": agents,
                "states": ["s"],
                "start": [{"state": "s"}],
                "rules": [{"outcomes": outcomes}],
            }
        )

    assert is_right(raffle(0, 4), raffle(0, 2)) is True
    assert is_right(raffle(1), raffle(0, 2)) is not True


def test_markov_games_get_distances_from_bounds():
    reference = posg_sim.load(LONG / "markov_game.yaml")
    candidate = retimed(reference, None, 0.5)
    found = compare_behaviour(candidate, reference)
    values = [posg_sim.solve(game).values["a"] for game in (candidate, reference)]
    assert found.verdict == "different"
    assert found.value_distance == pytest.approx(abs(values[0] - values[1]))
    assert {"value_distance", "transfer_regret"} <= set(found.approximate)


def test_another_sensor_is_shown_on_a_short_play():
    found = compare_behaviour(long_games.pursuit(3, 0.7), long_games.pursuit(3))
    assert found.right is False
    assert "After 1 round" in found.witness["text"]
    assert "with chance 0.3 in the candidate and 0.2 in the reference" in found.witness["text"]


def test_endless_games_may_move_in_turn_under_other_names():
    rng, data = random.Random(0), long_games.long_data(1, math.inf) | {"discount": 0.9}
    reference, other = game_of(data), long_games.changed_in_one_rule(data, rng)[0]
    for own, right in ((data, True), (other, False)):
        long_games.split(own, rng)
        long_games.in_turn(own, rng)
        assert is_right(game_of(rewrites.renamed(own, rng)), reference) is right


def test_the_work_is_limited(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_TABLE_WORK", "1000")
    found = by_tables(dilemma(4), dilemma(), Terms("affine", 1e-6, True))
    assert found.right is None
    assert "POSG_SIM_MAX_TABLE_WORK" in found.reason


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 6, 7, 9, 10])
def test_seeded_rewrites_are_right_and_changes_are_not(seed):
    for trial in long_trials(seed, horizon=60):
        assert trial.right is (trial.kind == "rewrite"), trial


def test_the_two_routes_never_disagree():
    # The last seeds have a single round, and a shift among agents in another order.
    seeds = [*range(1, 26), 74, 255, 364, 470, 480]
    found = [pair for seed in seeds for pair in both_routes(seed) if None not in pair]
    assert [pair for pair in found if pair[0] != pair[1]] == []
    assert min(found.count((right, right)) for right in (True, False)) > 10


def test_an_endless_game_is_certified_and_only_its_region_refused():
    game = posg_sim.load(LONG / "markov_game.yaml", horizon=math.inf)
    found = posg_sim.certify(game, game)
    assert found.safe and not found.differences
    assert "horizon is inf" in posg_sim.certify(game, retimed(game, 50, None)).differences[0]
    with pytest.raises(LimitError, match="region"):
        found.region()


def test_telling_an_agent_what_it_can_work_out_changes_nothing():
    def walk(told):
        def step(state, actions):
            place, wind = (state[0] + actions["ann"]) % 3, state[1]
            seen = [f"{gust}_at{place}" if told else gust for gust in ("calm", "gale")]
            return [
                {"next": (place, at), "observe": {"ann": seen[at]}, "reward": {"ann": place * wind}}
                for at in (0, 1)
            ]

        return posg_sim.build({"ann": [1, 2]}, (0, 0), step, 100)

    assert is_right(walk(True), walk(False)) is True


def test_a_blinded_agent_is_named():
    blind = posg_sim.load(ROOT / "posg_sim/suite/changed/patrol/smuggler_is_blind.yaml", horizon=100)
    found = compare_behaviour(blind, posg_sim.load("patrol", horizon=100))
    assert "`smuggler` can come to its next choice in 1 way in the candidate" in found.witness["text"]


@pytest.mark.parametrize("seed", [5027, 5171])
def test_a_forced_move_may_be_announced_sooner_or_later(seed):
    rng, data = random.Random(seed), long_games.long_data(seed, 20)
    assert is_right(game_of(long_games.disguised(data, rng, rng.random() < 0.5)[0]), game_of(data)) is True


def test_a_waiting_agent_may_be_told_sooner_or_later():
    def duel(told_at, accuracy=0.75):
        def step(state, actions):
            turn, coin = state
            told = (
                {"ann": {f"side{coin}": accuracy, f"side{1 - coin}": 1 - accuracy}} if turn == told_at else {}
            )
            if turn == "ann":
                return {"next": ("bob", coin), "observe": told | {"bob": actions["ann"]}}
            paid = {"ann": coin * len(actions["bob"]), "bob": coin - len(actions["bob"])}
            return [
                {"p": p, "next": ("ann", own), "observe": told, "reward": paid}
                for p, own in ((0.8, coin), (0.2, 1 - coin))
            ]

        moves = {name: ["up", "down"] for name in ("ann", "bob")}
        return posg_sim.build(moves, ("ann", 0), step, 60, moves=lambda state: {state[0]: moves[state[0]]})

    assert is_right(duel("ann"), duel("bob")) is True
    assert is_right(duel("ann", 0.7), duel("bob")) is False


def stall(gauge=True, early=(), steps=2, digits=12, prize=3, draws_first=False):
    """Each day Ann bets on a hidden coin, and Bob haggles if the day is wet. She hears of the coin by night.

    On the kinds of day in `early` she hears of it a step sooner. With `gauge` she knows the kind of day.
    """
    discount = round(0.9 ** (1 / steps), digits)
    days = [(wet, coin) for wet in (False, True) for coin in ("heads", "tails")]

    def dawn(paid):
        return [
            {
                "next": (0, wet, coin if draws_first else None, None),
                "observe": {"ann": ("wet" if wet else "dry") if gauge else "dawn"},
                "reward": paid,
            }
            for wet, coin in days
        ]

    def step(state, actions):
        turn, wet, coin, bet = state
        if turn == 0:
            return [
                {"next": (1, wet, own, actions["ann"]), "observe": {"ann": own} if wet in early else {}}
                for own in ([coin] if coin else ["heads", "tails"])
            ]
        if turn < steps - 2:
            return {"next": (turn + 1, wet, coin, bet)}
        if turn == steps - 2:
            won = prize * (bet == coin) + (actions.get("bob") == "low")
            paid = {"ann": won, "bob": (coin == "heads") * (1 + wet) - won}
            return {
                "next": (turn + 1, wet, None, None),
                "observe": {} if wet in early else {"ann": coin},
                "reward": {name: round(own / discount**turn, digits) for name, own in paid.items()},
            }
        return dawn({})

    def moves(state):
        return ["ann"] if state[0] == 0 else ["bob"] * (state[1] and state[0] == steps - 2)

    start = [{"state": own["next"], "observe": own["observe"]} for own in dawn({})]
    agents = {"ann": ["heads", "tails"], "bob": ["low", "high"]}
    return posg_sim.build(agents, start, step, 30 * steps, moves=moves, discount=discount)


def test_a_round_may_spread_its_discount_over_any_number_of_steps():
    reference = stall(steps=3, draws_first=True)
    assert is_right(stall(steps=4, digits=9), reference, payoffs="exact") is True
    assert is_right(stall(steps=4, digits=9, prize=3.01), reference, payoffs="exact") is False


def test_when_news_comes_matters_only_if_that_tells_something():
    assert is_right(stall(steps=3, early=[True]), stall(steps=3)) is True
    blind = stall(False, [True], steps=3), stall(False, steps=3)
    assert is_right(*blind) is not True
    assert is_right(*(retimed(game, 6, None) for game in blind)) is False


def test_a_signal_may_be_given_relative_to_what_the_agent_knows():
    def ring(relative, accuracy=0.7):
        def step(state, actions):
            place, prize = (state[0] + actions["ann"]) % 3, state[1]
            hints = {prize: accuracy, (prize + 1) % 3: 0.9 - accuracy, (prize + 2) % 3: 0.1}
            seen = {("xyz"[(at - place) % 3] if relative else "abc"[at]): p for at, p in hints.items()}
            return [
                {"next": (place, own), "observe": {"ann": seen}, "reward": {"ann": int(place == prize)}}
                for own in (prize, (prize + 1) % 3)
            ]

        return posg_sim.build({"ann": [1, 2]}, (0, 0), step, 40)

    assert is_right(ring(True), ring(False)) is True
    assert is_right(ring(True, 0.6), ring(False)) is False


def retold_routes(seed):
    """`right` by unrolling, and by the tables after each retelling."""
    rng, data = random.Random(seed), seeded_data(seed)
    for other in (rewrites.rewritten(data, rng, 3)[0], changed(data, rng)[0]):
        games = game_of(other), game_of(data)
        sides = Sides([game.tables for game in games], 1e-6, (), Budget(1e10))
        for way in (told_last, partial(told_last, by_state=True), told_untimed, told_views):
            sides = sides.retold(way)
            if len(sides.choosers[0]) == len(sides.choosers[1]):
                found = _Decider(sides, Terms("affine", 1e-6, True), math.inf).decision()
                yield unrolled_right(*games), found.right


def test_retelling_changes_no_verdict():
    found = [pair for seed in range(8) for pair in retold_routes(seed) if None not in pair]
    assert {*found} == {(True, True), (False, False)}
