"""Tell a game's format from its text."""

import re
from typing import Literal, TypeAlias

from posg_sim.game.schema import GameSpec

Format: TypeAlias = Literal["yaml", "json", "efg", "nfg", "pomdp", "posg", "py"]
"""`pomdp` covers .dpomdp too, and `json` covers rolled-out world models."""

KEYS = "|".join(GameSpec.model_fields)
_OPENINGS: dict[Format, re.Pattern[str]] = {
    "efg": re.compile(r"EFG\s+\d"),
    "nfg": re.compile(r"NFG\s+\d"),
    "json": re.compile(r"\{"),
}
_MARKS: dict[Format, re.Pattern[str]] = {
    "yaml": re.compile(r"^(?:rules|moves|posg)[ \t]*:", re.MULTILINE),
    "pomdp": re.compile(r"^(?:[TOR]|values)[ \t]*:", re.MULTILINE),
}
_ASSIGNED = r"[ \t]*+(?::[^=\n'\"#{]++)?=(?!=)"
_STEP = re.compile(rf"^(?:def[ \t]++step[ \t]*+\(|step{_ASSIGNED})", re.MULTILINE)
_AGENTS = re.compile(rf"^agents{_ASSIGNED}", re.MULTILINE)
_FIRST_WORD = re.compile(r"(?:\s++|#[^\n]*+)*+")


def first_word_at(text: str) -> int:
    """The position after the blank lines and comments at the top."""
    match = _FIRST_WORD.match(text)
    return match.end() if match else 0


def is_whole_program(text: str) -> bool:
    """Whether it defines `step` and `agents` at its top level."""
    return bool(_STEP.search(text) and _AGENTS.search(text))


def format_of(text: str) -> Format | None:
    start = first_word_at(text)
    if opened := next((name for name, opening in _OPENINGS.items() if opening.match(text, start)), None):
        return opened
    if is_whole_program(text):  # whose docstring or annotations may hold another format's mark
        return "py"
    marked = (name for name, mark in _MARKS.items() if mark.search(text))
    return next(marked, "py" if _STEP.search(text) or _AGENTS.search(text) else None)
