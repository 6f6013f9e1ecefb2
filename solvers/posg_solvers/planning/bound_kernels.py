"""The bounds at a belief: plans below its value, and points above it.

Shelves merely suggest a plan or a point. Each bound is then worked out from its own terms, so neither pruning
nor a huge reward elsewhere can make it wrong.
"""

import numpy as np

from posg_solvers.compiling import inlined, lean_kernel
from posg_solvers.dynamic.model import Floats
from posg_solvers.planning.first_bounds import FirstBounds
from posg_solvers.planning.memory import LEAST_ROOM, NONE, Memory, Record
from posg_solvers.planning.pomdp import END, Pomdp

ROUNDING = 4e-15
_PLANS, _POINTS = 0, 1


@inlined
def span(pomdp: Pomdp, at: int, signal: int) -> slice:
    """Of a vector over the signal's arrivals."""
    return slice(at, at + pomdp.first_arrival[signal + 1] - pomdp.first_arrival[signal])


@inlined
def pool_of(pomdp: Pomdp, layer: int, signal: int) -> int:
    return int(pomdp.layers[layer].pools + pomdp.support[signal])


@inlined
def _worth(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, plan: int, layer: int, arrival: int) -> float:
    if plan < bounds.blind.shape[1]:
        return float(bounds.blind[pomdp.layers[layer].situations + pomdp.situation[arrival], plan])
    return float(memory.numbers[memory.plans[plan].at + arrival - pomdp.first_arrival[pomdp.signal[arrival]]])


@lean_kernel
def offer_plan(
    pomdp: Pomdp, bounds: FirstBounds, memory: Memory, holder: Record, layer: int, mass: Floats, plan: int
) -> None:
    """A belief or a branch takes the plan if it is better than its own."""
    value, first = 0.0, pomdp.first_arrival[holder.signal]
    for place, share in enumerate(mass):
        if share > 0:
            value += share * _worth(pomdp, bounds, memory, plan, layer, first + place)
    if value > holder.lower:
        holder.lower, holder.plan = value, plan
        memory.plans[plan].used = memory.tally[0].clock


