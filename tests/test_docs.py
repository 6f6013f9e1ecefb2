"""The manual's snippets run, its links lead somewhere, and its lists are whole."""

import re
import shlex

import pytest

from posg_sim.cli.app import COMMANDS
from tests.support.commands import run
from tests.support.games import game_of
from tests.support.places import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each fenced block's language, the name of the file that it stands for, and its text."""
    fence = r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```'
    return re.findall(fence, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def replay(session):
    """Each command must print the lines that follow it, of which `...` stands for any."""
    for command, shown in re.findall(r"^\$ posg-sim (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        finished = run(*(ROOT / word if word.startswith("tests/") else word for word in shlex.split(command)))
        assert finished.status in ((0, 1) if command.startswith("diff") else (0,)), finished.err
        if shown:
            pattern = "(?:.*\n)*".join(map(re.escape, shown.split("...\n")))
            assert re.fullmatch(pattern, finished.out), finished.out


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, title, text in blocks(page):
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, str(page), "exec"), namespace)
        elif language == "console":
            replay(text)


def test_the_formats_examples_pass_the_strict_audit():
    assert [game_of(text).findings for _, _, text in blocks(ROOT / "docs" / "format.md")] == [(), ()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_every_limit_is_listed_with_its_default():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "posg_sim").rglob("*.py"))
    defined = {name: int(default) for name, default in re.findall(r'Limit\(\s*"(\w+)",\s*([\d_]+)', source)}
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", (ROOT / "docs" / "limits.md").read_text(), re.MULTILINE)
    assert {name: int(default.replace(",", "")) for name, default in rows} == defined


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_listed(command):
    finished = run(command, "--help")
    assert (finished.status, finished.out.startswith(f"Usage: posg-sim {command}")) == (0, True)
    assert re.search(rf"^\| [^|]*`{command}`", (ROOT / "docs" / "cli.md").read_text(), re.MULTILINE)
