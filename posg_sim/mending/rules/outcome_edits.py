"""Edits of what follows a joint action: the next state, the observations, and which outcomes there are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from posg_sim.base.documents import Place
from posg_sim.base.names import same_names, unique_names
from posg_sim.extensive.wording import listed
from posg_sim.game.schema import Outcome, Start
from posg_sim.mending.records import Kind
from posg_sim.mending.rules.counterparts import entries_of
from posg_sim.mending.rules.drafts import SWEEPING, Change, Draft, Edit
from posg_sim.mending.rules.key_edits import effects_of
from posg_sim.mending.rules.suspicion import Suspicion
from posg_sim.mending.task import Task

_PLACES_TRIED = 40
_MOST_MERGES = 30
_WIDEST_NOISE = 8


def outcome_edits(
    draft: Draft, suspicion: Suspicion, grew: list[int], task: Task
) -> Iterator[tuple[float, Edit]]:
    """`grew` gives for each agent whether it has more to decide than in the reference (1) or less (-1)."""
    tables, sources = draft.game.tables, draft.sources
    sites: defaultdict[tuple[str, Place], list[int]] = defaultdict(list)
    for outcome in range(len(tables.outcomes) + len(tables.start)):
        entry, _ = sources.entry(outcome)
        sites["next", sources.effect(entry, "next")].append(outcome)
        sites["entry", entry].append(outcome)
        for agent in tables.agents:
            sites["observe", sources.effect(entry, "observe", agent)].append(outcome)
    observed = [_observed(draft, agent) for agent in tables.agents]
    noisy = [2 * sum(len(seen) > 1 for seen in own.values()) > len(own) for own in observed]
    doubts = {site: suspicion.of(outcomes) for site, outcomes in sites.items()}
    for index, other in suspicion.agents.items():
        strangers = _strangers(tables.observations[index], task.reference.tables.observations[other])
        for place, seen in observed[index].items() if grew[index] > 0 else ():
            if ("observe", place) in doubts and strangers.issuperset(seen):
                doubts["observe", place] += 0.5
    for what, place in sorted(sites, key=lambda site: -doubts[site])[: _PLACES_TRIED * len(tables.agents)]:
        entry = sources.entry(sites[what, place][0])[0]
        if what == "next":
            edits = _other_next(draft, place, sites[what, place])
        elif what == "entry":
            edits = _without_entry(draft, place)
        else:
            index = tables.agents.index(str(place[-1]))
            edits = _other_observation(draft, place, entry, grew[index], noisy[index])
        yield from ((weight * doubts[what, place], edit) for weight, edit in edits)
    for state, name in enumerate(tables.states):
        arrivals = (tables.outcomes.state == state).nonzero()[0].tolist()
        if arrivals:
            yield (
                (0.9 if tables.terminal[state] else 0.6) * suspicion.of(arrivals),
                terminal_edit(draft, name),
            )
    for name, sign in zip(tables.agents, grew, strict=True):
        if sign > 0:
            yield from ((weight, replace(edit, doubt=SWEEPING)) for weight, edit in _hidden(draft, name))
        if sign < 0:
            yield from ((weight, replace(edit, doubt=SWEEPING)) for weight, edit in _shown(draft, name))
    if knowing := [name for name, sign in zip(tables.agents, grew, strict=True) if sign > 0]:
        yield from _without_pauses(draft, knowing)


def _strangers(ours: tuple[str, ...], theirs: tuple[str, ...]) -> set[str]:
    """The observations that the reference lacks, if it has others of ours."""
    shared = {one for one, _ in same_names(ours, theirs)}
    return {name for n, name in enumerate(ours) if shared and n not in shared}


def terminal_edit(draft: Draft, state: str) -> Edit:
    """Ends play there if it goes on, and the other way round."""
    spec = draft.game.spec
    if state in spec.terminal:
        changes: list[Change] = [(("terminal",), [each for each in spec.terminal if each != state])]
        return Edit("transition", [], f"play ends in state `{state}`, and should go on.", changes)
    changes = [(("terminal",), [*spec.terminal, state])]
    places = [("terminal",) if spec.terminal else ("states", spec.states.index(state))]
    changes += [(("moves", state), None)] * (state in spec.moves)
    return Edit("transition", [], f"play goes on in state `{state}`, and should end.", changes, places)


def next_edit(draft: Draft, place: Place, old: str | None, new: str) -> Edit:
    goes = f"goes to `{old}`" if old else "stays in its state"
    text = f"{draft.when(place)}, play {goes}. It should go to `{new}`."
    return Edit("transition", [], text, [(draft.part(place), new)], cause=(old, new))


def _other_next(draft: Draft, place: Place, outcomes: list[int]) -> Iterator[tuple[float, Edit]]:
    """Likeliest are states that play never reaches, and then those that it reaches as soon."""
    tables, spec = draft.game.tables, draft.game.spec
    if place[0] == "start":
        old, step = spec.start[int(place[1])].state, 0
    else:
        rule = spec.rules[int(place[1])]
        old = (rule.outcomes[int(place[3])].next if len(place) > 3 else rule.next) or ""
        step = tables.earliest_step.item(tables.row_state[tables.outcome_row[outcomes[0]]]) + 1
    steps = tables.earliest_step.tolist()
    weights = [
        2 if own < 0 else 0.9 if own == step or tables.terminal[n] else 0.55 for n, own in enumerate(steps)
    ]
    crowd = 1 + len(steps) / 40
    for state in sorted(range(len(steps)), key=lambda state: -weights[state])[:_PLACES_TRIED]:
        if tables.states[state] != old:
            yield weights[state] / crowd, next_edit(draft, place, old, tables.states[state])


def _without_entry(draft: Draft, place: Place) -> Iterator[tuple[float, Edit]]:
    spec = draft.game.spec
    entries: Sequence[Start | Outcome] = (
        spec.start if place[0] == "start" else spec.rules[int(place[1])].outcomes
    )
    if len(entries) > 1 and (rest := sum(entry.p for entry in entries) - entries[int(place[-1])].p) > 0:
        changes: list[Change] = [((*place[:-1], n, "p"), entry.p / rest) for n, entry in enumerate(entries)]
        text = f"{draft.when(place)}: this should have no chance of happening."
        changes.append((place, None))
        yield 0.6, Edit("probability", [], text, changes, [(*place, "p")], [place[:-1]], doubt=SWEEPING)


def _without_pauses(draft: Draft, agents: list[str]) -> Iterator[tuple[float, Edit]]:
    """Agents count steps, so an idle one that comes only in some plays gives those away."""
    tables, sources = draft.game.tables, draft.sources
    arrivals: defaultdict[int, dict[int, int]] = defaultdict(dict)  # a row of each rule
    for outcome, state in enumerate(tables.outcomes.state.tolist()):
        if tables.first_row[state + 1] - tables.first_row[state] == 1 and not tables.terminal[state]:
            row = tables.outcome_row.item(outcome)
            arrivals[state][sources.rule_of(row)] = row
    for state, rows in islice(arrivals.items(), _PLACES_TRIED):
        name, then = tables.states[state], entries_of(draft.game, sources, tables.first_row.item(state))
        changes: list[Change] = []
        for rule, row in rows.items():
            entries = [
                each
                for entry in entries_of(draft.game, sources, row)
                for each in (map(entry.followed_by, then) if entry.next == name else [entry])
            ]
            changes.append((("rules", rule, "outcomes"), [entry.data() for entry in entries]))
            changes += [(("rules", rule, key), None) for key in ("next", "observe", "reward")]
        text = (
            f"only some plays spend a step in state `{name}`, where nobody chooses. "
            f"The delay gives them away to {listed(agents, ' and ')}, and there should be none."
        )
        places = [
            draft.part(sources.effect(sources.entry(outcome)[0], "next"))
            for outcome in (tables.outcomes.state == state).nonzero()[0].tolist()
        ]
        yield 0.9, Edit("knows_too_much", agents, text, changes, places, cause="pause", doubt=SWEEPING)


def observation_edit(draft: Draft, place: Place, old: list[str], new: dict[str, float], kind: Kind) -> Edit:
    agent, declared = str(place[-1]), draft.game.spec.agents[str(place[-1])].observations
    fresh = [name for name in new if name not in declared]
    changes: list[Change] = [(draft.part(place), dict(new) if len(new) > 1 else next(iter(new), None))]
    if len(old) == len(new) == 1 == draft.uses[agent, old[0]] and draft.uses[agent, next(iter(new))]:
        # The only place of one observation gets another that is in use, so the two become one.
        text = f"`{agent}` can tell `{old[0]}` from {listed(new)}, and should not be able to."
        return Edit("knows_too_much", [agent], text, changes, cause=(agent,))
    should = f"observe {listed(new, ' or ', 'nothing')}"
    if fresh:
        changes.append((("agents", agent, "observations"), [*declared, *fresh]))
        should = "observe something that tells this case apart"
    text = f"{draft.when(place)}, `{agent}` observes {listed(old, ' or ', 'nothing')}. It should {should}."
    return Edit(
        kind, [agent], text, changes, [changes[0][0]], [place] * (len(new) > 1), (agent, *old, None, *new)
    )


def _other_observation(
    draft: Draft, place: Place, entry: Place, grew: int, is_noisy: bool
) -> Iterator[tuple[float, Edit]]:
    """`is_noisy` says that most of the agent's observations are drawn."""
    agent = str(place[-1])
    declared, old = draft.game.spec.agents[agent].observations, list(draft.sources.observed(entry, agent))
    index = draft.game.agents.index(agent)
    used = {
        *draft.game.tables.outcomes.observation[:, index].tolist(),
        *draft.game.tables.start.observation[:, index].tolist(),
    }
    weight = (1.0 if grew else 0.6) / (1 + len(declared) / 20)
    kind: Kind = "knows_too_much" if grew > 0 else "knows_too_little"
    if old:
        yield (
            weight * (1.1 if grew > 0 else 0.7),
            observation_edit(draft, place, old, {}, kind if grew else "knows_too_much"),
        )
    for number, name in enumerate(declared[:_PLACES_TRIED]):
        if old != [name]:
            own = kind if len(old) < 2 else "probability"
            yield (
                weight * (0.95 if number in used else 1.5),
                observation_edit(draft, place, old, {name: 1}, own),
            )
        if len(old) == 1 and old != [name] and len(declared) > 2:
            yield 0.4 * weight, observation_edit(draft, place, old, {old[0]: 0.75, name: 0.25}, "probability")
    if len(old) < 2 <= len(declared) <= _WIDEST_NOISE:
        noise = dict.fromkeys(declared, 1 / len(declared))
        share = 1.6 if is_noisy and not old else 0.7
        yield share * weight, observation_edit(draft, place, old, noise, "probability" if old else kind)
    if grew < 0:
        fresh = unique_names([*declared, "signal"], "signal")[-1]
        yield 0.8 * weight, observation_edit(draft, place, old, {fresh: 1}, kind)


