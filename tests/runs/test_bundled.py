"""The command with no arguments, and the recorded generations that it reads."""

import pytest

from posg_sim.evaluation.sources import recordings
from posg_sim.generation.generating import Method
from posg_sim.runs.candidates import FIRST
from posg_sim.runs.journal import digest
from posg_sim.suite.candidates import changed_candidates
from posg_sim.suite.hard.drawing import draw_scenarios
from posg_sim.suite.hard.family import LEVELS
from posg_sim.suite.scenarios import TRACKS, load_scenarios
from tests.support.commands import run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bundled")


@pytest.fixture(scope="module")
def document(folder):
    return run("evaluate", "--out", folder, "--json").json


def in_the_first_tracks():
    return [recording for recording in recordings() if "kuhn_poker" in recording["replies"]]


def test_recordings_answer_todays_prompts_and_leave_out_no_scenario_of_their_tracks_and_levels():
    scenarios = {one.name: (one.description, one.track) for one in load_scenarios()}
    scenarios |= {one.name: (one.draw.description(), one.draw.level) for one in draw_scenarios()}
    covered = set()
    for recording in recordings():
        parts = {scenarios[name][1] for name in recording["replies"]}
        prompt = Method(**recording.get("method", {})).opening
        asked = {name: digest(prompt(text)) for name, (text, part) in scenarios.items() if part in parts}
        assert {name: recorded["prompt"] for name, recorded in recording["replies"].items()} == asked
        assert recording["posg_recorded"] == 1
        covered |= parts
    assert covered == {*TRACKS, *LEVELS}


def test_right_answers_on_the_hard_track_are_certified_however_long():
    results = run("evaluate", "--scenarios", "pursuit_level3_seed0_1", "--json").json["results"]
    assert [result["model"] for result in results] == ["claude-programs", "claude-rules"]
    for result in results:
        counts = result["certification"]
        assert result["right"] and counts["certified"] > 500
        assert counts["refuted"] == counts["undecided"] == counts["unmatched"] == counts["wrong_rewards"] == 0


def test_every_bundled_candidate_is_judged_and_says_where_it_is_from(document):
    origins = [result["origin"] for result in document["results"]]
    firsts = [result["origin"] for result in document["results"] if result.get("stage") == FIRST]
    assert firsts == ["model-written"] * sum(len(recording["replies"]) for recording in in_the_first_tracks())
    assert origins.count("deliberately changed") == len(list(changed_candidates()))
    assert [
        result["candidate"]
        for result in document["results"]
        if (result["valid"] is None and result["status"] != "failed") or "stopped" in result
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
    assert all(recording["how"] in printed for recording in in_the_first_tracks())
    assert "solved" in printed and "== deliberately changed ==" in printed
    counts = document["summary"]["headline"]
    assert f"Of {counts['valid']} valid first passes with a reference: {counts['wrong']} wrong" in printed


def test_a_newcomer_gets_the_conclusion_first_and_all_on_one_screen(document, folder):
    lines = run("evaluate", "--out", folder).out.splitlines()
    answers = document["summary"]["answers"]
    assert lines[0].startswith(
        f"Of {sum(answers.values())} first answers by 4 models: {answers['right']} are right"
    )
    assert answers["wrong"] and answers["invalid"] and len(lines) <= 45
    assert not any("deliberate change)" in line for line in lines)
    assert any(" | " in line for line in lines)
