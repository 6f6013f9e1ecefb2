"""A game that has passed the audit."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from posg_envs.tables import Tables
from posg_sim.base.display import Displayed, Sheet, some_of
from posg_sim.base.documents import Document
from posg_sim.base.errors import Finding
from posg_sim.game.schema import GameSpec


class Source(NamedTuple):
    """What a game was read from."""

    text: str  # the whole file or reply, normalised
    game: str  # the part of it that is the game
    format: str
    path: Path | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Game(Displayed):
    """A valid game, from `load` or `build`. `findings` holds the audit's warnings.

    `spec` (the game as written) and `tables` (the game compiled) are for the package's own use.
    """

    spec: GameSpec
    tables: Tables
    findings: tuple[Finding, ...] = ()
    _document: Callable[[], Document] | None = None  # reads it again, for a `SourceMap`
    _source: Source | None = None
    _run_again: "Callable[[float, float, dict[str, float]], Game] | None" = None  # a program; see `retimed`

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def description(self) -> str:
        return self.spec.description

    @property
    def horizon(self) -> float:
        """A whole number, or `math.inf`."""
        return self.spec.horizon

    @property
    def discount(self) -> float:
        return self.spec.discount

    @property
    def parameters(self) -> dict[str, float]:
        """The values at which the game is played."""
        return dict(self.spec.parameters)

    @property
    def constraints(self) -> tuple[str, ...]:
        return tuple(self.spec.constraints)

    @property
    def agents(self) -> tuple[str, ...]:
        return self.tables.agents

    @property
    def states(self) -> tuple[str, ...]:
        return self.tables.states

    @property
    def actions(self) -> dict[str, tuple[str, ...]]:
        """Each agent's actions, in the order that environments number them."""
        return dict(zip(self.agents, self.tables.actions, strict=True))

    def _sheet(self) -> Sheet:
        rows = [(f"agent {agent}", some_of(actions)) for agent, actions in self.actions.items()]
        rows += [
            ("states", some_of(self.states)),
            ("horizon", str(self.horizon)),
            ("discount", f"{self.discount:g}"),
        ]
        values = [f"{name} = {value:g}" for name, value in self.parameters.items()]
        rows += [("parameters", some_of(values))] if values else []
        rows += [("warnings", str(len(self.findings)))] * bool(self.findings)
        return Sheet(self.name or "A game", rows, self.description.splitlines())

    def __repr__(self) -> str:
        return f"Game({self.name!r}, agents={self.agents}, states={len(self.states)}, horizon={self.horizon})"


def expect_game(given: object) -> Game:
    if not isinstance(given, Game):
        raise TypeError(f"Expected a game, not {type(given).__name__}. Read one with posg_sim.load(...).")
    return given
