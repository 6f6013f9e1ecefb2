"""All that a search over beliefs remembers, in arrays that kernels fill and Python enlarges."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from posg_solvers.dynamic.model import Floats, Indices
from posg_solvers.planning.first_bounds import FirstBounds
from posg_solvers.planning.pomdp import Pomdp

Records: TypeAlias = Any  # a structured array, whose fields kernels read as attributes
Record: TypeAlias = Any

NONE = -1


def _fields(whole: str, real: str = "") -> np.dtype:
    return np.dtype(
        [(name, np.int64) for name in whole.split()] + [(name, np.float64) for name in real.split()]
    )


# `seen`, `stamp`, `used` and `fresh` are times on the search's own clock. `at` is a place in `numbers`.
_BELIEF = _fields("layer signal at first_move actions key plan seen stamp", "lower upper")
_MOVE = _fields("first_branch branches seen_plans seen_points fresh", "reward lower upper")
_BRANCH = _fields("signal plan belief", "chance lower upper")  # the bounds are times the chance
_PLAN = _fields("belief action at first_edge edges used", "total")
_EDGE = _fields("signal plan")
_DRAW = _fields("plan", "mass value")
_SHELF = _fields("at first_item count room")
_ITEM = _fields("stamp owner")
_TALLY = _fields(
    "beliefs moves branches plans edges items numbers widest_shelf most_room clock trials depth rising work",
    "threshold",
)
_GROWING = ("beliefs", "moves", "branches", "plans", "edges", "items", "numbers")
LEAST_ROOM = 4
MOST_DEPTH = 4096  # of a trial that could go on for ever


class Memory(NamedTuple):
    """A *move* is a belief with an action, and a *branch* a move with a signal.

    A *plan* is a node of a policy graph, with its exact value in each situation (an alpha vector). Its edges
    lead to older plans, and the first plans are the blind policies. A *point* is a belief with its bound.
    Each pool has a shelf of plans and then one of points: a matrix with a column for each *item*.
    """

    tally: Records  # (1,) how much of each array is in use, and where the trial stands
    beliefs: Records
    moves: Records
    branches: Records
    plans: Records
    edges: Records
    items: Records
    numbers: Floats
    shelves: Records
    all_round: Indices  # (pools,) the plan with the highest total, for signals that a belief rules out
    by_key: Indices  # a belief for each hash; one that is overwritten is only found less often
    path: Indices
    mass: Floats  # (arrivals,) after the move in hand
    draws: Records  # its `mass` is 0 between uses, and its `value` is under the `plan` being made
    drawn: Indices  # the draws with mass
    reached: Indices  # the signals with mass
    chosen: Indices  # (signals,) NONE between uses
    scores: Floats  # (3, the most items or actions)


def empty_memory(pomdp: Pomdp, bounds: FirstBounds) -> Memory:
    pools, signals = pomdp.layers[-1]["pools"] + pomdp.support.max() + 1, len(pomdp.support)
    memory = Memory(
        tally=np.zeros(1, _TALLY),
        beliefs=np.zeros(1, _BELIEF),
        moves=np.zeros(1, _MOVE),
        branches=np.zeros(0, _BRANCH),
        plans=np.zeros(bounds.blind.shape[1], _PLAN),
        edges=np.zeros(0, _EDGE),
        items=np.zeros(0, _ITEM),
        numbers=np.zeros(1),
        shelves=np.zeros(2 * pools, _SHELF),
        all_round=np.full(pools, NONE),
        by_key=np.full(1, NONE),
        path=np.zeros(len(pomdp.layers) + MOST_DEPTH, np.int64),
        mass=np.zeros(len(pomdp.signal)),
        draws=np.zeros(len(pomdp.first_entry), _DRAW),
        drawn=np.zeros(len(pomdp.first_entry), np.int64),
        reached=np.zeros(signals, np.int64),
        chosen=np.full(signals, NONE),
        scores=np.zeros((3, 0)),
    )
    memory.tally["plans"] = bounds.blind.shape[1]
    memory.tally["beliefs"] = memory.tally["moves"] = memory.tally["numbers"] = memory.numbers[0] = 1
    informed, blind = bounds.informed[0], bounds.blind[0]
    memory.beliefs[0] = (0, 0, 0, 0, 1, 0, blind.argmax(), 0, NONE, blind.max(), informed)
    memory.moves[0] = (NONE, 0, NONE, NONE, NONE, 0.0, -np.inf, informed)
    return memory


def needs(pomdp: Pomdp) -> Indices:
    """The most that one step of a trial adds to each growing array, beside the shelves that it may double."""
    actions, size = np.diff(pomdp.first_option).max(), np.diff(pomdp.first_arrival).max()
    signals = len(pomdp.support)
    branches = min(actions * signals, len(pomdp.arrival))
    return np.array(
        [1, actions, branches, 1, signals, 2 * LEAST_ROOM, (2 + 2 * LEAST_ROOM) * (size + actions)]
    )


def with_room(memory: Memory, needed: Indices) -> Memory:
    """With twice what is in use and needed, in each array that is short."""
    tally, larger = memory.tally[0], dict[str, Records]()
    doubled = {"items": 4 * tally["most_room"], "numbers": 4 * tally["widest_shelf"]}
    for name, need in zip(_GROWING, needed, strict=True):
        old, wanted = getattr(memory, name), tally[name] + need + doubled.get(name, 0)
        if wanted + tally[name] // 8 > len(old):
            larger[name] = np.zeros(2 * wanted + 1024, old.dtype)
            larger[name][: tally[name]] = old[: tally[name]]
    if "beliefs" in larger:
        larger["by_key"] = np.full(4 * len(larger["beliefs"]), NONE)
        keys = memory.beliefs["key"][: tally["beliefs"]]
        larger["by_key"][keys % len(larger["by_key"])] = np.arange(len(keys))
    width = max(len(memory._replace(**larger).items), needed[1])
    if width > memory.scores.shape[1]:
        larger["scores"] = np.zeros((3, width))
    return memory._replace(**larger)


def bytes_used(memory: Memory) -> int:
    return sum(int(memory.tally[0][name]) * getattr(memory, name).itemsize for name in _GROWING)
