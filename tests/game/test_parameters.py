import json
import pickle
import random
from fractions import Fraction

import jsonschema
import numpy as np
import pytest

import posg_sim
from posg_sim.base.errors import GameError
from posg_sim.formats.native.writing import json_text
from posg_sim.game.expressions import ExpressionError, parse_constraint, parse_expression
from posg_sim.game.parameters import linear_form
from posg_sim.game.retiming import retimed
from posg_sim.game.schema import json_schema
from posg_sim.generation.constraints import response_format
from posg_sim.runs.journal import digest
from posg_sim.runs.snapshots import scenario_from, snapshot_of
from posg_sim.suite.scenarios import Scenario
from tests.support.commands import run
from tests.support.expressions import VALUES, is_read_as_in_python
from tests.support.games import game_of
from tests.support.mutants import mutated
from tests.support.places import ROOT
from tests.support.source_lines import CellLines

LIFTING = (ROOT / "tests" / "data" / "lifting.yaml").read_text()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lifting.yaml").write_text(LIFTING)
    return tmp_path / "lifting.yaml"


def test_a_game_is_played_at_its_example_values_or_those_given(path):
    assert posg_sim.expected_returns(posg_sim.load(path))["ann"] == (6 + 0 + 2 + 2) / 4
    game = posg_sim.load(path, parameters={"both": np.float64(10), "slip": "1/4"})
    assert game.parameters == {"both": 10, "alone": 0, "rest": 2, "slip": 0.25}
    assert posg_sim.expected_returns(game)["ann"] == (5 + 0 + 2 + 2) / 4
    assert CellLines(game).reward(0, 1) == (11,)


def test_the_linear_form_gives_the_rewards_at_other_values(path):
    form = linear_form(posg_sim.load(path, parameters={"slip": 0.5}))
    other = posg_sim.load(path, parameters={"slip": 0.5, "both": 9, "rest": 4})
    assert form.reward @ [*other.parameters.values(), 1] == pytest.approx(other.tables.outcomes.reward)
    assert [(one.text, one.coefficients.tolist(), one.relation) for one in form.constraints] == [
        ("both > rest", [1, 0, -1, 0, 0], ">"),
        ("rest > alone", [0, -1, 1, 0, 0], ">"),
        ("alone == 0", [0, 1, 0, 0, 0], "=="),
    ]
    assert form.in_probabilities.tolist() == [False, False, False, True]


@pytest.mark.parametrize("route", ["yaml", "json", "pickle", "retimed", "snapshot"])
def test_expressions_are_kept(path, route):
    game = posg_sim.load(path)
    if route == "pickle":
        again = pickle.loads(pickle.dumps(game))
    elif route == "retimed":
        again = retimed(retimed(game, 2, None), 1, None)
    elif route == "snapshot":
        again = scenario_from(json.loads(json.dumps(snapshot_of(Scenario("s", "game", "d", game))))).reference
    else:
        posg_sim.save(game, saved := path.with_name(f"saved.{route}"))
        again = posg_sim.load(saved)
    values = {"slip": 0.25, "both": 7}
    assert json_text(retimed(again, None, None, values)) == json_text(posg_sim.load(path, parameters=values))
    assert retimed(again, None, None, values).tables.outcomes.reward[0].tolist() == [7, 4]


def test_only_a_game_that_needs_it_is_written_as_version_2(path):
    games = [posg_sim.load(path), posg_sim.load("bluff", horizon=float("inf")), posg_sim.load("bluff")]
    documents = [json.loads(json_text(game)) for game in games]
    assert [document["posg"] for document in documents] == [2, 2, 1]
    for document in documents:
        jsonschema.validate(document, json_schema())


