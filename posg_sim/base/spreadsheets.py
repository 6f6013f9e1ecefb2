"""Tables in CSV and TSV files, as people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from posg_sim.base.errors import Finding, InputError, finding_at, refusal
from posg_sim.base.fences import unfenced
from posg_sim.base.names import plain_name
from posg_sim.base.text_files import read_text
from posg_sim.base.validation import suggestion

_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 100
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\u2013", "\u2014")
_ROW = re.compile(r"[^ ]*?(?:[,;\t|][^ ]|\w\.\w++(?:[,;]|$))|\|")  # its first word is no sentence's
_RULE = re.compile(r"[ :|]*+-[ :|-]*+")  # below the header of a Markdown table
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class Spreadsheet:
    header_line: int
    delimiter: str
    titles: list[str]
    body: str

    def column(self, name: str) -> int | None:
        """Its place, however the title is spelled. Raises `GameError` if there are two."""
        places = [at for at, title in enumerate(self.titles) if plain_name(title) == plain_name(name)]
        if len(places) > 1:
            message = f"Two columns are named '{plain_name(name)}'. Rename one."
            raise refusal(self.header_line, "repeated_column", message)
        return places[0] if places else None

    def rows(self, faults: list[Finding]) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and a cell for each title. A row that cannot be read is added to `faults`."""
        reader = _reader(self.body, self.delimiter, strict=True)
        width, header = len(self.titles), [*map(plain_name, self.titles)]
        while True:
            line = self.header_line + reader.line_num + 1
            try:
                cells = _cells(next(reader))
            except StopIteration:
                return
            except csv.Error as error:
                message = f"The row cannot be read ({error}). Check its quotes."
                faults.append(finding_at(line, "bad_csv", message))
                continue
            row = (cells + [""] * width)[:width]
            if any(cells[width:]):
                advice = f"Quote any cell that holds '{self.delimiter}'."
                faults.append(
                    finding_at(line, "bad_csv", f"The row has more cells than the header. {advice}")
                )
            elif self.delimiter == "|" and _RULE.fullmatch("|".join(row)):
                continue
            elif any(row) and [*map(plain_name, row)] != header:  # which comes again where files were joined
                yield line, row


def read_spreadsheet(path: Path, needed: Sequence[str], needs: str) -> Spreadsheet:
    """The header is the first line that names the needed columns. Whatever stands above it is a title.

    `needs` is the sentence that tells users which they are. Raises `InputError`.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path} is a workbook. Save its sheet as CSV, and name that.")
    return parse_spreadsheet(read_text(path), needed, needs)


def parse_spreadsheet(text: str, needed: Sequence[str], needs: str) -> Spreadsheet:
    wanted = set(map(plain_name, needed))

    def is_data(line: str) -> bool:
        return bool(_ROW.match(line)) or any(
            wanted <= {*map(plain_name, cells)} for _, cells in _splits(line)
        )

    if not text.strip():
        raise refusal(None, "empty_file", f"The file is empty. {needs}")
    lines = unfenced(text, is_data).split("\n")
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line)
    nearest: tuple[tuple[int, int], int | None, list[str]] = ((0, 1), None, [])
    for number, line in islice(filled, _LINES_BEFORE_HEADER):
        for delimiter, cells in _splits(line):
            found = wanted.intersection(map(plain_name, cells))
            if found == wanted:
                return Spreadsheet(number, delimiter, cells, "\n".join(lines[number:]))
            if (fit := (len(found), len(cells))) > nearest[0]:
                nearest = fit, number, cells
    _, place, cells = nearest
    lacking = next(name for name in needed if plain_name(name) not in map(plain_name, cells))
    spare = [cell[:40] for cell in cells if plain_name(cell) not in wanted]
    hint = f" {suggestion(lacking, spare)}" if spare else ""
    raise refusal(place, "missing_column", f"There is no column '{lacking}'.{hint} {needs}")


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def single_spaced(cell: str) -> str:
    return " ".join(cell.split())


def _splits(line: str) -> Iterator[tuple[str, list[str]]]:
    """The line's cells by each delimiter."""
    for delimiter in _DELIMITERS:
        yield delimiter, _cells(next(_reader(line[: csv.field_size_limit()], delimiter, strict=False), []))


def _reader(text: str, delimiter: str, strict: bool) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _cells(row: list[str]) -> list[str]:
    """Without padding, invisible marks, and the ="..." with which a spreadsheet keeps a cell as text."""
    visible = (re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", cell)) for cell in row)
    return [re.sub(r'^="(.*)"$', r"\1", cell.strip()) for cell in visible]
