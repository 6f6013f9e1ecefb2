"""Mend a draft rule by rule, where its states are the reference's. Nothing is unrolled."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from posg_sim.base.documents import Place
from posg_sim.base.tolerance import same
from posg_sim.extensive.wording import by_name, joined, listed, number
from posg_sim.mending.payoff_mistakes import Repayment, payoff_mistakes
from posg_sim.mending.rules.counterparts import Counterparts, Entry, entries_of
from posg_sim.mending.rules.drafts import Change, Draft, Edit, RuleData, changed
from posg_sim.mending.rules.key_edits import horizon_edit, sees_edit
from posg_sim.mending.rules.move_edits import movers_of, places_of_moves, with_movers
from posg_sim.mending.rules.numbers import discount_edit, rule_for_row
from posg_sim.mending.rules.outcome_edits import next_edit, observation_edit, terminal_edit
from posg_sim.mending.task import Task, chances_text, likewise
from posg_solvers.budget import GaveUp

_MOST_STEPS = 12
_FEW_RULES = 4
_MOST_ENTRIES = 100  # that are paired one by one

Gaps = tuple[bool, bool, list[str], list[str]]
"""Whether two entries' chances and next states differ, and the agents whose observations and rewards do."""

_Step = tuple[Hashable, Callable[[], Draft | None]]
"""A difference, and the draft without it."""


def copied(first: Draft, counterparts: Counterparts, task: Task) -> Draft | None:
    """A draft that the task accepts. Differences that do no harm are left as they are."""
    if set(counterparts.agents.values()) != set(first.game.agents):
        return None
    found, steps = _until_right(first, counterparts, set(), task)
    harmless: set[Hashable] = set()
    try:
        for step in steps[:-1] if found else ():
            if shorter := _until_right(first, counterparts, harmless | {step}, task)[0]:
                found, harmless = shorter, harmless | {step}
    except GaveUp:
        pass  # the mend that there is stays proved
    return found


def _until_right(
    draft: Draft, counterparts: Counterparts, skipped: set[Hashable], task: Task
) -> tuple[Draft | None, list[Hashable]]:
    steps: list[Hashable] = []
    while len(steps) < _MOST_STEPS:
        task.budget.spend(200 * len(draft.game.tables.row_state))
        for step, take in _Differences(draft, counterparts, task).steps():
            if step not in skipped and step not in steps and (mended := take()):
                break
        else:
            break
        draft, steps = mended, [*steps, step]
        if sum(rule.is_new for rule in draft.rules) > max(
            _FEW_RULES, sum(not rule.is_new for rule in draft.rules)
        ):
            break  # it would be the reference's file
        if task.accepts(draft.game):
            return draft, steps
    return None, steps


