import json
from pathlib import Path

import psutil
import pytest

from posg_sim.generation.prompts import PROGRAM_EXAMPLE, game_prompt
from tests.formats.test_programs import PRICED, program
from tests.support.commands import run
from tests.support.model_server import in_turn, model_server

QUICK = ("--workers", 1, "--episodes", 0, "--json")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games").mkdir()
    Path("reference.py").write_text(program())


def results_of(*arguments):
    return {Path(one["candidate"]).stem: one for one in run("evaluate", *arguments, *QUICK).json["results"]}


def test_bad_programs_in_a_folder_stop_no_others_and_scripts_are_passed_over(monkeypatch):
    monkeypatch.setenv("POSG_SIM_MAX_PROGRAM_SECONDS", "1")
    monkeypatch.setenv("POSG_SIM_MAX_PROGRAM_MEGABYTES", "30")
    texts = {
        "a_loop": program(body="while True: pass"),
        "b_memory": program("x = 'a' * 10**9"),
        "c_file": program("open('reference.py')"),
        "d_right": program(),
        "plot": "agents = ['ann']\nprint(agents)\n",
        "uses_build": program("import posg_sim"),
    }
    for name, text in texts.items():
        Path("games", f"{name}.py").write_text(text)
    results = results_of("games", "--reference", "reference.py", "--out", "run")
    assert [one["valid"] for one in results.values()] == [False, False, False, True]
    assert results["d_right"]["right"] and results["c_file"]["findings"][0]["line"] == 1


def test_a_run_of_programs_is_of_the_second_version():
    run("convert", "reference.py", "reference.yaml")
    results_of("reference.py", "--reference", "reference.yaml", "--out", "run")
    assert json.loads(Path("run/run.json").read_text())["posg_run"] == 2


@pytest.mark.parametrize(
    ("body", "option", "cause"),
    [
        ("pass", ("--max-seconds", 0.5), "time"),
        ("x.append(str(len(x)) * 99)", ("--max-memory", 50), "memory"),
    ],
)
def test_the_sandbox_counts_against_a_candidates_limits_and_ends_with_it(body, option, cause):
    Path("bad.py").write_text(program("x = []", f"while True: {body}"))
    assert results_of("bad.py", "--reference", "reference.py", *option)["bad"]["stopped"] == cause
    assert "monty" not in [child.name() for child in psutil.Process().children(recursive=True)]


def test_a_kept_reference_runs_again_for_another_horizon_and_other_parameters():
    Path("shop.py").write_text(PRICED)
    Path("fixed.py").write_text(PRICED.replace('parameters["price"]', "7"))
    Path("shop.yaml").write_text("description: A shop.\nreference: shop.py\npayoffs: exact\n")
    assert not results_of("fixed.py", "--scenarios", "shop.yaml", "--out", "run")["fixed"]["right"]
    Path("shop.py").unlink()
    assert results_of("run", "--horizon", 3, "--set", "price=7")["fixed"]["right"]


def test_programs_are_asked_for_repaired_grouped_and_resumed():
    broken = f"```python\nimport enum\n{PROGRAM_EXAMPLE}```"
    options = ("A bakery.", "--repair", 1, "--samples", 2, "--consensus", "--concurrency", 1, "--out", "run")
    with model_server(in_turn(broken, f"```python\n{PROGRAM_EXAMPLE}```")) as server:
        arguments = ("generate", *options, *server.options())
        [game] = run(*arguments, "--format", "python", "--json").json["games"]
        assert run(*arguments, "--format", "python").out == PROGRAM_EXAMPLE
        assert "format was" in run(*arguments).err
        assert "--constrained" in run(*arguments, "--format", "python", "--constrained", "json").err
    first, repair, _ = (request["messages"][-1]["content"] for request in server.requests)
    assert first == game_prompt("A bakery.", "python") and "line 2" in repair and "Use strings" in repair
    assert game["labels"]["groups"] == [[1, 2]]
    assert game["file"].endswith(".py") and Path(game["file"]).read_text() == PROGRAM_EXAMPLE
