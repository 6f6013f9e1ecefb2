"""Mend a draft whose states each stand for one of the reference's, though they be split or numbered by round.

Each outcome is held against its counterpart, so a remote rule costs no more than the first.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.optimize import linear_sum_assignment

from posg_sim.base.documents import Place
from posg_sim.base.names import same_names
from posg_sim.game.source_map import SourceMap
from posg_sim.mending.labels import agent_pairings
from posg_sim.mending.payoff_mistakes import Repayment, payoff_mistakes
from posg_sim.mending.records import Mistake
from posg_sim.mending.rules.copying import entry_edits
from posg_sim.mending.rules.counterparts import Entry
from posg_sim.mending.rules.drafts import Change, Draft, Edit
from posg_sim.mending.rules.rates import Rates, Row
from posg_sim.mending.rules.rounds import (
    END,
    Joint,
    Rounds,
    Uneven,
    named_observations,
    paces,
    paired_states,
)
from posg_sim.mending.task import MOST_MISTAKES, Task, likewise, mistake
from posg_solvers.budget import GaveUp

_PASSES = 3  # a mended transition may lead to states that play had not reached
_FEW_MISTAKES = 4  # of which each is tried for whether it does harm
_MOST_ENTRIES = 100

_Fault = tuple[list[Mistake], list[Change]]


def paired(draft: Draft, task: Task) -> Draft | None:
    """A draft that the task accepts."""
    try:
        for _ in range(_PASSES):
            pairing = _Pairing(draft, task)
            faults = pairing.faults()
            if not 0 < sum(len(own) for own, _ in faults) <= MOST_MISTAKES or not (
                mended := _without(draft, faults, task)
            ):
                return None
            if task.accepts(mended.game):
                return _needed(draft, faults, task) or mended
            draft = mended
    except Uneven:
        pass
    return None


def _without(draft: Draft, faults: Sequence[_Fault], task: Task) -> Draft | None:
    found = draft.edited(Edit("payoff", [], "", [change for _, own in faults for change in own]), task)
    return found and found.also(each for own, _ in faults for each in own)


def _needed(draft: Draft, faults: list[_Fault], task: Task) -> Draft | None:
    """With the differences that do no harm left as they are, if there are any."""
    found = None
    with suppress(GaveUp):
        for fault in faults if len(faults) <= _FEW_MISTAKES else ():
            rest = [own for own in faults if own is not fault]
            if rest and (shorter := _without(draft, rest, task)) and task.accepts(shorter.game):
                found, faults = shorter, rest
    return found


class _Pairing:
    def __init__(self, draft: Draft, task: Task) -> None:
        ours, theirs = draft.game, task.reference
        self._draft, self._task = draft, task
        self._agents = {
            ours.agents[a]: theirs.agents[b] for a, b in agent_pairings(ours.agents, theirs.agents)[0].items()
        }
        if not len(self._agents) == len(ours.agents) == len(theirs.agents):
            raise Uneven
        actions, self._seen = {}, {}
        for agent, other in self._agents.items():
            own, declared = ours.spec.agents[agent], theirs.spec.agents[other]
            shared = same_names(tuple(own.actions), tuple(declared.actions))
            actions[agent] = {own.actions[a]: (other, declared.actions[b]) for a, b in shared}
            self._seen[agent] = named_observations(own.observations, declared.observations)
        as_they_are = {name: {a: (name, a) for a in own.actions} for name, own in theirs.spec.agents.items()}
        pace = paces(ours, theirs)
        task.budget.spend(60 * (len(ours.spec.rules) + len(theirs.spec.rules)))
        self._ours = Rounds(ours, draft.sources, pace[0], actions, self._seen)
        unchanged = {
            name: {own: own for own in theirs.spec.agents[name].observations}
            for name in self._agents.values()
        }
        self._theirs = Rounds(
            theirs, SourceMap(replace(theirs, _document=None)), pace[1], as_they_are, unchanged
        )
        self._states = paired_states(self._ours, self._theirs)
        if not self._states.keys() >= self._ours.plays.keys():
            raise Uneven
        rows = [self._row(state, joint) for state, plays in self._ours.plays.items() for joint in plays]
        paid = {} if task.payoffs == "ignored" or task.numbers_are_free else self._agents
        self._rates = Rates(rows[1:], self._ours, self._theirs, paid, task)
        self._rows = [(row, self._partners(row)) for row in rows]

    def _row(self, state: str, joint: Joint) -> Row:
        ours, theirs = self._ours.plays[state][joint], self._theirs.plays[self._states[state]][joint]
        if len(theirs.entries) <= _MOST_ENTRIES:
            theirs = replace(theirs, entries=_merged(theirs.entries))
        if not len(theirs.entries) <= len(ours.entries) <= _MOST_ENTRIES:
            raise Uneven
        self._task.budget.spend(8 * len(ours.entries) * len(theirs.entries))
        gaps = [
            [
                self._goes_astray(state, one, other) + len(self._observers(state, one, other))
                for other in theirs.entries
            ]
            for one in ours.entries
        ]
        return Row(state, joint, ours, theirs, gaps)

    def _partners(self, row: Row) -> list[int]:
        """Each of their entries gets one of ours, and the rest of ours go with the nearest."""
        ours, theirs = row.ours.entries, row.theirs.entries
        alike = [own.index(0) for own in row.gaps if own.count(0) == 1]
        if len(alike) == len(ours) and len(set(alike)) == len(theirs):
            return alike
        repaid = np.array([[len(self._rates.repaid(row, one, other)) for other in theirs] for one in ours])
        costs, chances = row.gaps + 0.6 * repaid, np.array([one.p for one in ours])
        # Among equals, an entry goes where most chance is still unaccounted for.
        sure = (costs == 0) & ((costs == 0).sum(axis=1, keepdims=True) == 1)
        costs -= 0.1 * (np.array([other.p for other in theirs]) - chances @ sure)
        found = costs.argmin(axis=1)
        chosen, partners = linear_sum_assignment(costs - costs.min(axis=1, keepdims=True))
        found[chosen] = partners
        return list(found.tolist())

    def _goes_astray(self, state: str, one: Entry, other: Entry) -> bool:
        is_last = self._ours.round[state] >= self._ours.last
        return not is_last and self._states.get(self._ours.next_of(one)) != self._theirs.next_of(other)

    def _observers(self, state: str, one: Entry, other: Entry) -> list[str]:
        """The agents who observe something else, where that can matter."""
        if self._ours.round[state] >= self._ours.last or self._theirs.next_of(other) == END:
            return []
        both = zip(self._agents, self._ours.told(one), self._theirs.told(other), strict=True)
        return [agent for agent, own, wanted in both if own != wanted]

    def faults(self) -> list[_Fault]:
        """Edits with one counterpart are one mistake, and so are many of one kind."""
        kinds: defaultdict[Hashable, defaultdict[Hashable, list[Edit]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for row, partners in self._rows:
            for edit in self._edits(row, partners):
                kinds[edit.kind, *edit.agents][self._states[row.state], row.joint].append(edit)
        found: list[_Fault] = []
        for own in kinds.values():
            for group in own.values() if len(own) <= _FEW_MISTAKES else [list(chain(*own.values()))]:
                changes = [change for edit in group for change in edit.changes]
                lines = self._draft.lines(at for edit in group for at in edit.places or dict(edit.changes))
                text = group[0].text + likewise(len(group) - 1)
                found.append(([mistake(group[0].kind, group[0].agents, lines, text)], changes))
        return found + self._payoff_faults()

    def _edits(self, row: Row, partners: list[int]) -> Iterator[Edit]:
        old, new, gaps = row.ours.entries, [], []
        advances: list[tuple[Place, float]] = []
        totals = np.bincount(partners, [entry.p for entry in old]).tolist()
        for n, (one, partner) in enumerate(zip(old, partners, strict=True)):
            other = row.theirs.entries[partner]
            astray = bool(row.gaps[n][partner]) and self._goes_astray(row.state, one, other)
            observers = self._observers(row.state, one, other) if row.gaps[n][partner] else []
            redrawn = abs(totals[partner] - other.p) > max(self._task.tolerance, 1e-12) * other.p
            gaps.append((redrawn, astray, observers, list[str]()))
            new.append(
                Entry(
                    float(f"{one.p / totals[partner] * other.p:.14g}"),
                    self._state_for(row, other) if astray else one.next,
                    one.observe | {agent: self._labels(row, other, agent) for agent in observers},
                    one.reward,
                )
            )
            if astray:  # what is paid in advance depends on the next state
                advances += self._rewards(row, n, self._rates.repaid(row, new[-1], other)).items()
        for edit in entry_edits(self._draft, row.ours.place, old, new, gaps) if any(map(any, gaps)) else ():
            self._task.budget.spend(100)
            yield replace(edit, changes=[*edit.changes, *(advances if edit.kind == "transition" else ())])

    def _rewards(self, row: Row, entry: int, amounts: dict[str, float]) -> dict[Place, float]:
        places = (self._draft.sources.effect((*row.ours.place, entry), "reward", agent) for agent in amounts)
        return dict(zip(map(self._draft.part, places), amounts.values(), strict=True))

    def _state_for(self, row: Row, other: Entry) -> str:
        """Of the candidate's states that stand for the next one, that of the nearest round."""
        target, spec, later = (
            self._theirs.next_of(other),
            self._draft.game.spec,
            self._ours.round[row.state] + 1,
        )
        alike = [state for state, own in self._states.items() if own == target and state != END]
        unreached = [state for state in spec.states if state == target and state not in self._states]
        if not (found := list(spec.terminal) if target == END else alike or unreached):
            raise Uneven
        return min(found, key=lambda state: abs(self._ours.round.get(state, later) - later))

    def _labels(self, row: Row, other: Entry, agent: str) -> dict[str, float]:
        """The candidate's names for what the reference has the agent observe."""
        counterpart, found = self._agents[agent], {}
        done = frozenset(own for own in row.joint if own[0] == counterpart)
        chances: list[tuple[str | None, float]] = [*other.observe.get(counterpart, {}).items()]
        for name, p in chances or [(None, 1.0)]:
            if label := self._usual.get((agent, done, name)) or self._usual.get((agent, None, name)) or name:
                found[label] = p
        return found

    @cached_property
    def _usual(self) -> dict[Hashable, str | None]:
        """By agent, own action and the reference's observation: the candidate's commonest name for it."""
        count: Counter[tuple[Hashable, str | None]] = Counter()
        for row, _ in self._rows:
            for agent, counterpart in self._agents.items():
                done = frozenset(own for own in row.joint if own[0] == counterpart)
                for entry in row.ours.entries:
                    for label in entry.observe.get(agent, ()):
                        name = self._seen[agent].get(label)
                        count.update(
                            ((agent, own, name), label) for own in ((done, None) if name else (done,))
                        )
        return dict(key for key, _ in reversed(count.most_common()))

    def _payoff_faults(self) -> list[_Fault]:
        """Outcomes with one counterpart are one wrong reward."""
        draft, agents = self._draft, self._draft.game.agents
        changes: dict[Place, float] = {}
        repayments: dict[Hashable, Repayment] = {}
        for row, partners in self._rows[1:]:
            for n, (one, partner) in enumerate(zip(row.ours.entries, partners, strict=True)):
                other = row.theirs.entries[partner]
                if (new := self._rates.repaid(row, one, other)) and not self._goes_astray(
                    row.state, one, other
                ):
                    changes |= (written := self._rewards(row, n, new))
                    old, new = (
                        {agent: own.get(agent, 0.0) for agent in agents}
                        for own in (one.reward, one.reward | new)
                    )
                    key = self._states[row.state], row.joint, partner
                    first = repayments.get(key) or Repayment(
                        draft.when(next(iter(written))),
                        (),
                        (*old.values(),),
                        (*new.values(),),
                        signs=draft.signs(next(iter(written))),
                    )
                    repayments[key] = replace(first, lines=(*first.lines, *draft.lines(written)))
        found = payoff_mistakes(list(repayments.values()), agents, set(), self._task)
        return [(found, list(changes.items()))] if found else []


def _merged(entries: list[Entry]) -> list[Entry]:
    found: list[Entry] = []
    for entry in entries:
        twin = next((n for n, own in enumerate(found) if own[1:] == entry[1:]), None)
        if twin is None:
            found.append(entry)
        else:
            found[twin] = entry._replace(p=entry.p + found[twin].p)
    return found
