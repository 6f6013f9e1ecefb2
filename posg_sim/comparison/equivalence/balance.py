"""Whether two lists of payments give the same expected return under every profile.

Their coefficients must agree within the tolerance of the payments that go into each. That is not enough,
since the tolerance of a penalty would hide a small reward in the same coefficient. So while any payment is
small enough to hide, the larger ones are taken away, and what is left must agree too.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from posg_sim.base.arrays import Flags, Floats, Indices, grouped, run_starts
from posg_sim.base.errors import LimitError
from posg_sim.base.tolerance import DEFAULT_TOLERANCE, FLOAT_ERROR, same, same_classes
from posg_sim.comparison.counterfactuals import reach_error
from posg_sim.comparison.equivalence.coefficients import Expansion
from posg_sim.comparison.equivalence.large_rewards import have_same_large_rewards, parted
from posg_sim.comparison.equivalence.scales import NOTICED, drift, rival
from posg_sim.extensive.payments import Payments
from posg_solvers.sequence_form.form import Treeplex

_FAR = 30
_COMPARABLE = 1e5  # a change to one of these, if a scale takes it up, leaves a trace above rounding
_PINNED = 1e-11
_READINGS = (8, 2)  # in units of a float's last place, which may have been meant, or be rounding
_ONE_ROUNDING = 2.0**-53


class TooClose(LimitError):
    def __init__(self) -> None:
        super().__init__("Some rewards are too small beside others for floating point to compare the games.")


class Balance:
    """Both lists are in the numbers of `trees`. Arrays over payments hold ours and then theirs."""

    def __init__(self, trees: Sequence[Treeplex], ours: Payments, theirs: Payments, tolerance: float) -> None:
        self._trees, self._sides, self._tolerance = trees, (ours, theirs), tolerance
        self._is_ours = np.arange(len(ours.value) + len(theirs.value)) < len(ours.value)
        self._weight, self._value = np.append(ours.weight, theirs.weight), np.append(ours.value, theirs.value)
        self._slack = np.append(ours.slack(tolerance), theirs.slack(tolerance))
        self._noise = np.append(ours.slack(0), theirs.slack(0))
        sizes = np.concatenate(
            [np.abs(own.value) / np.abs(own.value).max(initial=1e-300) for own in self._sides]
        )
        self.expansion = Expansion(trees, np.hstack([ours.sequences, theirs.sequences]), sizes)

    @cached_property
    def _coefficients(self) -> tuple[Floats, Floats]:
        amounts = self._weight * self._value
        return self.expansion.of(amounts * self._is_ours), self.expansion.of(amounts * ~self._is_ours)

    def scale(self) -> float | None:
        """The only positive number that could turn theirs into ours, from the best-known coefficients."""
        one, other = (own[1:] for own in self._coefficients)
        errors = [self.expansion.of(self._slack * own, False)[1:] for own in (self._is_ours, ~self._is_ours)]
        usable = (one != 0) & (other != 0)
        if not usable.any():
            return None
        error = errors[0][usable] / np.abs(one[usable]) + errors[1][usable] / np.abs(other[usable])
        ratios = np.sort((one[usable] / other[usable])[error <= 4 * error.min()])
        scale = float(ratios[len(ratios) // 2])
        return scale if scale > 0 else None

    def shift(self, scale: float) -> float:
        """What ours pays more than `scale` times theirs, if that is the same under every profile."""
        shift = self._coefficients[0][0] - scale * self._coefficients[1][0]
        error = self.expansion.of(self._noise * np.where(self._is_ours, 1, scale), False)[0]
        return float(shift) if abs(shift) > 10 * error else 0.0

    def holds(self, scale: float, shifted: bool, readings: Sequence[int] = _READINGS) -> bool:
        """Whether ours is `scale` times theirs, plus a constant if `shifted`. Raises `TooClose`."""
        try:
            return self._holds_by_layers(scale, shifted)
        except TooClose:
            if not any(self._holds_by_digits(scale, shifted, ulps) for ulps in readings):
                raise
        return True

    def _holds_by_digits(self, scale: float, shifted: bool, ulps: int) -> bool:
        """Whether the round parts of the largest rewards balance, and all that is left does too.

        Returns are linear in the rewards, so then the whole does. A change to a large reward shows in its
        round part, and a change to a small one in the rest, where nothing large is left to hide it.
        False proves nothing, since the two games may round at different places.
        """
        ours, theirs = self._sides
        if ours.finest is not None or theirs.finest is not None:  # sums, whose digits nobody wrote
            return False
        largest = float(np.abs(self._value * np.where(self._is_ours, 1, scale)).max())
        parts = zip(parted(ours, largest, ulps), parted(theirs, largest / scale, ulps), strict=True)
        rounded, rest = (Balance(self._trees, one, other, self._tolerance) for one, other in parts)
        with suppress(TooClose):
            return rounded._holds_by_layers(scale, shifted) and rest.holds(scale, shifted, [ulps])
        return False

    def _holds_by_layers(self, scale: float, shifted: bool) -> bool:
        factor = np.where(self._is_ours, 1, scale)
        signed = self._weight * self._value * np.where(self._is_ours, 1, -scale)
        size, counted = np.abs(signed), np.arange(len(self._coefficients[0])) >= shifted
        left = np.ones(len(signed), np.bool_)
        least = most = ceiling = np.full(len(counted), np.inf)  # the differences that larger layers bear out
        other = rival(*self._sides, scale) if shifted else None
        moved = self._unpinned(scale, size) if shifted else 0.0
        for layer in range(len(signed) + 2):
            residual = np.abs(self.expansion.of(signed * left)) * counted
            terms = self.expansion.of(size * left, False) * counted
            if (wrong := residual > self.expansion.of(self._slack * factor * left, False)).any():
                # What was taken away may have made up for it, in digits that a large number has lost.
                if layer == 0 or (wrong & (least < residual) & (residual < most)).any():
                    return False
                raise TooClose
            rough = residual > self.expansion.of(self._noise * factor * left, False)
            # The scale may have taken up a change and left the merest trace, so any trace puts it in doubt.
            share = np.divide(residual, terms, out=np.zeros(len(terms)), where=terms > 0).max()
            doubt = (share + _ONE_ROUNDING) * terms
            unsure = shifted and (rough.any() or other is not None)
            if shifted and rough.any():  # and still does, once what showed it has been taken away
                moved = min(drift(scale), DEFAULT_TOLERANCE)
            blind = np.maximum(doubt + moved * terms, unsure * self._tolerance * terms)
            hidden, crowded = self._hidden(factor, blind, doubt * rough)
            # A reward's payments may nearly cancel, and so hide a change that each alone would show.
            untouched = layer == 0 and have_same_large_rewards(*self._sides, scale)
            if not ((hidden := (hidden | crowded) & left).any() or untouched):
                near = other if other and same(other, scale, NOTICED) else None
                if near and rough.any() and not self._holds_by_layers(near, shifted):
                    break  # the trace is of a change, and not of rounding
                return True
            if any(own.finest is not None for own in self._sides):
                raise TooClose
            least, most = 4 * _ONE_ROUNDING * terms, np.minimum(4 * residual, ceiling)
            ceiling = np.minimum(ceiling, 4 * residual + FLOAT_ERROR * terms)
            if layer == 0:
                left = ~self._matched(factor)
                continue
            values = np.abs(self._value) * factor
            edges = _next_gap(values[left], values[hidden].max()), 2 * values[hidden].max()
            smaller = (own & left for own in (*(values <= edge for edge in edges), hidden))
            if (fewer := next((own for own in smaller if own.sum() < left.sum()), None)) is None:
                if (crowded & left).any():
                    return False
                break
            left = fewer
        raise TooClose

    def _unpinned(self, scale: float, size: Floats) -> float:
        """The share by which the scale may have moved to take up a change, and left no trace."""
        if (moved := drift(scale)) <= _PINNED:
            return moved
        terms = self.expansion.of(size, False)
        dwarfing = terms * self.expansion.of((size > 0) / size.clip(1e-100), False)
        pins = (dwarfing < _COMPARABLE) & (np.abs(self._coefficients[0]) > FLOAT_ERROR * terms)
        return _PINNED if pins[1:].any() else min(moved, DEFAULT_TOLERANCE)

    def _hidden(self, factor: Floats, doubt: Floats, beyond_noise: Floats) -> tuple[Flags, Flags]:
        """The payments that could have changed unseen; and those that could have become the next value."""
        noticed = max(NOTICED, 10 * self._tolerance) * self._weight * factor
        sizes = [
            np.abs(own.value) if own.finest is None else own.finest + 0 * own.value for own in self._sides
        ]
        hidden = self.expansion.largest_fed(doubt) > noticed * np.concatenate(sizes)
        if not beyond_noise.any():
            return hidden, np.zeros_like(hidden)
        return hidden, self.expansion.largest_fed(beyond_noise) > noticed * self._gap

    @cached_property
    def _gap(self) -> Floats:
        return np.concatenate([own.gap for own in self._sides])

    def _matched(self, factor: Floats) -> Flags:
        """The payments that the other list has too, at the same sequences: one for one, or in total."""
        place, error = self.expansion.place, reach_error(self._tolerance)
        value = self._value_classes(factor)
        _, group = grouped(place, value, same_classes(self._weight, error))
        order = np.lexsort((self._is_ours, group))
        starts = run_starts(group[order], self._is_ours[order])
        rank = np.empty(len(order), np.int64)
        rank[order] = np.arange(len(order)) - np.flatnonzero(starts)[starts.cumsum() - 1]
        matched = rank < np.minimum(*self._by_side(group, np.ones(len(group))))[group]
        _, group = grouped(place, value)
        one, other = self._by_side(group, self._weight * ~matched)
        return np.asarray(matched | (np.abs(one - other) <= error * np.maximum(one, other))[group])

    def _by_side(self, group: Indices, amounts: Floats) -> Iterator[Floats]:
        return (
            np.bincount(group, amounts * own).astype(np.float64) for own in (self._is_ours, ~self._is_ours)
        )

    def _value_classes(self, factor: Floats) -> Indices:
        """Values that one game tells apart are not run together, however large a part they share."""
        values, tolerance = self._value * factor, self._tolerance
        slack = tolerance * np.minimum(np.abs(values), 1000 * self._gap * factor) + FLOAT_ERROR * np.abs(
            values
        )
        return overlapping(np.zeros(len(values), np.int64), values, slack)


def _next_gap(values: Floats, start: float) -> float:
    """The first value from `start` up that is far below the next, so that a cut there parts no two alike."""
    larger = np.sort(values[values >= start])
    return float(larger[np.argmax(np.append(larger[1:] > _FAR * larger[:-1], True))])


def overlapping(groups: np.ndarray, values: Floats, errors: Floats) -> Indices:
    """A number shared by the values of one group whose intervals overlap, directly or not."""
    ends, closes = np.append(values - errors, values + errors), np.arange(2 * len(values)) >= len(values)
    order = np.lexsort((ends, np.tile(groups, 2)))  # it is stable, so intervals that touch are joined
    all_closed = np.where(closes[order], -1, 1).cumsum() == 0
    numbers = np.empty(len(ends), np.int64)
    numbers[order] = all_closed.cumsum()
    return numbers[: len(values)]
