"""Heuristic search over beliefs.

The trials are HSVI's (Smith and Simmons 2005), and as in SARSOP (Kurniawati et al. 2008) a belief looks only
at what is new since its last visit.
"""

import numpy as np

from posg_solvers.compiling import inlined, lean_kernel
from posg_solvers.dynamic.model import Indices
from posg_solvers.planning.bound_kernels import (
    ROUNDING,
    add_plan,
    add_point,
    bound_through,
    informed_bound,
    offer_plan,
    pool_of,
    span,
    suggest_plan,
    suggest_point,
)
from posg_solvers.planning.first_bounds import FirstBounds
from posg_solvers.planning.memory import NONE, Memory, Record
from posg_solvers.planning.pomdp import END, Pomdp

_CALL = 60  # in units of work, which take about a nanosecond
_GOLDEN = 0.6180339887498949


@lean_kernel
def run_trials(
    pomdp: Pomdp,
    bounds: FirstBounds,
    memory: Memory,
    needed: Indices,
    tolerance: float,
    until: int,
    trials: int,
) -> None:
    """Returns at a limit or for more room, even within a trial, which the next call takes up."""
    tally, root = memory.tally[0], memory.beliefs[0]
    while tally.work < until and root.upper - root.lower > tolerance and _has_room(memory, needed):
        if tally.trials == trials:
            return
        # Every other trial samples its signals and goes deeper, which serves the lower bound.
        sampling = tally.trials % 2 == 1
        if tally.depth == 0 and not tally.rising:
            tally.threshold = max((root.upper - root.lower) * (0.2 if sampling else 0.8), 0.9 * tolerance)
        number = memory.path[tally.depth]
        belief = memory.beliefs[number]
        action = _update(pomdp, bounds, memory, number)
        if tally.rising:
            tally.depth -= 1
            if tally.depth < 0:
                tally.depth, tally.rising, tally.trials = 0, 0, tally.trials + 1
            continue
        layer = pomdp.layers[belief.layer]
        tally.threshold /= max(layer.discount, 1e-9)
        if sampling and pomdp.layers[-1].next == END:
            tally.threshold *= 1 - 1 / (len(pomdp.layers) - belief.layer)
        branch = _branch_to_follow(memory, memory.moves[belief.first_move + action], sampling)
        if branch == NONE or tally.depth + 1 >= min(len(memory.path), len(pomdp.layers) + 64 + tally.trials):
            tally.rising = 1
            continue
        if memory.branches[branch].belief == NONE:
            count = _push(pomdp, memory, belief, action)
            _link(pomdp, bounds, memory, memory.branches[branch], layer.next)
            _clear(pomdp, memory, count)
        tally.depth += 1
        memory.path[tally.depth] = memory.branches[branch].belief


@inlined
def _has_room(memory: Memory, needed: Indices) -> bool:
    tally = memory.tally[0]
    return bool(
        tally.beliefs + needed[0] <= len(memory.beliefs)
        and tally.moves + needed[1] <= len(memory.moves)
        and tally.branches + needed[2] <= len(memory.branches)
        and tally.plans + needed[3] <= len(memory.plans)
        and tally.edges + needed[4] <= len(memory.edges)
        and tally.items + needed[5] + 4 * tally.most_room <= len(memory.items)
        and tally.numbers + needed[6] + 4 * tally.widest_shelf <= len(memory.numbers)
    )


@inlined
def _branch_to_follow(memory: Memory, move: Record, sampling: bool) -> int:
    tally, best, most, total = memory.tally[0], NONE, 0.0, 0.0
    draw = (tally.clock * _GOLDEN) ** 2 % 1.0
    for number in range(move.first_branch, move.first_branch + move.branches):
        branch = memory.branches[number]
        gap = branch.upper - branch.lower
        excess = gap - branch.chance * tally.threshold
        if excess > 8 * ROUNDING * abs(branch.upper):
            total += gap
            if not sampling:
                if excess > most:
                    best, most = number, excess
            elif draw * total < gap:  # one draw serves all: what is left of it is uniform again
                best, draw = number, draw * total / gap
            else:
                draw = (draw * total - gap) / (total - gap)
    return best


