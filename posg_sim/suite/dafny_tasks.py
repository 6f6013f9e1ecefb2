"""The format of Dafny tasks, version 1: a rule in words, and the signature of a method that follows it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from posg_sim.base import versions
from posg_sim.base.documents import Fault
from posg_sim.base.errors import GameError, InputError
from posg_sim.base.text_files import split_name
from posg_sim.base.validation import check_types, suggestion
from posg_sim.formats.pasted import read_document
from posg_sim.game.schema import Name, Names, Number, Part
from posg_sim.suite.files import BUNDLED, SUFFIXES, bundled_as, bundled_in, files_under

PREDICATE = "Spec"
SIGNATURE_FORM = "Write `method Name(a: int, b: bool) returns (c: int)`, with the types int, nat and bool."

_NAME = r"[A-Za-z][\w']*"
_SIGNATURE = re.compile(rf"\s*method\s+({_NAME})\s*\(([^()]+)\)\s*returns\s*\(([^()]+)\)\s*", re.ASCII)
_PARAMETER = re.compile(rf"\s*({_NAME})\s*:\s*(int|nat|bool)\s*", re.ASCII)
_VALUES = {"int": r"0|-?[1-9][0-9]{0,30}", "nat": r"0|[1-9][0-9]{0,30}", "bool": "true|false"}


@dataclass(frozen=True)
class Rule:
    """`inputs` and `outputs` map names to types. A probe is a value for each input, as Dafny spells it."""

    method: str
    inputs: dict[str, str]
    outputs: dict[str, str]
    requires: Sequence[str] = ()
    probes: Sequence[Sequence[str]] = ()

    @property
    def parameters(self) -> dict[str, str]:
        return self.inputs | self.outputs

    @property
    def signature(self) -> str:
        return f"method {self.method}({self.typed(self.inputs)}) returns ({self.typed(self.outputs)})"

    @property
    def precondition(self) -> str:
        return "".join(f"\n  requires {condition}" for condition in self.requires)

    @staticmethod
    def typed(parameters: dict[str, str]) -> str:
        return ", ".join(f"{name}: {kind}" for name, kind in parameters.items())


@dataclass(frozen=True)
class DafnyTask:
    name: str
    description: str
    rule: Rule


class _TaskSpec(Part):
    posg_dafny_task: Number = versions.FIRST
    name: Name | None = None
    description: Name
    signature: Name
    requires: Names = Field(default_factory=list)
    probes: list[list[Name]] = Field(default_factory=list)


def rule_of(
    signature: str, requires: Sequence[str] = (), probes: Sequence[Sequence[str]] = ()
) -> Rule | None:
    """None unless the signature has `SIGNATURE_FORM`, with each name once."""
    if not (parts := _SIGNATURE.fullmatch(signature)):
        return None
    sides = [[_PARAMETER.fullmatch(one) for one in side.split(",")] for side in parts.groups()[1:]]
    inputs, outputs = ({found[1]: found[2] for found in side if found} for side in sides)
    if len(inputs | outputs) < sum(map(len, sides)):
        return None
    return Rule(parts[1], inputs, outputs, requires, probes)


def load_dafny_tasks(sources: Iterable[str] | None = None) -> tuple[DafnyTask, ...]:
    """Read files, folders and bundled tasks by name; by default all bundled ones."""
    paths = [path.resolve() for source in sources or [str(BUNDLED / "dafny")] for path in _paths_of(source)]
    tasks: dict[str, DafnyTask] = {}
    problems = []
    for path in dict.fromkeys(paths):
        try:
            task = _read_task(path)
        except GameError as error:
            problems.append(str(GameError(error.findings, str(path))))
            continue
        if tasks.setdefault(task.name, task) is not task:
            problems.append(f"{path}: another task is called '{task.name}'. Give one of them another `name`.")
    if problems:
        raise InputError("\n".join(problems))
    return tuple(tasks.values())


def _paths_of(source: str) -> list[Path]:
    if os.path.isdir(source):
        if not (files := files_under(Path(source))):
            raise InputError(f"{source}: the folder holds no task file ({', '.join(SUFFIXES)}).")
        return files
    if os.path.exists(source):
        return [Path(source)]
    bundled = bundled_in("dafny")
    if path := bundled_as(source, bundled):
        return [path]
    raise InputError(f"{source}: there is no such file, folder or Dafny task. {suggestion(source, bundled)}")


def _read_task(path: Path) -> DafnyTask:
    document = read_document(path)
    spec, faults = check_types(_TaskSpec, document.data)
    rule = None
    if spec:
        probes = [[value.lower() for value in probe] for probe in spec.probes]
        rule = rule_of(spec.signature, [" ".join(condition.split()) for condition in spec.requires], probes)
        faults = [*versions.DAFNY_TASK.faults(document.data), *_faults(rule)]
    if spec is None or rule is None or faults or document.findings:
        raise GameError(document.located(faults))
    return DafnyTask(spec.name or split_name(path)[0], spec.description, rule)


def _faults(rule: Rule | None) -> Iterator[Fault]:
    if rule is None:
        yield Fault(("signature",), "bad_signature", SIGNATURE_FORM)
        return
    patterns = [_VALUES[kind] for kind in rule.inputs.values()]
    for index, probe in enumerate(rule.probes):
        if len(probe) != len(patterns) or not all(map(re.fullmatch, patterns, probe)):
            message = f"Give a value for each of {rule.typed(rule.inputs)}."
            yield Fault(("probes", index), "bad_probe", message)
