"""The sandboxed interpreter: a process of its own, with no files, clock, chance or functions of ours."""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic_monty import (
    ExternalModule,
    Monty,
    MontyCrashedError,
    MontyError,
    MontyRuntimeError,
    MontySession,
    MontySyntaxError,
)

from posg_sim.base import limits
from posg_sim.base.errors import InputError

SECONDS = limits.Limit("PROGRAM_SECONDS", 20, "seconds")
MEGABYTES = limits.Limit("PROGRAM_MEGABYTES", 1000, "MB")
NO_RANDOM = "_no_random"
"""An empty module, for programs to import in place of `random`."""

watchers: list[Callable[[int], None]] = []
"""Each is told the process id of every new sandbox."""

_TURNS = threading.BoundedSemaphore(os.cpu_count() or 1)  # many threads may check replies at once
_PATIENCE = 20  # wall time, as a multiple of the processor time, for a busy machine
_SYNTAX_LINE = re.compile(r"(.*) \(<string>, line (\d+)\)", re.DOTALL)
_LONGEST_MESSAGE = 300


@dataclass(eq=False)
class Stop(Exception):
    """Why the sandbox gave no answer. `kind` names an exception, or is empty if the process died."""

    kind: str
    message: str
    line: int | None = None  # of the program


@dataclass(frozen=True)
class Sandbox:
    _session: MontySession

    def run(self, code: str, **inputs: Any) -> object:
        """Raises `Stop`."""
        try:
            return self._session.feed_run(code, inputs=inputs, print_callback=lambda stream, text: None)
        except MontyError as error:
            raise _stop(error) from None


@contextmanager
def opened() -> Iterator[Sandbox]:
    """A fresh process, in which `Program` of inside.py is defined."""
    seconds = max(SECONDS.value, 1)
    try:
        pool = Monty(
            max_processes=1,
            execution_clock="cpu" if sys.platform == "linux" else "wall",
            request_timeout=seconds * _PATIENCE,
        )
    except FileNotFoundError as error:
        raise InputError(f"A program cannot be run: {error}") from None
    with (
        _TURNS,
        pool,
        pool.checkout(
            limits={
                "max_feed_duration_secs": seconds,
                "max_memory": max(MEGABYTES.value, 1) * 10**6,
                "gc_interval": 1_000_000,  # most of what exploring makes is kept
            },
            os_policy={"datetime": "call_host", "random_start": "call_host", "sleep": "zero"},  # none answers
            external_modules={NO_RANDOM: ExternalModule({})},
        ) as session,
    ):
        if pid := session.worker_pid:
            for watcher in watchers:
                watcher(pid)
        yield Sandbox(session)


@cache
def our_code() -> str:
    package = files("posg_sim")
    parts = ("game/explorer.py", "formats/programs/inside.py")
    return "\n".join(package.joinpath(part).read_text(encoding="utf-8") for part in parts)


def _stop(error: MontyError) -> Stop:
    if isinstance(error, MontyCrashedError):
        return Stop("TimeoutError", "time limit exceeded") if error.timed_out else Stop("", str(error))
    if isinstance(error, MontySyntaxError):
        placed = _SYNTAX_LINE.fullmatch(text := error.display("msg"))
        return Stop(
            "SyntaxError", (placed[1] if placed else text)[:_LONGEST_MESSAGE], placed and int(placed[2])
        )
    kind, _, message = str(error).partition(": ")
    frames = error.traceback() if isinstance(error, MontyRuntimeError) else []
    lines = [frame.line for frame in frames if frame.filename == "<string>"]
    return Stop(kind, message[:_LONGEST_MESSAGE], lines[-1] if lines else None)
