"""Pair the nodes of two trees: by shared labels first, and then so as to need the fewest mends."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np
from scipy.optimize import linear_sum_assignment

from posg_sim.base.arrays import Floats, Indices
from posg_sim.base.names import plain_name
from posg_sim.base.tolerance import same
from posg_sim.formats.trees.nodes import CHANCE, InformationSet
from posg_sim.mending.labels import paired_labels
from posg_sim.mending.task import Task
from posg_sim.mending.trees.limbs import Branch, Limb, fork, hoisted, situations
from posg_sim.mending.trees.packing import packed

# Costs, beside 1 for a leaf with wrong payoffs.
_RESHAPING = 3.0
_LEAF_ADDED_OR_DROPPED = 0.6
_OTHER_CHANCE = 0.6
_OTHER_SET = 0.4
_OTHER_LABEL = 0.05
_OUT_OF_ORDER = 1e-4  # only breaks ties
_NEVER = 1e9

_PASSES = 4

Draws: TypeAlias = Literal["by_label", "by_chance", "never"]
"""How draws are paired: all their branches; only those of equal chance, whatever their labels; or none.

After a branch that is not paired, our choice may stand for any that their chance can lead to.
"""


@dataclass(frozen=True)
class Plan:
    """How one of our settled nodes becomes one of theirs.

    `pair` pairs their branches; `skip` keeps one branch of ours; `insert` makes ours one branch of theirs;
    `reorder` is an interchange of our moves; `regrow` takes theirs whole; `keep` is a lottery with the right
    mean; `spread` leaves a draw of ours as it is.
    """

    how: Literal["leaf", "keep", "spread", "pair", "skip", "insert", "reorder", "regrow"]
    cost: float
    ours: Limb
    theirs: Limb
    below: tuple[tuple[int, int, "Plan"], ...] = ()  # our branch, their branch, and the plan for them
    by_likeness: bool = False

    def all(self) -> Iterator["Plan"]:
        pending = [self]
        while pending:
            yield (plan := pending.pop())
            pending += (below for _, _, below in plan.below)


class Aligner:
    def __init__(self, ours: Limb, theirs: Limb, agents: dict[int, int], task: Task, draws: Draws) -> None:
        self._draws, self._any_cut, self._situations = draws, draws != "by_label", cache(situations)
        self._roots, self._agents, self._task = (ours, theirs), agents | {CHANCE: CHANCE}, task
        self._paid = list(agents.items()) if task.payoffs != "ignored" else []
        self._ranks = _ranks(ours), _ranks(theirs)
        self._costs: dict[tuple[Limb, Limb], Floats] = {}  # of pairing the branches that names do not
        self._orders: dict[Hashable, tuple[Indices, Indices]] = {}  # of those branches, by menu
        self._sets: dict[InformationSet | None, InformationSet | None] = {}
        self._hoisted = cache(hoisted)
        self._plans: dict[tuple[Limb, Limb], Plan] = {}

    def best(self) -> Plan:
        """Nodes are paired one by one, yet an action or a set should be paired alike wherever it stands."""
        best = self._plan(*self._roots)
        for _ in range(_PASSES if self._any_cut or any(plan.by_likeness for plan in best.all()) else 0):
            pairs = [plan for plan in best.all() if plan.how == "pair" and plan.ours.player != CHANCE]
            costs: dict[Hashable, Floats] = {}
            orders: defaultdict[Hashable, set[tuple[tuple[int, int], ...]]] = defaultdict(set)
            for plan in pairs:
                orders[menu := _menu(plan.ours, plan.theirs)].add(tuple((a, b) for a, b, _ in plan.below))
                if (own := self._costs.get((plan.ours, plan.theirs))) is not None:
                    costs[menu] = costs.get(menu, 0) + own
            votes = Counter((plan.ours.choice, plan.theirs.choice) for plan in pairs)
            sets: dict[InformationSet | None, InformationSet | None] = {}
            for (one, other), _ in votes.most_common():
                if one not in sets and other not in sets:
                    sets[one], sets[other] = other, one
            if sets == self._sets or (
                len(sets) == 2 * len(votes) and all(len(own) == 1 for own in orders.values())
            ):
                break
            self._orders |= {menu: linear_sum_assignment(own) for menu, own in costs.items()}
            self._sets, self._plans = sets, {}
            best = self._plan(*self._roots)
        return best

    def _plan(self, ours: Limb, theirs: Limb) -> Plan:
        key = ours.settled, theirs.settled
        if key not in self._plans:
            self._task.budget.spend(30)
            self._plans[key] = min(self._options(*key), key=lambda plan: plan.cost)
        return self._plans[key]

    def _options(self, ours: Limb, theirs: Limb) -> list[Plan]:
        if ours.player is None and theirs.player is None:
            return [Plan("leaf", self._payoff_cost(ours, theirs), ours, theirs)]
        if self._any_cut and ours.player == CHANCE:
            plans = self._spread(ours, theirs)
            spread = tuple((n, 0, plan) for n, plan in enumerate(plans))
            return [Plan("spread", sum(plan.cost for _, _, plan in spread), ours, theirs, spread)]
        if self._any_cut and theirs.player == CHANCE:
            return [self._plan(ours, each) for each in self._following(theirs, ours)]
        if ours.mean and theirs.mean and self._means_suffice(ours, theirs):
            means = ((ours.mean[one], theirs.mean[other]) for one, other in self._paid)
            if all(same(*pair, self._task.tolerance, 1) for pair in means):
                return [Plan("keep", 0, ours, theirs)]
            if ours.player is None and all(
                ours.returns != way.limb.settled.returns for way in theirs.branches
            ):
                # It is none of the prizes, so it is meant as their mean.
                return [Plan("leaf", 1, ours, Limb(returns=tuple(theirs.mean)))]
        if ours.player is None or theirs.player is None:
            return [Plan("regrow", _RESHAPING + _size(ours) + _size(theirs), ours, theirs)]
        if (mover := self._agents.get(ours.player)) == theirs.player:
            if mover == CHANCE and len(ours.branches) < len(theirs.branches):
                return [self._paired(ours, theirs), self._paired(ours, theirs.without_twins)]
            return [self._paired(ours, theirs)]
        if mover is not None and (interchanged := self._hoisted(theirs, mover, True)):
            return [self._paired(ours, interchanged)]
        options = [self._paired(ours, theirs, _RESHAPING)]
        if self._any_cut:
            return options
        for player, other in self._agents.items():
            if other == theirs.player and (reordered := self._hoisted(ours, player, False)):
                below = self._paired(reordered, theirs)
                options.append(Plan("reorder", _RESHAPING / 2 + below.cost, ours, theirs, ((0, 0, below),)))
        for index, (_, _, limb) in enumerate(ours.branches):
            below = self._plan(limb, theirs)
            cost = _RESHAPING + _size(ours) - _size(limb) + below.cost
            options.append(Plan("skip", cost, ours, theirs, ((index, 0, below),)))
        for index, (_, _, limb) in enumerate(theirs.branches):
            below = self._plan(ours, limb)
            cost = _RESHAPING + _size(theirs) - _size(limb) + below.cost
            options.append(Plan("insert", cost, ours, theirs, ((0, index, below),)))
        return options

    def _following(self, draw: Limb, ours: Limb) -> dict[Limb, float]:
        return self._situations(draw, None if ours.player is None else self._agents.get(ours.player))

    def _spread(self, ours: Limb, theirs: Limb) -> list[Plan]:
        """A plan for each branch of our draw."""
        plans = {n: self._plan(way.limb, theirs) for n, way in enumerate(ours.branches)}
        if theirs.player != CHANCE or not theirs.choice:
            return list(plans.values())
        pairs = self._of_equal_chance(ours, theirs, plans) if self._draws == "by_chance" else {}
        plans |= {n: self._plan(ours.branches[n].limb, theirs.branches[m].limb) for n, m in pairs.items()}
        left = [n for n in plans if n not in pairs]
        if left and (right := [way for m, way in enumerate(theirs.branches) if m not in pairs.values()]):
            rest = Limb(*fork(theirs.choice, right)) if pairs else theirs
            ways = [ours.branches[n] for n in left]
            balanced = self._balanced(ways, rest) if len(right) > 1 else None
            plans |= zip(left, balanced or [self._plan(way.limb, rest) for way in ways], strict=True)
        return list(plans.values())

    def _of_equal_chance(self, ours: Limb, theirs: Limb, loose: dict[int, Plan]) -> dict[int, int]:
        """All branches if they pair off, and else those that gain nothing by the `loose` plans."""
        one, other = (np.array([way.chance for way in own.branches]) for own in (ours, theirs))
        extra = np.full((len(one), len(other)), _NEVER)
        for n, m in np.argwhere(same(one[:, None], other, self._task.tolerance)).tolist():
            cost = self._plan(ours.branches[n].limb, theirs.branches[m].limb).cost
            extra[n, m] = cost - loose[n].cost + _OUT_OF_ORDER * (n != m)
        rows, columns = linear_sum_assignment(extra)
        most = _NEVER if len(one) == len(other) and (extra[rows, columns] < _NEVER).all() else _OTHER_SET
        return {n: m for n, m in zip(rows.tolist(), columns.tolist(), strict=True) if extra[n, m] < most}

    def _balanced(self, ways: list[Branch], theirs: Limb) -> list[Plan] | None:
        """The cheapest plans for our branches that give nothing more than its chance in their draw."""
        room: dict[InformationSet | None, float] = {}  # by their set, and None for the end of play
        options = []
        for way in ways:
            cheapest: dict[InformationSet | None, Plan] = {}
            chances: defaultdict[InformationSet | None, float] = defaultdict(float)
            for each, chance in self._following(theirs, way.limb.settled).items():
                plan = self._plan(way.limb, each)
                chances[each.choice] += chance
                cheapest[each.choice] = min(cheapest.get(each.choice, plan), plan, key=lambda own: own.cost)
            room |= {key: max(chance, room.get(key, 0)) for key, chance in chances.items()}
            options.append(cheapest)
        costs = [{key: plan.cost for key, plan in own.items()} for own in options]
        keys = packed([way.chance for way in ways], costs, room, self._task)
        return [own[key] for own, key in zip(options, keys, strict=True)] if keys else None

    def _means_suffice(self, ours: Limb, theirs: Limb) -> bool:
        """A lottery counts as its mean, unless ranks count or it is the whole game."""
        is_whole = ours is self._roots[0].settled
        return not is_whole and (
            self._task.payoffs != "ordinal" or len(ours.branches) != len(theirs.branches)
        )

    def _paired(self, ours: Limb, theirs: Limb, cost: float = 0) -> Plan:
        drawn = ours.player == theirs.player == CHANCE

        def cost_of(one: int, other: int) -> float:
            mine, yours = ours.branches[one], theirs.branches[other]
            gap = abs(mine.chance - yours.chance) / max(mine.chance, yours.chance) if drawn else 0
            chance = _OTHER_CHANCE * (gap + (gap > self._task.tolerance)) / 2
            return self._plan(mine.limb, yours.limb).cost + chance + _OUT_OF_ORDER * (one != other)

        named = paired_labels(ours.labels, theirs.labels, drawn)
        left = [one for one in range(len(ours.labels)) if one not in named]
        right = [other for other in range(len(theirs.labels)) if other not in named.values()]
        pairs = named
        if left and right:
            if drawn or (order := self._orders.get(_menu(ours, theirs))) is None:
                costs = np.array([[cost_of(one, other) for other in right] for one in left])
                costs -= np.add.outer(
                    [_size(ours.branches[one].limb) for one in left],
                    [_size(theirs.branches[other].limb) for other in right],
                )
                self._costs[ours, theirs], order = costs, linear_sum_assignment(costs)
            pairs = named | {left[a]: right[b] for a, b in zip(*order, strict=True)}
        cost += sum(cost_of(*pair) for pair in pairs.items())
        if ours.choice and theirs.choice and not drawn:
            cost += _OTHER_SET / 2 * (self._sets.get(ours.choice, theirs.choice) is not theirs.choice)
            cost += _OTHER_SET / 2 * (self._sets.get(theirs.choice, ours.choice) is not ours.choice)
            cost += _OTHER_LABEL * (plain_name(ours.choice.label) != plain_name(theirs.choice.label))
        for limb, kept in ((ours, pairs.keys()), (theirs, pairs.values())):
            cost += sum(_RESHAPING + _size(way.limb) for n, way in enumerate(limb.branches) if n not in kept)
        below = tuple(
            (one, other, self._plan(ours.branches[one].limb, theirs.branches[other].limb))
            for one, other in sorted(pairs.items())
        )
        return Plan(
            "pair", cost, ours, theirs, below, by_likeness=bool(left and right and len(left + right) > 2)
        )

    def _payoff_cost(self, ours: Limb, theirs: Limb) -> float:
        """The units are not known yet, so a payoff counts as right if its value or its rank is."""
        cost = 0.0
        for one, other in self._paid:
            mine, yours = ours.returns[one], theirs.returns[other]
            gap = abs(self._ranks[0][one][mine] - self._ranks[1][other][yours])
            if mine != yours:
                cost += (0.5 + gap / 2 if gap else 0.1) / len(self._paid)
        return cost


def _menu(ours: Limb, theirs: Limb) -> Hashable:
    """Choices with the same labels are taken to be the same choice."""
    return ours.player, *(limb.labels if all(limb.labels) else limb.choice for limb in (ours, theirs))


def _size(limb: Limb) -> float:
    return _LEAF_ADDED_OR_DROPPED * limb.leaves


def _ranks(root: Limb) -> list[dict[float, float]]:
    """By agent, each return's place from 0 to 1."""
    columns = zip(*(limb.returns for limb in root.descendants() if not limb.choice), strict=True)
    levels = [sorted(set(column)) for column in columns]
    return [{value: n / max(len(own) - 1, 1) for n, value in enumerate(own)} for own in levels]
