"""A candidate as the run folder keeps it: its whole text, so that it can be scored anywhere, at any time."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypedDict

from posg_sim.base.errors import FindingJson, InputError
from posg_sim.comparison.records import Payoffs
from posg_sim.runs.exchanges import Reply, Status
from posg_sim.runs.folder import CANDIDATES, mark_unscored
from posg_sim.runs.journal import read_records, write_records

KIND = "evaluation"
FIRST, REPAIRED, LONGER, CONSENSUS = "first", "repaired", "longer", "consensus"
STAGES = {FIRST: "first pass", REPAIRED: "after repair", LONGER: "with more tokens", CONSENSUS: "consensus"}
"""In their order, with their titles."""


class CandidateLabels(TypedDict, total=False):
    """Where a candidate comes from. They are copied into its result."""

    model: str
    origin: str
    stage: str
    sample: int
    repairs: int
    groups: list[list[int]]  # of a consensus: the samples that are equivalent
    groups_proved: bool
    scenario: str | None  # None, like the track, where a reference or claims stand in for a scenario
    track: str | None
    payoffs: Payoffs  # the standard that it is held to
    columns: dict[str, str]  # a manifest's own, or a pattern's


@dataclass(frozen=True)
class Candidate:
    """`id` is a file's path, or MODEL/SCENARIO/SAMPLE with the stage after it unless that is the first.

    `status` is that of a reply, and None for a file. `error` says why a request failed or was refused.
    `text` is None for a game that goes by a name, and for a file that `findings` says cannot be read.
    """

    id: str
    scenario: str
    text: str | None
    status: Status | None = None
    error: str | None = None
    labels: CandidateLabels = field(default_factory=CandidateLabels)
    findings: list[FindingJson] = field(default_factory=list)

    @property
    def reply(self) -> Reply:
        return Reply(self.status or "ok", self.text or "", error=self.error)


def write_candidates(folder: Path, candidates: Iterable[Candidate]) -> None:
    mark_unscored(folder)
    write_records(folder / CANDIDATES, map(asdict, candidates))


def read_candidates(folder: Path) -> Iterator[Candidate]:
    path = folder / CANDIDATES
    if not path.exists():
        raise InputError(f"{folder} has no {CANDIDATES} yet. Finish the run with the command that began it.")
    for record in read_records(path, may_be_torn=False):
        try:
            yield Candidate(**record)
        except TypeError:
            raise InputError(f"{path}: the record '{record['id']}' is damaged.") from None
