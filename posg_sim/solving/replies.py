"""The POMDP search, as one agent's reply to controllers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.errors import LimitError
from posg_sim.solving.controllers import CONTROLLER_SIZE, chain_within_limit, unanswered_in
from posg_sim.solving.solution import default_tolerance
from posg_solvers.budget import Budget, GaveUp
from posg_solvers.dynamic.controller import Controller
from posg_solvers.dynamic.returns import Unanswered
from posg_solvers.planning import search
from posg_solvers.sequence_form.anytime import Goal


def searched_reply(
    tables: Tables,
    controllers: Sequence[Controller | None],
    agent: int,
    deadline: float,
    work: float | None = None,
) -> search.Response:
    """Its controller can meet anyone: after what these others never lead to, it plays uniformly."""
    chain, goal = chain_within_limit(tables, controllers), Goal(default_tolerance(tables), deadline=deadline)
    try:
        found = search.best_response(chain, agent, goal, Budget(CONTROLLER_SIZE.value), work)
    except GaveUp:
        raise LimitError(f"The search for a best response needs {CONTROLLER_SIZE.explain()}.") from None
    except Unanswered as fault:
        raise unanswered_in(tables, controllers, fault.agent, fault.state) from None
    own, rest = found.controller, Controller.uniform(tables, agent)
    whole = Controller(
        np.vstack([own.edges, rest.edges]),
        np.append(own.target, own.nodes),
        np.vstack([own.choices, rest.choices + np.array([own.nodes, 0])]),
        np.append(own.first, own.first[-1] + rest.first[1:]),
        np.hstack([own.play, rest.play.repeat(len(own.play), axis=0)]),
        own.first_step,
    )
    return replace(found, controller=whole)