def test_models_are_still_sent_the_schema_of_the_first_release():
    assert digest(response_format("schema", strict=False)) == "3f3d0b141767511a54066715"


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "words"),
    [
        ("ann: both", "ann: both*rest", "not_linear", 9, "multiplies parameters"),
        ("ann: both", "ann: 1/both", "not_linear", 9, "divides by a parameter"),
        ("ann: both", "ann: both^2", "not_linear", 9, "power"),
        ("ann: both", "ann: abs(both)", "not_linear", 9, "no functions"),
        ("ann: both", "ann: boht", "undeclared_name", 9, "Did you mean 'both'?"),
        ("ann: both", "ann: 2 both", "bad_expression", 9, "2*cost"),
        ("ann: both", "ann: (both", "bad_expression", 9, "closing bracket"),
        ("ann: both", "ann: both/0", "not_finite", 9, "divides by 0"),
        ("ann: both", "ann: both*1e100", "out_of_range", 9, "at most"),
        ("both: 6", "both: 2", "broken_constraint", 3, "'both > rest' does not hold at both = 2, rest = 2"),
        ("both: 6", "both: high", "wrong_type", 2, "not a number"),
        ("alone == 0", "alone != 1", "bad_expression", 3, "before '!= 1'"),
        ("alone == 0", "alone", "bad_expression", 3, "one of >"),
        ("slip: 0}", "slip: 0, spare: 1}", "unused_parameter", 2, "'spare'"),
        ("slip: 0}", "slip: 0, a-b: 1}", "bad_name", 2, "letters"),
        ("p: slip,", "p: slip + 1,", "bad_distribution", 10, "sum to 2"),
    ],
)
def test_each_fault_is_one_located_finding(path, old, new, code, line, words):
    path.write_text(LIFTING.replace(old, new))
    (finding,) = (one for one in posg_sim.audit(path).findings if one.code != "unused_observation")
    assert (finding.code, finding.line) == (code, line)
    assert words in finding.message


def test_values_from_floating_point_still_cancel():
    values = {"p": Fraction(0.1 + 0.2), "q": Fraction(0.7)}
    assert parse_expression("1 - p - q", values).at(values) == 0
    assert [link.holds(values) for link in parse_constraint("1 <= p + q < 1", values)] == [True, False]


def random_expression(rng, depth):
    """Its text, and its value at a = 3 and lambda = -5."""
    number = rng.randint(1, 9)
    if not depth:
        return rng.choice([("a", 3), ("lambda", -5), (f"{number}.5", number + Fraction(1, 2))])
    (left, x), (right, y) = random_expression(rng, depth - 1), random_expression(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"{left} + {right}", x + y),
            (f"{left}-({right})", x - y),
            (f"-{number}*({left})", -number * x),
            (f"({left}) / {number} * 2", Fraction(x) / number * 2),
        ]
    )


def test_random_expressions_have_their_values_and_mutants_are_read_or_refused():
    rng, refused = random.Random(0), 0
    for _ in range(1500):
        text, value = random_expression(rng, 3)
        assert parse_expression(text, VALUES).at(VALUES) == value
        refused += not is_read_as_in_python(mutated(f"{text} <= a < 9", rng))
    assert 300 < refused < 1450


@pytest.mark.parametrize("text", ["(" * 900, "-" * 900 + "a", "1e300*" * 100 + "a", "a+" * 9999, "1e999", ""])
def test_extreme_expressions_are_refused(text):
    with pytest.raises(ExpressionError):
        parse_expression(text, ["a"])


def test_a_mutated_game_is_read_or_refused_with_a_cause():
    rng, read = random.Random(1), 0
    for _ in range(600):
        try:
            game = game_of(mutated(LIFTING, rng))
        except GameError as error:
            assert str(error)
        else:
            form, read = linear_form(game), read + 1
            assert form.reward @ [*form.values, 1] == pytest.approx(game.tables.outcomes.reward)
    assert read > 10


def test_set_on_the_command_line(path):
    assert run("audit", path, "--set", "both=7", "--set", "slip=1/2", "--strict").status == 0
    for setting, code in ("both=1", "broken_constraint"), ("boht=7", "undeclared_name"):
        assert [one["code"] for one in run("audit", path, "--set", setting, "--json").json["findings"]] == [
            code
        ]
    assert "NAME=VALUE" in run("audit", path, "--set", "both").err
    plain = path.with_name("plain.json")
    plain.write_text(
        json_text(posg_sim.load(path, parameters={"slip": 0.5}), at_values=True).replace("slip", "x")
    )
    for flags, verdict in ((), False), (("--set", "slip=0.5"), True):
        (result,) = run("evaluate", plain, "--reference", path, "--episodes", 0, "--json", *flags).json[
            "results"
        ]
        assert (result["behavioural"]["verdict"] == "identical") == verdict
    assert "Did you mean 'slip'?" in run("evaluate", plain, "--reference", path, "--set", "slpi=1").err
    assert "Did you mean 'slip'?" in run("certify", plain, "--world", path, "--set", "slpi=1").err
