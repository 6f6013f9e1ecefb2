"""Files other than games, as they are pasted from a chat."""

import json

import pytest
import yaml

import posg_sim
from posg_sim.base.errors import GameError, InputError
from posg_sim.claims.reading import read_claims
from posg_sim.evaluation.manifests import manifest_rows
from posg_sim.runs.snapshots import snapshot_of
from posg_sim.suite.dafny_tasks import load_dafny_tasks
from posg_sim.suite.family_files import load_families
from posg_sim.suite.scenario_files import read_scenario
from posg_sim.suite.scenarios import load_scenarios
from tests.support.manifests import MANIFEST, read_manifest_text
from tests.support.places import ROOT

STORED = ROOT / "tests" / "data" / "released" / "86997a9"
CLAIMS = "- agents: 2\n- payoffs: zero_sum\n  says: >\n    Nothing is lost.\n"


def rows(path):
    faults = []
    found = manifest_rows(path, False, faults)
    assert faults == []
    return [(row.candidate, row.reference, row.model, row.payoffs, row.columns) for row in found]


def family(path):
    return [(snapshot_of(one.scenario), one.wordings) for one in load_families([str(path)])[0].purposes]


def policy(path):
    return posg_sim.Policy.load(path, posg_sim.load(STORED / "game.yaml")).to_json()


KINDS = {
    "manifest": (MANIFEST, rows),
    "tabs": (MANIFEST.replace(",", "\t"), rows),
    "claims": ((STORED / "claims.yaml").read_text(), read_claims),
    "bare_list": (CLAIMS, read_claims),
    "one_line": (json.dumps(yaml.safe_load(CLAIMS), separators=",:") + "\n", read_claims),
    "scenario": ((STORED / "scenario.yaml").read_text(), lambda path: snapshot_of(read_scenario(path))),
    "family": ((STORED / "family.yaml").read_text(), family),
    "dafny": ((STORED / "dafny_task.yaml").read_text(), lambda path: load_dafny_tasks([str(path)])),
    "policy": ((STORED / "policy.json").read_text(), policy),
}
PASTED = [
    "```\n@```",
    "~~~text\n@~~~\n",
    "# Your file\n\nHere it is:\n\n```yaml\n@```\n\nNote: it is short.\n- **Names**: as given, mostly.\n",
    "Run this.\n```sh\nposg-sim evaluate --help\n```\nThen save: ````\n@````\nSee https://example.org/a.",
]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "file.yaml"

    return save


@pytest.mark.parametrize("kind", KINDS)
def test_a_fenced_file_reads_like_a_clean_one(saved, kind):
    text, read = KINDS[kind]
    clean = read(saved(text))
    assert clean
    in_a_list = "1. Save this:\n" + "".join(f"   {line}\n" for line in f"```\n{text}```".split("\n"))
    for pasted in (in_a_list, *(form.replace("@", text) for form in PASTED)):
        assert read(saved(pasted)) == clean


@pytest.mark.parametrize("kind", KINDS)
def test_no_data_is_dropped_in_silence(saved, kind):
    text, read = KINDS[kind]
    with pytest.raises(InputError, match="ends inside a code fence"):
        read(saved(f"Here:\n```\n{text}"))
    for more in (f"Or else:\n```\n{text}```\n", text):
        with pytest.raises(InputError, match="outside the code fence of lines 2 to"):
            read(saved(f"```\n{text}```\n{more}"))


@pytest.mark.parametrize("row", ["a.yaml,b.yaml", "a.yaml, b.yaml", "a.yaml", "a\tb", "| a | b |"])
def test_a_row_added_below_the_fence_is_refused(row):
    _, [fault] = read_manifest_text(f"```\n{MANIFEST}```\n{row}\n")
    assert (fault.code, fault.line) == ("outside_fence", 7)


def test_lines_are_those_of_the_file(saved):
    with pytest.raises(GameError) as raised:
        read_claims(saved("<think>\nagents: 3?\n</think>\nHere:\n```yaml\n- agents: 2\n- ordr: [a, b]\n```"))
    assert [(one.code, one.line) for one in raised.value.findings] == [("unknown_key", 7)]
    found, _ = read_manifest_text("A long talk.\n" * 200 + f"```csv\n{MANIFEST}```\n")
    assert [row.line for row in found] == [203, 204, 205]


def test_a_fence_inside_the_data_is_kept(saved):
    scenario = "# See: ```yaml\ndescription: |\n  Like this:\n  ```\n  horizon: 1\n  ```\n"
    for text in (scenario, f"```yaml\n{scenario}```\n"):
        assert read_scenario(saved(text)).description == "Like this:\n```\nhorizon: 1\n```"
    reply = "So:\n```\ncandidate,reference\nx,y\n```"
    [row], _ = read_manifest_text(f'my note, candidate, reference\n"{reply}", a b, c\n')
    assert (row.candidate, row.columns) == ("a b", {"my note": reply})


def test_half_a_fence_is_named(saved):
    with pytest.raises(GameError, match=r"line 5: .* A code fence must stand around all"):
        read_claims(saved(f"{CLAIMS}```\n"))


def test_a_fenced_game_beside_scenarios_is_passed_over(tmp_path):
    for name in ("game.yaml", "claims.yaml"):
        (tmp_path / name).write_text(f"```yaml\n{(STORED / name).read_text()}```\n")
    (tmp_path / "walk.yaml").write_text("```yaml\ndescription: A walk.\n```\n")
    assert [one.name for one in load_scenarios(str(tmp_path))] == ["walk"]


def test_a_markdown_table_is_a_manifest(saved):
    table = "Here:\n\n| candidate | reference |\n|:---|---:|\n| a.yaml | b.yaml |\n"
    assert rows(saved(table)) == [("a.yaml", "b.yaml", "", "", {})]


def test_an_empty_manifest_is_called_empty():
    assert [fault.code for fault in read_manifest_text(" \n")[1]] == ["empty_file"]
