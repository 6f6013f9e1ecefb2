"""Solve a game in which some rewards dwarf the rest."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from posg_envs.tables import Tables
from posg_sim.solving.games import Rules
from posg_sim.solving.stakes import Stakes, stakes_among, stakes_of
from posg_solvers.automatic import choose_and_run
from posg_solvers.equilibria.nash.outliers import Outliers, guesses_near
from posg_solvers.sequence_form.anytime import Search

_MOST_ENUMERATED = 5_000  # entries
_SECONDS_TO_ENUMERATE = 2.0
_STAKES: "WeakKeyDictionary[Rules, list[Stakes]]" = WeakKeyDictionary()


def stakes_in(rules: Rules) -> list[Stakes]:
    """By agent. Found once: the tolerance and the search both ask, and a small game is solved sooner."""
    if rules not in _STAKES:
        _STAKES[rules] = _stakes_found(rules)
    return list(_STAKES[rules])


def _stakes_found(rules: Rules) -> list[Stakes]:
    """An OpenSpiel game has no rewards but its returns."""
    if isinstance(rules, Tables):
        return stakes_of(rules)
    form = rules.form
    returns = form.payoffs if form.chance is None else form.payoffs / np.where(form.chance, form.chance, 1)
    return list(map(stakes_among, returns, *rules.return_bounds))


def outliers_of(stakes: list[Stakes]) -> Outliers | None:
    if not any(own.has_outliers for own in stakes):
        return None
    return Outliers(np.array([own.step for own in stakes]), np.array([own.ceiling for own in stakes]))


def has_dwarfing_rewards(tables: Tables) -> bool:
    """Are any so large that `settled_beside_outliers` would cut them down?"""
    return bool((np.abs(tables.outcomes.reward) > [own.ceiling for own in stakes_of(tables)]).any())


def settled_beside_outliers(search: Search, rules: Rules) -> bool:
    """Try the game with its outliers cut down, if it has any, and say whether that ends the search.

    Regret minimisation takes for ever to forget a penalty that it has once paid, and a linear program sees
    nothing beside it. What the milder game suggests is judged in the true one.
    """
    outliers, form = outliers_of(stakes_in(rules)), search.form
    if not outliers or search.goal.iterations is not None or (form.payoffs == form.payoffs[0]).all():
        return False
    if (np.abs(form.payoffs).max(axis=1, initial=0) <= outliers.ceilings).all():
        return False
    _try_milder(search, outliers)
    return search.is_over()


def _try_milder(search: Search, outliers: Outliers) -> None:
    form, goal = search.form, search.goal
    if form.entries <= _MOST_ENUMERATED and goal.seconds_left >= _SECONDS_TO_ENUMERATE:
        from posg_solvers.equilibria.nash.search import find_equilibria

        found = find_equilibria(form, outliers=outliers)
        for profile in found.profiles:
            search.offer("equilibria", profile)
            if search.is_over():
                search.optimal = found.optimum_proved
                return
    milder = Search(outliers.softened(form), replace(goal, tolerance=goal.tolerance / 2, report=None), "auto")
    choose_and_run(milder)
    search.iterations += milder.iterations
    for profile in guesses_near(form, milder.profile):
        search.offer(milder.algorithm, profile)
        if search.is_over():
            return
