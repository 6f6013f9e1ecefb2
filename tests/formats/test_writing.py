import json
from itertools import product

import jsonschema
import pygambit
import pyspiel
import pytest
import yaml

from posg_sim import InputError, LimitError, load, save
from posg_sim.game.schema import json_schema
from tests.support.commands import run
from tests.support.equivalence import are_equivalent
from tests.support.games import game_of, random_data, random_game
from tests.support.places import INPUTS, PAIRS, PUBLIC, needs_public
from tests.support.uniform_play import uniform_returns, uniform_returns_in_openspiel

AWKWARD = [
    "yes",
    "null",
    "~",
    "01",
    "1.0",
    "1e3",
    "<<",
    "a: b",
    " a",
    "a  a",
    "a\nb",
    "\x85\x7f",
    "😀",
    "\\",
    '"',
    "'",
]
AWKWARD += ["*", "T", "uniform", "a b", "a_b", "a_b-2", "#", "| |", "```", "</think>", "é" * 150]


def saved(game, path):
    save(game, path)
    return load(path)


def assert_same_game(game, again):
    assert uniform_returns(again) == pytest.approx(uniform_returns(game))
    assert are_equivalent(again, game) is True


def assert_peers_read(path, game):
    expected = pytest.approx(uniform_returns(game))
    if path.suffix == ".efg":
        gambit, spiel = pygambit.read_efg(path), pyspiel.load_efg_game(path.read_text())
        profile = gambit.mixed_behavior_profile()
    else:
        gambit, spiel = pygambit.read_nfg(path), pyspiel.load_nfg_game(path.read_text())
        profile = gambit.mixed_strategy_profile()
    assert [float(profile.payoffs[player]) for player in gambit.players] == expected
    assert uniform_returns_in_openspiel(spiel) == expected


def always_playing(seed, **shape):
    """Everyone always has every action, nobody observes the start, and play never ends early."""
    data = random_data(seed, **shape)
    effects = [rule["outcomes"] for rule in data["rules"]]
    for outcome in (outcome for outcomes in effects for outcome in outcomes):
        outcome["next"] = outcome["next"].replace("end", "state0")
    cells = product(data["states"][:-1], *(agent["actions"] for agent in data["agents"].values()))
    data["rules"] = [
        {
            "state": state,
            "actions": dict(zip(data["agents"], joint, strict=True)),
            "outcomes": effects[i % len(effects)],
        }
        for i, (state, *joint) in enumerate(cells)
    ]
    return game_of(data | {"moves": {}, "start": [entry | {"observe": {}} for entry in data["start"]]})


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".YML.gz"])
@pytest.mark.parametrize("name", ["bluff", "market_entry", "patrol", "stag_hunt", "two_doors"])
def test_our_own_files_compile_to_the_same_tables(tmp_path, name, suffix):
    game = load(name)
    again = saved(game, tmp_path / f"other{suffix}")
    assert (again.name, again.description, again.findings) == (game.name, game.description, game.findings)
    assert again.tables.observations == game.tables.observations
    for part in ("probability", "state", "observation", "reward"):
        assert getattr(again.tables.outcomes, part).tolist() == getattr(game.tables.outcomes, part).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_random_games_come_back_equivalent(tmp_path, seed):
    game = random_game(seed, agents=1 + seed % 3, horizon=2 + seed % 2 * (seed % 3 < 2))
    for suffix in (".yaml", ".json", ".efg"):
        assert_same_game(game, saved(game, tmp_path / f"game{suffix}"))
    assert_peers_read(tmp_path / "game.efg", game)
    for document in (
        json.loads((tmp_path / "game.json").read_text()),
        yaml.safe_load((tmp_path / "game.yaml").read_text()),
    ):
        assert document["posg"] == 1
        jsonschema.Draft202012Validator(json_schema()).validate(document)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("suffix", "shape"),
    [
        (".dpomdp", {"payoffs": "common"}),
        (".dpomdp", {"payoffs": "zero-sum"}),
        (".posg", {"agents": 3}),
        (".pomdp", {"agents": 1, "horizon": 3}),
        (".nfg", {"agents": 3, "horizon": 1, "actions": 3}),
    ],
)
def test_narrower_formats_come_back_equivalent(tmp_path, seed, suffix, shape):
    game = always_playing(seed, **shape)
    assert_same_game(game, saved(game, tmp_path / f"game{suffix}"))
    if suffix == ".nfg":
        assert_peers_read(tmp_path / "game.nfg", game)


@pytest.mark.parametrize("name", ["bluff", "market_entry", "patrol", "two_doors"])
def test_bundled_games_as_trees(tmp_path, name):
    game = load(name, horizon=2 if name in ("patrol", "two_doors") else None)
    assert_same_game(game, saved(game, tmp_path / "game.efg"))
    assert_peers_read(tmp_path / "game.efg", game)