def _observed(draft: Draft, agent: str) -> dict[Place, dict[str, float]]:
    starts = [(("start", n), entry) for n, entry in enumerate(draft.game.spec.start)]
    return {
        (*place, "observe", agent): part.observe[agent]
        for place, part in (*starts, *effects_of(draft))
        if agent in part.observe
    }


def _hidden(draft: Draft, agent: str) -> Iterator[tuple[float, Edit]]:
    observed = _observed(draft, agent)
    names = list(dict.fromkeys(name for seen in observed.values() for name in seen))
    groups = {
        "": list(observed),
        " at the start": [place for place in observed if place[0] == "start"],
        " during play": [place for place in observed if place[0] != "start"],
    }
    for n, (when, places) in enumerate(groups.items()):
        if len(places) > 1 and (not n or len(places) < len(observed)):
            seen = listed(
                list(dict.fromkeys(name for place in places for name in observed[place]))[:4], " or "
            )
            text = f"`{agent}` observes {seen}{when}, and should observe nothing{' then' * bool(n)}."
            yield 1.3, Edit("knows_too_much", [agent], text, [(place, None) for place in places])
    for name in names[:_MOST_MERGES]:
        if len(places := [place for place, seen in observed.items() if list(seen) == [name]]) > 1:
            text = f"`{agent}` observes `{name}`, and should observe nothing there."
            yield 0.75, Edit("knows_too_much", [agent], text, [(place, None) for place in places])
    for kept, lost in islice(combinations(names, 2), _MOST_MERGES):
        made_up = kept in draft.loose and lost in draft.loose
        text = "" if made_up else f"`{agent}` can tell `{lost}` from `{kept}`, and should not be able to."
        changes = [(place, kept) for place, seen in observed.items() if list(seen) == [lost]]
        if changes:
            yield 1.4 if made_up else 0.5, Edit("knows_too_much", [agent], text, changes)