class _Differences:
    def __init__(self, draft: Draft, counterparts: Counterparts, task: Task) -> None:
        self._draft, self._theirs, self._task = draft, counterparts, task
        self._ends = {*draft.game.spec.terminal, *(counterparts.ends - set(draft.game.states))}

    def steps(self) -> Iterator[_Step]:
        """In the order: keys, moves, what follows them, and rewards."""
        draft, theirs, game = self._draft, self._theirs, self._draft.game
        if game.horizon != self._task.reference.horizon:
            yield self._step("horizon", horizon_edit(draft, self._task.reference.horizon))
        if game.discount != self._task.reference.discount:
            yield self._step("discount", discount_edit(draft, self._task.reference.discount))
        for agent, sees in theirs.sees().items():
            for other in sorted(set(sees) ^ set(game.spec.agents[agent].sees)):
                yield self._step(("sees", agent, other), sees_edit(draft, agent, other))
        rows: defaultdict[int, list[tuple[int, list[Entry]]]] = defaultdict(list)  # by rule
        for state, name in enumerate(game.states):
            if game.tables.earliest_step[state] < 0 or not theirs.is_reached(name):
                continue
            if game.tables.terminal[state] != (name in theirs.ends):
                yield self._step(("terminal", name), terminal_edit(draft, name))
            wanted = {frozenset(joint.items()): row for joint, row in theirs.rows(name)}
            own = {
                frozenset(by_name(game.tables, game.tables.actions, joint).items()): row
                for row, joint in game.tables.rows(state)
            }
            if own and wanted and own.keys() != wanted.keys():
                yield from self._other_moves(
                    state, [(dict(joint), row) for joint, row in wanted.items() if joint not in own]
                )
            for joint, row in own.items():
                if joint in wanted:
                    rows[draft.sources.rule_of(row)].append((row, theirs.entries(wanted[joint])))
        yield from self._other_effects(rows)

    def _step(self, key: Hashable, edit: Edit) -> _Step:
        return key, lambda: self._draft.edited(self._completed(edit), self._task)

    def _other_moves(self, state: int, missing: Sequence[tuple[dict[str, str], int]]) -> Iterator[_Step]:
        draft, name = self._draft, self._draft.game.states[state]
        old, new = movers_of(draft, name), self._theirs.movers(name)
        agents = [agent for agent in draft.game.agents if set(old.get(agent, ())) != set(new.get(agent, ()))]
        faults = (
            f"`{agent}` can choose {listed(old.get(agent, ()), ' or ', 'nothing')}, "
            + (
                f"and should choose from {listed(new[agent], ' and ')}"
                if len(new.get(agent, ())) > 1
                else "and should have no choice"
            )
            for agent in agents
        )
        changes = [with_movers(draft, name, new)]
        edit = Edit(
            "actions",
            agents,
            f"in state `{name}`, {'; '.join(faults)}.",
            changes,
            places_of_moves(draft, [state]),
        )
        edit = replace(edit, cause=tuple((a, *sorted({*old.get(a, ())} ^ {*new.get(a, ())})) for a in agents))
        if all(set(own) <= set(draft.game.spec.agents[agent].actions) for agent, own in new.items()):
            yield self._step(("moves", name), edit)
        rules = [self._theirs.rule(name, *each) for each in sorted(missing, key=lambda each: each[1])]
        yield self._step(
            ("moves", name), replace(edit, changes=[*changes, (("rules",), rules + draft.rules)])
        )

    def _other_effects(self, rows: dict[int, list[tuple[int, list[Entry]]]]) -> Iterator[_Step]:
        draft, game = self._draft, self._draft.game
        lotteries: dict[Place, tuple[int | None, list[Entry]]] = {}
        rewards: dict[Place, tuple[Entry, Entry]] = {}
        every: list[tuple[Place, Sequence[tuple[int | None, list[Entry]]]]] = [
            (("start",), [(None, self._theirs.entries(None))])
        ]
        for place, own in every + [(("rules", rule, "outcomes"), own) for rule, own in rows.items()]:
            pairs = [(row, entries_of(game, draft.sources, row), wanted) for row, wanted in own]
            faulty = [(row, *found) for row, *both in pairs if (found := self._faults(*both))]
            if faulty and len(faulty) <= len(pairs) / 2:
                # The rule is mostly right, so these rows need rules of their own, which are mended next.
                index = int(place[1])
                copies = [
                    rule_for_row(draft, row, draft.rule(index)) for row, *_ in faulty if row is not None
                ]
                rules = [*draft.rules[:index], *copies, *draft.rules[index:]]
                yield self._step(
                    ("split", draft.rule(index).origin), Edit("payoff", [], "", [(("rules",), rules)])
                )
            elif faulty:
                row, old, new = faulty[0]
                if len(old) != len(new) or len(old) > _MOST_ENTRIES:
                    lotteries[place] = row, new
                    continue
                for edit in entry_edits(draft, place, old, new, list(map(self._gaps, old, new))):
                    yield self._step((edit.kind, edit.text), edit)
                rewards |= {(*place, n): pair for n, pair in enumerate(zip(old, new, strict=True))}
        # With no name to go by, a whole other lottery more likely undoes another cut than a mistake.
        if lotteries and not self._task.is_blind:
            yield self._step("outcomes", self._other_outcomes(lotteries))
        if self._task.payoffs != "ignored":
            yield "rewards", partial(self._repaid, rewards)

    def _gaps(self, old: Entry, new: Entry) -> Gaps:
        agents, tolerance = self._draft.game.agents, self._task.tolerance
        is_last = self._draft.game.horizon == 1 and bool(old.reward or new.reward)
        ends = is_last or (old.next in self._ends and new.next in self._theirs.ends)
        return (
            old.p != new.p and not same(old.p, new.p, tolerance),
            old.next != new.next and not ends,
            [agent for agent in agents if old.observe.get(agent) != new.observe.get(agent) and not ends],
            [
                agent
                for agent in agents
                if (paid := (old.reward.get(agent, 0), new.reward.get(agent, 0)))[0] != paid[1]
                and not same(*paid, tolerance)
            ],
        )

    def _faults(self, old: list[Entry], new: list[Entry]) -> tuple[list[Entry], list[Entry]] | None:
        """Both lists, with the new in the order of the old, if they differ."""
        if len(old) != len(new):
            return old, new
        if not any(any(self._gaps(*pair)) for pair in zip(old, new, strict=True)):
            return None
        if 1 < len(old) <= _MOST_ENTRIES:
            self._task.budget.spend(20 * len(old) ** 2)
            gaps = [[self._gaps(one, other) for other in new] for one in old]
            costs = np.array(
                [[0.4 * p + state + len(seen) + len(paid) for p, state, seen, paid in own] for own in gaps]
            )
            order = linear_sum_assignment(costs)
            return (old, [new[n] for n in order[1]]) if costs[order].any() else None
        return old, new

    def _other_outcomes(self, lotteries: dict[Place, tuple[int | None, list[Entry]]]) -> Edit:
        changes: list[Change] = []
        for place, (_, entries) in lotteries.items():
            changes.append((place, [entry.data(place == ("start",)) for entry in entries]))
            changes += [((*place[:2], key), None) for key in ("next", "observe", "reward") if len(place) > 1]
        place, (row, entries) = next(iter(lotteries.items()))
        count = len(entries_of(self._draft.game, self._draft.sources, row))
        chances = joined(number(entry.p, 4) for entry in entries[:6]) + " and so on" * (len(entries) > 6)
        should = f"{len(entries)}, with chances {chances}" if len(entries) > 1 else "only one"
        there = f"are {count} outcomes" if count > 1 else "is one outcome"
        text = f"{_when(self._draft, place)}, there {there}. There should be {should}."
        return Edit(
            "probability",
            [],
            text + likewise(len(lotteries) - 1),
            changes,
            [place[:2] for place in lotteries],
        )

    def _repaid(self, rewards: dict[Place, tuple[Entry, Entry]]) -> Draft | None:
        draft, agents = self._draft, self._draft.game.agents
        changes: dict[Place, float] = {}
        repayments = []
        for entry, pair in rewards.items():
            places = {agent: draft.sources.effect(entry, "reward", agent) for agent in self._gaps(*pair)[3]}
            if fresh := {
                draft.part(at): pair[1].reward.get(agent, 0.0)
                for agent, at in places.items()
                if draft.part(at) not in changes
            }:
                changes |= fresh
                old, new = (tuple(own.reward.get(agent, 0.0) for agent in agents) for own in pair)
                repayments.append(
                    Repayment(draft.when(next(iter(places.values()))), draft.lines(fresh), old, new)
                )
        if not changes or not (
            found := draft.edited(Edit("payoff", [], "", list(changes.items())), self._task)
        ):
            return None
        return found.also(payoff_mistakes(repayments, agents, set(), self._task))

    def _completed(self, edit: Edit) -> Edit:
        """With the states, actions and observations that it names and the draft lacks, and their rules."""
        data = changed(self._draft.data, edit.changes)
        spec, theirs = self._draft.game.spec, self._theirs
        states, moves = list(spec.states), {}
        rules: list[RuleData] = []
        parts = [
            *data["start"],
            *(part for rule in data.get("rules") or () for part in (rule, *(rule.get("outcomes") or ()))),
        ]
        names = {
            key: {agent: list(getattr(own, key)) for agent, own in spec.agents.items()}
            for key in ("actions", "observations")
        }
        for part in parts:
            target = part.get("next") or (None if isinstance(part, RuleData) else part.get("state"))
            if target and target not in states:
                states.append(target)
                if own := [theirs.rule(target, *each) for each in theirs.rows(target)]:
                    rules, moves[target] = rules + own, theirs.movers(target)
                    parts += (part for rule in own for part in (rule, *rule["outcomes"]))
            for key, declared in (("actions", names["actions"]), ("observe", names["observations"])):
                for agent, used in (part.get(key) or {}).items():
                    declared[agent] += [name for name in _listed(used) if name not in declared[agent]]
        changes = [*edit.changes, *((("moves", state), movers) for state, movers in moves.items())]
        for key, by_agent in names.items():
            changes += [
                (("agents", a, key), own)
                for a, own in by_agent.items()
                if own != getattr(spec.agents[a], key)
            ]
        if new := states[len(spec.states) :]:
            changes += [(("states",), states), (("rules",), rules + data["rules"])]
            changes.append(
                (
                    ("terminal",),
                    [*(data.get("terminal") or ()), *(state for state in new if state in theirs.ends)]
                    or None,
                )
            )
        return replace(edit, changes=changes, places=edit.places or [place for place, _ in edit.changes])


