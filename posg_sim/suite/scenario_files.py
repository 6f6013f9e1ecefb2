"""The scenario format: a description, with a reference or claims to judge a game by."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import Field

from posg_sim.base import versions
from posg_sim.base.documents import Document, Fault, as_mapping, path_text
from posg_sim.base.errors import GameError, InputError, finding_at
from posg_sim.base.text_files import split_name
from posg_sim.base.validation import check_types, suggestion
from posg_sim.claims.reading import claims_from
from posg_sim.claims.schema import KINDS, Claim, SomeNames
from posg_sim.comparison.records import Payoffs
from posg_sim.comparison.verdicts import PAYOFF_STANDARDS
from posg_sim.formats.pasted import read_document
from posg_sim.formats.reading import read_game
from posg_sim.formats.world_model import is_world_model
from posg_sim.game.audit.auditing import game_from
from posg_sim.game.model import Game
from posg_sim.game.schema import Horizon, Name, Number, Part
from posg_sim.suite.files import bundled_as
from posg_sim.suite.loading import bundled_games

TRACKS = ("game", "situational", "cultural")  # those that are files, and the default suite
HARD = "hard"

_SLOT = "{country}"
_COUNTRY_PHRASE = re.compile(r"(\s?)\[([^\[\]]*\{country\}[^\[\]]*)\]")
_REFERENCE = ("reference",)


@dataclass(frozen=True, eq=False)
class Scenario:
    """A description to write a game from, and what to judge that game by.

    `description` names no country. `template` is the text with its slot for one, if it has a slot.
    """

    name: str
    track: str
    description: str
    reference: Game | None = None
    claims: tuple[Claim, ...] = ()
    template: str | None = None
    path: Path | None = None
    payoffs: Payoffs | None = None  # the standard that games are held to
    names: dict[str, list[str]] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)  # what its results are counted by

    @property
    def synonyms(self) -> dict[str, list[str]]:
        """Its own `names`, and those that all its claims share."""
        first = self.claims[0].names if self.claims else {}
        shared = (name for name in first if all(one.names.get(name) == first[name] for one in self.claims))
        return {name: list(first[name]) for name in shared} | self.names

    def named(self, country: str) -> str:
        """The description set in a country, which is written as it stands in a sentence: "the Gambia"."""
        if self.template is None:
            raise InputError(f"The scenario '{self.name}' has no slot for a country, such as [in {_SLOT}].")
        if not country.strip():
            raise InputError("A country's name cannot be empty.")
        filled = country.strip()
        return _COUNTRY_PHRASE.sub(lambda phrase: phrase[1] + phrase[2].replace(_SLOT, filled), self.template)


class _ScenarioSpec(Part):
    posg_scenario: Number = versions.FIRST
    name: Name | None = None
    track: Name | None = None
    description: str
    reference: Any = None
    horizon: Horizon | None = None
    discount: Annotated[Number, Field(gt=0, le=1)] | None = None
    claims: Any = None
    payoffs: Name | None = None
    names: dict[Name, SomeNames] = Field(default_factory=dict)
    tags: dict[Name, Name] = Field(default_factory=dict)


def read_scenario(path: Path) -> Scenario:
    """Raises `GameError` with every fault of the file, each with its line and place."""
    if scenario := read_scenario_if_one(path):
        return scenario
    message = (
        "This is a game or a list of claims. A scenario has a 'description', and its game as 'reference'."
    )
    raise GameError([finding_at(None, "not_a_scenario", message)], str(path))


def read_scenario_if_one(path: Path) -> Scenario | None:
    """As `read_scenario`, but None for a game or a file of claims, which may lie beside scenarios."""
    try:
        document = read_document(path)
        return None if _is_game_or_claims(document.data) else scenario_from(document, path)
    except GameError as error:
        raise GameError(sorted(error.findings, key=lambda finding: finding.line or 0), str(path)) from None


def _is_game_or_claims(data: object) -> bool:
    if isinstance(data, list):
        return any(as_mapping(entry).keys() & KINDS for entry in data)
    keys = as_mapping(data).keys()
    if keys & {versions.SCENARIO.key, "track", "reference"}:
        return False
    if "claims" in keys:
        return keys <= {"claims", versions.CLAIMS.key}
    return bool(keys & {"posg", "agents"}) or is_world_model(data)


def scenario_from(document: Document, path: Path) -> Scenario:
    spec, faults = _readable_part(document)
    name = spec.name or split_name(path)[0]
    findings = document.located(faults)
    reference: Game | None = None
    claims: tuple[Claim, ...] = ()
    try:
        reference = _reference(spec, name, document, path.parent)
    except GameError as error:
        findings += error.findings
    try:
        claims = claims_from(document, ("claims",))
    except GameError as error:
        findings += error.findings
    if findings:
        raise GameError(findings)

    text = spec.description.strip()
    template = text if _COUNTRY_PHRASE.search(text) else None
    track = spec.track or ("game" if reference else "cultural" if template else "situational")
    neutral = _COUNTRY_PHRASE.sub("", text).strip()
    claims = tuple(
        claim.model_copy(update={"names": spec.names | claim.names}) if spec.names else claim
        for claim in claims
    )
    names = spec.names
    if not claims:  # which would hold the list's own names
        names = _names_among(spec.claims) | names
    payoffs = cast(Payoffs | None, spec.payoffs)
    return Scenario(name, track, neutral, reference, claims, template, path, payoffs, names, spec.tags)


def _names_among(entries: Any) -> dict[str, list[str]]:
    """Of a list of claims that has passed its checks."""
    given = (Claim.model_validate(entry).names for entry in entries or ())
    return {name: others for names in given for name, others in names.items()}


def _readable_part(document: Document) -> tuple[_ScenarioSpec, list[Fault]]:
    """The scenario without its ill-typed keys, so that the rest is checked too, and the faults found."""
    spec, faults = check_types(_ScenarioSpec, document.data)
    if not isinstance(document.data, dict):
        raise GameError(document.located(faults))
    faulty = {fault.place[0] for fault in faults}
    if spec is None:
        sound = {key: value for key, value in document.data.items() if key not in faulty}
        spec = _ScenarioSpec.model_validate({"description": ""} | sound)
    if unknown := versions.SCENARIO.faults(document.data):
        raise GameError(document.located(unknown))
    found = [*_check_fields(spec), *_check_description(spec)]
    return spec, faults + [fault for fault in found if fault.place[0] not in faulty]


def _check_fields(spec: _ScenarioSpec) -> Iterator[Fault]:
    if spec.name and not re.fullmatch(r"\w[\w .-]{0,99}", spec.name):
        message = "A scenario's name is up to 100 letters, digits, spaces, dots, hyphens and underscores."
        yield Fault(("name",), "bad_name", message)
    if spec.track and spec.track not in (*TRACKS, HARD):
        message = f"There is no track '{spec.track}'. {suggestion(spec.track, (*TRACKS, HARD))}"
        yield Fault(("track",), "unknown_name", message)
    if spec.payoffs and spec.payoffs not in PAYOFF_STANDARDS:
        message = (
            f"There is no payoff standard '{spec.payoffs}'. {suggestion(spec.payoffs, PAYOFF_STANDARDS)}"
        )
        yield Fault(("payoffs",), "unknown_name", message)
    if spec.reference is None:
        if spec.track in ("game", HARD):
            yield Fault(
                ("track",), "missing_key", f"A scenario of the {spec.track} track needs a 'reference'."
            )
        for key in ("horizon", "discount"):
            if getattr(spec, key) is not None:
                yield Fault((key,), "missing_key", f"'{key}' applies to a 'reference', and there is none.")


def _check_description(spec: _ScenarioSpec) -> Iterator[Fault]:
    place = ("description",)
    neutral = _COUNTRY_PHRASE.sub("", spec.description)
    if not neutral.strip():
        yield Fault(place, "empty_text", "The description is empty. Say what is to be modelled.")
    elif _SLOT in neutral:
        message = f"Put {_SLOT} in brackets with the words that go when no country is named: [in {_SLOT}]."
        yield Fault(place, "bad_slot", message)
    elif spec.track == "cultural" and neutral == spec.description:
        yield Fault(place, "bad_slot", f"A cultural scenario needs a slot, such as [in {_SLOT}].")


def _reference(spec: _ScenarioSpec, name: str, document: Document, folder: Path) -> Game | None:
    """Raises `GameError` with findings that are placed in the scenario's file."""
    if spec.reference is None:
        return None
    if isinstance(spec.reference, dict):
        part = partial(document.part, _REFERENCE, spec.reference)
        try:
            return replace(game_from(part(), name, spec.horizon, spec.discount), _document=part)
        except GameError as error:  # one about the game's size has no place of its own
            whole = f"file, {path_text(part().root)}"
            placed = [one if one.line else replace(one, where=whole) for one in error.findings]
            raise GameError(placed) from None
    file = _reference_file(spec.reference, document, folder)
    try:
        return read_game(file, spec.horizon, spec.discount)
    except InputError as error:
        causes = str(error).splitlines()
        raise GameError(document.finding(_REFERENCE, "bad_reference", cause) for cause in causes) from None


def _reference_file(name: object, document: Document, folder: Path) -> Path:
    if not isinstance(name, str):
        message = "Expected a game, the path of a game's file, or the name of a bundled game."
        raise GameError([document.finding(_REFERENCE, "wrong_type", message)])
    beside = folder / name.replace("\\", "/")
    if os.path.isfile(beside) or Path(name).suffix or "/" in name:
        return beside
    bundled = bundled_games()
    if file := bundled_as(name, bundled):
        return file
    message = f"'{name}' is neither a file beside this one nor a bundled game. {suggestion(name, bundled)}"
    raise GameError([document.finding(_REFERENCE, "bad_reference", message)])
