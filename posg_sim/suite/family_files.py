"""The family format, version 1: purposes that differ in one fact, each in several wordings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from posg_sim.base import versions
from posg_sim.base.documents import Document, as_mapping
from posg_sim.base.errors import GameError, InputError, errors_in
from posg_sim.base.names import plain_name
from posg_sim.base.text_files import split_name
from posg_sim.base.validation import check_types, suggestion
from posg_sim.formats.pasted import read_document
from posg_sim.game.schema import Name, Number, Part
from posg_sim.suite.files import bundled_in, looks_like_path
from posg_sim.suite.scenario_files import Scenario, scenario_from
from posg_sim.suite.scenarios import TRACKS, bundled_scenarios, load_scenarios

_OF_SCENARIOS = "scenarios"


@dataclass(frozen=True)
class Purpose:
    """The scenario has the purpose's name, reference and claims, and its first wording."""

    scenario: Scenario
    wordings: tuple[str, ...]


@dataclass(frozen=True)
class Family:
    """`agent` is the one whose value is studied, if that is known."""

    name: str
    purposes: tuple[Purpose, ...]
    agent: str | None = None


class _PurposeSpec(Part):
    wordings: Annotated[list[str], Field(min_length=1)]
    reference: Any = None
    horizon: Any = None
    discount: Any = None
    claims: Any = None


class _FamilySpec(Part):
    posg_family: Number = versions.FIRST
    name: Name | None = None
    agent: Name | None = None
    purposes: Annotated[dict[Name, _PurposeSpec], Field(min_length=1)]


def bundled_families() -> dict[str, Path]:
    return bundled_in("families")


def load_families(sources: Sequence[str] = ()) -> tuple[Family, ...]:
    """Family files and bundled names; by default all that are bundled.

    Any other source is of scenarios, which together are the purposes of one more family.
    """
    files = {source: _family_file(source) for source in sources} or bundled_families()
    families = []
    for path in dict.fromkeys(filter(None, files.values())):
        with errors_in(path):
            families.append(_read_family(path))
    if others := [source for source, path in files.items() if path is None]:
        purposes = tuple(Purpose(scenario, (scenario.description,)) for scenario in load_scenarios(others))
        families.append(Family(_OF_SCENARIOS, purposes, _first_agent(purposes)))
    names = [family.name for family in families]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two families are named '{repeated[0]}'. Give one of them another `name`.")
    return tuple(families)


def _family_file(source: str) -> Path | None:
    if os.path.isfile(source):
        with errors_in(source):
            keys = as_mapping(read_document(Path(source)).data).keys()
        return Path(source) if keys & {versions.FAMILY.key, "purposes"} else None
    if os.path.exists(source) or looks_like_path(source):
        return None
    bundled, name = bundled_families(), source.replace("-", "_")
    if name not in (*bundled, *TRACKS, *bundled_scenarios()):
        raise InputError(f"{source}: there is no such file or bundled family. {suggestion(source, bundled)}")
    return bundled.get(name)


def _read_family(path: Path) -> Family:
    """Raises `GameError` with the file's faults, each with its line and place."""
    document = read_document(path)
    spec, faults = check_types(_FamilySpec, document.data)
    if spec is not None and not document.findings:
        faults = versions.FAMILY.faults(document.data)
    findings = document.located(faults)
    if spec is None or findings:
        raise GameError(findings)
    purposes = []
    for name, purpose in spec.purposes.items():
        try:
            purposes.append(_purpose_from(name, purpose, document, path))
        except GameError as error:
            findings += error.findings
    for reference in filter(None, (purpose.scenario.reference for purpose in purposes)):
        if spec.agent and plain_name(spec.agent) not in map(plain_name, reference.agents):
            message = f"A reference has no agent '{spec.agent}'. {suggestion(spec.agent, reference.agents)}"
            findings.append(document.finding(("agent",), "unknown_name", message))
    if findings:
        raise GameError(dict.fromkeys(findings))
    return Family(spec.name or split_name(path)[0], tuple(purposes), spec.agent or _first_agent(purposes))


def _purpose_from(name: str, spec: _PurposeSpec, document: Document, path: Path) -> Purpose:
    place = ("purposes", name)
    wordings = tuple(wording.strip() for wording in spec.wordings)
    for index, wording in enumerate(wordings):
        if not wording or wording in wordings[:index]:
            message = "This wording is empty, or repeats an earlier one."
            raise GameError([document.finding((*place, "wordings", index), "bad_wording", message)])
    standards = {key: value for key, value in spec if key != "wordings" and value is not None}
    scenario = scenario_from(document.part(place, {"description": wordings[0], **standards}), path)
    return Purpose(replace(scenario, name=name), wordings)


def _first_agent(purposes: Sequence[Purpose]) -> str | None:
    references = filter(None, (purpose.scenario.reference for purpose in purposes))
    return next((reference.agents[0] for reference in references), None)
