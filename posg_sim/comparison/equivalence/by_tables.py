"""The route that unrolls nothing: when to take it, and how it meets a reference's parameters."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.errors import LimitError
from posg_sim.base.tolerance import without_noise
from posg_sim.comparison.automata.deciding import TABLE_WORK, Decision, Terms, decide
from posg_sim.comparison.automata.equations import Equations, equations, with_rewards
from posg_sim.comparison.equivalence.linear_system import solve_for_parameters
from posg_sim.extensive.payments import finest_reward
from posg_sim.game.model import Game
from posg_sim.game.parameters import LinearForm, linear_form
from posg_sim.solving.controllers import unrolls_cheaply
from posg_solvers.budget import Budget, GaveUp

_CLEARLY = 100  # times its error: an equation that is missed by this much is not met


def is_long(candidate: Game, reference: Game) -> bool:
    return not (unrolls_cheaply(candidate.tables) and unrolls_cheaply(reference.tables))


def by_tables(candidate: Game, reference: Game, terms: Terms) -> Decision:
    ours, theirs = candidate.tables, reference.tables
    linear = linear_form(reference) if reference.parameters and terms.payoffs in ("exact", "affine") else None
    if not (linear and linear.paid_by_parameters.any()):
        return decide(ours, theirs, terms)
    terms = replace(terms, unscaled=tuple(np.flatnonzero(linear.paid_by_parameters).tolist()))
    if (found := decide(ours, theirs, terms)).right is not None:
        return replace(found, parameters=reference.parameters if found.fits else None)
    with suppress(GaveUp, LimitError):
        for system in equations(ours, theirs, linear.reward, terms, Budget(TABLE_WORK.value)):
            if (other := _at_other_values(ours, theirs, linear, system, terms)).right is not None:
                return other
    return found


def _at_other_values(
    ours: Tables, theirs: Tables, linear: LinearForm, system: Equations, terms: Terms
) -> Decision:
    held = np.column_stack([np.eye(len(linear.names)), -linear.values])[linear.in_probabilities]
    rows, sizes = np.vstack([held, system.rows]), np.vstack([np.abs(held), system.terms])
    finest = finest_reward(replace(ours, most_steps=1), ours.outcomes.reward.ravel())
    solved = solve_for_parameters(rows, sizes, linear.constraints, terms.tolerance, finest)
    values = np.append([float(f"{value:.10g}") for value in solved.values], 1)
    if (np.abs(system.rows @ values) > _CLEARLY * system.errors @ np.abs(values)).any():
        return Decision(
            False if system.necessary else None,
            "No values of the reference's parameters give the candidate's payoffs.",
            about="payoff",
        )
    if solved.broken:
        return Decision(False if system.necessary else None, solved.breach(linear.names), about="payoff")
    reward = without_noise(linear.reward @ values, np.abs(linear.reward) @ np.abs(values))
    found = decide(ours, with_rewards(theirs, reward), replace(terms, match_names=True))
    return (
        replace(found, parameters=dict(zip(linear.names, values.tolist(), strict=False)))
        if found.right
        else Decision(None)
    )
