"""What a worker does with one candidate. A job holds no path, so the worker may be on another machine."""

import json
from dataclasses import dataclass, replace
from functools import lru_cache

from posg_sim.base.errors import GameError, LimitError
from posg_sim.evaluation.judging import Settings, audited, judge, undiagnosed, unfinished
from posg_sim.evaluation.records import Result
from posg_sim.game.audit.auditing import Audit
from posg_sim.runs.candidates import Candidate
from posg_sim.runs.limited import ResourceLimits, Stopped, call_limited
from posg_sim.runs.snapshots import scenario_from
from posg_sim.suite.scenarios import Scenario


@dataclass(frozen=True)
class Job:
    candidate: Candidate
    snapshot: str  # its scenario, as JSON
    settings: Settings


def judge_within(job: Job, limits: ResourceLimits) -> Result:
    """A stopped candidate is `undecided`. It is audited on its own, so that it still counts as valid."""
    if job.candidate.status == "failed":
        reason = f"The request failed: {job.candidate.error}."
        return unfinished(job.candidate, _scenario(job.snapshot), reason)
    judged = call_limited(_judged, job, limits)
    if not isinstance(judged, Stopped):
        return judged
    if judged.so_far:
        kept: Result = judged.so_far
        if kept["right"] is False:
            kept["diagnosis"] = undiagnosed(False, judged.reason)
        kept["notes"].append(f"Stopped after the verdict: {judged.reason}")
        return kept | {"stopped_late": judged.cause}
    found = call_limited(_audit, job, limits)
    audit = None if isinstance(found, Stopped) else found
    result = unfinished(job.candidate, _scenario(job.snapshot), judged.reason, audit)
    result["stopped"] = judged.cause
    return result


@lru_cache(maxsize=64)
def _scenario(snapshot: str) -> Scenario:
    """Kept, so that a reference is compiled and solved once in each process."""
    return scenario_from(json.loads(snapshot))


def _judged(job: Job) -> Result | Stopped:
    """Only a fault of the reference or the claims ends the run."""
    scenario = _scenario(job.snapshot)
    scenario = replace(scenario, reference=job.settings.reference_of(scenario))
    try:
        result = judge(job.candidate, scenario, job.settings)
    except (LimitError, GameError) as error:
        return Stopped("size", str(error))
    json.dumps(result, allow_nan=False)  # a figure that cannot be saved is this candidate's crash
    return result


def _audit(job: Job) -> Audit:
    return audited(job.candidate, job.settings)[1]
