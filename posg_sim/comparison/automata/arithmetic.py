"""Two ways to compute: in floating point, and exactly, modulo a prime."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from posg_sim.base.arrays import Floats, Hashes, Indices
from posg_sim.base.tolerance import FLOAT_ERROR

Numbers: TypeAlias = NDArray[Any]

PRIME = 2_147_483_629  # the product of two residues fits in 63 bits
MOST_TERMS = 2**15
_MOST_COMPLEX = 1e9
_LARGEST = 1e13


class Inexact(Exception):
    """A number is no plain fraction, so it may have been rounded."""


class Floating:
    exact = False

    def read(self, values: Floats) -> Numbers:
        return values

    def ratios(self, pairs: Sequence[tuple[int, int]]) -> Numbers:
        """Of whole numbers of any size."""
        return np.array([part / whole for part, whole in pairs])

    def reduced(self, values: Numbers) -> Numbers:
        return values

    def inverse(self, values: Numbers) -> Numbers:
        return 1 / values

    def random(self, hashes: Hashes) -> Numbers:
        """A weight that each hash decides, of mean 1."""
        return 0.1 + 1.8 * (hashes / 2.0**64)

    def product(self, one: Numbers, other: Numbers) -> Numbers:
        """Of two matrices."""
        return np.asarray(one @ other)

    def applied(self, matrix: csr_array, values: Numbers) -> Numbers:
        return np.asarray(matrix @ values)

    def times(self, one: Numbers, other: Numbers) -> Numbers:
        return self.reduced(one * other)

    def sums(self, values: Numbers, starts: Indices) -> Numbers:
        return self.reduced(np.add.reduceat(values, starts))


class Modular(Floating):
    """Reads only fractions so plain that no two are within the tolerance of each other."""

    exact = True

    def __init__(self, tolerance: float) -> None:
        self._most = 1 / max(tolerance, 1 / _MOST_COMPLEX)

    def read(self, values: Floats) -> Numbers:
        found, place = np.unique(values, return_inverse=True)
        residues = [_residue(value, self._most) for value in found.tolist()]
        return np.array(residues, np.int64)[place].reshape(values.shape)

    def ratios(self, pairs: Sequence[tuple[int, int]]) -> Numbers:
        return np.array([part * pow(whole, PRIME - 2, PRIME) % PRIME for part, whole in pairs])

    def reduced(self, values: Numbers) -> Numbers:
        return values % PRIME

    def inverse(self, values: Numbers) -> Numbers:
        found, place = np.unique(values, return_inverse=True)
        return np.array([pow(value, PRIME - 2, PRIME) for value in found.tolist()])[place].reshape(
            values.shape
        )

    def random(self, hashes: Hashes) -> Numbers:
        return (hashes % np.uint64(PRIME - 1)).astype(np.int64) + 1

    def product(self, one: Numbers, other: Numbers) -> Numbers:
        """By halves of 16 bits, whose products floating point sums exactly."""
        (high, low), (other_high, other_low) = (
            ((own >> 16) * 1.0, (own & 0xFFFF) * 1.0) for own in (one, other)
        )
        total = (high @ other_high).astype(np.int64) % PRIME
        for part in (high @ other_low + low @ other_high, low @ other_low):
            total = ((total << 16) + part.astype(np.int64)) % PRIME
        return np.asarray(total)

    def applied(self, matrix: csr_array, values: Numbers) -> Numbers:
        """Exact for rows of up to `MOST_TERMS` entries."""
        return np.asarray((((matrix @ (values >> 16) % PRIME) << 16) + matrix @ (values & 0xFFFF)) % PRIME)


@lru_cache(maxsize=65536)
def _residue(value: float, most: float, noise: float = 10 * FLOAT_ERROR) -> int:
    """Of a fraction whose numerator times denominator is at most `most`."""
    if not value:
        return 0
    if most < abs(value) <= _LARGEST:  # a penalty, which is read only if it is round
        power: int = 10 ** int(math.log10(abs(value)))
        return _residue(value / power, most, 1e-15) * power % PRIME
    if not 1 / most <= abs(value) <= most:
        raise Inexact
    fraction = Fraction(value).limit_denominator(int((most / abs(value)) ** 0.5) + 1)
    if abs(fraction - value) > noise * abs(value):
        raise Inexact
    return fraction.numerator * pow(fraction.denominator, -1, PRIME) % PRIME
