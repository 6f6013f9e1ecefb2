import io
import json
import os
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from posg_sim.cli.app import main
from posg_sim.formats.native.writing import json_text
from posg_sim.formats.reading import game_from_text
from posg_sim.generation.constraints import response_format
from posg_sim.generation.prompts import EXAMPLE, game_prompt
from posg_sim.generation.saving import file_name
from posg_sim.runs.candidates import read_candidates
from posg_sim.suite.loading import bundled_games, load
from posg_sim.suite.scenarios import load_scenarios
from tests.support.commands import run
from tests.support.exchanges import read_exchanges
from tests.support.model_server import completion, failure, fenced, in_turn, model_server
from tests.support.places import PAIRS

TEXT = "Two hunters choose a stag or a hare."
STAG = bundled_games()["stag_hunt"].read_text()
TYPO = STAG.replace("state: forest", "state: forrest")


def pair(name):
    return (PAIRS / f"{name}.yaml").read_text()


def generate(answer, *arguments):
    with model_server(answer) as server:
        return run("generate", *arguments, *server.options()), server.requests


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_prompts_example_passes_the_strict_audit():
    assert game_from_text(EXAMPLE, "example").findings == ()


def test_one_game_is_printed_as_the_model_wrote_it(tmp_path):
    done, requests = generate(in_turn(fenced(STAG)), TEXT, "--temperature", 0.5, "--max-tokens", 99)
    assert (done.status, done.out, done.err) == (0, STAG, "")
    messages = [{"role": "user", "content": game_prompt(TEXT)}]
    assert requests == [{"model": "model", "messages": messages, "temperature": 0.5, "max_tokens": 99}]
    assert list(tmp_path.iterdir()) == []


def test_a_game_sent_to_a_file_is_utf8_whatever_the_code_page(monkeypatch):
    game, file = f"# caf\u00e9 \u2192 stag\n{STAG}", io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file, encoding="cp1252"))
    with model_server(in_turn(fenced(game))) as server, pytest.raises(SystemExit):
        main(["generate", TEXT, *server.options()])
    assert file.getvalue().decode() == game


def test_several_games_come_with_the_tokens_that_they_took():
    done, _ = generate(in_turn(STAG), TEXT, "--samples", 2)
    assert "Tokens: model read 22 and wrote 14." in done.out


def test_file_names_suit_windows():
    starts = {"con": "_con-", "NUL.v2": "_NUL.v2-", "com1": "_com1-", "v1.": "v1_-", "a/b:8": "a_b_8-"}
    assert {name: file_name(name)[:-6] for name in starts} == starts
    assert [file_name(name) for name in ("contest", "gpt-4.1")] == ["contest", "gpt-4.1"]


def test_a_description_may_be_a_file_standard_input_or_a_scenario(tmp_path, monkeypatch):
    (tmp_path / "my hunt.txt").write_text(f"{TEXT}\r\n", encoding="utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-8-sig"))))
    long = "A long story. " * 500
    bundled = load_scenarios("stag_hunt")[0].description
    for source, text in {"my hunt.txt": TEXT, "-": TEXT, long: long, "stag-hunt": bundled}.items():
        _, [request] = generate(in_turn(STAG), source)
        assert request["messages"][0]["content"] == game_prompt(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["my lost file.txt"], "no such file"),
        (["stag_hnut"], "Did you mean 'stag_hunt'"),
        ([" "], "empty"),
        ([""], "empty"),
        ([TEXT, "--scenarios", "game"], "not both"),
        ([TEXT, "--consensus"], "--samples"),
        ([TEXT, "--temperature", "nan"], "--temperature"),
        ([TEXT, "--timeout", "0"], "--timeout"),
    ],
)
def test_bad_usage_costs_no_request(arguments, message):
    done, requests = generate(in_turn(STAG), *arguments)
    assert (done.status, requests) == (2, [])
    assert message in done.err


def test_an_invalid_game_exits_1_with_its_faults():
    done, _ = generate(in_turn(fenced(TYPO)), TEXT)
    assert (done.status, done.out) == (1, "")
    assert "forrest" in done.err


def test_repair_sends_the_audit_and_nothing_else_and_stops_once_the_game_is_valid(tmp_path):
    answers = in_turn("", fenced(TYPO), fenced(STAG))
    done, requests = generate(answers, "bluff", "--repair", 5, "--out", "run")
    assert (done.status, done.out, len(requests)) == (0, STAG, 3)
    prompt, reply, feedback = (message["content"] for message in requests[2]["messages"])
    assert (prompt, reply) == (game_prompt(load_scenarios("bluff")[0].description), fenced(TYPO).strip())
    [finding] = [line for line in feedback.splitlines() if line.startswith("- ")]
    assert "Did you mean 'forest'?" in finding
    stages = [
        (one.labels["stage"], one.status, one.labels.get("repairs"))
        for one in read_candidates(tmp_path / "run")
    ]
    assert stages == [("first", "empty", None), ("repaired", "ok", 2)]


@pytest.mark.parametrize(("answer", "count"), [(TYPO, 3), (completion(None, refusal="No."), 1)])
def test_repair_is_bounded_and_does_not_argue_with_a_refusal(answer, count):
    done, requests = generate(in_turn(answer), TEXT, "--repair", 2)
    assert (done.status, len(requests)) == (1, count)


@pytest.mark.parametrize(
    ("text", "valid"), [(STAG, False), (f"```\n{STAG}", False), (f"{fenced(STAG)}It", True)]
)
def test_a_cut_off_reply_counts_only_if_its_game_is_known_to_be_whole(text, valid):
    done, _ = generate(in_turn(completion(text, "length")), TEXT, "--json")
    [game] = done.json["games"]
    assert (game["status"], game["valid"]) == ("cut_off", valid)


