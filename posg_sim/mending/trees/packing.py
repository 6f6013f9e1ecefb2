"""Put each branch of a draw into one of several bins, cheaply and without overfilling any."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from posg_sim.mending.task import Task

Bin = TypeVar("Bin")
_MOST_STEPS = 400


def packed(
    chances: Sequence[float], costs: Sequence[Mapping[Bin, float]], room: Mapping[Bin, float], task: Task
) -> list[Bin] | None:
    """A bin for each branch, by a branch and bound that is cut short. None if it finds no packing."""
    order = sorted(range(len(chances)), key=lambda branch: -chances[branch])
    least = [min(own.values()) for own in costs]
    best, bound = None, float("inf")
    pending: list[tuple[float, tuple[Bin, ...], dict[Bin, float]]] = [(0, (), dict(room))]
    for _ in range(_MOST_STEPS + len(order)):
        if not pending:
            break
        excess, chosen, left = pending.pop()
        if excess >= bound - 1e-9:
            continue
        if len(chosen) == len(order):
            best, bound = chosen, excess
            continue
        task.budget.spend(2 + len(left))
        branch = order[len(chosen)]
        for key, cost in sorted(costs[branch].items(), key=lambda item: item[1])[::-1]:
            if chances[branch] <= left[key] + task.tolerance * room[key] + 1e-12:
                rest = left | {key: left[key] - chances[branch]}
                pending.append((excess + cost - least[branch], (*chosen, key), rest))
    return [key for _, key in sorted(zip(order, best, strict=True))] if best else None
