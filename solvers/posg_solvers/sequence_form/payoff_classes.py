"""Is a game constant-sum, or of common payoff? Both are properties of profiles, not of single entries.

An expected payoff is a polynomial in the plans, so it is tested for being constant at a random point.
A random *profile* would not do: it reaches the end of a deep game with a probability lost in rounding.
The point here obeys the plans' equations but not their signs, and gives every sequence a weight near 1.
"""

import numpy as np

from posg_solvers.compiling import kernel
from posg_solvers.sequence_form.form import Indices, SequenceForm, Treeplex, Vector
from posg_solvers.sequence_form.responses import best_values, gradient, plans_of

_ROUNDING = 1e-12  # of the sizes of the terms that were summed
_RESIDUE = 1e-15  # of an ordinary entry: what is left where rewards cancelled within another


def is_constant_sum(form: SequenceForm) -> bool:
    """Do the agents' expected payoffs have the same sum under every profile?"""
    if form.agents == 2 and np.array_equal(form.payoffs[0], -form.payoffs[1]):
        return True
    return _is_constant(form, form.payoffs.sum(axis=0), np.abs(form.payoffs).sum(axis=0))


def is_common_payoff(form: SequenceForm) -> bool:
    """Do all agents expect the same payoff under every profile? True of a game with one agent."""
    for payoffs in form.payoffs[1:]:
        if np.array_equal(payoffs, form.payoffs[0]):
            continue
        difference, sizes = payoffs - form.payoffs[0], np.abs(payoffs) + np.abs(form.payoffs[0])
        plans = plans_of(form, form.uniform())
        mean, size = ((gradient(form, plans, 0, amounts) * plans[0]).sum() for amounts in (difference, sizes))
        if abs(mean) > _ROUNDING * size or not _is_constant(form, difference, sizes):
            return False
    return True


def _is_constant(form: SequenceForm, amounts: Vector, sizes: Vector) -> bool:
    """Is every agent indifferent at each of its infosets, if paid `amounts`?"""
    if not amounts.any():
        return True
    # An entry that cancels on its own excuses no difference in the others, however large it is.
    cancels = np.abs(amounts) <= _RESIDUE * sizes
    ordinary = sizes[cancels & (sizes > 0)]
    amounts, sizes = amounts * ~cancels, sizes * ~cancels
    residue = _RESIDUE * max(sizes.max(), ordinary.min() if len(ordinary) else 0)
    random = np.random.default_rng(0)
    plans = [_signed_plan(tree, random) for tree in form.trees]
    weights = [np.abs(plan) for plan in plans]
    for agent, tree in enumerate(form.trees):
        values, chosen = best_values(tree, gradient(form, plans, agent, amounts))
        summed, largest = best_values(tree, gradient(form, weights, agent, sizes))
        owner = tree.infoset_of[1:]
        allowed = _ROUNDING * summed[largest][owner] + residue
        if (values[chosen][owner] - values[1:] > allowed).any():
            return False
    return True


def _signed_plan(tree: Treeplex, random: "np.random.Generator") -> Vector:
    plan: Vector = random.uniform(0.5, 1.0, tree.sequences) * random.choice([-1.0, 1.0], tree.sequences)
    plan[0] = 1.0
    _balance(tree.parent, tree.first, plan)
    return plan


@kernel
def _balance(parent: Indices, first: Indices, plan: Vector) -> None:
    """Shift each infoset's weights so that they sum to the weight of its parent."""
    for infoset in range(len(parent)):
        excess = -plan[parent[infoset]]
        for sequence in range(first[infoset], first[infoset + 1]):
            excess += plan[sequence]
        for sequence in range(first[infoset], first[infoset + 1]):
            plan[sequence] -= excess / (first[infoset + 1] - first[infoset])
