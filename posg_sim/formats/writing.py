"""Save a game in the format that the file's suffix names."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from posg_sim.base.errors import GameError, InputError, LimitError
from posg_sim.base.text_files import file_errors, split_name, write_text
from posg_sim.formats.gambit.writing import efg_text, nfg_text
from posg_sim.formats.native.writing import json_text, yaml_text
from posg_sim.formats.pomdp.writing import dpomdp_text, pomdp_text, posg_text
from posg_sim.formats.reading import read_game
from posg_sim.game.model import Game

_WRITERS: dict[str, Callable[[Game], str]] = {
    ".yaml": yaml_text,
    ".yml": yaml_text,
    ".json": json_text,
    ".efg": efg_text,
    ".nfg": nfg_text,
    ".dpomdp": dpomdp_text,
    ".posg": posg_text,
    ".pomdp": pomdp_text,
}


def save(game: Game, path: str | os.PathLike[str]) -> None:
    """Write a file that loads as an equivalent game; a further .gz compresses it.

    Raises `InputError`, and leaves any earlier file as it was, if the format cannot hold the game.
    """
    target = Path(path)
    if not isinstance(game, Game):
        raise InputError(f"save takes a game from load or build, not {type(game).__name__}.")
    if split_name(target)[1] == ".py":
        raise InputError(f"{target}: a game cannot be written as a program. Name a .yaml file.")
    if (writer := _WRITERS.get(split_name(target)[1])) is None:
        raise InputError(f"{target}: the name must end in one of {', '.join(_WRITERS)}, with or without .gz.")
    try:
        text = writer(game)
        _check_readable(text, split_name(target)[1])
    except InputError as error:
        raise type(error)(f"{target}: {error}") from None
    write_text(target, text)


def _check_readable(text: str, suffix: str) -> None:
    """A game can be within every limit while its text in another format is not."""
    try:
        with file_errors(Path(tempfile.gettempdir()), "written"), tempfile.TemporaryDirectory() as folder:
            write_text(path := Path(folder, f"game{suffix}"), text)
            read_game(path)
    except GameError as error:
        first = next(finding for finding in error.findings if finding.severity == "error")
        kind = LimitError if first.code == "too_large" else InputError
        raise kind(f"this file could not be read back. {first.message} Or write another format.") from None
