"""Ask for one game, and have it repaired until the audit passes it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from posg_sim.base.errors import Finding, GameError, InputError, refusal
from posg_sim.formats.reading import game_from_text
from posg_sim.formats.replies import without_thoughts
from posg_sim.game.model import Game
from posg_sim.generation.constraints import Constraint, response_format
from posg_sim.generation.prompts import AS_JSON, Language, game_prompt, repair_prompt
from posg_sim.runs.exchanges import Labels, Prompt, Reply, Status

ASKED_FOR = "extracted_from_reply"
"""The prompt asks for a code block, so this warning does not count against a reply."""

_KEPT_OF_UNFINISHED = 2000  # characters
_LONGEST_LEAD_IN = 100
_FENCE_LINE = re.compile(r"^[ \t]*```.*", re.MULTILINE)
_MUSING = re.compile(r"\b(?:okay|wait|hmm|actually|but|draft|let me|let's|maybe|need to)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Method:
    """`repairs` is the most rounds of repair. `constraint` asks the endpoint for JSON, or for the schema."""

    repairs: int = 0
    constraint: Constraint | None = None
    language: Language = "yaml"

    def __post_init__(self) -> None:
        if self.constraint and self.language == "python":
            raise InputError("--constrained keeps a reply to JSON, so it cannot go with --format python.")

    def opening(self, description: str) -> str:
        return game_prompt(description, self.language) + (AS_JSON if self.constraint else "")

    def settings(self) -> dict[str, Any]:
        """`format` is left out where it is the default, so that earlier runs resume."""
        stated = {} if self.language == "yaml" else {"format": self.language}
        return {"repairs": self.repairs, "constraint": self.constraint, **stated}


def generate(
    ask: Callable[[Prompt, Labels], Reply], description: str, labels: Labels, method: Method
) -> list[Reply]:
    """The first pass, then each repair. Each request also gets the label `attempt`, from 0."""
    opening = method.opening(description)
    shape, former_shape = response_format(method.constraint), response_format(method.constraint, strict=False)
    replies = [ask(Prompt((opening,), shape, Prompt((opening,), former_shape)), {**labels, "attempt": 0})]
    while len(replies) <= method.repairs and (last := replies[-1]).status not in ("failed", "refused"):
        if not (faults := _faults_in(last.text, last.status)):
            break
        whole = (opening, last.text.strip() or "(nothing)", repair_prompt(faults))
        # Earlier attempts are left out too, so that the conversation does not outgrow a small context.
        brief = _answer_alone(last)
        turns = (opening, brief or "(nothing)", repair_prompt(_faults_in(brief, last.status) or faults))
        prompt = Prompt(turns, shape, Prompt(whole, former_shape), replies[0].tokens.get("prompt"))
        replies.append(ask(prompt, {**labels, "attempt": len(replies)}))
    return replies


def _faults_in(text: str, status: Status) -> Sequence[Finding]:
    try:
        game_in(text, status)
    except GameError as error:
        return error.findings
    return ()


def _answer_alone(reply: Reply) -> str:
    """Without its thoughts, and with only the start of what never ended."""
    try:
        answer = without_thoughts(reply.text).strip()
    except GameError:
        return ""
    return answer if reply.status != "cut_off" or _is_whole(answer) else answer[:_KEPT_OF_UNFINISHED]


def game_in(text: str, status: Status = "ok", name: str = "generated") -> Game:
    """The game in a reply. Raises `GameError` with the audit's findings."""
    check_complete(text, status)
    game = game_from_text(text, name)
    return replace(game, findings=tuple(found for found in game.findings if found.code != ASKED_FOR))


def check_complete(text: str, status: Status) -> None:
    """Raises `GameError` for a reply that cannot hold a whole game, whatever its text parses to."""
    if status == "failed":
        raise refusal(None, "failed_request", "The request failed, so there is no reply.")
    if status == "refused":
        raise refusal(None, "refused_reply", "The model or its endpoint refused to answer.")
    if status == "empty":
        raise refusal(None, "empty_reply", "The reply is empty.")
    if status == "cut_off" and not _is_whole(text):
        raise refusal(None, "cut_off", "The reply reached the limit on its length before it ended.")


def _is_whole(cut_off: str) -> bool:
    """A game without its last rules may well be valid. Only a closed code block shows that it is whole.

    Where a server's template opens the thought, a draft inside that looks like an answer. So unless a thought
    was seen to end, the block must come at once, with no second thoughts around it.
    """
    answer = without_thoughts(cut_off)
    before, *parts = _FENCE_LINE.split(answer)
    if not parts or len(parts) % 2:
        return False
    comes_at_once = len(parts) == 2 and len(before.strip()) <= _LONGEST_LEAD_IN
    is_sure = comes_at_once and "\n" not in before.strip() and not _MUSING.search(before + parts[1])
    return is_sure or answer != cut_off
