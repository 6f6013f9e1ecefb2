"""The largest rewards, read digit by digit, so that what was added to one can be told from it."""

import math
from dataclasses import replace
from decimal import Decimal

import numpy as np

from posg_sim.extensive.payments import Payments

_LARGE = 3.3e-5  # of the largest reward; no round number, so that no reward lies on the edge
_ROUND_DIGITS = 9
_FEW_ROUNDINGS = 2.0**-50
_HIDING = 1e9  # times a small reward: the rounding of sums comes near a change to that


def parted(paid: Payments, largest: float, ulps: int) -> tuple[Payments, Payments]:
    """The round parts of the large values, and all the rest: -1e12 and 0.2 for -999999999999.8.

    A large value is read as the shortest decimal within `ulps` of it, whatever the small values are.
    """
    unit = Decimal(1).scaleb(Decimal(f"{largest:.3g}").adjusted() + 1 - _ROUND_DIGITS)

    def parts(value: float) -> tuple[float, float]:
        if abs(value) <= _LARGE * largest:
            return 0.0, value
        leading = Decimal(value).quantize(unit)
        decimals = (f"{value:.{digits}g}" for digits in range(_ROUND_DIGITS, 18))
        meant = next(own for own in decimals if abs(float(own) - value) <= ulps * math.ulp(value))
        return float(leading), float(Decimal(meant) - leading)

    values, which = np.unique(paid.value, return_inverse=True)
    leading, rest = np.reshape([parts(value) for value in values.tolist()], (-1, 2))[which].T
    return replace(paid, value=leading).take(leading != 0), replace(paid, value=rest).take(rest != 0)


def have_same_large_rewards(ours: Payments, theirs: Payments, scale: float) -> bool:
    """Whether some rewards dwarf others, and nothing has been added to those in either game."""
    values = ours.value, scale * theirs.value
    sizes = np.abs(np.concatenate(values))
    if ours.finest or theirs.finest or sizes.max(initial=0) <= _HIDING * sizes.min(initial=np.inf):
        return False
    one, other = (np.unique(own[np.abs(own) > _LARGE * sizes.max()]) for own in values)
    return len(one) == len(other) and np.allclose(one, other, rtol=_FEW_ROUNDINGS, atol=0)
