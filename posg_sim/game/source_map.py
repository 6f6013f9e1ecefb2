"""The lines of a game's file or reply that each part of the game came from."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from posg_sim.base.documents import Document, Place
from posg_sim.base.numbers import is_infinite, parse_number
from posg_sim.game.expansion import PlainOutcome
from posg_sim.game.exploration import Exploration, explore
from posg_sim.game.model import Game

Lines: TypeAlias = tuple[int, ...]
"""Ascending, from 1. For what the file leaves out, they are where it belongs, if it belongs anywhere."""

_BY_AGENT = ("reward", "observe")


class SourceMap:
    """States, agents, rows and outcomes are numbered as in the game's tables.

    A game keeps only its text, and making a map reads that again, so make one for many questions.
    A game that was built, or that came from OpenSpiel, has no lines.
    """

    def __init__(self, game: Game) -> None:
        self._spec, self._tables = game.spec, game.tables
        self._document = game._document() if game._document else Document({})

    def horizon(self) -> Lines:
        return self._setting("horizon", self._spec.horizon)

    def discount(self) -> Lines:
        if self._spec.discount == 1 and self._document.data.get("discount") is None:
            return self._lines([("horizon",)])
        return self._setting("discount", self._spec.discount)

    def actions(self, agent: int) -> Lines:
        return self._lines([("agents", self._tables.agents[agent], "actions")])

    def row(self, row: int) -> Lines:
        """All that says what follows a joint action in a state."""
        places = [("rules", self._rule_of[row]), *self._chances(row)]
        for outcome in self._tables.outcomes_of(row):
            entry, _ = self.entry(outcome)
            places += (self.effect(entry, key, agent) for agent in self._tables.agents for key in _BY_AGENT)
        return self._lines(places)

    def start(self) -> Lines:
        return self._lines(("start", entry, "p") for entry in range(len(self._spec.start)))

    def rule_of(self, row: int) -> int:
        return self._rule_of[row]

    def entry(self, outcome: int) -> tuple[Place, PlainOutcome]:
        """Its place in a list of outcomes, and what it expands to. The start's outcomes follow the last."""
        if outcome >= len(self._tables.outcomes):
            plain = self._explored.start[outcome - len(self._tables.outcomes)]
            return ("start", plain.entry), plain
        row = self._tables.outcome_row.item(outcome)
        plain = self._explored.outcomes[self._rule_of[row]][outcome - self._tables.first_outcome.item(row)]
        return ("rules", self._rule_of[row], "outcomes", plain.entry), plain

    def effect(self, entry: Place, key: str, *agent: str) -> Place:
        """The place of an entry's `next`, `observe` or `reward`. What it leaves out comes from its rule."""
        if entry[0] == "start":
            return (*entry, "state" if key == "next" else key, *agent)
        rule = self._spec.rules[int(entry[1])]
        own = getattr(rule.outcomes[int(entry[3])], key)
        is_shared = getattr(rule, key) and not (agent[0] in own if agent else own)
        return (*(entry[:2] if is_shared else entry), key, *agent)

    def observed(self, entry: Place, agent: str) -> dict[str, float]:
        """What a rule or an entry says that the agent observes, with the chances as written."""
        if entry[0] == "start":
            return self._spec.start[int(entry[1])].observe.get(agent, {})
        rule = self._spec.rules[int(entry[1])]
        own = rule.outcomes[int(entry[3])].observe if len(entry) > 3 else {}
        return own.get(agent) or rule.observe.get(agent, {})

    def _lines(self, places: Iterable[Place]) -> Lines:
        return tuple(sorted({line for place in set(places) for line in self._document.lines_of(place)}))

    def _setting(self, key: str, value: float) -> Lines:
        """A value that was overridden comes from no line."""
        written = self._document.data.get(key)
        try:
            number = math.inf if is_infinite(written) else parse_number(written)
            return self._lines([(key,)]) if number == value else ()
        except ValueError:
            return ()

    def _chances(self, row: int) -> list[Place]:
        rule = self._rule_of[row]
        return [("rules", rule, "outcomes", n, "p") for n in range(len(self._spec.rules[rule].outcomes))]

    @cached_property
    def _explored(self) -> Exploration:
        return explore(self._spec)

    @cached_property
    def _rule_of(self) -> list[int]:
        found = self._explored.rule_for
        return [found[state][joint] for state in sorted(found) for _, joint in self._tables.rows(state)]
