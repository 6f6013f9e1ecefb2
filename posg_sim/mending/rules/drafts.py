"""A candidate's document on its way to being mended."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

from posg_sim.base.documents import Document, Place
from posg_sim.base.errors import GameError
from posg_sim.extensive.wording import joined, listed
from posg_sim.game.audit.auditing import game_from
from posg_sim.game.documents import GameDocument
from posg_sim.game.model import Game
from posg_sim.game.retiming import labels_of, spec_data
from posg_sim.game.schema import Outcome, Rule, Start
from posg_sim.game.source_map import SourceMap
from posg_sim.mending.records import Kind, Mistake
from posg_sim.mending.task import Task, by_cause, mistake

Change: TypeAlias = tuple[Place, Any]
"""The value for a place. None takes it out."""

SWEEPING = 0.2
"""The doubt of an edit that blames many places, makes up an action, or throws an outcome away."""

_STATE_PART = re.compile(r"(?<=[( ])(?:\w+=[^ ,()]+|(?!True|False|None)[^\W\d]\w*)(?=[,)])")


class RuleData(dict[str, Any]):
    """A rule, which knows where it is written or belongs, however the list of rules changes."""

    def __init__(self, data: Mapping[str, Any], origin: int | None, is_new: bool = False) -> None:
        super().__init__(data)
        self.origin, self.is_new = origin, is_new


@dataclass(frozen=True)
class Edit:
    """Changes that mend one mistake. `places` are to blame, and by default those that change."""

    kind: Kind
    agents: Sequence[str]
    text: str
    changes: Sequence[Change]
    places: Sequence[Place] | None = None
    loose: Sequence[Place | str] = ()  # distributions, agents or observations that it makes up, to be fitted
    cause: Hashable = None  # edits that share one mend a single mistake
    doubt: float = 0  # beside 1 for a mistake: how much likelier another edit that does as well would be


@dataclass(frozen=True, eq=False)
class Draft:
    data: dict[str, Any]
    game: Game
    document: Document  # the candidate's own
    blamed: tuple[tuple[Hashable, Mistake], ...] = ()  # with their causes
    loose: frozenset[Place | str] = field(default_factory=frozenset)
    edits: int = 0
    doubt: float = 0

    @cached_property
    def sources(self) -> SourceMap:
        return SourceMap(replace(self.game, _document=None))

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return by_cause(self.blamed)

    @cached_property
    def uses(self) -> Counter[tuple[str, str]]:
        """By agent and observation, in how many places it is written."""
        spec = self.game.spec
        parts: list[Start | Rule | Outcome] = [*spec.start, *spec.rules]
        parts += (outcome for rule in spec.rules for outcome in rule.outcomes)
        return Counter(
            (agent, name) for part in parts for agent, seen in part.observe.items() for name in seen
        )

    def also(self, mistakes: Iterable[Mistake]) -> "Draft":
        return replace(self, blamed=(*self.blamed, *((None, each) for each in mistakes)))

    def edited(self, edit: Edit, task: Task) -> "Draft | None":
        """None if the result is no valid game."""
        task.budget.spend(1000 + 120 * len(self.game.spec.rules) + 30 * len(self.game.tables.outcomes))
        data = changed(self.data, edit.changes)
        try:
            document = GameDocument(data, labels=labels_of(self.game))
            game = game_from(document, self.game.name)
        except GameError:
            return None
        blamed = (*self.blamed, (edit.cause, own)) if (own := self._blamed(edit)) else self.blamed
        loose = self.loose.union(edit.loose)
        return Draft(data, game, self.document, blamed, loose, self.edits + 1, self.doubt + edit.doubt)

    def _blamed(self, edit: Edit) -> Mistake | None:
        """An edit of what an earlier one made up is a part of that."""
        places = [place for place, _ in edit.changes] if edit.places is None else edit.places
        if not edit.text or (places and all(map(self.is_made_up, places))):
            return None
        return mistake(edit.kind, edit.agents, self.lines(places), edit.text)

    def is_made_up(self, place: Place) -> bool:
        return place in self.loose or (len(place) > 1 and place[0] == "rules" and self.rule(place[1]).is_new)

    def lines(self, places: Iterable[Place]) -> tuple[int, ...]:
        lines = set()
        for place in places:
            if len(place) > 1 and place[0] == "rules":
                origin = self.rule(place[1]).origin
                place = ("rules",) if origin is None else ("rules", origin, *place[2:])
            if place[0] == "rules" and len(place) <= 2:  # its first line, and not all of them
                lines.add(self.document.line_of(place))
            else:
                lines |= self.document.lines_of(place)
        return tuple(sorted(filter(None, lines)))

    @property
    def rules(self) -> list[RuleData]:
        return list(self.data.get("rules") or [])

    @property
    def has_new_rules(self) -> bool:
        return any(rule.is_new for rule in self.rules)

    def rule(self, index: str | int) -> RuleData:
        rule: RuleData = self.data["rules"][index]
        return rule

    def part(self, place: Place) -> Place:
        """The place of an outcome in the data: that of its rule, if the rule lists none."""
        if place[0] == "rules" and place[2:3] == ("outcomes",) and not self.rule(place[1]).get("outcomes"):
            return (*place[:2], *place[4:])
        return place

    def signs(self, place: Place) -> tuple[str, ...]:
        """A rule's actions, and the parts of its state's name, as a built game's tuple or record has them."""
        rule = self.game.spec.rules[int(place[1])]
        parts = _STATE_PART.findall(rule.state[0]) if len(rule.state or ()) == 1 and rule.state else []
        return (
            *(f"`{agent}` chooses {listed(own, ' or ')}" for agent, own in rule.actions.items()),
            *(f"the state has `{part}`" for part in parts),
        )

    def when(self, place: Place) -> str:
        """Such as "in state `high`, when `ann` chooses `bet`"."""
        spec, index = self.game.spec, int(place[1])
        if place[0] == "start":
            return (
                f"when play starts in `{spec.start[index].state}`" if len(spec.start) > 1 else "at the start"
            )
        rule = spec.rules[index]
        text = when_text(rule.state or [], rule.actions)
        if len(rule.outcomes) > 1 and len(place) > 3 and place[2] == "outcomes":
            return f"{text}, in outcome {int(place[3]) + 1} of {len(rule.outcomes)}"
        return text


