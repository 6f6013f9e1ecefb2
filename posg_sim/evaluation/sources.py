"""Candidates that need no model: users' files and folders, and those that come with the package."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import posg_sim.suite
from posg_sim.base.errors import GameError, InputError
from posg_sim.base.text_files import read_text, split_name
from posg_sim.claims.reading import read_claims
from posg_sim.evaluation.judging import Settings
from posg_sim.evaluation.measures import CHANGED
from posg_sim.formats.openspiel.reading import is_openspiel
from posg_sim.formats.reading import GAME_SUFFIXES, is_program_file
from posg_sim.generation.generating import Method
from posg_sim.generation.sampling import stages_of
from posg_sim.runs.candidates import Candidate
from posg_sim.runs.exchanges import Reply
from posg_sim.runs.journal import digest
from posg_sim.suite.candidates import changed_candidates
from posg_sim.suite.loading import audit, bundled_games, load
from posg_sim.suite.scenarios import Scenario, bundled_scenarios

_CANDIDATE_SUFFIXES = (*GAME_SUFFIXES, ".txt", ".md")  # the last two hold models' replies
_RECORDED = Path(posg_sim.suite.__file__).parent / "recorded"


class Recording(TypedDict):
    """One model's bundled first passes."""

    model: str
    origin: str
    how: str
    method: NotRequired[dict[str, Any]]  # the fields of `Method`
    replies: dict[str, dict[str, Any]]  # by scenario: the digest of the `prompt`, the `reply`, any `repairs`


@cache
def recordings() -> tuple[Recording, ...]:
    return tuple(json.loads(read_text(path)) for path in sorted(_RECORDED.glob("*.json")))


def bundled_candidates(scenarios: Sequence[Scenario]) -> Iterator[Candidate]:
    """Only for scenarios whose description is the one that the candidates answer."""
    for recording in recordings():
        method = Method(**recording.get("method", {}))
        for scenario in scenarios:
            recorded = recording["replies"].get(scenario.name)
            if recorded and recorded["prompt"] == digest(method.opening(scenario.description)):
                replies = [Reply(**reply) for reply in (recorded["reply"], *recorded.get("repairs", ()))]
                yield from stages_of(replies, method, recording["model"], scenario, 1, recording["origin"])
    bundled = bundled_scenarios()
    unchanged = {scenario.name for scenario in scenarios if scenario.path == bundled.get(scenario.name)}
    for name, path in changed_candidates():
        if name in unchanged:
            yield Candidate(f"changed/{name}/{path.name}", name, read_text(path), labels={"origin": CHANGED})


def with_standards(
    scenario: Scenario, reference: str | None, claims: str | None, settings: Settings
) -> Scenario:
    if reference is not None:
        game = load(reference, settings.horizon, settings.discount, settings.zero_sum)
        scenario = replace(scenario, reference=game, description=scenario.description or game.description)
    return scenario if claims is None else replace(scenario, claims=read_claims(claims))


def candidates_in(sources: Iterable[str], reference: str | None, claims: str | None) -> list[str]:
    """A folder gives its games and replies, at any depth, but not the reference or the claims."""
    standards = {Path(source).resolve() for source in (reference, claims) if source}
    return list(dict.fromkeys(name for source in sources for name in _candidates_in(source, standards)))


def _candidates_in(source: str, standards: set[Path]) -> Iterator[str]:
    if not os.path.isdir(source):
        yield source
        return
    files = [
        path
        for path in sorted(Path(source).rglob("*"))
        if not any(part.startswith(".") for part in path.relative_to(source).parts)
        and not path.is_dir()
        and (path.name.lower().endswith(_CANDIDATE_SUFFIXES) or is_program_file(path))
        and path.resolve() not in standards
    ]
    if not files:
        raise InputError(f"{source}: the folder holds no game files (such as .yaml, .json, .efg or .txt).")
    yield from map(str, files)


def file_candidates(names: Iterable[str], scenarios: Sequence[Scenario]) -> Iterator[Candidate]:
    return (file_candidate(name, scenario_for(name, scenarios)) for name in names)


def file_candidate(name: str, scenario: str) -> Candidate:
    candidate = Candidate(name, scenario, None)
    if is_openspiel(name):
        return candidate
    path = Path(name) if os.path.isfile(name) else bundled_games().get(name.replace("-", "_"), Path(name))
    try:
        return replace(candidate, text=read_text(path))
    except GameError:
        return replace(candidate, findings=audit(name).to_json()["findings"])


def scenario_for(name: str, scenarios: Sequence[Scenario]) -> str:
    """The only one, or the one that the file or its folder is named after, perhaps with a number."""
    known = [scenario.name for scenario in scenarios]
    if len(known) == 1:
        return known[0]
    stem = split_name(Path(name))[0]
    for guess in (stem, stem.rstrip("0123456789").rstrip("-_ ."), Path(name).absolute().parent.name):
        if guess in known:
            return guess
    raise InputError(f"{name}: neither the file nor its folder is named after one of the scenarios.")
