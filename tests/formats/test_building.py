from dataclasses import dataclass, replace
from itertools import count, permutations

import pytest

from posg_sim import GameError, build, load, save, solve
from tests.support.equivalence import are_equivalent
from tests.support.uniform_play import uniform_returns

PLAYERS = ("first", "second")


@dataclass(frozen=True)
class Hand:
    cards: tuple[int, int]
    bets: str = ""


def kuhn_poker():
    def is_over(hand):
        return hand.bets in ("pp", "bp", "bb", "pbp", "pbb")

    def step(hand, actions):
        (action,) = actions.values()
        hand = replace(hand, bets=hand.bets + action)
        if not is_over(hand):
            return hand
        showdown = 1 if hand.cards[0] > hand.cards[1] else -1
        gain = {"bp": 1, "pbp": -1, "pp": showdown}.get(hand.bets, 2 * showdown)
        return {"next": hand, "reward": {"first": gain, "second": -gain}}

    deals = permutations(range(3), 2)
    return build(
        dict.fromkeys(PLAYERS, ("p", "b")),
        ({"state": Hand(cards), "observe": dict(zip(PLAYERS, cards, strict=True))} for cards in deals),
        step,
        horizon=3,
        moves=lambda hand: [PLAYERS[len(hand.bets) % 2]],
        terminal=is_over,
        sees={"first": ["second"], "second": ["first"]},
    )


def test_kuhn_poker(tmp_path):
    game = kuhn_poker()
    assert (game.findings, len(game.states)) == ((), 54)
    assert solve(game).values["first"] == pytest.approx(-1 / 18, abs=1e-5)
    assert are_equivalent(game, load("openspiel:kuhn_poker")) is True
    save(game, tmp_path / "kuhn.yaml")
    assert load(tmp_path / "kuhn.yaml").states == game.states


def test_chance_legal_actions_and_noisy_observations():
    def step(pile, actions):
        yield {
            "p": "1/4",
            "next": pile - actions["me"],
            "reward": {"me": 4},
            "observe": {"me": {1: 0.5, "1": 0.5}},
        }
        yield {"p": 0.75, "observe": {"me": None}}
        yield {"p": 0, "next": "never"}

    game = build(
        {"me": [1, 2]},
        2,
        step,
        2,
        moves=lambda pile: {"me": range(1, pile + 1)},
        terminal=lambda pile: pile == 0,
        discount=0.5,
    )
    assert (game.states, game.tables.observations, game.findings) == (("2", "1", "0"), (("1", "1#2"),), ())
    assert uniform_returns(game) == [1 + 0.5 * 7 / 8]


def test_an_endless_state_space_is_cut_at_the_horizon():
    game = build({"me": [0, 1]}, frozenset(), lambda seen, _: [seen, seen | {len(seen)}], 3)
    assert game.states == ("{}", "{0}", "{0, 1}", "{0, 1, 2}")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"step": lambda *_: None}, r"step\(0, \{'me': 'l'\}\): .*found None"),
        ({"step": lambda *_: (1, {"me": 1})}, "not hashable"),
        ({"step": lambda *_: {"rewards": {}}}, "Did you mean 'reward'"),
        ({"step": lambda *_: {"reward": {"mee": 1}}}, r"step\(0.*Did you mean 'me'"),
        ({"step": lambda *_: {"reward": 1}}, "Expected a mapping"),
        ({"step": lambda *_: {"reward": {"me": float("nan")}}}, "finite"),
        ({"step": lambda *_: {"observe": {"you": 1}}}, "not an agent"),
        ({"step": lambda *_: [{"p": 0.5}, {"p": 0.4}]}, r"step\(0.*sum to 0\.9"),
        ({"step": lambda *_: [{"p": 0.5}, 1]}, "in every entry"),
        ({"step": lambda *_: []}, "empty"),
        ({"moves": lambda _: {"me": ["up"]}}, r"moves\(0\): 'up' is not an action"),
        ({"moves": lambda _: {"me": []}}, "no actions"),
        ({"moves": lambda _: "me"}, "list of agents"),
        ({"agents": ["me"]}, "mapping from names to actions"),
        ({"agents": {"me": "lr"}}, "list of actions"),
        ({"start": {"observe": {}}}, "'state' is required"),
        ({"horizon": 0}, "horizon"),
        ({"sees": {"me": ["you"]}}, "'you' is not declared"),
    ],
)
def test_faults_name_the_call(changes, words):
    with pytest.raises(GameError, match=words):
        build(**{"agents": {"me": ["l", "r"]}, "start": 0, "step": lambda *_: 0, "horizon": 1} | changes)


def test_an_error_in_the_users_function_stays_theirs():
    with pytest.raises(ZeroDivisionError) as raised:
        build({"me": [1, 0]}, 1, lambda state, actions: state / actions["me"], 1)
    assert raised.value.__notes__ == ["posg_sim.build was calling step(1, {'me': '0'})"]


@pytest.mark.parametrize(
    ("limit", "agents", "step"),
    [
        ("STATES", 1, lambda state, actions: (state, *actions.values())),
        ("OUTCOMES", 1, lambda *_: count()),
        ("JOINT_ACTIONS", 30, lambda *_: 0),
    ],
)
def test_limits(monkeypatch, limit, agents, step):
    monkeypatch.setenv(f"POSG_SIM_MAX_{limit}", "200")
    with pytest.raises(GameError, match=f"POSG_SIM_MAX_{limit}"):
        build({f"agent{n}": range(10) for n in range(agents)}, 0, step, 50)
