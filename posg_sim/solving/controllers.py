"""Controllers in a game's names: their limit, their exact scores, and how they read."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from posg_envs.tables import NOTHING, WAIT, Tables
from posg_sim.base.errors import InputError, LimitError
from posg_sim.base.limits import Limit
from posg_solvers.budget import Budget, GaveUp
from posg_solvers.dynamic.chains import Chain, chain_of
from posg_solvers.dynamic.controller import ANY, Controller
from posg_solvers.dynamic.knowledge import tracker_of
from posg_solvers.dynamic.model import Flags, Floats, Indices, horizon_of, option_counts
from posg_solvers.dynamic.returns import Unanswered, expected_returns

CONTROLLER_SIZE = Limit(
    "CONTROLLER_SIZE", 200_000_000, "numbers in controllers and the play that they lead to"
)

_PLACES = 4
_FEW_PLAYS = 100_000


def chain_within_limit(tables: Tables, controllers: Sequence[Controller | None]) -> Chain:
    try:
        return chain_of(tables, controllers, Budget(CONTROLLER_SIZE.value))
    except GaveUp:
        raise LimitError(f"Following the agents' memories needs {CONTROLLER_SIZE.explain()}.") from None


def controller_returns(tables: Tables, controllers: Sequence[Controller]) -> Floats:
    """Exact at any horizon. Raises `InputError` if play reaches a choice that a controller lacks."""
    try:
        return expected_returns(chain_within_limit(tables, controllers))
    except Unanswered as fault:
        raise unanswered_in(tables, controllers, fault.agent, fault.state) from None


def controller_occupancy(
    tables: Tables, controllers: Sequence[Controller], inside: Flags
) -> Iterator[tuple[Indices, Floats, Floats]]:
    """For each step: rows, the chance of playing each, and that of doing so after none but rows `inside`."""
    chain = chain_within_limit(tables, controllers)
    mass = unbroken = np.bincount(chain.start, tables.start.probability, len(chain.state)).astype(np.float64)
    for step in range(tables.horizon):
        for situation, agent in np.argwhere(chain.lost & (mass > 0)[:, None])[:1].tolist():
            raise unanswered_in(tables, controllers, agent, chain.state[situation])
        weight = np.prod(chain.shares(step), axis=0)
        yield chain.row, mass[chain.row_situation] * weight, unbroken[chain.row_situation] * weight
        share = chain.dynamics.probability * weight[chain.outcome_row]
        mass = chain.dynamics.forward(mass, share)
        unbroken = chain.dynamics.forward(unbroken, share * inside[chain.row[chain.outcome_row]])


def unanswered_in(
    tables: Tables, controllers: Sequence[Controller | None], agent: int, state: int
) -> InputError:
    return unanswered(tables, agent, controllers[agent], f"in the state {tables.states[state]!r}")


def unanswered(tables: Tables, agent: int, own: Controller | None, where: str) -> InputError:
    if own and not len(own.edges):
        return InputError(
            f"The policy leaves out {tables.agents[agent]!r}, as a reply that was learnt from samples does. "
            "Give that agent a policy of its own."
        )
    return InputError(
        f"The policy does not say what {tables.agents[agent]!r} does {where}, after what it has seen. "
        "Is it for this game, at this horizon?"
    )


def node_name(names: Sequence[str] | None, node: int) -> str:
    return f"node {node}" if names is None else names[node]


def controller_lines(
    tables: Tables, agent: int, own: Controller, names: Sequence[str] | None, most: int | None
) -> Iterator[str]:
    """Its play, and then its edges, unless the nodes have names that say when the agent is in them."""
    silence = " is left out" if max(map(len, tables.legal_sets[agent])) > 1 else " never has a choice"
    yield tables.agents[agent] + ("" if len(own.choices) else silence)
    if not len(own.choices):
        return
    rows, count = _plays(tables, agent, own, names, most)
    if names is None and own.nodes > 1:
        edges = zip(own.edges[:most].tolist(), own.target[:most].tolist(), strict=True)
        rows += [(_edge_text(tables, agent, *edge), node_name(None, target)) for edge, target in edges]
        count += len(own.edges)
    width = min(max(len(known) for known, _ in rows), 72)
    yield from (f"  {known:{width}}  ->  {then}" for known, then in rows)
    if len(rows) < count:
        yield f"  and {count - len(rows):,} more"


def _plays(
    tables: Tables, agent: int, own: Controller, names: Sequence[str] | None, most: int | None
) -> tuple[list[tuple[str, str]], int]:
    """A row for each choice and each run of steps in which it reads the same, and how many there are."""
    rounded = own.play.round(_PLACES)
    changes = np.ones((len(rounded), len(own.choices)), np.bool_)
    changes[1:] = np.logical_or.reduceat(rounded[1:] != rounded[:-1], own.first[:-1], axis=1)
    choices_in_node = np.bincount(own.choices[:, 0])
    rows = []
    for choice, (node, legal_set) in enumerate(own.choices[:most].tolist()):
        actions = [tables.actions[agent][action] for action in tables.legal_sets[agent][legal_set]]
        known = node_name(names, node) + f", offered {', '.join(actions)}" * int(choices_in_node[node] > 1)
        stages = np.flatnonzero(changes[:, choice])
        steps = own.first_step[stages].tolist()
        shown = stages[: most and max(most // len(own.choices), 1)]
        for stage, begin, end in zip(shown, steps, [*steps[1:], None], strict=False):
            shares = zip(actions, rounded[stage, own.first[choice] :], strict=False)
            play = ", ".join(f"{action} {share:g}" for action, share in shares if share)
            rows.append((" ".join(known.split()) + _steps_text(begin, end), play or "each action rarely"))
    return rows, int(changes.sum())


def _steps_text(begin: int, end: int | None) -> str:
    if end is None:
        return f", from step {begin + 1}" if begin else ""
    return f", step {end}" if end == begin + 1 else f", steps {begin + 1} to {end}"


def _edge_text(tables: Tables, agent: int, node: int, action: int, observation: int, legal_set: int) -> str:
    actions = tables.actions[agent]
    parts = ["any node" if node == ANY else node_name(None, node)]
    if action != ANY:
        parts.append("did nothing" if action == WAIT else f"did {actions[action]}")
    if observation != ANY:
        parts.append(
            "sees " + ("nothing" if observation == NOTHING else tables.observations[agent][observation])
        )
    if legal_set != ANY:
        legal = ", ".join(actions[one] for one in tables.legal_sets[agent][legal_set])
        parts.append(f"offered {legal}" if legal else "waits")
    return ", ".join(parts)


def unrolls_cheaply(tables: Tables) -> bool:
    """Are the plays few, or hardly more than the tables' own outcomes, as in a tree?"""
    if (horizon := horizon_of(tables)) == math.inf:
        return False
    left = float(max(_FEW_PLAYS, 4 * len(tables.outcomes)))
    plays = np.bincount(tables.start.state, minlength=len(tables.states)).astype(np.float64)
    each = np.ones(len(tables.outcomes))
    for _ in range(int(horizon)):
        plays = tables.dynamics.forward(plays, each)
        left -= plays.sum()
        if left < 0 or not plays.any():
            break
    return left >= 0


def controller_gains(tables: Tables, controllers: Sequence[Controller]) -> Floats | None:
    """What each agent gains by a best response, if it can know the state and the others' nodes; else None."""
    from posg_solvers.dynamic.responses import Question, answers

    best = np.full(len(controllers), -np.inf)
    for agent in range(len(controllers)):
        if option_counts(tables)[:, agent].max() > 1:
            chain = chain_within_limit(tables, [*controllers[:agent], None, *controllers[agent + 1 :]])
            if chain.lost.any() or tracker_of(chain, agent) is None:
                return None
            best[agent] = chain.from_start(answers(chain, [Question.best_response(chain, agent)])).item()
    gains: Floats = np.maximum(best - controller_returns(tables, controllers), 0.0)
    return gains
