"""`python -m posg_sim.evaluate` on files, as users run it."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from posg_sim import audit
from tests.support.commands import run
from tests.support.places import INPUTS, PAIRS, PUBLIC, ROOT, needs_public


@needs_public
def test_real_gpt_outputs_for_kuhn_poker():
    kuhn = PUBLIC / "llm_games" / "kuhn_poker"
    correct, wrong = ["38", "39", "46"], ["11", "14", "27", "36", "43", "49"]
    paths = sorted((kuhn / "generated").iterdir())
    files = [path for path in paths if path.stem in (*correct, *wrong) or not audit(path).valid]
    finished = run("evaluate", *files, "--reference", kuhn / "reference.efg", "--json")
    results = {Path(result["candidate"]).stem: result for result in finished.json["results"]}
    assert (finished.status, len(results)) == (0, len(files))
    verdicts = {name: result["behavioural"]["verdict"] for name, result in results.items() if result["valid"]}
    assert verdicts == dict.fromkeys(correct, "identical") | dict.fromkeys(wrong, "different")
    for name in correct:
        assert results[name]["right"]
        assert results[name]["solution"]["values"]["Alice"] == pytest.approx(-1 / 18, abs=1e-5)
    for name in results.keys() - verdicts.keys():
        cause = results[name]["findings"][0]
        assert cause["severity"] == "error"
        assert cause["line"] or cause["code"] == "empty_file"


def test_bad_and_missing_candidates_do_not_stop_the_others():
    candidates = [INPUTS / "two_typos.yaml", "absent.yaml", PAIRS / "bluff" / "skewed_deck.yaml"]
    finished = run("evaluate", *candidates, "--reference", "bluff", "--json")
    typos, absent, skewed = finished.json["results"]
    assert (finished.status, typos["valid"], absent["valid"], skewed["valid"]) == (0, False, False, True)
    assert absent["findings"][0]["code"] == "unreadable_file"
    assert {"f1", "precision", "recall", "exact", "proved", "parts"} <= set(skewed["structural"])
    assert [skewed["certification"][status] for status in ("certified", "refuted", "unmatched")] == [8, 2, 0]
    solution = skewed["solution"]
    assert solution["values"]["bettor"] == pytest.approx(0.6, abs=1e-5)
    assert (
        abs(solution["rollout"]["mean"]["bettor"] - 0.6) < 4 * solution["rollout"]["standard_error"]["bettor"]
    )

    table = run("evaluate", *candidates, "--reference", "bluff").out
    assert "line 19" in table and "no such file" in table and "`caller` gains 0.08333" in table


def test_a_kept_run_has_its_report(tmp_path):
    finished = run("evaluate", "bluff", "--reference", "bluff", "--episodes", 0, "--out", tmp_path / "run")
    assert str(tmp_path / "run" / "report.html") in finished.out
    assert "identical" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


def test_a_bad_reference_is_unusable_input():
    finished = run("evaluate", "bluff", "--reference", INPUTS / "sums_to_0.9.yaml", "--json")
    assert (finished.status, finished.out) == (2, "")
    assert "line 13" in finished.err


@pytest.mark.parametrize(
    ("candidate", "options", "status"),
    [
        ("market_entry/idle_step", ["--require", "equivalent"], 0),
        ("market_entry/idle_step", ["--require", "identical"], 1),
        ("market_entry/simultaneous", ["--require", "equivalent"], 1),
        ("market_entry/simultaneous", ["--require", "same_play"], 0),
        ("rock_paper_scissors/reversed", ["--require", "equivalent"], 1),
        ("rock_paper_scissors/reversed", ["--require", "same_play", "--match-names"], 0),
    ],
)
def test_require(candidate, options, status):
    reference = candidate.split("/")[0]
    assert run("evaluate", PAIRS / f"{candidate}.yaml", "--reference", reference, *options).status == status


def test_claims_need_no_reference(tmp_path):
    (tmp_path / "claims.yaml").write_text("claims: [{payoffs: zero_sum}, {agents: 2}]")
    finished = run("evaluate", "bluff", "stag_hunt", "--claims", tmp_path / "claims.yaml", "--json")
    assert [result["claims"]["score"] for result in finished.json["results"]] == [1, 0.5]
    assert finished.json["results"][0]["behavioural"] is None


def test_a_wheel_runs_from_a_folder_with_its_own_envs_and_solvers(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    installed, project = tmp_path / "installed", tmp_path / "project"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    for name in ("envs", "solvers"):
        (project / name).mkdir(parents=True)
        (project / name / "__init__.py").write_text("raise ImportError('the user has this name')")
    for package in (ROOT / "posg_sim", ROOT / "envs" / "posg_envs", ROOT / "solvers" / "posg_solvers"):
        files = [path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert [path for path in files if not (installed / path.relative_to(package.parent)).exists()] == []

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        return subprocess.check_output([sys.executable, *arguments], cwd=project, env=environment, text=True)

    where = python("-c", "import posg_sim as a, posg_envs as b, posg_solvers as c; print(a, b, c)")
    assert where.count(str(installed)) == 3
    printed = python("-m", "posg_sim.evaluate", "bluff", "--reference", "bluff", "--episodes", "0", "--json")
    assert json.loads(printed)["results"][0]["behavioural"]["verdict"] == "identical"