def entry_edits(
    draft: Draft, place: Place, old: list[Entry], new: list[Entry], gaps: Sequence[Gaps]
) -> Iterator[Edit]:
    """For all but the rewards."""
    for n, (_, state, observers, _) in enumerate(gaps):
        if state:
            yield next_edit(draft, draft.sources.effect((*place, n), "next"), old[n].next, new[n].next)
        for agent in observers:
            was, seen = list(old[n].observe.get(agent, ())), new[n].observe.get(agent, {})
            at = draft.sources.effect((*place, n), "observe", agent)
            if len(was) > 1 and set(was) == set(seen):
                chances = ([own[name] for name in was] for own in (old[n].observe[agent], seen))
                text = f"{draft.when(at)}, for what `{agent}` observes, {chances_text(was, *chances)}"
                yield Edit(
                    "probability", [agent], text, [((*draft.part(at), name), seen[name]) for name in was]
                )
            else:
                yield observation_edit(draft, at, was, seen, "knows_too_little" if seen else "knows_too_much")
    if any(gap[0] for gap in gaps):
        text = chances_text(
            [entry.next for entry in old], *([entry.p for entry in own] for own in (old, new))
        )
        changes = [((*place, n, "p"), entry.p) for n, entry in enumerate(new)]
        yield Edit("probability", [], f"{_when(draft, place)}, {text}", changes)


def _when(draft: Draft, place: Place) -> str:
    return "at the start" if place == ("start",) else draft.when(place)


def _listed(names: Any) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
