"""The command with no arguments, and the recorded generations that it reads."""

import pytest

from posg_sim.evaluation.sources import recordings
from posg_sim.generation.generating import Method
from posg_sim.runs.journal import digest
from posg_sim.suite.candidates import changed_candidates
from posg_sim.suite.scenarios import TRACKS, load_scenarios
from tests.support.commands import run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bundled")


@pytest.fixture(scope="module")
def document(folder):
    return run("evaluate", "--out", folder, "--json").json


def test_recordings_answer_todays_prompts_and_leave_out_no_scenario_of_their_tracks():
    scenarios, covered = load_scenarios(), set()
    for recording in recordings():
        tracks = {scenario.track for scenario in scenarios if scenario.name in recording["replies"]}
        prompt = Method(**recording.get("method", {})).opening
        asked = {one.name: digest(prompt(one.description)) for one in scenarios if one.track in tracks}
        assert {name: recorded["prompt"] for name, recorded in recording["replies"].items()} == asked
        assert recording["posg_recorded"] == 1
        covered |= tracks
    assert covered == set(TRACKS)


def test_every_bundled_candidate_is_judged_and_says_where_it_is_from(document):
    origins = [result["origin"] for result in document["results"]]
    assert origins.count("model-written") == sum(len(recording["replies"]) for recording in recordings())
    assert origins.count("deliberately changed") == len(list(changed_candidates()))
    assert [
        result["candidate"]
        for result in document["results"]
        if result["valid"] is None or "stopped" in result
    ] == []


def test_play_in_the_environment_returns_the_solvers_values(document):
    solutions = [result["solution"] for result in document["results"] if result["valid"]]
    assert solutions
    for solution in solutions:
        for agent, value in solution["values"].items():
            mean, error = (solution["rollout"][figure][agent] for figure in ("mean", "standard_error"))
            assert mean == pytest.approx(value, rel=0.02, abs=5 * error + 0.02)


def test_the_table_names_each_source_and_ends_with_the_headline(document, folder):
    printed = run("evaluate", "--out", folder, "--details").out
    assert all(recording["how"] in printed for recording in recordings())
    assert "solved" in printed and "== deliberately changed ==" in printed
    counts = document["summary"]["headline"]
    assert f"Of {counts['valid']} valid first passes with a reference: {counts['wrong']} wrong" in printed


def test_a_newcomer_gets_the_conclusion_first_and_all_on_one_screen(document, folder):
    lines = run("evaluate", "--out", folder).out.splitlines()
    answers = document["summary"]["answers"]
    assert lines[0].startswith(
        f"Of {sum(answers.values())} answers by 3 models: {answers['right']} are right"
    )
    assert answers["invalid"] == 40 and len(lines) <= 45
    assert any(" | " in line for line in lines)
