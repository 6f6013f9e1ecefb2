"""The run folder: its manifest, its lock, and the refusal to resume with other settings."""

import json
import platform
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from filelock import FileLock, Timeout

from posg_sim.base import versions
from posg_sim.base.documents import as_mapping
from posg_sim.base.errors import GameError, InputError
from posg_sim.base.text_files import file_errors, read_text, replacing
from posg_sim.runs.exchanges import Usage
from posg_sim.runs.journal import read_records, write_records

MANIFEST = "run.json"
REQUESTS = "requests.jsonl"
SCENARIOS = "scenarios.jsonl"
CANDIDATES = "candidates.jsonl"
RESULTS = "results.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"

_LOCK = ".lock"
_INPUTS = (SCENARIOS, CANDIDATES)
_PACKAGES = ("posg-sim", "numpy", "scipy", "numba", "open_spiel", "pettingzoo", "openai", "distributed")
_DEFAULT_PARENT = Path("posg-runs")
_MOST_DIFFERENCES = 5


class Notes(TypedDict, total=False):
    """What a run may add to its manifest as it goes."""

    origins: dict[str, str]  # by model: how its bundled replies were made
    scoring: dict[str, Any]  # the fields of an evaluation's `Settings`
    budget: dict[str, Any]  # the fields of `ResourceLimits`
    scoring_versions: dict[str, str]
    raised_max_tokens: list[int]  # the higher limits under which cut-off replies were asked for again
    design: Any  # of a study: what each scenario stands for
    response: str  # of a variance study
    level: float  # of a framing study


class Manifest(Notes):
    posg_run: int
    kind: str
    created: str
    settings: dict[str, Any]  # each kind of run has its own
    versions: dict[str, str]


@dataclass
class RunFolder:
    """A folder that this process has locked."""

    path: Path
    manifest: Manifest
    kept: bool = True  # or temporary

    def note(self, **fields: Unpack[Notes]) -> None:
        cast(Notes, self.manifest).update(fields)
        self.write_json(MANIFEST, self.manifest)

    def mark_second_version(self) -> None:
        """Where the first release would misjudge the run, since it knows no payoff standards or synonyms."""
        self.manifest["posg_run"] = max(self.manifest["posg_run"], 2)
        self.write_json(MANIFEST, self.manifest)

    def write_json(self, name: str, document: object) -> None:
        with replacing(self.path / name) as file:
            file.write(json.dumps(document, indent=2, allow_nan=False) + "\n")


def is_run(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return b'"posg_run"' in (path / MANIFEST).read_bytes()[:100]
    return False


def describes_run(file: Path) -> bool:
    return file.name in (MANIFEST, SUMMARY) and is_run(file.parent)


def mark_unscored(path: Path) -> None:
    """Before candidates or settings change, so that nobody reads the old results as theirs."""
    for outdated in (path / SUMMARY, path / REPORT):
        with file_errors(outdated, "removed"):
            outdated.unlink(missing_ok=True)


def unused_folder(kind: str) -> Path:
    """Where replies go when no folder is named: they were paid for, so they are kept."""
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    names = (stem if copy == 1 else f"{stem}-{copy}" for copy in range(1, 10**6))
    return next(_DEFAULT_PARENT / name for name in names if not (_DEFAULT_PARENT / name).exists())


def package_versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


def read_json(path: Path) -> Any:
    """None if the file is missing or damaged."""
    with suppress(GameError, ValueError, RecursionError):
        return json.loads(read_text(path))
    return None


def read_manifest(path: Path, kind: str | None = None) -> Manifest:
    """The run must be of this kind, if one is given."""
    manifest = read_json(path / MANIFEST)
    if not isinstance(manifest, dict) or manifest.get("posg_run") is None:
        raise InputError(f"{path} is not a run folder: its {MANIFEST} is missing or damaged.")
    versions.RUN.check(manifest, path)
    if not isinstance(manifest.get("settings"), dict) or "kind" not in manifest:
        raise InputError(f"{path / MANIFEST} is damaged: it has no kind or no settings.")
    if kind not in (None, manifest["kind"]):
        raise InputError(f"{path} holds a run of the kind '{manifest['kind']}', not '{kind}'.")
    return cast(Manifest, manifest)


@contextmanager
def open_run(path: Path | None, kind: str, settings: Mapping[str, Any]) -> Iterator[RunFolder]:
    """Start a run, or resume the one that is there. With no path, the folder is a temporary one.

    `settings` is JSON data: all that shapes the run's output, and nothing else.
    """
    settings = json.loads(json.dumps(settings))
    kept = path is not None
    with ExitStack() as stack:
        if path is None:
            with file_errors(Path("A temporary folder"), "made"):
                path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="posg-sim-")))
        with file_errors(path, "used as a folder"):
            path.mkdir(parents=True, exist_ok=True)
            names = [entry.name for entry in path.iterdir() if not entry.name.startswith(".")]
        if names and MANIFEST not in names:
            raise InputError(f"{path} holds other files and no run. Name a new or an empty folder.")
        stack.enter_context(_locked(path))
        manifest = read_manifest(path, kind) if (path / MANIFEST).exists() else None
        # A run that a mistyped model name stopped at once has nothing to mix up with the next try.
        if manifest and (manifest["settings"] == settings or holds_work(path)):
            refuse_changes(path, manifest["settings"], settings, "Use those, or name another folder.")
            yield RunFolder(path, manifest, kept)
        else:
            now, packages = datetime.now(UTC).isoformat(timespec="seconds"), package_versions()
            manifest = Manifest(
                posg_run=versions.FIRST, kind=kind, created=now, settings=settings, versions=packages
            )
            folder = RunFolder(path, manifest, kept)
            folder.write_json(MANIFEST, manifest)
            yield folder