def test_unseen_moves_in_turn_are_a_matrix(tmp_path):
    game = load(PAIRS / "stag_hunt" / "one_after_the_other.yaml")
    again = saved(game, tmp_path / "game.nfg")
    assert_same_game(game, again)
    assert (again.name, again.actions) == (game.name, game.actions)


@needs_public
@pytest.mark.parametrize(
    "file", ["madp/dectiger.dpomdp", "madp/recycling.dpomdp", "sdms/tiger.posg", "sdms/1D.pomdp"]
)
def test_benchmarks_keep_their_states(tmp_path, file):
    game = load(PUBLIC / file, horizon=3)
    again = saved(game, tmp_path / file.split("/")[1])
    assert_same_game(game, again)
    assert len(again.states) == len(game.states)


def awkward_game():
    return game_of(
        {
            "name": AWKWARD[10],
            "description": "\n".join(AWKWARD),
            "horizon": 1,
            "agents": {"<<": {"actions": AWKWARD, "observations": AWKWARD}, "null": {"actions": ["~", "x"]}},
            "states": AWKWARD,
            "start": [{"state": "<<"}],
            "moves": {"<<": {"<<": AWKWARD, "null": ["~", "x"]}},
            "rules": [
                {
                    "actions": {"<<": name},
                    "next": name,
                    "observe": {"<<": name},
                    "reward": {"<<": n / 7, "null": -n / 7},
                }
                for n, name in enumerate(AWKWARD)
            ],
        }
    )


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".efg", ".nfg", ".dpomdp", ".posg"])
@pytest.mark.parametrize("make", [awkward_game, lambda: load(INPUTS / "markup_names.yaml")])
def test_names_survive_or_are_safely_renamed(tmp_path, make, suffix):
    game, path = make(), tmp_path / f"game{suffix}"
    if suffix == ".dpomdp" and make is not awkward_game:
        with pytest.raises(InputError, match=r"Write \.posg"):
            save(game, path)
        return
    again = saved(game, path)
    assert_same_game(game, again)
    if suffix in (".yaml", ".json"):
        assert (again.spec.agents, again.states, again.name) == (game.spec.agents, game.states, game.name)
        assert again.description == game.description
    if suffix in (".efg", ".nfg"):
        assert_peers_read(path, game)


@pytest.mark.parametrize(
    ("name", "suffix", "words"),
    [
        ("market_entry", ".nfg", "'incumbent' chooses again, or after learning something"),
        ("two_doors", ".nfg", "chooses again"),
        ("market_entry", ".posg", "never ends early"),
        ("stag_hunt", ".dpomdp", "one reward"),
        ("stag_hunt", ".pomdp", "one agent"),
        ("stag_hunt", ".docx", "must end in one of"),
    ],
)
def test_a_refusal_says_why_and_keeps_the_old_file(tmp_path, name, suffix, words):
    path = tmp_path / f"game{suffix}"
    path.write_text("precious")
    with pytest.raises(InputError, match=words):
        save(load(name), path)
    assert path.read_text() == "precious"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"moves": {"a": {"me": ["l"]}}}, "differ between 'a' and 'b'"),
        (
            {"start": [{"p": 0.5, "state": "a", "observe": {"me": "o"}}, {"p": 0.5, "state": "b"}]},
            "the start",
        ),
    ],
)
def test_what_a_pomdp_cannot_say(tmp_path, change, words):
    agents = {"me": {"actions": ["l", "r"], "observations": ["o"]}}
    data = {
        "horizon": 2,
        "agents": agents,
        "states": ["a", "b"],
        "start": [{"state": "a"}],
        "rules": [{"next": "b"}],
    }
    with pytest.raises(InputError, match=words):
        save(game_of(data | change), tmp_path / "game.pomdp")


def test_a_vast_tree_is_refused_with_a_horizon_that_fits(tmp_path):
    with pytest.raises(LimitError, match=r"fits at horizon \d"):
        save(load("two_doors", horizon=500), tmp_path / "game.efg")


def test_convert(tmp_path):
    target = tmp_path / "doors.dpomdp.gz"
    done = run("convert", "two_doors", target, "--horizon", 2, "--json")
    assert (done.status, done.json["written"]) == (0, str(target))
    assert_same_game(load("two_doors", horizon=2), load(target))
    assert run("convert", target, tmp_path / "versus.yaml", "--zero-sum").status == 0
    first, second = uniform_returns(load(tmp_path / "versus.yaml"))
    assert first == -second != 0
    assert "taken out" in run("convert", INPUTS / "fenced_reply.txt", tmp_path / "reply.nfg").out


def test_convert_refuses_with_a_message(tmp_path):
    own = tmp_path / "own.yaml"
    save(load("bluff"), own)
    for source, target, words in [
        (own, own, "being read"),
        (own, tmp_path / "absent" / "game.yaml", "cannot be written"),
        (INPUTS / "unclosed_quote.efg", tmp_path / "game.yaml", "line 4"),
    ]:
        done = run("convert", source, target)
        assert (done.status, done.out) == (2, "")
        assert words in done.err
    assert list(tmp_path.iterdir()) == [own]
