"""Choices in a row, with nothing learnt in between, are one decision.

The profile that every equivalence keeps is then uniform over a decision's plans. It depends on the
agent's *view*, the states that its history leaves possible, so each state is paired with the views.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from posg_sim.base.arrays import Flags, Indices, grouped, spans
from posg_sim.comparison.automata.arithmetic import Floating, Numbers
from posg_sim.comparison.automata.steps import Signals, Step, with_copies
from posg_solvers.budget import CALL, Budget

_Views: TypeAlias = tuple[frozenset[int], ...]
_Situations: TypeAlias = tuple[tuple[int, ...], ...]
"""Each is a state, and then the number of each agent's view."""


def may_coalesce(steps: list[Step], agent: int) -> bool:
    """False if each choice, in each state, can be followed by two information sets, or by none."""
    known: dict[tuple[Step, bytes], Flags] = {}
    sure = np.ones(len(steps[-1].next_legal), np.bool_)  # that one information set, and no other, comes next
    for step in reversed(steps):
        if (key := (step, sure.tobytes())) not in known:
            told = np.where(
                sure[step.arrival] & step.next_live[step.arrival, agent], step.signal[agent].number, -1
            )
            _, choice = np.unique(
                step.source * (step.action[:, agent].max() + 2) + step.action[step.outcome_row, agent],
                return_inverse=True,
            )
            some = np.empty(choice.max() + 1, np.int64)
            some[choice] = told
            single = (np.bincount(choice, told != some[choice]) == 0) & (some >= 0)
            leads_to_one = np.bincount(step.source, single[choice]) > 0
            if (leads_to_one & (step.legal[:, agent] > 0)).any():
                return True
            known[key] = leads_to_one | (step.legal[:, agent] > 0)
        sure = known[key]
    return False


@dataclass(frozen=True, eq=False)
class _Turn:
    """One agent's part in a step."""

    letter: Indices  # (outcomes,)
    leads_to: Indices  # (views, letters) the next view, or -1
    following: _Views
    moves: dict[tuple[int, int], int]  # by view and action: the one view that surely comes next, or -1
    chooses: list[bool]  # by view


@dataclass(frozen=True, eq=False)
class Viewed:
    """A step whose states are paired with some agents' views."""

    step: Step
    views: Indices  # (states, those agents)
    turns: list[_Turn]


@dataclass(frozen=True, eq=False)
class _Weighed:
    """By agent: each move's plans and those of its view, whether the decision goes on; each row's move."""

    plans: list[list[tuple[int, int]]]
    continues: list[Flags]
    move: list[Indices]


class UniformPlans:
    """The steps of a game that ends, with views for the given agents."""

    def __init__(self, steps: Sequence[Step], agents: Sequence[int], budget: Budget) -> None:
        self._agents, refined = list(agents), with_views(steps, agents, budget)
        self.steps: list[Step] = []
        self._weighed: dict[Step, _Weighed] = {}
        later = tuple((0,) * len(turn.following) for turn in refined[-1].turns)
        known: dict[object, tuple[Step, tuple[tuple[int, ...], ...]]] = {}
        for viewed in reversed(refined):
            wider, turns = viewed.step, viewed.turns
            if (key := (wider, later)) not in known:
                budget.spend(wider.cost + 2000 * sum(len(turn.moves) for turn in turns))
                counts = list(map(_counts, turns, later))
                known[key] = replace(wider), tuple(own[0] for own in counts)
                self._weighed[known[key][0]] = _Weighed(
                    [own[1] for own in counts], [own[2] for own in counts], _moves(viewed, agents)
                )
            step, later = known[key]
            self.steps.append(step)
        self.steps.reverse()

    def shares(self, arithmetic: Floating, step: Step, uniform: Numbers) -> Numbers:
        found = self._weighed[step]
        for agent, plans, move in zip(self._agents, found.plans, found.move, strict=True):
            uniform[:, agent] = arithmetic.ratios(plans)[move]
        return uniform

    def continues(self, agent: int, step: Step) -> Flags:
        """(rows,) whether the agent's decision goes on after this action."""
        if agent not in self._agents:
            return np.zeros(len(step.action), np.bool_)
        found, at = self._weighed[step], self._agents.index(agent)
        return found.continues[at][found.move[at]]