@inlined
def _update(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, number: int) -> int:
    """Backs up the upper bound, and on the way back the lower one too. Returns the most promising action."""
    tally, belief = memory.tally[0], memory.beliefs[number]
    tally.clock += 1
    moves = memory.moves[belief.first_move :]
    hopeful = best = int(np.int64(0))  # a literal would compile a second copy of each callee
    while True:
        for action in range(belief.actions):
            if moves[action].upper > moves[hopeful].upper:
                hopeful = action
            if moves[action].lower > moves[best].lower:
                best = action
        stale = hopeful if moves[hopeful].fresh != tally.clock else NONE
        for action in range(belief.actions * tally.rising * (stale == NONE)):
            if moves[action].fresh != tally.clock and moves[action].upper > moves[best].lower:
                stale = action
        if stale == NONE:
            break
        _refresh(pomdp, bounds, memory, belief, stale, stale == hopeful)
    if tally.rising:
        if moves[hopeful].upper < belief.upper - ROUNDING * abs(belief.upper):
            belief.upper = moves[hopeful].upper
            add_point(pomdp, bounds, memory, number)
        mass = memory.numbers[span(pomdp, belief.at, belief.signal)]
        plan = suggest_plan(pomdp, memory, belief.layer, belief.signal, mass, belief.seen)
        if plan != NONE:
            offer_plan(pomdp, bounds, memory, belief, belief.layer, mass, plan)
        if moves[best].lower > belief.lower + ROUNDING * abs(belief.lower):
            add_plan(pomdp, bounds, memory, number, best)
        belief.seen = tally.clock
    return hopeful


@lean_kernel
def _push(pomdp: Pomdp, memory: Memory, belief: Record, action: int) -> int:
    """Fills `mass` and `reached`, and counts the signals."""
    layer, mass, work = pomdp.layers[belief.layer], memory.mass, 0
    if layer.next == END:
        return 0
    shares, first, draws = pomdp.share[layer.stage], pomdp.first_arrival[belief.signal], 0
    for place, held in enumerate(memory.numbers[span(pomdp, belief.at, belief.signal)]):
        if held > 0:
            option = pomdp.first_option[pomdp.situation[first + place]] + action
            for link in range(pomdp.first_link[option], pomdp.first_link[option + 1]):
                number, added = np.uint64(pomdp.draw[np.uint64(link)]), held * shares[np.uint64(link)]
                memory.drawn[np.uint64(draws)] = number
                draws += (memory.draws[number].mass == 0) & (added > 0)
                memory.draws[number].mass += added
            work += pomdp.first_link[option + 1] - pomdp.first_link[option]
    chance, count = pomdp.probability[layer.stage], 0
    for draw in memory.drawn[:draws]:
        share, memory.draws[draw].mass = memory.draws[draw].mass, 0.0
        for entry in range(pomdp.first_entry[draw], pomdp.first_entry[draw + 1]):
            arrival, added = np.uint64(pomdp.arrival[np.uint64(entry)]), share * chance[np.uint64(entry)]
            if mass[arrival] == 0 and added > 0 and memory.chosen[pomdp.signal[arrival]] == NONE:
                memory.chosen[pomdp.signal[arrival]], memory.reached[count] = 0, pomdp.signal[arrival]
                count += 1
            mass[arrival] += added
        work += 3 + pomdp.first_entry[draw + 1] - pomdp.first_entry[draw]
    memory.tally[0].work += _CALL + work
    return count


@inlined
def _clear(pomdp: Pomdp, memory: Memory, count: int) -> None:
    for signal in memory.reached[:count]:
        memory.chosen[signal] = NONE
        memory.mass[pomdp.first_arrival[signal] : pomdp.first_arrival[signal + 1]] = 0.0


