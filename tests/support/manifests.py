"""A manifest to mutate, and what must hold of reading any text as one."""

from posg_sim.base.errors import GameError
from posg_sim.base.spreadsheets import parse_spreadsheet
from posg_sim.base.text_files import normalised
from posg_sim.evaluation.manifests import NEEDS, rows_of

MANIFEST = """candidate,reference,model,payoffs,verdict,why
good/hunt_1.yaml,hunt.yaml,good,ordinal,pass,"ranks kept, numbers not"
good/hunt_2.yaml,hunt.yaml,good,,pass,-1.5
bad/hunt_1.yaml,hunt.yaml,bad,Ordinal,fail,=1+1
"""
UNQUOTED = MANIFEST.replace('"ranks kept, numbers not"', "ranks kept")


def read_manifest_text(text):
    """Its rows and faults. Anything but a `GameError` is raised."""
    text, faults = normalised(text), []
    try:
        rows = rows_of(parse_spreadsheet(text, ["candidate"], NEEDS), False, faults)
    except GameError as error:
        rows, faults = [], list(error.findings)
        assert faults
    assert all(fault.message for fault in faults)
    assert all(1 < row.line <= text.count("\n") + 1 for row in rows)
    if not {*text} & {*'"`~|'}:  # so that a row is a line, and nothing is a fence
        lines = text.split("\n")
        assert all(row.candidate in lines[row.line - 1] for row in rows if lines[row.line - 1].isascii())
        if rows and not faults:
            fenced, _ = read_manifest_text(f"Here:\n```csv\n{text}\n```\nDone, I hope.")
            assert [(row.line + 2, row.candidate) for row in rows] == [
                (row.line, row.candidate) for row in fenced
            ]
    return rows, faults
