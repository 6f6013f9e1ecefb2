"""Explore a program in the sandbox, and make a document of the plain data that comes out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from posg_sim.base import limits
from posg_sim.base.documents import Document, Fault, Place, as_mapping
from posg_sim.base.errors import Finding, GameError, Severity, refusal
from posg_sim.base.numbers import is_infinite, parse_number
from posg_sim.formats.programs import sandbox
from posg_sim.formats.programs.causes import ENDLESS, cause_of
from posg_sim.formats.programs.text import definitions, with_parameters, without_random
from posg_sim.game.building import LIMITS, Explored, check_horizon, explorer_finding

STATES = limits.Limit("PROGRAM_STATES", 100_000, "states")

_MOST_ALIKE = 5
_UNUSED = (
    "It is in no reward or probability that is given as text, such as '2 * cost'. "
    "Where the program computes with it, comparisons hold it at this value."
)


class _Refusal(BaseModel):
    code: str
    message: str
    guess: tuple[str, list[str]] | None


class _Progress(BaseModel):
    where: str = ""
    states: int = 0
    fault: _Refusal | None = None


@dataclass(frozen=True)
class _Program(Explored):
    """A finding has the line that defines its function or value. Which line gave a rule is not known."""

    defined: Mapping[str, int] = field(default_factory=dict)

    def finding(self, place: Place, code: str, message: str, severity: Severity = "error") -> Finding:
        found = super().finding(place, code, _UNUSED if code == "unused_parameter" else message, severity)
        return _placed(found, self.defined)

    def located(self, faults: Iterable[Fault]) -> list[Finding]:
        """One slip in `step` shows in every call, so only the first few of a kind are kept."""
        kinds = defaultdict(list)
        for fault in faults:
            kinds[fault.place[:1], fault.code].append(fault)
        kept: list[Fault] = []
        for alike in kinds.values():
            kept += alike[:_MOST_ALIKE]
            if (more := len(alike) - _MOST_ALIKE) > 0:
                kept[-1] = replace(kept[-1], message=f"{kept[-1].message} There are {more:,} more like it.")
        return super().located(kept)

    def lines_of(self, place: Place) -> set[int]:
        return {
            self.defined[key] for key in ("horizon", "discount") if place == (key,) and key in self.defined
        }


def parse_program(text: str, horizon: float | None, parameters: Mapping[str, float]) -> Document:
    defined = definitions(text)
    held_to = LIMITS | {"STATES": min(STATES, limits.STATES, key=lambda limit: limit.value)}
    values = _numbers(parameters)
    source = without_random(with_parameters(text, values))
    with sandbox.opened() as box:
        try:
            most = {name: limit.value for name, limit in held_to.items()}
            box.run(f"{sandbox.our_code()}\nprogram = Program(most)", most=most)
            settings = _data(box.run("program.define(source)", source=source))
            _check_set(values, as_mapping(settings.get("parameters")))
            steps = _horizon(settings, horizon, defined)
            data = _data(box.run("program.explore(horizon)", horizon=steps))
        except sandbox.Stop as stop:
            raise GameError([_placed(_finding(stop, _progress(box), held_to), defined)]) from None
    return _Program(settings | data, defined=defined)


def _numbers(parameters: Mapping[Any, object]) -> dict[str, float]:
    """The audit reports what is left out."""
    numbers = {}
    for name, value in parameters.items():
        with suppress(ValueError):
            numbers[str(name)] = parse_number(value)
    return numbers


def _check_set(values: Mapping[str, float], declared: Mapping[str, object]) -> None:
    for name, value in _numbers(declared).items():
        if values.get(name, value) != value:
            message = f"'{name}' cannot be set. Define it once, in `parameters = {{...}}` at the top level."
            raise GameError([Finding("wrong_type", "error", "parameters", message)])


def _horizon(settings: dict[str, Any], given: float | None, defined: Mapping[str, int]) -> float:
    if given is None and "horizon" not in settings:
        message = "'horizon' is required. Define it at the top level of the program."
        raise GameError([Finding("missing_key", "error", "horizon", message)])
    horizon: Any = settings["horizon"] if given is None else given
    if is_infinite(horizon):
        return float("inf")
    if isinstance(horizon, float) and horizon.is_integer():
        horizon = int(horizon)
    try:
        check_horizon(horizon)
    except GameError as error:
        raise GameError(
            _placed(found, defined if given is None else {}) for found in error.findings
        ) from None
    return int(horizon)


def _data(answer: object) -> dict[str, Any]:
    cause = "it is not a mapping"
    if isinstance(answer, str):
        limits.FILE_BYTES.check(len(answer))
        try:
            if isinstance(data := from_json(answer), dict):
                return data
        except ValueError as error:
            cause = str(error).partition(" at line")[0]
    raise refusal(None, "wrong_type", f"What the program gave is not plain data: {cause}.")


def _progress(box: sandbox.Sandbox) -> _Progress:
    """A sandbox that was stopped may no longer answer."""
    try:
        return _Progress.model_validate(_data(box.run("program.progress()")))
    except (sandbox.Stop, GameError, ValidationError, RuntimeError):
        return _Progress()


def _finding(stop: sandbox.Stop, progress: _Progress, held_to: Mapping[str, limits.Limit]) -> Finding:
    if fault := progress.fault:
        found = explorer_finding(progress.where, held_to, fault.code, fault.message, fault.guess)
        return replace(found, message=f"{found.message} {ENDLESS}") if fault.message == "STATES" else found
    code, message = cause_of(stop, progress.states)
    return Finding(code, "error", progress.where or "file", message, stop.line)


def _placed(found: Finding, defined: Mapping[str, int]) -> Finding:
    line = found.line or defined.get(re.split(r"\W", found.where, maxsplit=1)[0])
    if line is None:
        return found
    where = f"line {line}" if found.where == "file" else f"line {line}, {found.where}"
    return replace(found, where=where, line=line)
