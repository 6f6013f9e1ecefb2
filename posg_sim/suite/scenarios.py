"""Find scenarios: the bundled ones, and users' own files and folders."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from posg_sim.base.errors import InputError
from posg_sim.base.validation import suggestion
from posg_sim.suite.files import BUNDLED, SUFFIXES, bundled_as, bundled_in, files_under, looks_like_path
from posg_sim.suite.hard.drawing import draw_scenarios
from posg_sim.suite.scenario_files import HARD, TRACKS, Scenario, read_scenario, read_scenario_if_one

__all__ = ["HARD", "TRACKS", "Scenario", "bundled_scenarios", "load_scenarios"]

Source: TypeAlias = str | os.PathLike[str]
_TRACK_FOLDERS = {track: BUNDLED / "scenarios" / track for track in TRACKS}
_DRAWN = "the bundled hard track"


def bundled_scenarios() -> dict[str, Path]:
    """Each bundled scenario's file, track by track. Those of the hard track are drawn, and have none."""
    return bundled_in(*(f"scenarios/{track}" for track in TRACKS))


def load_scenarios(sources: Source | Iterable[Source] | None = None) -> tuple[Scenario, ...]:
    """Read files, folders, and bundled scenarios or tracks by name; by default all but the hard track.

    A file that is named twice is read once. Raises `InputError` with the faults of every bad file.
    """
    if sources is None:
        sources = _TRACK_FOLDERS.values()
    elif isinstance(sources, str | os.PathLike):
        sources = [sources]
    found: dict[str, Scenario] = {}
    problems: list[str] = []
    for source in sources:
        for scenario in _read_source(os.fspath(source), problems):
            earlier = found.setdefault(scenario.name, scenario)
            if earlier is not scenario and not _same_file(earlier.path, scenario.path):
                clash = f"the name '{scenario.name}' is also that of {earlier.path or _DRAWN}"
                problems.append(f"{scenario.path or _DRAWN}: {clash}. Give one of them another `name`.")
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))
    return tuple(found.values())


def _same_file(first: Path | None, second: Path | None) -> bool:
    return first.samefile(second) if first and second else first is second


def _read_source(name: str, problems: list[str]) -> list[Scenario]:
    if os.path.exists(name) or looks_like_path(name):
        return _read_path(Path(name), problems)
    bundled = _TRACK_FOLDERS | bundled_scenarios()
    if path := bundled_as(name, bundled):
        return _read_path(path, problems)
    hard = draw_scenarios()
    if named := [one for one in hard if name.replace("-", "_") in (HARD, one.name)]:
        return [one.scenario() for one in named]
    hint = suggestion(name, [*bundled, HARD, *(one.name for one in hard)])
    problems.append(f"{name}: there is no such file, folder, track or bundled scenario. {hint}")
    return []


def _read_path(path: Path, problems: list[str]) -> list[Scenario]:
    is_folder = os.path.isdir(path)
    read = read_scenario_if_one if is_folder else read_scenario
    scenarios = []
    problems_before = len(problems)
    for file in files_under(path) if is_folder else [path]:
        try:
            if scenario := read(file):
                scenarios.append(scenario)
        except InputError as error:
            problems.append(str(error))
    if not scenarios and len(problems) == problems_before:
        problems.append(f"{path}: the folder holds no scenario file ({', '.join(SUFFIXES)}).")
    return scenarios