def test_a_failed_request_is_no_invalid_game():
    done, _ = generate(in_turn(failure(500)), TEXT, "--retries", 0, "--json")
    [game] = done.json["games"]
    assert (done.status, game["status"], game["valid"]) == (2, "failed", None)


def test_consensus_takes_the_largest_group_of_equivalent_games():
    dilemma = pair("stag_hunt/prisoners_dilemma")
    forms = [pair(f"stag_hunt/{name}") for name in ("four_end_states", "renamed", "one_after_the_other")]
    answers = in_turn(dilemma, dilemma, TYPO, *forms)
    done, _ = generate(answers, TEXT, "--samples", 6, "--consensus", "--concurrency", 1, "--json")
    [game] = done.json["games"]
    assert (game["labels"]["groups"], game["labels"]["groups_proved"]) == ([[4, 5, 6], [1, 2]], True)
    assert game["game"] == forms[0]


def test_consensus_keeps_apart_games_that_match_only_with_names_crossed():
    right, crossed = bundled_games()["rock_paper_scissors"].read_text(), pair("rock_paper_scissors/reversed")
    answers = in_turn(crossed, right)
    done, _ = generate(answers, TEXT, "--samples", 3, "--consensus", "--concurrency", 1)
    assert done.out == right
    assert "2, 1" in done.err


@pytest.mark.parametrize(("constraint", "kind"), [("json", "json_object"), ("schema", "json_schema")])
def test_constrained_output(constraint, kind):
    game = {
        "horizon": 1,
        "agents": {"a": {"actions": ["x", "y"]}},
        "states": ["s"],
        "start": [{"state": "s"}],
    }
    done, [request] = generate(in_turn(json.dumps(game | {"rules": [{}]})), TEXT, "--constrained", constraint)
    assert (done.status, request["response_format"]["type"]) == (0, kind)
    assert "one JSON object" in request["messages"][0]["content"]


def test_the_schema_that_is_sent_admits_every_bundled_game_and_no_stray_key():
    validator = Draft202012Validator(response_format("schema")["json_schema"]["schema"])
    for name in bundled_games():
        game = json.loads(json_text(load(name)))
        validator.validate(game)
    assert validator.is_valid(game | {"discount": "1/3"})
    assert not validator.is_valid(game | {"discount": "a third"})
    assert not validator.is_valid(game | {"players": 2})


def test_a_suite_is_kept_in_a_run_folder_with_a_file_for_each_valid_game(tmp_path):
    with model_server(lambda request: fenced(STAG if request["model"] == "../a:1" else TYPO)) as server:
        done = run("generate", "--scenarios", "stag_hunt", "--samples", 2, *server.options("../a:1", "b"))
    [folder] = (tmp_path / "posg-runs").iterdir()
    assert f"2 of 4 valid. To score them: posg-sim evaluate posg-runs/{folder.name}" in done.out.splitlines()
    assert [load(path).name for path in (folder / "games").glob("*/*.yaml")] == ["stag-hunt"] * 2
    recorded = sorted((one.model, one.labels["sample"], one.reply.text) for one in read_exchanges(folder))
    assert recorded == [
        (model, n, fenced(game)) for model, game in (("../a:1", STAG), ("b", TYPO)) for n in (1, 2)
    ]


def test_resuming_asks_only_for_what_failed():
    arguments = (TEXT, "--samples", 3, "--out", "run", "--retries", 0, "--concurrency", 1, "--json")
    first, _ = generate(in_turn(TYPO, failure(500), STAG), *arguments)
    second, requests = generate(in_turn(STAG), *arguments)
    assert [game["valid"] for game in first.json["games"]] == [False, None, True]
    assert ([game["valid"] for game in second.json["games"]], len(requests)) == ([False, True, True], 1)


@pytest.mark.parametrize(
    "change", [("--temperature", 1), ("--samples", 2), ("--repair", 1), ("--model", "b")]
)
def test_resuming_with_other_settings_is_refused(change):
    generate(in_turn(STAG), TEXT, "--out", "run")
    done, requests = generate(in_turn(STAG), TEXT, "--out", "run", *change)
    assert (done.status, requests) == (2, [])
    assert "other settings" in done.err and change[0][2:] in done.err


def test_a_wrong_model_name_stops_the_suite_at_once_and_does_not_spoil_the_folder():
    with model_server(lambda request: STAG if request["model"] == "right" else failure(404)) as server:
        stopped = run("generate", "--out", "run", "--concurrency", 2, *server.options("wrong"))
        assert (stopped.status, "has no model 'wrong'" in stopped.err) == (2, True)
        assert len(server.requests) <= 2
        assert run("generate", TEXT, "--out", "run", *server.options("right")).status == 0


def test_no_key_reaches_a_file_or_a_log(tmp_path):
    key = "sk-test-0123456789abcdefWXYZ"
    answers = in_turn(f"{STAG}# {key}\n", failure(500, key), failure(401, f"Wrong key {key}"))
    with model_server(answers) as server:
        options = [
            "--samples",
            "3",
            "--concurrency",
            "1",
            "--retries",
            "0",
            "--out",
            "run",
            *server.options(),
        ]
        done = subprocess.run(
            [sys.executable, "-m", "posg_sim", "generate", TEXT, *options],
            env=os.environ | {"OPENAI_API_KEY": key, "OPENAI_LOG": "debug"},
            capture_output=True,
            text=True,
        )
    assert (done.returncode, server.keys) == (2, [f"Bearer {key}"] * 3)
    assert "Check the key in OPENAI_API_KEY" in done.stderr and "resume with --out run" in done.stderr
    written = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert written.count("[key]") == 2
    assert key not in written + done.stdout + done.stderr