def _shown(draft: Draft, agent: str) -> Iterator[tuple[float, Edit]]:
    """What another agent observes, or the state. A later edit may merge some of the new observations."""
    spec, own = draft.game.spec, _observed(draft, agent)
    starts: dict[Place, dict[str, float]] = {
        ("start", n, "observe", agent): {entry.state: 1.0} for n, entry in enumerate(spec.start)
    }
    arrivals: dict[Place, dict[str, float]] = {
        (*place, "observe", agent): {part.next: 1.0}
        for place, part in effects_of(draft)
        if part.next and part.next not in spec.terminal
    }
    sources: dict[str, dict[Place, dict[str, float]]] = {
        "which state play starts in": starts,
        "which state play goes to": arrivals,
    }
    for other in spec.agents:
        if other != agent:
            seen = {(*place[:-1], agent): own for place, own in _observed(draft, other).items()}
            sources[f"what `{other}` observes"] = seen
    for what, source in sources.items():
        added = {place: seen for place, seen in source.items() if place not in own}
        declared = spec.agents[agent].observations
        fresh = [
            name for name in {name: 0 for seen in added.values() for name in seen} if name not in declared
        ]
        if len(added) > 1:
            changes: list[Change] = [
                (at, seen if len(seen) > 1 else next(iter(seen))) for at, seen in added.items()
            ]
            names = [name for seen in added.values() for name in seen]
            text = f"`{agent}` observes nothing of {what}, and should."
            declaration = (("agents", agent, "observations"), [*declared, *fresh])
            yield 0.8, Edit("knows_too_little", [agent], text, [*changes, declaration], list(added), names)
