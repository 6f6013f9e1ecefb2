"""Discount once a round, in a game that spreads a round's discount over its steps.

Its author took a root of the discount, and divided each reward by a power of that. With this undone the
numbers are plain fractions again, which an exact proof needs.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from posg_sim.base.arrays import Floats
from posg_sim.comparison.automata.arithmetic import Inexact
from posg_sim.comparison.automata.steps import Step
from posg_sim.comparison.automata.values import smallest_rewards

_LARGEST_DENOMINATOR = 100
_LONGEST_ROUND = 12  # steps


def by_rounds(steps: Sequence[Step], unit: Floats, tolerance: float) -> tuple[list[Step], Floats]:
    """The steps, and a unit in which each agent's rewards are plain. Raises `Inexact` if there is none.

    `unit` is each agent's smallest reward. No reward moves by more than half the tolerance of that.
    """

    @cache
    def rebased(step: Step, carried: float) -> tuple[Step, float]:
        step, carried = replace(step, reward=carried * step.reward), carried * step.discount
        try:
            return replace(step, discount=_plain(np.array(carried), tolerance / 2 * carried).item()), 1
        except Inexact:
            return replace(step, discount=1), carried

    found, carried, length = [], 1.0, 0
    for step in steps:
        own, carried = rebased(step, carried)
        found.append(own)
        if (length := 0 if carried == 1 else length + 1) > _LONGEST_ROUND:
            raise Inexact
    within = tolerance / 2 * unit
    unit = smallest_rewards(np.vstack([step.reward for step in set(found)]), within, unit)
    plain = {own: replace(own, reward=unit * _plain(own.reward / unit, within / unit)) for own in set(found)}
    return [plain[step] for step in found], unit


def _plain(values: Floats, within: Floats | float) -> Floats:
    distinct, place = np.unique(values, return_inverse=True)
    fractions = [float(Fraction(own).limit_denominator(_LARGEST_DENOMINATOR)) for own in distinct.tolist()]
    found = np.array(fractions)[place].reshape(values.shape)
    if (np.abs(found - values) > within).any():
        raise Inexact
    return found