@lean_kernel
def _refresh(
    pomdp: Pomdp, bounds: FirstBounds, memory: Memory, belief: Record, action: int, upper_too: bool
) -> None:
    tally, move, layer = memory.tally[0], memory.moves[belief.first_move + action], pomdp.layers[belief.layer]
    count, is_new = _push(pomdp, memory, belief, action), move.first_branch == NONE
    if is_new:
        move.first_branch, move.branches = tally.branches, count
        tally.branches += count
    lower = upper = 0.0
    for index in range(count):
        branch, signal = memory.branches[move.first_branch + index], memory.reached[index]
        mass = memory.mass[span(pomdp, pomdp.first_arrival[signal], signal)]
        tally.work += _CALL + 6 * len(mass)
        if is_new:
            branch.signal, branch.belief, branch.chance, branch.lower = signal, NONE, mass.sum(), -np.inf
            branch.upper = informed_bound(pomdp, bounds, memory, layer.next, signal, mass, mass, 0.0)
            for plan in range(bounds.blind.shape[1]):
                offer_plan(pomdp, bounds, memory, branch, layer.next, mass, plan)
        linked = memory.beliefs[branch.belief].plan if branch.belief != NONE else NONE
        for plan in (linked, suggest_plan(pomdp, memory, layer.next, signal, mass, move.seen_plans)):
            if plan != NONE and plan != branch.plan:
                offer_plan(pomdp, bounds, memory, branch, layer.next, mass, plan)
        if upper_too:
            suggested = suggest_point(pomdp, bounds, memory, layer.next, signal, mass, move.seen_points)
            for point in (branch.belief, suggested):
                if point != NONE:
                    branch.upper = min(
                        branch.upper, bound_through(pomdp, bounds, memory, memory.beliefs[point], mass)
                    )
        lower += branch.lower
        upper += branch.upper
    _clear(pomdp, memory, count)
    move.lower = move.reward + layer.discount * lower
    move.upper = min(move.upper, move.reward + layer.discount * upper)
    move.fresh, move.seen_plans = tally.clock, tally.clock - 1
    if upper_too:
        move.seen_points = tally.clock - 1


@inlined
def _link(pomdp: Pomdp, bounds: FirstBounds, memory: Memory, branch: Record, layer: int) -> None:
    """Gives the branch a belief: an old one that agrees to 11 digits, or a new one."""
    tally, signal, first = memory.tally[0], branch.signal, pomdp.first_arrival[branch.signal]
    shares, pool = memory.numbers[span(pomdp, tally.numbers, signal)], pool_of(pomdp, layer, signal)
    for place in range(len(shares)):
        shares[place] = memory.mass[first + place] / branch.chance
    mixed = np.uint64(pool)
    for bits in shares.view(np.int64):
        mixed ^= (mixed >> np.uint64(29)) ^ np.uint64((bits + 0x5555) >> 16)
        mixed *= np.uint64(0x2545F4914F6CDD1D)
    key = np.int64(mixed >> np.uint64(8))
    branch.belief = memory.by_key[key % len(memory.by_key)]
    old = memory.beliefs[branch.belief]
    if branch.belief != NONE and old.key == key and pool_of(pomdp, old.layer, old.signal) == pool:
        return
    branch.belief = memory.by_key[key % len(memory.by_key)] = tally.beliefs
    belief, situations = memory.beliefs[tally.beliefs], pomdp.situation[first:]
    belief.layer, belief.signal, belief.at, belief.key = layer, signal, tally.numbers, key
    belief.first_move, belief.seen, belief.stamp = tally.moves, tally.clock - 1, NONE
    belief.actions = pomdp.first_option[situations[0] + 1] - pomdp.first_option[situations[0]]
    belief.plan, belief.lower = branch.plan, branch.lower / branch.chance
    belief.upper = branch.upper / branch.chance
    informed_bound(pomdp, bounds, memory, layer, signal, shares, shares, 0.0)
    reward = pomdp.reward[pomdp.layers[layer].stage]
    for action in range(belief.actions):
        move = memory.moves[tally.moves + action]
        move.first_branch = move.seen_plans = move.seen_points = move.fresh = NONE
        move.reward, move.lower, move.upper = 0.0, -np.inf, memory.scores[2, action]
        for place, share in enumerate(shares):
            move.reward += share * reward[pomdp.first_option[situations[place]] + action]
    tally.beliefs += 1
    tally.moves += belief.actions
    tally.numbers += len(shares)
