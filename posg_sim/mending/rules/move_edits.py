"""Edits of who moves, and of what they can do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np

from posg_sim.base.names import unique_names
from posg_sim.extensive.wording import action_word, listed
from posg_sim.mending.labels import agent_pairings, paired_labels
from posg_sim.mending.numbers.outlines import outline_of
from posg_sim.mending.rules.drafts import SWEEPING, Change, Draft, Edit, RuleData, changed
from posg_sim.mending.rules.numbers import rule_for_row
from posg_sim.mending.rules.suspicion import Suspicion
from posg_sim.mending.task import Task

_MOST_TRIED = 6
_UNNAMED = "another_action"
_UNLIKELY = 0.45  # the weight of an edit of moves, when both games have choices of the same sizes


def movers_of(draft: Draft, state: str) -> dict[str, list[str]]:
    spec = draft.game.spec
    movers = spec.moves.get(state, dict.fromkeys(spec.agents))
    return {agent: list(actions or spec.agents[agent].actions) for agent, actions in movers.items()}


def with_movers(draft: Draft, state: str, movers: dict[str, list[str]]) -> Change:
    """As a list of agents where that says it all, unless it is written the long way."""
    declared = draft.game.spec.agents
    is_long = isinstance((draft.data.get("moves") or {}).get(state), dict)
    if not is_long and all(
        agent in declared and own == declared[agent].actions for agent, own in movers.items()
    ):
        return ("moves", state), list(movers)
    return ("moves", state), movers


def move_edits(draft: Draft, suspicion: Suspicion, task: Task) -> Iterator[tuple[float, Edit]]:
    tables, theirs = draft.game.tables, outline_of(task.reference).game
    playing = np.flatnonzero(np.diff(tables.first_row)).tolist()
    first = tables.first_outcome[tables.first_row].tolist()
    doubts = {state: suspicion.of(list(range(first[state], first[state + 1]))) for state in playing}
    for state in playing:
        yield from ((0.8 * doubts[state], edit) for edit in _without_choices(draft, state, None))
    for agent, name in enumerate(tables.agents):
        other = suspicion.agents.get(agent)
        sizes = [
            set(np.diff(tree.first).tolist())
            for tree in (outline_of(draft.game).game.form.trees[agent], theirs.form.trees[other or 0])
        ]
        wider, narrower = (
            1.5 if sizes[0] != sizes[1] and sizes[n] - sizes[1 - n] else _UNLIKELY for n in (0, 1)
        )
        choosing = [state for state in playing if len(tables.legal(state, agent)) > 1]
        for action in range(len(tables.actions[agent])):
            outcomes = np.flatnonzero(tables.row_actions[tables.outcome_row, agent] == action)
            if choosing and len(outcomes):
                yield 1.2 * wider * suspicion.of(outcomes.tolist()), _without_action(draft, name, action)
            states = tables.row_state[tables.outcome_row[outcomes]]
            for state in playing:
                if action not in tables.legal(state, agent):
                    weight = narrower if len(tables.legal(state, agent)) else _UNLIKELY / 2
                    weight *= 1 + 2 * (not len(outcomes))
                    for n, edit in enumerate(
                        _with_action(draft, agent, tables.actions[agent][action], [state])
                    ):
                        yield weight * (0.2 + doubts[state]) / (1 + n), edit
                elif state in choosing:
                    doubt = suspicion.of(outcomes[states == state].tolist())
                    yield wider * doubt, _without_move(draft, name, tables.actions[agent][action], state)
        for state in playing:
            if state in choosing:
                yield from ((0.7 * doubts[state], edit) for edit in _without_choices(draft, state, name))
            elif not tables.legal(state, agent):
                yield 0.6 * doubts[state] + 0.1, _with_mover(draft, name, state)
        groups = _by_legal_actions(draft, agent)
        used = {action for legal in groups for action in legal}
        labels = [label for action, label in enumerate(tables.actions[agent]) if action not in used]
        if other is not None and (new := _missing_action(draft, agent, other, task)):
            labels.append(new)
        # What is missing may be the only way to the states in which it is also missing.
        unreached = [
            state
            for state, own in enumerate(tables.states)
            if state not in doubts and not tables.terminal[state] and name in movers_of(draft, own)
        ]
        everywhere = [*sorted(chain(*groups.values())), *unreached]
        places = [*groups.values(), *[everywhere] * (len(groups) > 1 or bool(groups and unreached))]
        for label, among in product(labels[:_MOST_TRIED], places[-_MOST_TRIED:]):
            for n, edit in enumerate(_with_action(draft, agent, label, among)):
                yield 2 * max(narrower, 0.6) / (1 + n), edit


def stub_edits(draft: Draft, task: Task) -> Iterator[tuple[int, str, Edit]]:
    """An agent, an action that it may lack, and an edit that adds it with no effect but to end play."""
    tables, spec = draft.game.tables, draft.game.spec
    end = unique_names([*spec.states, "end"], "end")[-1]
    ending: list[Change] = [(("states",), [*spec.states, end]), (("terminal",), [*spec.terminal, end])]
    options: dict[tuple[int, str, tuple[int, ...]], int] = {}
    for agents in agent_pairings(tables.agent_labels, task.reference.tables.agent_labels):
        for agent, other in agents.items():
            if action := _missing_action(draft, agent, other, task):
                moving = [state for state in range(len(tables.states)) if tables.legal(state, agent)]
                places = [moving, *_by_legal_actions(draft, agent).values()]
                places += ([own for own in moving if own != state] for state in moving[:_MOST_TRIED])
                for rank, among in enumerate(filter(None, places)):
                    options.setdefault((agent, action, tuple(among)), rank)
    for agent, action, states in sorted(options, key=options.__getitem__):
        edit = next(_with_action(draft, agent, action, states))
        stub = RuleData({"actions": {tables.agents[agent]: action}, "next": end}, None, is_new=True)
        rules: Change = ("rules",), [stub, *draft.rules]
        yield agent, action, replace(edit, changes=[*edit.changes, *ending, rules])


def _by_legal_actions(draft: Draft, agent: int) -> dict[tuple[int, ...], list[int]]:
    """The states that play reaches, and in which the agent moves."""
    tables, groups = draft.game.tables, defaultdict(list)
    for state in np.flatnonzero(np.diff(tables.first_row)).tolist():
        if legal := tables.legal(state, agent):
            groups[legal].append(state)
    return groups


def _missing_action(draft: Draft, agent: int, other: int, task: Task) -> str | None:
    """A name for an action that only the reference has."""
    ours, theirs = (
        tuple(dict.fromkeys(action_word(tables, own, action) for action in range(len(tables.actions[own]))))
        for tables, own in ((draft.game.tables, agent), (task.reference.tables, other))
    )
    named = paired_labels(ours, theirs).values()
    left = [label for n, label in enumerate(theirs) if n not in named]
    if len(theirs) <= len(ours) and named:
        return None
    wanted = left[0] if left and (named or len(left) == 1) else _UNNAMED
    return unique_names([*draft.game.tables.actions[agent], wanted], "action")[-1]


def _without_choices(draft: Draft, state: int, agent: str | None) -> Iterator[Edit]:
    """Of one agent, or of all. They wait if the rules allow it, and otherwise have one action."""
    name = draft.game.states[state]
    movers = movers_of(draft, name)
    choosers = [each for each, own in movers.items() if len(own) > 1 and agent in (None, each)]
    if len(choosers) < (1 if agent else 2):
        return
    verb = "have" if len(choosers) > 1 else "has"
    text = f"in state `{name}`, {listed(choosers, ' and ')} {verb} a choice, and should have none."
    waiting = {each: own for each, own in movers.items() if each not in choosers}
    for kept in (waiting, movers | {each: movers[each][:1] for each in choosers}):
        yield Edit(
            "actions", choosers, text, [with_movers(draft, name, kept)], places_of_moves(draft, [state])
        )


def places_of_moves(draft: Draft, states: Sequence[int]) -> list[tuple[str | int, ...]]:
    """Where the moves of these states are written, or else where the states are."""
    names, moves = draft.game.states, draft.game.spec.moves
    return [("moves", names[state]) if names[state] in moves else ("states", state) for state in states]


def _without_move(draft: Draft, agent: str, action: str, state: int) -> Edit:
    name = draft.game.states[state]
    movers = movers_of(draft, name)
    movers[agent].remove(action)
    text = f"in state `{name}`, `{agent}` can choose `{action}`, which should not be possible."
    changes, places = [with_movers(draft, name, movers)], places_of_moves(draft, [state])
    return Edit("actions", [agent], text, changes, places, cause=(agent, action))


def _with_mover(draft: Draft, agent: str, state: int) -> Edit:
    name = draft.game.states[state]
    movers = movers_of(draft, name) | {agent: draft.game.spec.agents[agent].actions}
    text = f"in state `{name}`, `{agent}` waits, and should choose."
    return Edit("actions", [agent], text, [with_movers(draft, name, movers)], places_of_moves(draft, [state]))


def _without_action(draft: Draft, agent: str, index: int) -> Edit:
    spec = draft.game.spec
    action = spec.agents[agent].actions[index]

    def others(actions: list[str] | None) -> list[str]:
        return [each for each in actions or () if each != action]

    changes: list[Change] = [(("agents", agent, "actions"), others(spec.agents[agent].actions))]
    for state, movers in spec.moves.items():
        if action in (movers.get(agent) or ()):
            changes.append((("moves", state, agent), others(movers[agent]) or None))
    places, rules = [place for place, _ in changes], []
    for data, rule in zip(draft.rules, spec.rules, strict=True):
        if action not in rule.actions.get(agent, ()):
            rules.append(data)
        elif left := others(rule.actions[agent]):
            rules.append(changed(data, [(("actions", agent), left)]))
    text = f"`{agent}` has the action `{action}`, and should not."
    return Edit("actions", [agent], text, [*changes, (("rules",), rules)], places)


def _with_action(draft: Draft, agent: int, action: str, states: Sequence[int]) -> Iterator[Edit]:
    """By the rules that there are, and else by copies of those for another action, which are then fitted."""
    tables, spec = draft.game.tables, draft.game.spec
    name, names = tables.agents[agent], [tables.states[state] for state in states]
    declared, places = spec.agents[name].actions, places_of_moves(draft, states)
    changes: list[Change] = []
    if is_new := action not in declared:
        changes.append((("agents", name, "actions"), [*declared, action]))
        places = [changes[0][0], *(place for place in places if place[0] == "moves")]
    for index, state in enumerate(spec.states):
        movers, listed_there = movers_of(draft, state), spec.moves.get(state, {}).get(name)
        if index in states and (listed_there or not is_new):
            changes.append(with_movers(draft, state, movers | {name: [*movers.get(name, []), action]}))
        elif is_new and index not in states and tables.legal(index, agent) and not listed_there:
            changes.append((("moves", state), movers))
    what = "have one more action" if action.startswith(_UNNAMED) else f"also be able to choose `{action}`"
    text = f"in state {listed(names[:3], ' or ')}{' and others' * (len(names) > 3)}, `{name}` should {what}."
    doubt = SWEEPING * is_new  # an action that is declared may do as well
    edit = Edit("actions", [name], text, changes, places, cause=(name, None, action), doubt=doubt)
    yield edit
    for like in range(min(len(tables.legal(states[0], agent)), 3 if is_new else 1)):
        likes = {state: legal[like % len(legal)] for state in states if (legal := tables.legal(state, agent))}
        rows = [row for state in likes for row, joint in tables.rows(state) if joint[agent] == likes[state]]
        copies = []
        for row in rows:
            rule = draft.rule(draft.sources.rule_of(row))
            copy = changed(rule_for_row(draft, row, rule), [(("actions", name), action)])
            copies.append(RuleData(copy, rule.origin, is_new=True))
        yield replace(edit, changes=[*changes, (("rules",), copies + draft.rules)])
