"""Score a run folder's candidates, keeping each result as it comes so that a stopped run resumes."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from posg_sim.base.errors import InputError
from posg_sim.evaluation.jobs import Job, judge_within
from posg_sim.evaluation.judging import Settings
from posg_sim.evaluation.reading import read_results
from posg_sim.evaluation.spreadsheet import write_csv
from posg_sim.evaluation.summary import summarise
from posg_sim.evaluation.suspicion import suspect_references
from posg_sim.runs.candidates import read_candidates
from posg_sim.runs.execution import Execution
from posg_sim.runs.folder import (
    RESULTS,
    SCENARIOS,
    SUMMARY,
    RunFolder,
    mark_unscored,
    package_versions,
    tokens_used,
)
from posg_sim.runs.journal import Journal, digest, read_records, write_records
from posg_sim.runs.resuming import Identity, map_resuming

_UNDER_WAY = "results.partial.jsonl"
_CSV = "results.csv"


def has_results(folder: RunFolder) -> bool:
    return any((folder.path / name).exists() for name in (RESULTS, _UNDER_WAY))


def score(folder: RunFolder, settings: Settings, execution: Execution, anew: bool = False) -> None:
    """Write results, summary and CSV. With `anew`, the results of an earlier scoring are not reused."""
    records = read_records(folder.path / SCENARIOS)
    snapshots = {record["id"]: json.dumps(record) for record in records}
    versions = package_versions()
    common = [settings.to_json(), execution.limits.size_limits, versions.get("posg-sim")]
    standards = {name: digest([snapshot, common]) for name, snapshot in snapshots.items()}
    journals = [Journal(folder.path / name) for name in ([_UNDER_WAY] if anew else [_UNDER_WAY, RESULTS])]

    def jobs() -> Iterator[Job]:
        for candidate in read_candidates(folder.path):
            if candidate.scenario not in snapshots:
                raise InputError(f"{folder.path / SCENARIOS} lacks the scenario '{candidate.scenario}'.")
            yield Job(candidate, snapshots[candidate.scenario], settings)

    def identify(job: Job) -> Identity:
        return job.candidate.id, [vars(job.candidate), standards[job.candidate.scenario]]

    mark_unscored(folder.path)
    folder.note(scoring=settings.to_json(), budget=asdict(execution.limits), scoring_versions=versions)
    judged = map_resuming(judge_within, jobs, identify, journals, execution, "Judging")
    write_records(folder.path / RESULTS, judged)
    write_csv(folder.path / _CSV, lambda: read_results(folder.path))
    suspects = suspect_references(folder.path, snapshots, settings, execution)
    summary = summarise(read_results(folder.path), suspects)
    if tokens := tokens_used(folder.path):
        summary["tokens"] = tokens
    folder.write_json(SUMMARY, summary)
    (folder.path / _UNDER_WAY).unlink(missing_ok=True)