def with_views(steps: Sequence[Step], agents: Sequence[int], budget: Budget) -> list[Viewed]:
    turn_of = cache(partial(_turn_of, budget=budget))

    @cache
    def refined(step: Step, views: tuple[_Views, ...], situations: _Situations) -> tuple[Viewed, _Situations]:
        turns = [turn_of(step, agent, own) for agent, own in zip(agents, views, strict=True)]
        table = np.array(situations)
        budget.spend(50 * CALL + 1000 * np.diff(step.first_outcome[step.first_row])[table[:, 0]].sum())
        wider, outcomes = (
            with_copies(step, table[:, 0]),
            spans(step.first_outcome[step.first_row], table[:, 0]),
        )
        ahead = (
            turn.leads_to[own[wider.source], turn.letter[outcomes]]
            for turn, own in zip(turns, table.T[1:], strict=True)
        )
        reached = np.array([wider.arrival, *ahead])
        first, arrival = grouped(*reached)
        later = reached[:, first]
        wider = replace(
            wider, arrival=arrival, next_legal=step.next_legal[later[0]], next_live=step.next_live[later[0]]
        )
        return Viewed(wider, table[:, 1:], turns), tuple(map(tuple, later.T.tolist()))

    views: tuple[_Views, ...] = ((frozenset([0]),),) * len(agents)
    situations: _Situations = ((0,) * (1 + len(agents)),)
    found = []
    for step in steps:
        own, situations = refined(step, views, situations)
        found.append(own)
        views = tuple(turn.following for turn in own.turns)
    return found


def tells_as_much(steps: Sequence[Step], agent: int, coarser: Mapping[Step, Signals], budget: Budget) -> bool:
    """Whether these signals part each of the agent's histories as its own do. Each merges some of those."""

    @cache
    def following(step: Step, views: _Views) -> _Views | None:
        turn = _turn_of(step, agent, views, budget)
        merged = np.empty(turn.leads_to.shape[1], np.int64)
        merged[turn.letter] = grouped(step.action[step.outcome_row, agent], coarser[step].number)[1]
        view, letter = np.nonzero(turn.leads_to >= 0)
        return turn.following if len(grouped(view, merged[letter])[0]) == len(view) else None

    views: _Views | None = (frozenset([0]),)
    return all(views := following(step, views) for step in steps)


def _moves(viewed: Viewed, agents: Sequence[int]) -> list[Indices]:
    """By agent, the number of each row's view and action."""
    found, step = [], viewed.step
    for agent, turn, views in zip(agents, viewed.turns, viewed.views.T, strict=True):
        number = {move: at for at, move in enumerate(turn.moves)}
        moves = zip(views[step.row_state].tolist(), step.action[:, agent].tolist(), strict=True)
        found.append(np.array([number[move] for move in moves]))
    return found


def _turn_of(step: Step, agent: int, views: _Views, budget: Budget) -> _Turn:
    action, live = step.action[step.outcome_row, agent], step.next_live[step.arrival, agent]
    first, letter = grouped(action, step.signal[agent].number)
    reached: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    ways: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for view, states in enumerate(views):
        outcomes = spans(step.first_outcome[step.first_row], np.array(sorted(states)))
        budget.spend(10 * CALL + 500 * len(outcomes))
        columns = (own[outcomes].tolist() for own in (action, letter, step.arrival, live))
        for done, told, arrival, goes_on in zip(*columns, strict=True):
            reached[view, told].add(arrival)
            ways[view, done].add(told if goes_on else -1)
    following = tuple(sorted(set(map(frozenset, reached.values())), key=sorted))
    number = {states: at for at, states in enumerate(following)}
    leads_to = np.full((len(views), len(first)), -1)
    for place, arrivals in reached.items():
        leads_to[place] = number[frozenset(arrivals)]
    moves = {
        move: int(leads_to[move[0], min(own)]) if len(own) == 1 and min(own) >= 0 else -1
        for move, own in ways.items()
    }
    return _Turn(letter, leads_to, following, moves, [bool(step.legal[min(own), agent]) for own in views])


def _counts(turn: _Turn, later: Sequence[int]) -> tuple[tuple[int, ...], list[tuple[int, int]], Flags]:
    """By view, the plans of the decision that is sure to come, or 0. By move, its share; if it goes on."""
    onward = [later[following] if following >= 0 else 0 for following in turn.moves.values()]
    plans = [0] * len(turn.chooses)
    for (view, _), count in zip(turn.moves, onward, strict=True):
        plans[view] += max(count, turn.chooses[view])
    shares = [
        (count or 1, plans[view]) if turn.chooses[view] else (1, 1)
        for (view, _), count in zip(turn.moves, onward, strict=True)
    ]
    return tuple(plans), shares, np.array([count > 0 for count in onward])