@contextmanager
def reopen_run(path: Path, kind: str) -> Iterator[RunFolder]:
    """Lock a run that exists, whatever its settings, to analyse it again."""
    read_manifest(path, kind)
    with _locked(path):
        yield RunFolder(path, read_manifest(path, kind))


@contextmanager
def copy_run(source: RunFolder, path: Path) -> Iterator[RunFolder]:
    """A new run with the source's manifest, replies and inputs, and none of its results."""
    with open_run(path, source.manifest["kind"], source.manifest["settings"]) as copy:
        if any(path.glob("*.jsonl")):
            raise InputError(f"{path} holds a run already. Name a new or an empty folder for the copy.")
        copy.manifest = source.manifest
        copy.write_json(MANIFEST, source.manifest)
        for name in (REQUESTS, *_INPUTS):
            if (source.path / name).exists():
                write_records(path / name, read_records(source.path / name))
        yield copy


def tokens_used(path: Path) -> dict[str, Usage]:
    """By model, over every request that the run has made."""
    used: dict[str, Usage] = {}
    for record in read_records(path / REQUESTS):
        if counts := as_mapping(as_mapping(record.get("reply")).get("tokens")):
            usage = used.setdefault(record["request"]["model"], Usage(replies=0, prompt=0, completion=0))
            usage["replies"] += 1
            usage["prompt"] += counts.get("prompt", 0)
            usage["completion"] += counts.get("completion", 0)
    return dict(sorted(used.items()))


def refuse_changes(path: Path, before: Mapping[str, Any], now: Mapping[str, Any], advice: str) -> None:
    if differences := list(_differences(before, now)):
        more = "; ..." if len(differences) > _MOST_DIFFERENCES else ""
        listing = "; ".join(differences[:_MOST_DIFFERENCES])
        raise InputError(f"{path} holds a run with other settings: {listing}{more}. {advice}")


def _differences(before: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**before, **now}:
        old, new = before.get(key), now.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _differences(old, new, f"{prefix}{key}.")
        elif old != new:
            yield f"{prefix}{key} was {_shown(old)} and is now {_shown(new)}"


def _shown(value: object) -> str:
    text = "not set" if value is None else json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def holds_work(path: Path) -> bool:
    journals = (file for file in path.glob("*.jsonl") if file.name not in _INPUTS)
    records = (record for file in journals for record in read_records(file))
    return any(as_mapping(record.get("reply")).get("status") != "failed" for record in records)


def _locked(path: Path) -> AbstractContextManager[object]:
    """The system frees the lock when its process dies, however that happens."""
    with file_errors(path, "written"):
        try:
            return FileLock(path / _LOCK, timeout=0).acquire()
        except Timeout:
            raise InputError(f"{path} is in use by another process. Wait for it, or stop it.") from None