def when_text(states: Sequence[str], actions: Mapping[str, Sequence[str]]) -> str:
    chosen = joined(f"`{agent}` chooses {listed(own[:4], ' or ')}" for agent, own in actions.items())
    parts = [f"in state {listed(states[:4], ' or ')}" * bool(states), f"when {chosen}" * bool(chosen)]
    return ", ".join(filter(None, parts)) or "where no earlier rule applies"


def first_draft(game: Game) -> Draft:
    document = game._document() if game._document else Document(spec_data(game))
    data = dict(document.data)
    data["rules"] = [RuleData(rule, index) for index, rule in enumerate(data.get("rules") or [])]
    sources = SourceMap(replace(game, _document=lambda: document))
    for key, lines in (("horizon", sources.horizon()), ("discount", sources.discount())):
        if not lines:  # it was overridden
            data[key] = getattr(game, key)
    if game.parameters:
        data["parameters"] = game.parameters
    return Draft(data, game, document)


def changed(data: Any, changes: Iterable[Change]) -> Any:
    """A copy that shares all that did not change."""
    for place, value in changes:
        data = _with(data, place, value)
    return data


def _with(holder: Any, place: Place, value: Any) -> Any:
    key, own = place[0], {} if holder is None else copy(holder)
    if len(place) > 1:
        value = _with(own.get(key) if isinstance(own, dict) else own[key], place[1:], value)
        if key in ("observe", "reward", "actions") and not value:
            value = None
    if value is None:
        own.pop(key, None) if isinstance(own, dict) else own.pop(key)
    else:
        own[key] = value
    return own
