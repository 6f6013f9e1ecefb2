"""Scoring a study that someone else ran."""

import csv
import random
from pathlib import Path

import pytest

from posg_sim.base.errors import InputError
from posg_sim.evaluation.judging import Settings
from posg_sim.evaluation.listings import Study
from posg_sim.evaluation.manifests import manifest_rows, pattern_rows
from posg_sim.runs.folder import read_manifest
from tests.support.commands import run
from tests.support.manifests import MANIFEST, UNQUOTED, read_manifest_text
from tests.support.mutants import mutated
from tests.support.places import PUBLIC, needs_public


def hunt(both=4, alone=0, safe=3):
    return f"""horizon: 1
agents: {{ann: {{actions: [stag, hare]}}, bob: {{actions: [stag, hare]}}}}
states: [wood]
start: [{{state: wood}}]
rules:
  - {{actions: {{ann: stag, bob: stag}}, reward: {{ann: {both}, bob: {both}}}}}
  - {{actions: {{ann: stag}}, reward: {{ann: {alone}, bob: {safe}}}}}
  - {{actions: {{bob: stag}}, reward: {{ann: {safe}, bob: {alone}}}}}
  - {{reward: {{ann: {safe}, bob: {safe}}}}}
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def study(tmp_path):
    games = {"good/hunt_1.yaml": hunt(9), "good/hunt_2.yaml": hunt(8, 0, 6), "bad/hunt_1.yaml": hunt(2)}
    write(tmp_path / "study", {"hunt.yaml": hunt(), "list.csv": MANIFEST, **games})
    return tmp_path / "study"


def evaluate(*arguments):
    return run("evaluate", *arguments, "--workers", 1)


def listed(path):
    faults = []
    found = Study(manifest_rows(path, False, faults), path.parent, (), Settings(), faults)
    assert faults == []
    return list(found.candidates())


def test_a_manifest_gives_verdicts_groups_and_its_own_columns(study, tmp_path):
    out = tmp_path / "out"
    document = evaluate("--manifest", study / "list.csv", "--out", out, "--json").json
    found = [(one["payoffs"], one["right"], one["behavioural"]["level"]) for one in document["results"]]
    assert found == [("ordinal", True, "ordinal"), ("affine", True, "affine"), ("ordinal", False, "form")]
    summary = document["summary"]
    assert [(group["model"], group["answers"]["right"]) for group in summary["groups"]] == [
        ("good", 2),
        ("bad", 0),
    ]
    assert summary["differences"][0]["measures"]["right"]["mean"] == 1
    assert summary["columns"]["verdict"]["fail"]["wrong"] == 1
    with (out / "results.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["verdict"], row["manifest_verdict"], row["why"]) for row in csv.DictReader(file)]
    assert rows[1:] == [("equivalent", "pass", "-1.5"), ("different", "fail", "'=1+1")]
    assert read_manifest(out)["posg_run"] == 2
    assert "good/hunt_1.yaml" in (out / "report.html").read_text(encoding="utf-8")

    printed = evaluate("--manifest", study / "list.csv", "--out", out, "--details", "--require", "right")
    assert printed.out.startswith("Of 3 answers by 2 models: 2 are right, 1 is wrong.")
    assert printed.status == 1 and "None" not in printed.out
    assert evaluate(out, "--payoffs", "ignored", "--require", "right").status == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").replace("kept\t", "kept,").encode("utf-16"),
        lambda text: "sep=;\nMy study;;\n\n" + text.replace(",", ";").replace("kept;", "kept,") + ";;;;;\n",
        lambda text: text.replace("candidate,reference,model", " Candidate ,REFERENCE,Model"),
        lambda text: text.replace("/", "\\").replace(",hunt.yaml,good,,", ",./hunt.yaml,Good ,NA,"),
        lambda text: text.replace("\n", ",,\n"),
        lambda text: text.replace(",good,,", ",\N{FULLWIDTH LATIN SMALL LETTER G}ood.,,"),
    ],
)
def test_a_manifest_as_a_spreadsheet_saves_it_reads_like_a_clean_one(study, saved):
    write(study, {"saved.csv": saved(MANIFEST)})
    clean, found = listed(study / "list.csv"), listed(study / "saved.csv")
    assert [(one.id, one.text, one.labels) for one in found] == [
        (one.id, one.text, one.labels) for one in clean
    ]
    assert len({one.scenario for one in found}) == 1


def test_every_fault_is_reported_before_any_work(study, tmp_path):
    rows = [
        "candidate,reference,scenario,payoffs",
        "good/hunt_1.yaml,hunt.yaml,,ordnial",
        "good/gone.yaml,hunt.yaml",
        "good/hunt_2.yaml,list.csv",
        "good/hunt_2.yaml,,stag_hnut",
        "good/hunt_2.yaml",
        ",hunt.yaml",
        "bad/hunt_1.yaml,hunt.yaml,one",
        "bad/hunt_1.yaml,hunt.yaml,one",
        "good/hunt_1.yaml,bad/hunt_1.yaml,one",
        "bad/hunt_1.yaml,hunt.yaml,,,extra",
        "bad/hunt_1.yaml,,good",
    ]
    write(study, {"list.csv": "\n".join(rows)})
    done = evaluate("--manifest", study / "list.csv", "--out", tmp_path / "out")
    assert done.status == 2 and not (tmp_path / "out").exists()
    assert [line for line in range(1, 13) if f"list.csv: line {line}:" not in done.err] == [1, 8]
    assert "Did you mean 'ordinal'?" in done.err and "Did you mean 'stag_hunt'?" in done.err


def test_one_file_may_be_judged_in_two_ways(study):
    write(study, {"list.csv": "candidate,reference,scenario\nhunt.yaml,hunt.yaml\nhunt.yaml,,stag_hunt"})
    found = [(one.id, one.scenario) for one in listed(study / "list.csv")]
    assert found == [("line 2: hunt.yaml", "hunt.yaml"), ("line 3: hunt.yaml", "stag_hunt")]


def test_a_mutated_manifest_gives_rows_or_faults(study):
    rng, sound = random.Random(0), 0
    for _ in range(300):
        rows, faults = read_manifest_text(mutated(rng.choice([MANIFEST, UNQUOTED]), rng))
        candidates = list(Study(rows, study, (), Settings(), faults).candidates())
        assert faults or (len(candidates) == len(rows) and all(one.text for one in candidates))
        sound += not faults
    assert 30 < sound < 270


def test_a_pattern_is_split_where_it_names_a_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, dict.fromkeys(["a [1]/stag_hunt_run_1.json", "b/x/bluff_2.json", "b/notes.txt"], ""))
    rows = pattern_rows(["./{model}/**/{scenario}_{run}.json"], None, ["stag_hunt", "bluff"])
    assert [(row.model, row.scenario, row.columns) for row in rows] == [
        ("a [1]", "stag_hunt", {"run": "run_1"}),
        ("b", "bluff", {"run": "2"}),
    ]
    with pytest.raises(InputError, match="no file fits"):
        pattern_rows(["{model}/*.efg"], None, [])


def test_a_pattern_finds_its_references(study, monkeypatch):
    monkeypatch.chdir(study)
    found = evaluate("{model}/{scenario}_*.yaml", "--reference", "{scenario}.yaml", "--json").json["results"]
    assert [(one["model"], one["scenario"], one["right"]) for one in found] == [
        ("bad", "hunt", False),
        ("good", "hunt", False),
        ("good", "hunt", True),
    ]


def test_a_folder_does_not_hide_the_bundled_scenario_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"stag_hunt/1.yaml": hunt()})
    faults = []
    found = Study(pattern_rows(["{scenario}/*.yaml"], None, []), Path(), (), Settings(), faults)
    assert (faults, [scenario.track for scenario in found.scenarios]) == ([], ["game"])


@pytest.mark.parametrize(
    ("games", "alike"),
    [
        ([(2, 0, 3), (9, 0, 3), (4, 0, 6), (4, 0, 3), (6, 0, 9)], [3]),
        ([(2, 0, 3), (9, 0, 3), (4, 0, 6), (7, 0, 3)], []),
    ],
)
def test_a_reference_is_suspect_when_most_candidates_differ_from_it_alike(study, games, alike):
    write(study, {f"many/{at}.yaml": hunt(*game) for at, game in enumerate(games)})
    arguments = study / "many", "--reference", study / "hunt.yaml", "--episodes", 0, "--out", study / "out"
    suspects = evaluate(*arguments, "--json").json["summary"]["suspect_references"]
    assert [suspect["alike"] for suspect in suspects] == alike
    assert ("Check the reference" in evaluate(*arguments).out) == bool(alike)


def test_worse_faults_do_not_hide_a_wrong_payoff_in_the_reference(study):
    wider = hunt().replace("ann: {actions: [stag, hare]", "ann: {actions: [stag, hare, nap]")
    write(study, {f"many/{at}.yaml": text for at, text in enumerate([hunt(9), wider] * 3)})
    done = evaluate(study / "many", "--reference", study / "hunt.yaml", "--episodes", 0, "--json")
    [suspect] = done.json["summary"]["suspect_references"]
    assert (suspect["alike"], suspect["same_form"], suspect["valid"]) == (3, 3, 6)


@needs_public
@pytest.mark.parametrize(("name", "rows"), [("checked_games", 742), ("world_models", 44)])
def test_public_manifests_read_as_they_stand(name, rows):
    assert len(listed(PUBLIC / name / "labels.tsv")) == rows
