"""Group changed rewards by their cause, and put each group into words."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from posg_sim.base.arrays import Floats
from posg_sim.extensive.wording import joined, listed, number
from posg_sim.mending.payoff_targets import broken_preference
from posg_sim.mending.records import Mistake
from posg_sim.mending.task import Task, likewise, mistake


@dataclass(frozen=True)
class Repayment:
    """One written reward, for all agents."""

    where: str  # such as "after `bet`, `call`"
    lines: tuple[int, ...]
    old: tuple[float, ...]
    new: tuple[float, ...]
    preference: str = ""  # the one that it breaks, where numbers are free
    signs: tuple[str, ...] = ()  # what it may share with others, such as "`ann` chooses `bet`"

    @property
    def agents(self) -> tuple[int, ...]:
        return tuple(agent for agent, old in enumerate(self.old) if old != self.new[agent])

    @property
    def amounts(self) -> list[tuple[float, float]]:
        return [(self.old[agent], self.new[agent]) for agent in self.agents]


_Cause: TypeAlias = tuple[Callable[[Repayment], Hashable], int, str]
"""What changes with this cause share, the fewest that show it, and its words."""


def payoff_mistakes(
    changes: Sequence[Repayment], names: Sequence[str], written: set[tuple[float, ...]], task: Task
) -> list[Mistake]:
    """`written` holds all the rewards that the candidate pays anywhere."""

    def swapped(change: Repayment) -> Hashable:
        old, new = zip(*change.amounts, strict=True)
        return len(old) == 2 and old == new[::-1] and change.agents

    def each(relation: Callable[[float, float], float]) -> Callable[[Repayment], Hashable]:
        return lambda change: (change.agents, *(number(relation(*pair), 6) for pair in change.amounts))

    causes: list[_Cause] = [
        (swapped, 2, "{who} have each other's payoffs"),
        (lambda change: all(old == -new for old, new in change.amounts) and change.agents, 2, _REVERSED),
        (lambda change: change.new in written, 3, _MISPLACED),
        (lambda change: change.old, 3, "endings that should differ all pay the same"),
    ]
    if task.numbers_are_free:
        causes.append((lambda change: change.agents, 2, "the preferences of {who} are in the wrong order"))
    else:
        causes.append((each(lambda old, new: new - old), 2, "the payoffs of {who} are off by a fixed amount"))
        ratio = each(lambda old, new: old / new)
        causes.append((lambda change: all(map(all, change.amounts)) and ratio(change), 2, _SCALED))
    # In a large game, some other result pays almost anything.
    surer = [(cause, fewest, heading) for cause, fewest, heading in causes if heading != _MISPLACED]
    groups = min(_by_causes(changes, causes), _by_causes(changes, surer), key=len)
    found = [_worded(group, names, heading, task) for group, heading in groups]
    if task.is_built and len(found) > 1 and len(changes) >= _ROWS_OF_A_FORMULA:
        commonest = sorted(_grouped(changes, _change).values(), key=len, reverse=True)
        heading = "the payoffs of {who} are wrong"
        return [_worded([change for group in commonest for change in group], names, heading, task)]
    return found


def _by_causes(changes: Sequence[Repayment], causes: Sequence[_Cause]) -> list[tuple[list[Repayment], str]]:
    found, left = [], list(changes)
    for cause, fewest, heading in causes:
        for key, group in _grouped(left, cause).items():
            if key and len(_grouped(group, _change)) >= fewest:
                found.append((group, heading))
                left = [change for change in left if cause(change) != key]
    return found + [(group, "") for group in _grouped(left, _change).values()]


def preference_text(
    ours: Floats, theirs: Floats, at: int, name: str, where: Callable[[int], str], task: Task
) -> str:
    """What one agent ranks wrongly, given its returns in both games. Empty if nothing."""
    if not task.numbers_are_free or not (broken := broken_preference(ours, theirs, at, task.tolerance)):
        return ""
    other, sign = broken
    should = ("should get the same in both", "should prefer the first", "should prefer the second")[sign]
    first, second = (f"{number(ours[index])} {where(index)}" for index in (at, other))
    return f"`{name}` gets {first} and {second}, but {should}."


_ROWS_OF_A_FORMULA = 5  # so many wrong rewards in a built game are taken to have one cause
_SIGNS_SHOWN = 4
_MISPLACED = "the payoffs are those of another result"
_REVERSED = "the payoffs of {who} have the wrong sign"
_SCALED = "the payoffs of {who} are off by a fixed factor"


def _change(change: Repayment) -> Hashable:
    return change.agents, *change.amounts


def _grouped(
    changes: Iterable[Repayment], key: Callable[[Repayment], Hashable]
) -> dict[Hashable, list[Repayment]]:
    groups = defaultdict(list)
    for change in changes:
        groups[key(change)].append(change)
    return groups


def _worded(group: Sequence[Repayment], names: Sequence[str], heading: str, task: Task) -> Mistake:
    agents = [names[agent] for agent in sorted({agent for change in group for agent in change.agents})]
    first = next((change for change in group if change.preference), group[0])
    if task.numbers_are_free:
        who = listed((names[agent] for agent in first.agents), " and ")
        example = (
            first.preference or f"{first.where}, the payoff of {who} breaks the reference's constraints."
        )
    else:
        paid = joined(f"`{names[agent]}` gets {number(first.old[agent])}" for agent in first.agents)
        example = f"{first.where}, {paid}. It should be {joined(number(new) for _, new in first.amounts)}."
    if heading:
        text = f"{heading.format(who=listed(agents, ' and '))}, in {len(group)} places. For one, {example}"
    else:
        text = example + likewise(len(group) - 1)
    shared = [sign for sign in dict.fromkeys(first.signs) if all(sign in each.signs for each in group)]
    if task.is_built and len(group) > 1 and shared:
        text += f" In all of them, {joined(shared[:_SIGNS_SHOWN])}."
    return mistake("payoff", agents, (line for change in group for line in change.lines), text)
