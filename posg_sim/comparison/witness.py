"""Why two games are not equivalent: statements tagged by `kind`, each with the data to check it."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class TurnJson(TypedDict):
    observation: str | None
    legal: list[str]
    action: str | None


About: TypeAlias = Literal["agents", "action", "decision", "knowledge", "reach", "payoff"]
History: TypeAlias = list[TurnJson]
SavedPolicy: TypeAlias = Mapping[str, Any]


class Choice(TypedDict):
    history: History
    actions: list[str]  # several, where choices in a row count as one


class Switch(TypedDict):
    history: History
    action: str


class _Said(TypedDict):
    text: str


class _InOneGame(_Said):
    game: str  # "candidate" or "reference"
    agent: str


class _TwoNumbers(_Said):
    agent: str
    candidate: float
    reference: float


class OtherChoosers(_Said):
    kind: Literal["agents"]
    candidate: list[str]
    reference: list[str]


class ExtraAction(_InOneGame, Choice):
    kind: Literal["action"]


class ExtraDecision(_InOneGame):
    kind: Literal["decision"]
    history: History


class ExtraKnowledge(_InOneGame):
    kind: Literal["knowledge"]
    histories: list[History]
    counterpart: History


class OtherReach(_TwoNumbers):
    kind: Literal["reach"]
    history: History
    policy: SavedPolicy


class OtherPayoff(_TwoNumbers):
    kind: Literal["payoff"]
    play: dict[str, Choice | None]  # each agent's last


class Unexplained(_Said):
    kind: Literal["other"]
    about: NotRequired[About]  # the kind, where that is known but its data is not


class Deviation(_InOneGame):
    kind: Literal["deviation"]
    policy: SavedPolicy
    deviation: list[Switch]
    gain: float


class NoCounterpart(_InOneGame, Choice):
    kind: Literal["no_counterpart"]
    policy: SavedPolicy
    probability: float


Statement: TypeAlias = (
    OtherChoosers | ExtraAction | ExtraDecision | ExtraKnowledge | OtherReach | OtherPayoff | Unexplained
)
Consequence: TypeAlias = Deviation | NoCounterpart


class Witness(_Said):
    difference: Statement
    consequence: Consequence | None
