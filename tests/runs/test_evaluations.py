"""`evaluate` through its run folder: models, files, scoring again, and what the folder keeps."""

import csv
import json
import shutil
from dataclasses import fields

import numpy as np
import pytest

from posg_sim.base.errors import InputError
from posg_sim.evaluation.judging import Settings, judge
from posg_sim.evaluation.reading import read_results, read_run
from posg_sim.evaluation.spreadsheet import write_rows
from posg_sim.runs.candidates import Candidate
from posg_sim.runs.snapshots import scenario_from, snapshot_of
from posg_sim.suite.loading import bundled_games, load
from posg_sim.suite.scenarios import Scenario, load_scenarios
from tests.support.commands import run
from tests.support.model_server import completion, failure, fenced, in_turn, model_server
from tests.support.places import INPUTS, PAIRS

STAG = bundled_games()["stag_hunt"].read_text()
DILEMMA = (PAIRS / "stag_hunt" / "prisoners_dilemma.yaml").read_text()
QUICK = ("--episodes", 0, "--workers", 1, "--json")
NAMELESS = """EFG 2 R "" { "" "" }
c "" 1 "" { "" 1/3 "" 2/3 } 0
p "" 1 1 "" { "a" "a" } 0
t "" 1 "" { 1, 2 }
p "" 2 1 "" { "" "" } 0
t "" 2 "" { 3, 0 }
t "" 3 "" { 0, 4 }
p "" 1 2 "" { "" "b" } 0
t "" 4 "" { 2, 2 }
t "" 5 "" { 5, 1 }
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate(*arguments):
    done = run("evaluate", *arguments, *QUICK)
    assert done.status == 0, done.err
    return done.json


def verdicts(document):
    return [result["behavioural"] and result["behavioural"]["verdict"] for result in document["results"]]


def stag_hunts(answer, *arguments, models=("model",)):
    with model_server(answer) as server:
        options = ("--scenarios", "stag_hunt", "--concurrency", 1, "--retries", 0, "--out", "run")
        return evaluate(*options, *arguments, *server.options(*models))


def test_each_kind_of_reply_is_counted_as_what_it_is():
    answers = (
        fenced(STAG),
        DILEMMA,
        failure(500),
        "",
        completion("", refusal="No"),
        completion(STAG, "length"),
    )
    document = stag_hunts(in_turn(*answers), "--samples", 6)
    assert [(result["status"], result["valid"], result["strict"]) for result in document["results"]] == [
        *[("ok", True, True)] * 2,
        ("failed", None, None),
        *[(status, False, False) for status in ("empty", "refused", "cut_off")],
    ]
    assert verdicts(document) == ["identical", "different", None, None, None, None]
    [group] = document["summary"]["groups"]
    assert [group[count] for count in ("candidates", "failed", "empty", "refused", "cut_off")] == [
        6,
        1,
        1,
        1,
        1,
    ]
    assert [group["measures"][name]["mean"] for name in ("valid", "right", "different")] == [
        2 / 5,
        1 / 5,
        1 / 2,
    ]


def test_the_first_pass_is_scored_apart_from_repair_and_consensus():
    answers = in_turn("no game", STAG, DILEMMA, "no game", STAG)
    document = stag_hunts(answers, "--samples", 3, "--repair", 1, "--consensus", "--require", "identical")
    right = {group["stage"]: group["measures"]["right"]["mean"] for group in document["summary"]["groups"]}
    assert right == {"first": 0, "repaired": 2 / 3, "consensus": 1}
    assert (document["summary"]["headline"]["valid"], document["summary"]["headline"]["wrong"]) == (1, 1)


def test_several_models_are_compared_in_the_table(tmp_path):
    with model_server(lambda request: STAG if request["model"] == "good" else "no game") as server:
        done = run(
            "evaluate",
            "--scenarios",
            "stag_hunt",
            "--workers",
            1,
            "--details",
            *server.options("good", "bad"),
        )
    lines = [" ".join(line.split()) for line in done.out.splitlines()]
    assert {"valid 1.00 0.00", "good - bad game: right +1.00"} <= set(lines)
    assert "1 not valid on the game track: 1 no_game." in lines
    [kept] = (tmp_path / "posg-runs").iterdir()
    assert f"The run is kept in posg-runs/{kept.name}." in lines


def test_a_run_in_which_every_request_failed_is_an_error():
    with model_server(in_turn(failure(500))) as server:
        done = run("evaluate", "--scenarios", "stag_hunt", "--retries", 0, "--workers", 1, *server.options())
    assert (done.status, "No request got through" in done.err, "request failed" in done.out) == (
        2,
        True,
        True,
    )


def test_a_moved_run_is_scored_again_without_the_model(tmp_path):
    first = stag_hunts(in_turn(STAG, DILEMMA), "--samples", 2)
    shutil.move("run", "moved")
    results = tmp_path / "moved" / "results.jsonl"
    results.write_text(results.read_text().replace('"different"', '"identical"'))
    assert evaluate("moved") == first | {"run": "moved"}
    entries = list(read_run(tmp_path / "moved").entries())
    assert [(entry.candidate.text, entry.result) for entry in entries] == [
        (STAG, first["results"][0]),
        (DILEMMA, first["results"][1]),
    ]
    assert entries[0].scenario.description == load_scenarios("stag_hunt")[0].description
    assert entries[0].scenario.reference.name == load("stag_hunt").name


def test_a_run_with_a_damaged_candidate_is_not_scored_without_it(tmp_path):
    stag_hunts(in_turn(STAG), "--samples", 2)
    candidates = tmp_path / "run" / "candidates.jsonl"
    candidates.write_text(candidates.read_text()[:-9])
    assert "line 2: the record is damaged" in run("evaluate", "run").err
    assert len(list(read_results(tmp_path / "run"))) == 2


def test_a_generated_run_is_scored_later_by_a_reference(tmp_path):
    with model_server(in_turn(STAG)) as server:
        run("generate", "Two hunters choose.", "--out", "run", *server.options())
    with pytest.raises(InputError, match="not fully scored"):
        read_run(tmp_path / "run")
    assert verdicts(evaluate("run", "--reference", "stag_hunt")) == ["identical"]


def test_scoring_again_takes_mended_scenarios_but_not_other_descriptions(tmp_path):
    stag_hunts(in_turn(DILEMMA))
    mended = {"description": load_scenarios("stag_hunt")[0].description, "reference": "dilemma.yaml"}
    (tmp_path / "dilemma.yaml").write_text(DILEMMA)
    (tmp_path / "stag_hunt.json").write_text(json.dumps(mended))
    assert verdicts(evaluate("run", "--scenarios", "stag_hunt.json", "--out", "copy")) == ["identical"]
    assert verdicts(evaluate("run")) == ["different"]
    (tmp_path / "stag_hunt.json").write_text(json.dumps(mended | {"description": "Another story."}))
    assert "description of 'stag_hunt'" in run("evaluate", "run", "--scenarios", "stag_hunt.json").err


def test_other_scoring_settings_are_refused_on_resuming_and_kept_on_scoring_again():
    files = (
        PAIRS / "rock_paper_scissors" / "reversed.yaml",
        "--reference",
        "rock_paper_scissors",
        "--out",
        "run",
    )
    assert evaluate(*files)["summary"]["name_conflicts"] == 1
    refused = run("evaluate", *files, "--match-names", *QUICK)
    assert (refused.status, "match_names was false and is now true" in refused.err) == (2, True)
    crossed = [
        evaluate("run", *flags)["summary"]["name_conflicts"]
        for flags in (["--match-names"], [], ["--no-match-names"])
    ]
    assert crossed == [0, 0, 1]


def test_resuming_reuses_results_but_judges_a_changed_file_again(tmp_path):
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(STAG)
    arguments = (".", "--reference", "stag_hunt", "--out", "run")
    evaluate(*arguments)
    results = tmp_path / "run" / "results.jsonl"
    results.write_text(results.read_text().replace('"verdict":"identical"', '"verdict":"undecided"'))
    (tmp_path / "b.yaml").write_text(DILEMMA)
    assert verdicts(evaluate(*arguments)) == ["undecided", "different"]


def test_files_get_the_same_result_through_a_run_as_directly(tmp_path):
    (tmp_path / "binary.yaml").write_bytes(b"\x89PNG\0\xff")
    (tmp_path / "wide.YAML").write_text(STAG, encoding="utf-16")
    (tmp_path / "remark.yaml").write_text(f"Here it is\n\n{STAG}")
    awkward = [INPUTS / name for name in ("fenced_reply.txt", "inner_outcome.efg", "two_typos.yaml")]
    names = [
        *map(str, awkward),
        "binary.yaml",
        "wide.YAML",
        "remark.yaml",
        "absent.yaml",
        "stag-hunt",
        "stag_hnut",
    ]
    scenario, labels = Scenario("stag_hunt", "", "", load("stag_hunt")), {"scenario": None, "track": None}
    by_path = [Candidate(name, scenario.name, None, labels=labels) for name in names]
    direct = [judge(candidate, scenario, Settings(episodes=0)) for candidate in by_path]
    assert evaluate(*names, "--reference", "stag_hunt")["results"] == json.loads(json.dumps(direct))


def test_files_find_their_scenario_by_name(tmp_path):
    (tmp_path / "games" / "bluff").mkdir(parents=True)
    shutil.copy(bundled_games()["bluff"], "games/bluff/a.yaml")
    (tmp_path / "games" / "stag_hunt-2.txt").write_text(fenced(STAG))
    arguments = ("games", "--scenarios", "bluff", "--scenarios", "stag_hunt")
    assert verdicts(evaluate(*arguments)) == ["identical", "identical"]
    (tmp_path / "games" / "stray.yaml").write_text(STAG)
    assert "stray.yaml: neither the file nor its folder" in run("evaluate", *arguments).err


def test_a_candidate_past_its_limit_is_valid_and_unfinished_until_the_limit_is_raised(tmp_path):
    arguments = ("evaluate", "bluff", "--reference", "bluff", "--workers", 1, "--out", "run", "--json")
    many = ("--episodes", 20_000)
    [result] = run(*arguments, *many, "--max-seconds", 0.1).json["results"]
    verdict, cause = result["behavioural"]["verdict"], "stopped" if "stopped" in result else "stopped_late"
    assert (verdict, cause) in [("undecided", "stopped"), ("identical", "stopped_late")]
    assert (result["valid"], result[cause], result["solution"]) == (True, "time", None)
    assert "limit of 0.1 s" in result["notes"][0]
    [result] = run(*arguments, *many).json["results"]
    assert result["behavioural"]["verdict"] == "identical" and result["solution"] and cause not in result


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bluff"], "what to judge the candidates by"),
        (["--reference", "bluff"], "need candidates"),
        (["--samples", 2], "need a --model"),
        (["--temperature", 1], "need a --model"),
        (["bluff", "--reference", "absent.yaml"], "no such file"),
        (["bluff", "--reference", "bluff", "--tolerance", 2], "tolerance must be"),
        (["bluff", "--reference", "bluff", "--max-seconds", 0], "--max-seconds"),
    ],
)
def test_bad_usage(arguments, message, tmp_path):
    done = run("evaluate", *arguments, "--out", "run")
    assert (done.status, message in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_snapshot_gives_back_the_very_scenario(tmp_path):
    (tmp_path / "nameless.efg").write_text(NAMELESS)
    own = [Scenario("own", "game", "", load(path)) for path in ("nameless.efg", INPUTS / "yes_no_names.yaml")]
    for scenario in (*load_scenarios(), *own):
        again = scenario_from(json.loads(json.dumps(snapshot_of(scenario))))
        assert (again.description, again.claims) == (scenario.description, scenario.claims)
        if scenario.reference:
            np.testing.assert_equal(_parts(again.reference.tables), _parts(scenario.reference.tables))


def _parts(tables):
    parts = {field.name: getattr(tables, field.name) for field in fields(tables)}
    return parts | {"start": vars(tables.start), "outcomes": vars(tables.outcomes)}


def test_no_text_in_a_csv_is_a_formula(tmp_path):
    cells = ["=1+1", " @SUM(A1)", "\t-2+3", "+x", "a;=b\n=c", -2.5, "plain"]
    write_rows(tmp_path / "rows.csv", ["title"], [cells])
    with (tmp_path / "rows.csv").open(newline="") as file:
        _, row = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    assert row == ["'=1+1", "'@SUM(A1)", "'-2+3", "'+x", "a;=b =c", -2.5, "plain"]


def test_the_csv_has_a_row_for_each_candidate(tmp_path):
    stag_hunts(in_turn(STAG, "no game"), "--samples", 2, models=["=model"])
    with (tmp_path / "run" / "results.csv").open(newline="") as file:
        rows = [(row["model"], row["verdict"], row["right"], row["error"]) for row in csv.DictReader(file)]
    assert rows == [("'=model", "identical", "1", ""), ("'=model", "", "0", "no_game")]
