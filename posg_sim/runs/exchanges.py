"""What is sent to a model, and what comes back. Plain data: nothing here holds a key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypedDict

Status: TypeAlias = Literal["ok", "empty", "refused", "cut_off", "failed"]
"""`failed` says that the request did not get through, and nothing about the model."""

Labels: TypeAlias = Mapping[str, Any]
"""JSON values that say what a request is for, such as its scenario and its sample's number."""


@dataclass(frozen=True)
class Prompt:
    """`turns` alternate between the user and the model, and the user has the first and the last."""

    turns: tuple[str, ...]
    response_format: dict[str, Any] | None = None
    formerly: "Prompt | None" = None  # as the first release put it; a stored answer to that still counts
    opening_tokens: int | None = None  # the server's count for the first turn, when that was sent alone

    def messages(self) -> list[dict[str, str]]:
        roles = ("user", "assistant")
        return [{"role": roles[index % 2], "content": turn} for index, turn in enumerate(self.turns)]


@dataclass(frozen=True)
class Reply:
    """`text` is the model's own, unedited. `error` says why a request failed or was refused."""

    status: Status
    text: str = ""
    finish_reason: str | None = None
    model: str | None = None  # as the endpoint names it, which may be more exact than what was asked for
    tokens: dict[str, int] = field(default_factory=dict)
    reasoning: str | None = None
    error: str | None = None


class Usage(TypedDict):
    """A model's tokens, as its server counted them, in so many `replies` that came with a count."""

    replies: int
    prompt: int
    completion: int
