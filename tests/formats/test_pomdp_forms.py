"""Forms of planning files that are easily misread: numbers as names, MDPs, and rewards by next state."""

import math

import numpy as np
import pytest

from posg_sim import GameError, audit, load, solve
from posg_sim.formats.reading import game_from_text
from tests.support.places import PUBLIC, ROOT, needs_public
from tests.support.source_lines import CellLines
from tests.support.uniform_play import uniform_returns

READERS = ROOT / "tests" / "data" / "faults" / "readers"
GRADES = "states: 1 2 3\nactions: 10 20\nobservations: 1\nstart: 0.2 0.3 0.5\nT: * identity\nO: * uniform\n"
MDP = "states: a b\nactions: x y\nstart: a\nT: x uniform\nT: y : * : b 1\n"
TEAM = "agents: 2\nstates: a b\nstart: a\nactions:\n1\n2\nobservations:\n1\n2\nT: *\nuniform\nO: *\nuniform\n"


def read(text, horizon=1):
    return game_from_text(text, "model", horizon)


def lines_with(code, game):
    return [finding.line for finding in game.findings if finding.code == code]


@pytest.mark.parametrize(
    ("name", "horizon", "value"),
    [("arrival_reward.pomdp", 2, 13.5), ("no_observations.mdp", 2, 5), ("plural_values.pomdp", 1, 1.5)],
)
def test_ordinary_files(name, horizon, value):
    assert solve(load(READERS / name, horizon)).values["agent"] == pytest.approx(value, abs=1e-4)


def test_names_mixed_with_indices_are_refused():
    (finding,) = audit(READERS / "digit_labels.pomdp", 1).findings
    assert (finding.code, finding.severity, finding.line) == ("ambiguous_name", "error", 13)
    with pytest.raises(GameError, match="'1' may be the action"):
        read(GRADES.replace("10 20", "1 2") + "R: 0 : * : * : * 1\nR: 1 : * : * : * 2")


@pytest.mark.parametrize(
    ("entries", "value", "doubted"),
    [
        ("R: * : 1 : * : * 10\nR: * : 2 : * : * 20\nR: * : 3 : * : * 40", 28, []),
        ("R: * : 1 : * : * 10\nR: * : 2 : * : * 20", 8, [7]),
        ("R: 0 : * : * : * 2\nR: 20 : * : * : * 4", 3, []),
    ],
)
def test_numbers_as_names(entries, value, doubted):
    game = read(GRADES + entries)
    assert (uniform_returns(game), lines_with("ambiguous_name", game)) == (pytest.approx([value]), doubted)


@pytest.mark.parametrize(
    "entries",
    [
        "R: x : a : b 8",
        "R: x : a : b : 8",
        "R: x : a : b : * 8",
        "R: x : a\n0 8",
        "R: x\n0 8\n5 5",
        "R: x : a 4",
        "values: Costs\nR: 0 : 0 : 1 - 8.0",
    ],
)
def test_rewards_of_an_mdp(entries):
    text = MDP + entries
    game = read(text)
    assert uniform_returns(game) == [2]
    (line,) = CellLines(game).reward(game.tables.outcomes.reward.argmax(), 0)
    assert {"4", "8"} & set(text.split("\n")[line - 1])


def test_the_first_state_of_an_mdp_is_seen():
    game = read(MDP.replace("start: a\n", "") + "R: x : a : * 2\nR: y : b : * 4")
    assert solve(game).values["agent"] == pytest.approx(3, abs=1e-4)


def test_a_file_with_observation_entries_is_no_mdp():
    with pytest.raises(GameError, match="'observations:' is required"):
        read(MDP + "O: * uniform")


@pytest.mark.parametrize(
    ("entries", "value", "disputed"),
    [
        ("R: * : * : * : * : 2\nR: * : * : b : * : 10", 6, [15]),
        ("R: * : * : b : * : 2\nR: * : * : b : * : 10", 5, [15]),
        ("R: * : * : * : * : 0\nR: * : * : b : * : 10", 5, []),
        ("R: * : * : a : * : 2\nR: * : * : b : * : 10", 6, []),
        ("R: * : * : b : * : 10\nR: * : * : * : * : 2", 2, []),
    ],
)
def test_a_warning_where_madp_would_add(entries, value, disputed):
    game = read(TEAM + entries)
    assert (uniform_returns(game)[0], lines_with("overlapping_rewards", game)) == (value, disputed)


def test_rewards_by_next_state_are_not_expanded(monkeypatch):
    size = 500
    monkeypatch.setenv("POSG_SIM_MAX_TABLE_ENTRIES", str(20 * size))
    entries = (f"T: 0 : {n} : {(n + 1) % size} 1\nR: * : * : {n} : * {n}\n" for n in range(size))
    game = read(f"states: {size}\nactions: 1\nobservations: 1\nO: * uniform\n{''.join(entries)}")
    assert uniform_returns(game) == pytest.approx([np.arange(size).mean()])


@needs_public
@pytest.mark.parametrize("name", ["Hallway2.pomdp", "TagAvoid.pomdp", "Tiger.pomdp"])
def test_standard_pomdps_load(name):
    assert audit(PUBLIC / "planning" / name, 2).valid


@pytest.mark.parametrize(
    ("header", "options", "horizon"),
    [
        ("discount: 0.9", {}, math.inf),
        ("discount: 0.9", {"horizon": 4}, 4),
        ("discount: 1", {"discount": 0.5}, math.inf),
        ("# posg-sim: horizon 3\ndiscount: 0.9", {}, 3),
    ],
)
def test_a_discounted_file_is_infinite_unless_a_horizon_is_given(header, options, horizon):
    assert game_from_text(f"{header}\n{MDP}", "model", **options).horizon == horizon


def test_without_its_discount_a_file_needs_a_horizon():
    with pytest.raises(GameError, match="--horizon"):
        game_from_text(f"discount: 0.9\n{MDP}", "model", discount=1)
