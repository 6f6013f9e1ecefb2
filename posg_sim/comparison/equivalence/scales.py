"""Signs that a fitted scale has taken up a change to a reward.

Where a small reward is always paid with a large one, changing it moves all coefficients almost in proportion.
What the scale leaves of that can be smaller than rounding, so only the written numbers show it.
"""

import numpy as np

from posg_sim.base.tolerance import FLOAT_ERROR, same, same_classes
from posg_sim.extensive.payments import Payments

NOTICED = 0.005  # of a reward: half of the smallest change that must never be missed

_DWARFS = 1e6


def drift(scale: float) -> float:
    """The share by which it misses a number of two digits, such as 1 or 4.5, or the reciprocal of one."""
    return min(abs(float(f"{own:.2g}") / own - 1) for own in (scale, 1 / scale))


def rival(ours: Payments, theirs: Payments, scale: float) -> float | None:
    """The ratio of the largest rewards, if it pairs off more of the written rewards than the scale does."""
    one, other = (np.unique(np.abs(own.value)) for own in (ours, theirs))
    if not (one.any() and other.any()):
        return None
    found, amounts = (
        float(one[-1] / other[-1]),
        (np.abs(own.amount[own.value != 0]) for own in (ours, theirs)),
    )
    if not same(found, scale, NOTICED) and all(own.max() < _DWARFS * own.min() for own in amounts):
        # Nothing here could hide so large a change of scale: sums of rewards pair off by coincidence.
        return None
    distinct = [
        same_classes(np.append(one, ratio * other), FLOAT_ERROR).max() + 1 for ratio in (found, scale)
    ]
    alone = sum(same_classes(own, FLOAT_ERROR).max() + 1 for own in (one, other))
    return found if distinct[0] < min(distinct[1], alone - 1) else None  # the largest pair off in any case
