"""Follow a solve: keep its history, and tell the user's function or draw a line on a terminal."""

import math
import sys
import time
from collections.abc import Callable
from typing import NamedTuple, Self

_SECONDS_BETWEEN = 0.5


class Check(NamedTuple):
    """The best NashConv so far; for another concept, its `gap`. It is infinite while nothing is known."""

    iteration: int
    seconds: float
    nash_conv: float


class Progress:
    """Use it in a `with` block, which erases its line. A short solve draws nothing."""

    def __init__(self, began: float, tolerance: float, wanted: bool | Callable[[Check], object]) -> None:
        self._began, self._tolerance, self._drawn = began, tolerance, 0.0
        self._listener = (
            wanted if callable(wanted) else self._draw if wanted and sys.stderr.isatty() else None
        )
        self._width = 0
        self.history: list[Check] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._show("")

    def report(self, iterations: int, nash_conv: float) -> None:
        check = Check(iterations, time.monotonic() - self._began, nash_conv)
        if nash_conv < math.inf:
            self.history.append(check)
        if self._listener:
            self._listener(check)

    def _draw(self, check: Check) -> None:
        if check.seconds - self._drawn >= _SECONDS_BETWEEN:
            self._drawn, figures = check.seconds, f"{check.iteration:,} iterations"
            if check.nash_conv < math.inf:
                figures += f", NashConv {check.nash_conv:.1e} (goal {self._tolerance:.1e})"
            self._show(f"{check.seconds:.0f} s: {figures}")

    def _show(self, line: str) -> None:
        """Spaces erase the last one, since an older Windows console would print an escape code."""
        print(f"\r{' ' * self._width}\r{line}", end="", file=sys.stderr, flush=True)
        self._width = len(line)
