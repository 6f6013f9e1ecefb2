"""The numbers that a draft writes, and the edits that a fit of them comes to."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from posg_envs.tables import NOTHING
from posg_sim.base.arrays import Floats
from posg_sim.base.documents import Place
from posg_sim.extensive.wording import by_name, listed, number
from posg_sim.game.schema import GameSpec, Outcome, Start
from posg_sim.mending.numbers.fitting import LEAST_COST, Fit, Written, fits, only_needed, simplest
from posg_sim.mending.payoff_mistakes import Repayment, payoff_mistakes
from posg_sim.mending.records import Mistake
from posg_sim.mending.rules.drafts import Change, Draft, Edit, RuleData, changed, when_text
from posg_sim.mending.task import Task, by_cause, chances_text, mistake


def refitted(draft: Draft, task: Task, by_row: bool = False) -> Iterator[Draft]:
    """Drafts whose numbers may be right, from the likeliest. `by_row` changes no rule of several rows."""
    numbers = _Numbers(draft, by_row)
    numbers.written.familiar_draws = list(_distributions(task.reference.spec))

    def works(fit: Fit) -> bool:
        return (found := numbers.edited(fit, task)) is not None and task.accepts(found.game)

    for fit in fits(numbers.written, task):
        if task.is_blind and fit.empties_a_branch:
            continue  # more likely the branch leads to the wrong place, and nothing here can tell
        if found := numbers.edited(only_needed(fit, numbers.written, works, task), task):
            yield replace(found, doubt=found.doubt + (fit.cost - LEAST_COST) * (LEAST_COST < fit.cost < 1.5))


def _distributions(spec: GameSpec) -> Iterator[list[float]]:
    lists: list[Sequence[Start | Outcome]] = [spec.start, *(rule.outcomes for rule in spec.rules)]
    yield from ([entry.p for entry in entries] for entries in lists if len(entries) > 1)
    for part in chain(spec.rules, *lists):
        yield from (list(seen.values()) for seen in part.observe.values() if len(seen) > 1)


def discount_edit(draft: Draft, discount: float) -> Edit:
    text = f"the discount is {number(draft.game.discount)}. It should be {number(discount)}."
    place = ("discount",) if draft.document.data.get("discount") is not None else ("horizon",)
    return Edit("discount", [], text, [(("discount",), discount)], [place])


def rule_for_row(draft: Draft, row: int, rule: RuleData) -> RuleData:
    """A copy of the rule that applies to this row alone."""
    tables = draft.game.tables
    own = {
        "state": tables.states[tables.row_state[row]],
        "actions": by_name(tables, tables.actions, tables.row_actions[row].tolist()),
    }
    rest = {key: value for key, value in rule.items() if key not in own}
    return RuleData({key: value for key, value in own.items() if value} | rest, rule.origin, rule.is_new)


def _wrong_signal(
    start: Sequence[Start], old: Sequence[float], new: Sequence[float]
) -> tuple[str, str] | None:
    """The agent and a text, if all that changes in a joint draw is how its signal goes with the state."""

    def sums(keys: Sequence[Hashable]) -> Floats:
        numbers = {key: n for n, key in enumerate(dict.fromkeys(keys))}
        group = [numbers[key] for key in keys]
        return np.array([np.bincount(group, chances)[group] for chances in (old, new)])

    for agent in start[0].observe:
        others = [
            (own.state, repr(sorted((a, seen) for a, seen in own.observe.items() if a != agent)))
            for own in start
        ]
        signals = [(own.state, *own.observe.get(agent, ())) for own in start]
        given = sums(signals) / np.maximum(sums([own.state for own in start]), 1e-300)
        if np.allclose(*sums(others)) and len(wrong := np.flatnonzero(~np.isclose(*given))):
            (state, *seen), (was, should) = signals[wrong[0]], given[:, wrong[0]]
            return agent, (
                f"when play starts in `{state}`, `{agent}` observes {listed(seen, ' or ', 'nothing')} "
                f"with chance {number(was, 6)}. It should be {number(should, 6)}."
            )
    return None


class _Numbers:
    def __init__(self, draft: Draft, by_row: bool) -> None:
        self._draft, self.written = draft, Written(draft.game)
        spec, tables, sources = draft.game.spec, draft.game.tables, draft.sources
        self._distributions: dict[Place, int] = {}
        rewards: defaultdict[tuple[Place, int | None], list[int]] = defaultdict(list)  # None: for all rows
        rows = tables.outcome_row.tolist()
        for outcome in range(len(rows) + len(tables.start)):
            entry, plain = sources.entry(outcome)
            written = spec.start if entry[0] == "start" else spec.rules[int(entry[1])].outcomes
            self._draw(outcome, entry[:-1], [each.p for each in written], plain.entry)
            for agent, seen in zip(tables.agents, plain.observation, strict=True):
                if seen != NOTHING and len(noise := sources.observed(entry, agent)) > 1:
                    index = list(noise).index(spec.agents[agent].observations[seen])
                    self._draw(outcome, sources.effect(entry, "observe", agent), list(noise.values()), index)
                if outcome < len(rows):
                    for row in (None, rows[outcome]):
                        rewards[sources.effect(entry, "reward", agent), row].append(outcome)
        self._rewards = [
            key for key, own in rewards.items() if key[1] is None or own != rewards[key[0], None]
        ]
        if by_row:
            shared = {place for place, row in self._rewards if row is not None}
            self._rewards = [key for key in self._rewards if key[1] is not None or key[0] not in shared]
        has_new_agent = any(agent in draft.loose for agent in tables.agents)
        for index, (place, row) in enumerate(self._rewards):
            self.written.rewards.append((tables.agents.index(str(place[-1])), rewards[place, row]))
            if row is not None:
                self.written.unwritten.add(index)
            if draft.is_made_up(place) or place[-1] in draft.loose or (has_new_agent and row is not None):
                self.written.free.add(index)

    def _draw(self, outcome: int, place: Place, chances: list[float], entry: int) -> None:
        if len(chances) > 1:
            if place not in self._distributions:
                self._distributions[place] = len(self._distributions)
                self.written.distributions.append(chances)
            self.written.draws.append((outcome, self._distributions[place], entry))

    def edited(self, fit: Fit, task: Task) -> Draft | None:
        draft = self._draft
        if fit.discount:
            return draft.edited(discount_edit(draft, fit.discount), task)
        redrawn, mistakes, blamed = self._redrawn(fit)
        repaid, repayments = self._repaid(fit, redrawn)
        paid = set(map(tuple, draft.game.tables.outcomes.reward.tolist()))
        mistakes += payoff_mistakes(repayments, draft.game.agents, paid, task)
        if not (found := draft.edited(Edit("payoff", [], "", redrawn + repaid), task)):
            return None
        edits = draft.edits + blamed + sum(len(each.agents) for each in repayments)
        return replace(found.also(mistakes), edits=edits)

    def _redrawn(self, fit: Fit) -> tuple[list[Change], list[Mistake], int]:
        draft, changes = self._draft, []
        blamed: list[tuple[Hashable, Mistake]] = []
        for place, index in self._distributions.items():
            if (new := fit.distributions.get(index)) is None:
                continue
            written = self.written.distributions[index]
            old, spec = [p / sum(written) for p in written], draft.game.spec
            if place == ("start",) or place[2:] == ("outcomes",):
                if place == ("start",):
                    labels, when = [entry.state for entry in spec.start], "at the start"
                else:
                    labels, when = (
                        [entry.next or "" for entry in spec.rules[int(place[1])].outcomes],
                        draft.when(place),
                    )
                agents, places = [], [(*place, n, "p") for n in range(len(new))]
            else:
                agents, when = [str(place[-1])], f"{draft.when(place)}, for what `{place[-1]}` observes"
                labels = list(draft.sources.observed(place[:-2], agents[0]))
                places = [(*draft.part(place), label) for label in labels]
            own = [
                (at, p) for at, p, was in zip(places, new, written, strict=True) if abs(p - was) > 1e-9 * p
            ]
            changes += own
            if not draft.is_made_up(place):
                text = f"{when}, {chances_text(labels, old, new)}"
                if place == ("start",) and (signal := _wrong_signal(spec.start, old, new)):
                    agents, text = [signal[0]], signal[1]
                found = mistake("probability", agents, draft.lines(at for at, _ in own), text)
                blamed.append((tuple(sorted(zip(old, new, strict=True))), found))
        return changes, by_cause(blamed), len(blamed)

    def _repaid(self, fit: Fit, earlier: list[Change]) -> tuple[list[Change], list[Repayment]]:
        draft, tables = self._draft, self._draft.game.tables
        changes: list[Change] = []
        own_rules: defaultdict[tuple[int, int], list[Change]] = defaultdict(list)  # by rule and row
        repayments: dict[tuple[Place, int | None], Repayment] = {}
        amounts: dict[Place, float] = {}
        for index in sorted(fit.rewards, key=lambda index: index in self.written.unwritten):
            (place, row), (agent, outcomes) = self._rewards[index], self.written.rewards[index]
            old = tuple(tables.outcomes.reward[outcomes[0]].tolist())
            new = simplest(amounts.get(place, old[agent]) + fit.rewards[index], abs(old[agent]))
            if row is None:
                amounts[place], when = new, draft.when(place)
                changes.append((draft.part(place), new))
            else:
                own_rules[int(place[1]), row].append((draft.part(place)[2:], new))
                own = rule_for_row(draft, row, draft.rule(place[1]))
                when = when_text(
                    [own["state"]], {a: [action] for a, action in own.get("actions", {}).items()}
                )
            if index not in self.written.free:
                before = repayments.get(
                    (place[:-1], row),
                    Repayment(when, (), old, old, fit.preferences[index], draft.signs(place)),
                )
                repayments[place[:-1], row] = replace(
                    before,
                    lines=(*before.lines, *draft.lines([draft.part(place)])),
                    new=(*before.new[:agent], new, *before.new[agent + 1 :]),
                )
        if own_rules:
            rules = list(changed(draft.data, earlier + changes)["rules"])
            copies = {
                key: changed(rule_for_row(draft, key[1], rules[key[0]]), own)
                for key, own in own_rules.items()
            }
            for rule, row in sorted(copies, reverse=True):
                rules.insert(rule, copies[rule, row])
            changes.append((("rules",), rules))
        return changes, [each for each in repayments.values() if each.agents]
