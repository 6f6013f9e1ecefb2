"""Read a scored run back: the one way in for reports and for anything else that shows a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from posg_sim.base.errors import InputError
from posg_sim.comparison.records import Verdict
from posg_sim.evaluation.measures import passes
from posg_sim.evaluation.records import Result, Summary
from posg_sim.runs.candidates import FIRST, KIND, STAGES, Candidate, read_candidates
from posg_sim.runs.folder import RESULTS, SUMMARY, Manifest, read_json, read_manifest
from posg_sim.runs.journal import read_records
from posg_sim.runs.snapshots import read_scenarios
from posg_sim.suite.scenarios import Scenario


@dataclass(frozen=True)
class Entry:
    """`candidate.text` is the raw reply or the file's text. `scenario` has the description and reference."""

    candidate: Candidate
    scenario: Scenario
    result: Result


@dataclass(frozen=True)
class Run:
    path: Path
    manifest: Manifest
    summary: Summary

    def results(self) -> Iterator[Result]:
        return read_results(self.path)

    def passes(self, required: Verdict) -> bool:
        """Whether every candidate is this good. Only the last stage counts."""
        stages = {group["stage"] for group in self.summary["groups"]}
        last = next((stage for stage in reversed(STAGES) if stage in stages), FIRST)
        return all(passes(result, required) for result in self.results() if result.get("stage", last) == last)

    def entries(self) -> Iterator[Entry]:
        """In the run's order, read one at a time."""
        scenarios = read_scenarios(self.path)
        for candidate, result in zip_longest(read_candidates(self.path), self.results()):
            is_scored = candidate and result and candidate.id == result["candidate"]
            if not is_scored or candidate.scenario not in scenarios:
                raise _unscored(self.path)
            yield Entry(candidate, scenarios[candidate.scenario], result)


def read_run(path: Path) -> Run:
    """Raises `InputError` unless the folder holds an evaluation that was scored to its end."""
    manifest = read_manifest(path, KIND)
    if (summary := read_json(path / SUMMARY)) is None:
        raise _unscored(path)
    return Run(path, manifest, summary)


def read_results(path: Path) -> Iterator[Result]:
    return (record["result"] for record in read_records(path / RESULTS))


def _unscored(path: Path) -> InputError:
    return InputError(f"{path} is not fully scored. Run: posg-sim evaluate {path}")
