"""Payoff standards, synonyms and diagnoses on their way through an evaluation."""

from dataclasses import replace

import pytest

import posg_sim
from posg_sim.comparison.verdicts import Behavioural
from posg_sim.evaluation import jobs
from posg_sim.evaluation.judging import Settings, judge
from posg_sim.evaluation.measures import standing_of
from posg_sim.evaluation.reading import read_results
from posg_sim.evaluation.spreadsheet import write_csv
from posg_sim.evaluation.summary import summarise
from posg_sim.formats.reading import game_from_text
from posg_sim.generation.consensus import group_games
from posg_sim.runs.candidates import Candidate
from posg_sim.runs.limited import ResourceLimits, Stopped, call_limited
from posg_sim.runs.snapshots import scenario_from, snapshot_of
from posg_sim.studies.review.dialogue import simulate
from posg_sim.studies.review.pools import pool_of
from posg_sim.suite.scenarios import Scenario, load_scenarios
from tests.promises.releases import losses, read_json
from tests.promises.test_stored_runs import table_of
from tests.runs.test_manifests import hunt, write
from tests.support import workloads
from tests.support.places import ROOT

TREE = """EFG 2 R "" { "ann" }
p "" 1 1 "" { "a" "b" "c" } 0
t "" 1 "" { 0 }
t "" 2 "" { 1 }
t "" 3 "" { %d }
"""


def judged(text, scenario, name="game.yaml", **settings):
    return judge(Candidate(name, scenario.name, text), scenario, Settings(episodes=0, **settings))


def scenario_with(folder, keys):
    write(folder, {"hunt.yaml": hunt(), "s.yaml": f"description: A hunt.\nreference: hunt.yaml\n{keys}"})
    return scenario_from(snapshot_of(load_scenarios(folder / "s.yaml")[0]))


def test_a_scenario_sets_the_standard_and_the_command_overrides_it(tmp_path):
    scenario = scenario_with(tmp_path, "payoffs: ordinal")
    assert [judged(hunt(9), scenario, payoffs=given)["right"] for given in (None, "affine")] == [True, False]
    assert "payoffs" not in snapshot_of(scenario_with(tmp_path, ""))
    with pytest.raises(posg_sim.InputError, match=r"line 3.*Did you mean 'ordinal'"):
        scenario_with(tmp_path, "payoffs: ordinl")


@pytest.mark.parametrize(
    "keys",
    [
        "names: {stag: [deer], hare: [rabbit]}",
        "claims: [{names: {stag: [deer], hare: [rabbit]}}]",
        "claims: [{names: {stag: [deer], hare: [rabbit]}}, {agents: 2}]",
    ],
)
def test_a_scenarios_names_are_synonyms_in_the_verdict(tmp_path, keys):
    crossed = hunt().replace("stag", "rabbit").replace("hare", "deer")
    assert judged(crossed, scenario_with(tmp_path, ""))["right"] is True
    assert judged(crossed, scenario_with(tmp_path, keys))["right"] is False


def test_consensus_and_review_go_by_the_standard():
    games = [game_from_text(hunt(both), "hunt") for both in (2, 9, 5)]
    assert group_games(games).groups == ((0,), (1,), (2,))
    assert group_games(games, "ordinal").groups == ((1, 2), (0,))
    assert simulate(pool_of(games, game_from_text(hunt(), "hunt"), "ordinal")).left == [1, 2]


def test_a_wrong_game_is_diagnosed_and_counted_by_its_kind_of_mistake():
    scenario = Scenario("s", "game", "", game_from_text(TREE % 2, "s"))
    result = judged(TREE % -7, scenario, "mine.efg")
    diagnosis = result["diagnosis"]
    assert [(one["kind"], one["lines"]) for one in diagnosis["mistakes"]] == [("payoff", [5])]
    assert diagnosis["proved"] and diagnosis["patch"].startswith("--- mine.efg")
    assert result["behavioural"]["witness"]["text"].startswith(f"Line 5: {diagnosis['mistakes'][0]['text']}")
    assert summarise([result])["groups"][0]["mistakes"]["payoff"] == 1


def test_a_diagnosis_that_is_stopped_does_not_cost_the_verdict(monkeypatch):
    so_far = {"right": False, "notes": []}
    stopped = call_limited(workloads.keep_and_spin, so_far, ResourceLimits(seconds=0.2))
    assert stopped == Stopped("time", stopped.reason, so_far)
    monkeypatch.setattr(jobs, "call_limited", lambda *_: stopped)
    result = jobs.judge_within(jobs.Job(Candidate("a", "s", ""), "", Settings()), ResourceLimits())
    assert (result["right"], result["stopped_late"], "stopped" in result) == (False, "time", False)
    assert result["diagnosis"]["notes"] == [stopped.reason]


def test_a_stored_result_without_right_is_counted_by_its_verdict():
    def stored(verdict, **fields):
        behavioural = Behavioural(verdict, **fields).to_json()
        del behavioural["right"], behavioural["level"]
        return {"valid": True, "reference": "s", "behavioural": behavioural}

    results = [stored("equivalent"), stored("undecided"), stored("undecided", witness={"text": "Differs."})]
    assert list(map(standing_of, results)) == ["right", "undecided", "wrong"]


def test_the_results_of_the_first_release_are_summarised_as_they_lie(tmp_path):
    folder = ROOT / "tests/data/released/86997a9/runs/evaluate"
    summary = summarise(read_results(folder))
    assert losses(read_json(folder / "summary.json"), summary) == []
    assert [summary["answers"][standing] for standing in ("right", "wrong", "invalid")] == [1, 1, 1]
    write_csv(tmp_path / "results.csv", lambda: read_results(folder))
    assert losses(table_of(folder), table_of(tmp_path)) == []


@pytest.mark.parametrize(
    "scenario", [one for one in load_scenarios("situational") if one.reference], ids=lambda one: one.name
)
def test_a_situational_reference_accepts_a_faithful_game_and_not_its_opposite(scenario):
    example = posg_sim.load(ROOT / "tests/suite/examples" / f"{scenario.name}.yaml")
    assert not scenario.reference.findings
    assert posg_sim.check_claims(scenario.reference, scenario.claims).score == 1
    assert group_games([scenario.reference, example]).groups == ((0, 1),)
    negated = replace(example.tables.outcomes, reward=-example.tables.outcomes.reward)
    opposite = replace(example, tables=replace(example.tables, outcomes=negated))
    assert group_games([scenario.reference, opposite]).groups == ((0,), (1,))
