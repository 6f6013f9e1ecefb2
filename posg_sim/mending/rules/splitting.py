"""Split states that stand for plays which must pay differently, so that rewards alone can mend the game."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeAlias

from posg_sim.base.names import unique_names
from posg_sim.mending.numbers.fitting import shortfalls
from posg_sim.mending.rules.drafts import Change, Draft, Edit, RuleData, changed
from posg_sim.mending.rules.numbers import rule_for_row
from posg_sim.mending.task import Task

_MOST_COPIES = 16

_Way: TypeAlias = tuple[int, ...]
"""Outcomes in a row."""


def split(draft: Draft, task: Task) -> tuple[Draft, list[str]] | None:
    """The same game with more states, and the states where plays were parted. None if that is no help."""
    endings = set(_endings(list(shortfalls(draft.game, task))))
    ways = sorted({ending[:length] for ending in endings for length in range(1, len(ending))})
    tables = draft.game.tables
    if not 0 < len(ways) <= _MOST_COPIES or any(way[0] >= len(tables.outcomes) for way in ways):
        return None
    found = draft.edited(Edit("payoff", [], "", list(_copies(draft, ways))), task)
    parted = sorted({tables.states[tables.outcomes.state[ending[-2]]] for ending in endings})
    return (found, parted) if found else None


def _endings(plays: Sequence[tuple[_Way, Hashable]]) -> Iterator[_Way]:
    """Of plays that end alike, those of one shortfall stay. For each other, what sets it apart."""
    by_last: defaultdict[int, list[tuple[_Way, Hashable]]] = defaultdict(list)
    for way, shortfall in plays:
        by_last[way[-1]].append((way, shortfall))
    for group in by_last.values():
        staying = next((shortfall for _, shortfall in group if shortfall), None)
        for way, shortfall in group:
            if staying and shortfall != staying:
                others = {own[-n:] for own, other in group if other != shortfall for n in range(len(own))}
                yield next((way[-n:] for n in range(2, len(way)) if way[-n:] not in others), way)


def _copies(draft: Draft, ways: Sequence[_Way]) -> Iterator[Change]:
    """Each way gets a copy of the state that it reaches. Play is in the longest way that it has just gone."""
    tables, spec = draft.game.tables, draft.game.spec
    original = {way: tables.outcomes.state.item(way[-1]) for way in ways}
    copies = unique_names([*spec.states, *(tables.states[state] for state in original.values())], "state")
    names = dict(zip(ways, copies[len(spec.states) :], strict=True))
    for way, state in original.items():
        if tables.states[state] in spec.moves:
            yield ("moves", names[way]), draft.data["moves"][tables.states[state]]
    yield ("states",), [*draft.data["states"], *names.values()]

    turns: defaultdict[tuple[_Way, int], list[Change]] = defaultdict(list)  # by the way so far, and row
    firsts = [((), way[0]) for way in ways]
    later = [
        (way, n) for way in ways for row, _ in tables.rows(original[way]) for n in tables.outcomes_of(row)
    ]
    for way, outcome in firsts + later:
        if target := next((own for n in range(len(way) + 1) if (own := (*way[n:], outcome)) in names), None):
            place = draft.part((*draft.sources.entry(outcome)[0], "next"))[2:]
            turns[way, tables.outcome_row.item(outcome)].append((place, names[target]))

    rules: list[RuleData] = []
    for index, rule in enumerate(draft.rules):
        for (way, row), changes in turns.items():
            if draft.sources.rule_of(row) == index:
                moved: list[Change] = [(("state",), names[way])] if way else []
                rules.append(changed(rule_for_row(draft, row, rule), changes + moved))
        listed = spec.rules[index].state or []
        copies = [name for way, name in names.items() if tables.states[original[way]] in listed]
        rules.append(changed(rule, [(("state",), [*listed, *copies])] if copies else []))
    yield ("rules",), rules