@lean_kernel
def informed_bound(
    pomdp: Pomdp,
    bounds: FirstBounds,
    memory: Memory,
    layer: int,
    signal: int,
    mass: Floats,
    less: Floats,
    times: float,
) -> float:
    """The informed bound of `mass - times * less`. Each action's is left in the last row of `scores`."""
    situations, sums = pomdp.situation[pomdp.first_arrival[signal] :], memory.scores[2]
    actions = pomdp.first_option[situations[0] + 1] - pomdp.first_option[situations[0]]
    sums[:actions] = 0.0
    for place in range(len(mass)):
        share = mass[place] - times * less[place]
        if share > ROUNDING * mass[place]:
            values = bounds.informed[pomdp.layers[layer].options + pomdp.first_option[situations[place]] :]
            for action in range(actions):
                sums[action] += share * values[action]
    memory.tally[0].work += len(mass) * (1 + actions // 2)
    best = sums[0]
    for action in range(actions):
        best = max(best, sums[action])
    return float(best)


@inlined
def bound_through(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, point: Record, mass: Floats) -> float:
    """The value is convex: a point bounds all the mass that it can, and the informed bound the rest."""
    known, times = memory.numbers[span(pomdp, point.at, point.signal)], np.inf
    for place in range(len(mass)):
        if known[place] > 0:
            times = min(times, mass[place] / known[place])
    rest = informed_bound(pomdp, bounds, memory, point.layer, point.signal, mass, known, times)
    return float(times * point.upper + rest)


@inlined
def _first_after(memory: Memory, shelf: Record, seen: int) -> int:
    begin = int(shelf.count)
    while begin and memory.items[shelf.first_item + begin - 1].stamp > seen:
        begin -= 1
    return begin


@lean_kernel
def suggest_plan(pomdp: Pomdp, memory: Memory, layer: int, signal: int, mass: Floats, seen: int) -> int:
    shelf = memory.shelves[2 * pool_of(pomdp, layer, signal) + _PLANS]
    begin = _first_after(memory, shelf, seen)
    count = shelf.count - begin
    if not count:
        return NONE
    scores, rows = memory.scores[0, :count], 0
    scores[:] = 0.0
    for place, share in enumerate(mass):
        if share > 0:
            row, rows = memory.numbers[shelf.at + place * shelf.room + begin :], rows + 1
            for item in range(count):
                scores[item] += share * row[item]
    memory.tally[0].work += count + rows * (4 + count // 7)
    best, most = 0, -np.inf
    for item in range(count):
        if scores[item] >= most:
            best, most = item, scores[item]
    return int(memory.items[shelf.first_item + begin + best].owner)


@lean_kernel
def suggest_point(
    pomdp: Pomdp, bounds: FirstBounds, memory: Memory, layer: int, signal: int, mass: Floats, seen: int
) -> int:
    """A point's column has its belief's reciprocals, and then its bound less each action's informed one."""
    shelf = memory.shelves[2 * pool_of(pomdp, layer, signal) + _POINTS]
    begin = _first_after(memory, shelf, seen)
    count = shelf.count - begin
    if not count:
        return NONE
    times, scores = memory.scores[0, :count], memory.scores[1, :count]
    times[:], scores[:] = np.inf, -np.inf
    for place, share in enumerate(mass):
        row = memory.numbers[shelf.at + place * shelf.room + begin :]
        for item in range(count):
            ratio = share * row[item]  # not a number where both lack the situation, and then passed over
            times[item] = ratio if ratio < times[item] else times[item]
    least, best = informed_bound(pomdp, bounds, memory, layer, signal, mass, mass, 0.0), NONE
    actions = memory.beliefs[memory.items[shelf.first_item].owner].actions
    for action in range(actions):
        row = memory.numbers[shelf.at + (len(mass) + action) * shelf.room + begin :]
        informed = memory.scores[2, action]
        for item in range(count):
            bound = informed + times[item] * row[item]
            scores[item] = bound if bound > scores[item] else scores[item]
    memory.tally[0].work += count + (len(mass) + actions) * (4 + count // 7)
    for item in range(count):
        if scores[item] < least:
            best, least = item, scores[item]
    return NONE if best == NONE else int(memory.items[shelf.first_item + begin + best].owner)


@inlined
def add_point(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, number: int) -> None:
    belief = memory.beliefs[number]
    shares = memory.numbers[span(pomdp, belief.at, belief.signal)]
    belief.stamp = memory.tally[0].clock
    pool = pool_of(pomdp, belief.layer, belief.signal)
    shelf = _shelve(memory, 2 * pool + _POINTS, len(shares) + belief.actions, number)
    column = memory.numbers[shelf.at + shelf.count - 1 :: shelf.room]
    for place, share in enumerate(shares):
        column[place] = min(1 / share, 1e300) if share > 0 else np.inf
    informed_bound(pomdp, bounds, memory, belief.layer, belief.signal, shares, shares, 0.0)
    for action in range(belief.actions):
        column[len(shares) + action] = belief.upper - memory.scores[2, action]


@inlined
def add_plan(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, number: int, action: int) -> None:
    tally, belief = memory.tally[0], memory.beliefs[number]
    layer, move, plan = (
        pomdp.layers[belief.layer],
        memory.moves[belief.first_move + action],
        memory.plans[tally.plans],
    )
    plan.belief, plan.action, plan.at, plan.first_edge = number, action, tally.numbers, tally.edges
    plan.used, plan.total = tally.clock, 0.0
    values, shares = memory.numbers[span(pomdp, plan.at, belief.signal)], pomdp.share[layer.stage]
    tally.numbers += len(values)
    for branch in memory.branches[move.first_branch : move.first_branch + move.branches]:
        _add_edge(memory, branch.signal, branch.plan)
    for place in range(len(values)):
        option = pomdp.first_option[pomdp.situation[pomdp.first_arrival[belief.signal] + place]] + action
        later = 0.0
        for link in range(pomdp.first_link[option], pomdp.first_link[option + 1] * (layer.next != END)):
            draw = memory.draws[pomdp.draw[link]]
            if draw.plan != tally.plans:
                draw.plan, draw.value = tally.plans, _onward(pomdp, bounds, memory, layer, pomdp.draw[link])
            later += shares[link] * draw.value
        tally.work += 6 + 2 * (pomdp.first_link[option + 1] - pomdp.first_link[option])
        values[place] = pomdp.reward[layer.stage, option] + layer.discount * later
        plan.total += values[place]
    plan.edges = tally.edges - plan.first_edge
    for edge in memory.edges[plan.first_edge : tally.edges]:
        memory.chosen[edge.signal] = NONE
    pool = pool_of(pomdp, belief.layer, belief.signal)
    if memory.all_round[pool] == NONE or plan.total > memory.plans[memory.all_round[pool]].total:
        memory.all_round[pool] = tally.plans
    if memory.plans[belief.plan].belief == number:
        memory.plans[belief.plan].used = NONE
    belief.plan, belief.lower = tally.plans, move.lower
    shelf = _shelve(memory, 2 * pool + _PLANS, len(values), tally.plans)
    for place, value in enumerate(values):
        memory.numbers[shelf.at + place * shelf.room + shelf.count - 1] = value
    tally.plans += 1


@inlined
def _onward(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, layer: Record, draw: int) -> float:
    """The draw's value under the plan being made, which gets an edge for each signal that it lacks."""
    later, chance = 0.0, pomdp.probability[layer.stage]
    for entry in range(pomdp.first_entry[draw], pomdp.first_entry[draw + 1]):
        arrival = pomdp.arrival[entry]
        signal = pomdp.signal[arrival]
        if memory.chosen[signal] == NONE:
            _add_edge(memory, signal, max(memory.all_round[pool_of(pomdp, layer.next, signal)], 0))
        later += chance[entry] * _worth(pomdp, bounds, memory, memory.chosen[signal], layer.next, arrival)
    memory.tally[0].work += 3 * (pomdp.first_entry[draw + 1] - pomdp.first_entry[draw])
    return later


@inlined
def _add_edge(memory: Memory, signal: int, plan: int) -> None:
    edge = memory.edges[memory.tally[0].edges]
    edge.signal, edge.plan, memory.chosen[signal] = signal, plan, plan
    memory.tally[0].edges += 1


@lean_kernel
def _shelve(memory: Memory, number: int, rows: int, owner: int) -> Record:
    """Adds a last column. A full shelf first drops outdated points, or plans that have long been unused."""
    tally, shelf = memory.tally[0], memory.shelves[number]
    if shelf.count == shelf.room:
        items, kept, count = memory.items[shelf.first_item :], memory.scores[0].view(np.int64), 0
        for index in range(shelf.count):
            if number % 2 == _POINTS:
                is_live = memory.beliefs[items[index].owner].stamp == items[index].stamp
            else:
                is_live = memory.plans[items[index].owner].used > 0.7 * tally.clock
            kept[count] = index
            count += is_live
        at, room = shelf.at, shelf.room
        if 4 * count >= 3 * room:
            shelf.at, shelf.first_item, shelf.room = tally.numbers, tally.items, max(2 * room, LEAST_ROOM)
            tally.numbers += rows * shelf.room
            tally.items += shelf.room
            tally.widest_shelf = max(tally.widest_shelf, rows * shelf.room)
            tally.most_room = max(tally.most_room, shelf.room)
        for row in range(rows):
            for index in range(count):
                memory.numbers[shelf.at + row * shelf.room + index] = memory.numbers[
                    at + row * room + kept[index]
                ]
        for index in range(count):
            moved = memory.items[shelf.first_item + index]
            moved.stamp, moved.owner = items[kept[index]].stamp, items[kept[index]].owner
        shelf.count = count
    item = memory.items[shelf.first_item + shelf.count]
    item.stamp, item.owner = tally.clock, owner
    shelf.count += 1
    return shelf
