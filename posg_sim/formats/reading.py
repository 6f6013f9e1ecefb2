"""Read a game of any format that we know, from a file or from text."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from posg_sim.base import limits
from posg_sim.base.documents import Document
from posg_sim.base.errors import GameError, errors_in, refusal
from posg_sim.base.text_files import normalised, read_text, split_name
from posg_sim.formats.effort import collector_paused
from posg_sim.formats.gambit.efg import parse_efg
from posg_sim.formats.gambit.nfg import parse_nfg
from posg_sim.formats.native.yaml_tree import parse_yaml
from posg_sim.formats.pomdp.reading import parse_pomdp
from posg_sim.formats.replies import take_game
from posg_sim.formats.sniffing import Format, format_of, is_whole_program
from posg_sim.formats.world_model import convert_world_model, is_world_model
from posg_sim.game.audit.auditing import game_from
from posg_sim.game.model import Game, Source

_FORMATS: dict[str, Format] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".efg": "efg",
    ".nfg": "nfg",
    ".dpomdp": "pomdp",
    ".pomdp": "pomdp",
    ".mdp": "pomdp",
    ".posg": "posg",
    ".py": "py",
}
GAME_SUFFIXES = tuple(f"{suffix}{end}" for end in ("", ".gz") for suffix in _FORMATS if suffix != ".py")
"""For scanning folders, with `name.lower().endswith(GAME_SUFFIXES)`. Other files are read as replies."""
_USES_US = re.compile(r"^(?:import|from)[ \t]+posg_sim\b", re.MULTILINE)


def is_program_file(path: Path) -> bool:
    """For scanning folders, in which most .py files are scripts and not games."""
    with suppress(GameError):
        text = read_text(path) if split_name(path)[1] == ".py" else ""
        return is_whole_program(text) and not _USES_US.search(text)
    return False


def read_game(
    path: Path,
    horizon: float | None = None,
    discount: float | None = None,
    zero_sum: bool = False,
    parameters: Mapping[str, float] | None = None,
) -> Game:
    """Raises `GameError`, and nothing else, for a file that is not a valid game."""
    name, suffix = split_name(path)
    with errors_in(path):
        game = _game(read_text(path), _FORMATS.get(suffix), name, horizon, discount, zero_sum, parameters)
    return replace(game, _source=game._source and game._source._replace(path=path))


def game_from_text(
    text: str,
    name: str,
    horizon: float | None = None,
    discount: float | None = None,
    zero_sum: bool = False,
    parameters: Mapping[str, float] | None = None,
) -> Game:
    """A game of any format, alone or inside a model's reply. Raises `GameError` with the findings."""
    limits.FILE_BYTES.check(len(text))
    if stray := re.search("[\ud800-\udfff]", text):
        message = f"U+{ord(stray[0]):04X} is half of a character. Remove it."
        raise refusal(text.count("\n", 0, stray.start()) + 1, "bad_encoding", message)
    return _game(normalised(text), None, name, horizon, discount, zero_sum, parameters)


def game_from_program(
    text: str,
    name: str,
    horizon: float | None = None,
    discount: float | None = None,
    parameters: Mapping[str, float] | None = None,
) -> Game:
    """As if the text were in a .py file."""
    return _game(text, "py", name, horizon, discount, False, parameters)


@collector_paused()
def _game(
    text: str,
    named: Format | None,
    name: str,
    horizon: float | None,
    discount: float | None,
    zero_sum: bool,
    parameters: Mapping[str, float] | None,
) -> Game:
    if not text or text.isspace():
        raise refusal(None, "empty_file", "The file is empty.")
    if named == "py" and format_of(text) not in (None, "py"):
        named = None  # a reply in another format
    whole = text
    text, remarks = take_game(text, in_prose=named is None)
    kind = format_of(text) or named or "yaml"
    if kind == "pomdp" and named in ("posg", "yaml") and not remarks:
        kind = named  # a stray key such as `values` does not outweigh the suffix
    document = partial(_parse, text, kind, horizon, discount, zero_sum, parameters)
    try:
        game = game_from(document(), name, horizon, discount, parameters)
    except GameError as error:
        raise GameError([*error.findings, *remarks]) from None
    # These formats have no rules; ours for states past the horizon are not the author's concern.
    ours = "unused_rule" if kind in ("pomdp", "posg") else None
    findings = (*remarks, *(found for found in game.findings if found.code != ours))
    game = replace(game, findings=findings, _document=document, _source=Source(whole, text, kind))
    return replace(game, _run_again=partial(game_from_program, text, name)) if kind == "py" else game


def _parse(
    text: str,
    kind: Format,
    horizon: float | None,
    discount: float | None,
    zero_sum: bool,
    parameters: Mapping[str, float] | None,
) -> Document:
    if kind == "py":
        from posg_sim.formats.programs.reading import parse_program  # loads the interpreter

        return parse_program(text, horizon, parameters or {})
    if kind == "efg":
        return parse_efg(text)
    if kind == "nfg":
        return parse_nfg(text)
    if kind in ("pomdp", "posg"):
        return parse_pomdp(text, horizon, discount, zero_sum, reward_per_agent=kind == "posg")
    document = parse_yaml(text)
    return convert_world_model(document, horizon) if is_world_model(document.data) else document
