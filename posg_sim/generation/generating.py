"""Ask for one game, and have it repaired until the audit passes it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from posg_sim.base.errors import GameError, InputError, refusal
from posg_sim.formats.reading import game_from_text
from posg_sim.game.model import Game
from posg_sim.generation.constraints import Constraint, response_format
from posg_sim.generation.prompts import AS_JSON, Language, game_prompt, repair_prompt
from posg_sim.runs.exchanges import Labels, Prompt, Reply, Status

ASKED_FOR = "extracted_from_reply"
"""The prompt asks for a code block, so this warning does not count against a reply."""


@dataclass(frozen=True)
class Method:
    """`repairs` is the most rounds of repair. `constraint` asks the endpoint for JSON, or for the schema."""

    repairs: int = 0
    constraint: Constraint | None = None
    language: Language = "yaml"

    def __post_init__(self) -> None:
        if self.constraint and self.language == "python":
            raise InputError("--constrained keeps a reply to JSON, so it cannot go with --format python.")

    def settings(self) -> dict[str, Any]:
        """`format` is left out where it is the default, so that earlier runs resume."""
        stated = {} if self.language == "yaml" else {"format": self.language}
        return {"repairs": self.repairs, "constraint": self.constraint, **stated}


def generate(
    ask: Callable[[Prompt, Labels], Reply], description: str, labels: Labels, method: Method
) -> list[Reply]:
    """The first pass, then each repair. Each request also gets the label `attempt`, from 0."""
    opening = game_prompt(description, method.language) + (AS_JSON if method.constraint else "")
    shape = response_format(method.constraint)
    replies = [ask(Prompt((opening,), shape), {**labels, "attempt": 0})]
    while len(replies) <= method.repairs and replies[-1].status not in ("failed", "refused"):
        try:
            game_in(replies[-1].text, replies[-1].status)
            break
        except GameError as error:
            # Earlier attempts are left out, so that the conversation does not outgrow a small context.
            turns = (opening, replies[-1].text.strip() or "(nothing)", repair_prompt(error.findings))
        replies.append(ask(Prompt(turns, shape), {**labels, "attempt": len(replies)}))
    return replies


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
    # A game without its last rules may well be valid. Only a closed code block shows that it is whole.
    fences = sum(line.lstrip().startswith("```") for line in text.splitlines())
    if status == "cut_off" and (fences == 0 or fences % 2):
        raise refusal(None, "cut_off", "The reply reached the limit on its length before it ended.")
