"""The JSON of an evaluation: a result for each candidate, and their summary."""

from typing import TYPE_CHECKING, NotRequired, TypedDict

from posg_sim.base.errors import FindingJson
from posg_sim.certification.records import CertificateJson, RestsOn
from posg_sim.claims.json_types import ClaimsJson
from posg_sim.comparison.records import BehaviouralJson, StructuralJson
from posg_sim.mending.records import DiagnosisJson
from posg_sim.runs.candidates import CandidateLabels
from posg_sim.runs.exchanges import Status, Usage

if TYPE_CHECKING:  # a report reads results without loading the solver
    from posg_sim.solving.policy import AnyPolicyJson


class Certified(TypedDict):
    """Transitions by their status."""

    certified: int
    refuted: int
    undecided: int
    unmatched: int
    wrong_rewards: int
    rests_on: NotRequired[RestsOn]
    transitions: NotRequired[list[CertificateJson]]  # if they are few


class Played(TypedDict):
    episodes: int
    mean: dict[str, float]
    standard_error: dict[str, float]


class Equilibrium(TypedDict):
    values: dict[str, float]
    nash_conv: float
    tolerance: float
    converged: bool
    algorithm: str
    iterations: int
    policy: NotRequired["AnyPolicyJson"]  # if it is small


class Solved(Equilibrium):
    rollout: Played


class Result(CandidateLabels):
    """A stage that was not reached is None. So is `valid` if the request failed or the audit was stopped."""

    candidate: str
    reference: str | None
    status: NotRequired[Status]  # of a reply
    valid: bool | None
    strict: bool | None
    findings: list[FindingJson]
    structural: StructuralJson | None
    behavioural: BehaviouralJson | None
    certification: Certified | None
    claims: ClaimsJson | None
    solution: Solved | None
    reference_solution: NotRequired[Equilibrium]  # beside the solution of a wrong candidate
    notes: list[str]
    stopped: NotRequired[str]  # the cause
    right: NotRequired[bool | None]  # results of the first release lack these; see `measures.right_of`
    diagnosis: NotRequired[DiagnosisJson | None]
    stopped_late: NotRequired[str]  # the cause, if the verdict was reached first


class Estimate(TypedDict):
    """The ends are None with only one scenario. `count` is how many values the mean is of."""

    mean: float
    low: float | None
    high: float | None
    count: int


class Group(TypedDict):
    model: str | None
    origin: str | None
    stage: str | None
    track: str | None
    scenarios: int
    candidates: int
    failed: int
    empty: int
    refused: int
    cut_off: int
    stopped: int
    first_errors: dict[str, int]  # by code
    headline: dict[str, int]
    answers: dict[str, int]  # by standing
    levels: dict[str, int]
    mistakes: dict[
        str, int
    ]  # by kind, the wrong games that have one or more; "unexplained" if they have none
    measures: dict[str, Estimate | None]
    columns: dict[str, dict[str, dict[str, int]]]  # as in the summary


class Difference(TypedDict):
    """One model's measures, `less` those of another."""

    model: str
    less: str
    stage: str | None
    track: str | None
    measures: dict[str, Estimate | None]


class Suspect(TypedDict):
    """Most of a scenario's `valid` candidates are wrong and `alike`. `text` is the `example`'s fault."""

    scenario: str
    valid: int
    same_form: int | None  # if they are most only of those with the reference's moves, knowledge and chances
    alike: int
    example: str
    text: str


class Summary(TypedDict):
    """The counts at the top are of all results. `headline` and `answers` are of first passes and files."""

    candidates: int
    valid: int
    name_conflicts: int
    right: int
    verdicts: dict[str, int]
    headline: dict[str, int]
    answers: dict[str, int]
    columns: dict[
        str, dict[str, dict[str, int]]
    ]  # a manifest's or the scenarios' tags, if they have few values: each value's answers
    suspect_references: list[Suspect]
    groups: list[Group]
    differences: list[Difference]
    tokens: NotRequired[dict[str, Usage]]  # by model, if any was asked
