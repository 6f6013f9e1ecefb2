"""A case to judge, and what can come of it."""

from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, get_args

from posg_sim.base.errors import GameError
from posg_sim.base.text_files import normalised
from posg_sim.claims.json_types import HistoryJson
from posg_sim.formats.replies import fenced_blocks, without_thoughts
from posg_sim.generation.generating import check_complete
from posg_sim.runs.exchanges import Reply
from posg_sim.suite.dafny_tasks import Rule

Language: TypeAlias = Literal["game", "dafny"]
Outcome: TypeAlias = Literal[
    "invalid_spec", "invalid_implementation", "shortcut", "vacuous", "contradiction", "undecided", "agreement"
]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
"""The first that applies is the case's."""

_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Case:
    """`shown` is None where it is not known what the Implementer saw. Files have no models."""

    task: str
    language: Language
    specification: Reply
    implementation: Reply
    shown: bool | None = None
    rule: Rule | None = None
    specifier: str | None = None
    implementer: str | None = None
    sample: int = 1


class WitnessJson(TypedDict):
    """A failed claim with its histories, or in Dafny the inputs on which the two disagree."""

    text: str
    claim: NotRequired[dict[str, Any]]  # as in a claims file
    histories: NotRequired[list[HistoryJson]]
    inputs: NotRequired[dict[str, str]]


@dataclass(frozen=True)
class Judgement:
    """`accepted` is what the verifier says before any audit. `outcome` is None if a request failed."""

    outcome: Outcome | None
    reason: str = ""
    accepted: bool = False
    witness: WitnessJson | None = None
    mutants: dict[str, int] | None = None
    stopped: str | None = None


def is_nearly_all(count: int, tried: int) -> bool:
    return count >= _NEARLY_ALL * tried


def judged_by_mutants(tried: int, accepted: int, rejected: int) -> Judgement:
    """For an implementation that meets the specification. Some mutants may be neither."""
    counts = {"tried": tried, "accepted": accepted}
    if tried and is_nearly_all(accepted, tried):
        reason = f"The specification also accepts {accepted} of {tried} mutants."
        return Judgement("vacuous", reason, True, mutants=counts)
    if is_nearly_all(tried - rejected, tried):
        reason = "Too few mutants could be judged to tell whether the specification is vacuous."
        return Judgement("undecided", reason, True, mutants=counts)
    reason = f"The specification is met, and rejects {rejected} of {tried} mutants."
    return Judgement("agreement", reason, True, mutants=counts)


def code_in(reply: Reply, sign: str) -> str:
    """The last code block that holds `sign`, or else the whole text, with its lines where they were."""
    check_complete(reply.text, reply.status)
    answer = without_thoughts(normalised(reply.text))
    blocks = list(fenced_blocks(answer))
    chosen = [block for block in blocks if sign in block.text] or blocks
    return chosen[-1].in_place if chosen else answer


def first_fault(error: GameError) -> str:
    found = next(finding for finding in error.findings if finding.severity == "error")
    return f"{found.where}: {found.message}" if found.line else found.message
