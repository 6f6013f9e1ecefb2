"""Call a function in another process, and stop it if it takes too much time or memory.

Neither a numba kernel nor HiGHS can be interrupted from Python, so the process is watched from outside
and killed. Processes are kept for the next call, since starting one costs seconds.
"""

import atexit
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import psutil

from posg_sim.base.errors import InputError
from posg_sim.runs.worker import limit_variables

Item = TypeVar("Item")
Result = TypeVar("Result")

_LOOK_EVERY = 0.05
_PATIENCE = 20  # a call that uses no processor is stopped after this many times its seconds
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_START = "import sys; sys.path[:] = sys.argv[1:]; from posg_sim.runs.worker import serve; serve()"


@dataclass(frozen=True)
class ResourceLimits:
    """For one call: processor time, so that a busy machine changes no result, and memory added.

    `size_limits` carries this process's POSG_SIM_MAX_ variables to wherever the call runs.
    """

    seconds: float = 60.0
    megabytes: int = 2000
    size_limits: dict[str, str] = field(default_factory=limit_variables)

    def __post_init__(self) -> None:
        if not 0 < self.seconds < math.inf:
            raise InputError("--max-seconds must be a number above 0.")


@dataclass(frozen=True)
class Stopped:
    """In place of a call's result. `cause` is one word, such as "time", "memory" or "crash"."""

    cause: str
    reason: str
    so_far: Any = None  # see `keep_so_far`


class _Processes:
    """Those that a worker reports: itself and its sandboxes. The one that we start may only be a launcher,
    as a virtual environment's python.exe is on Windows.
    """

    def __init__(self) -> None:
        self._seconds: dict[psutil.Process, float] = {}  # as last seen
        self._total = 0.0  # kept here, since only Linux tells the time of children that have ended

    def add(self, pid: int) -> None:
        with suppress(psutil.NoSuchProcess):
            self._seconds[psutil.Process(pid)] = 0.0

    def usage(self) -> tuple[float, float, float]:
        """Processor time, wall time and megabytes."""
        size = 0
        for process, before in self._seconds.copy().items():
            if not process.is_running():
                del self._seconds[process]
                continue
            with suppress(psutil.Error):
                self._seconds[process] = sum(process.cpu_times()[:2])
                self._total += self._seconds[process] - before
                size += process.memory_info().rss
        return self._total, time.monotonic(), size / 1e6

    def kill(self) -> None:
        for process in self._seconds.copy():  # another thread may be watching them
            with suppress(psutil.Error):
                process.kill()


class _Worker:
    def __init__(self) -> None:
        self.cancelled = False
        self.so_far: Any = None
        self._child = subprocess.Popen(
            [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
        )
        self._processes = _Processes()
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout
        try:
            with self._child.stdout as stream, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._messages.put(pickle.load(stream))
        finally:
            self._messages.put(("death", None))

    def call(self, call: bytes, limits: ResourceLimits) -> tuple[str, Any]:
        """The worker's last message, or "time", "memory" or "death"."""
        assert self._child.stdin
        self.so_far = None
        try:
            self._child.stdin.write(pickle.dumps((call, limits.size_limits)))
            self._child.stdin.flush()
            return self._watch(limits)
        except (OSError, ValueError):
            return "death", None

    def _watch(self, limits: ResourceLimits) -> tuple[str, Any]:
        spent, last, counting = [0.0, 0.0, 0.0], self._processes.usage(), False
        while True:
            try:
                kind, value = self._messages.get(timeout=_LOOK_EVERY)
            except queue.Empty:
                kind, value = "clock", counting
            if kind == "so_far":
                self.so_far = value
                continue
            if kind == "process":
                self._processes.add(value)
                continue
            if kind != "clock":
                return kind, value
            now = self._processes.usage()
            if counting:
                spent = [total + new - old for total, new, old in zip(spent, now, last, strict=True)]
            last, counting = now, value
            if spent[0] > limits.seconds or spent[1] > limits.seconds * _PATIENCE:
                return "time", None
            if spent[2] > limits.megabytes:
                return "memory", None

    def close(self) -> int:
        self._processes.kill()
        self._child.kill()
        with suppress(OSError):
            assert self._child.stdin
            self._child.stdin.close()
        return self._child.wait()


_lock = threading.Lock()
_idle: list[_Worker] = []
_busy: set[_Worker] = set()


def call_limited(function: Callable[[Item], Result], item: Item, limits: ResourceLimits) -> Result | Stopped:
    """The function must be importable by name. An `InputError` of its own is raised here."""
    call = pickle.dumps((function, item))
    kind, value, so_far = _call_once(call, limits, fresh=False)
    if kind == "death":  # it may have been killed from outside, through no fault of this call
        kind, value, so_far = _call_once(call, limits, fresh=True)
    if kind == "value":
        result: Result = value
        return result
    if kind == "refusal":
        raise value
    if kind == "cancelled":
        raise CancelledError
    return replace(_stopped(kind, value, limits), so_far=so_far)


def _stopped(kind: str, value: object, limits: ResourceLimits) -> Stopped:
    if kind == "time":
        return Stopped(kind, f"It took more than the limit of {limits.seconds:g} s; raise --max-seconds.")
    if kind == "memory":
        return Stopped(kind, f"It needed more than the limit of {limits.megabytes:,} MB; raise --max-memory.")
    if kind == "crash":
        return Stopped(kind, f"posg-sim has a fault of its own here: {value}.")
    return Stopped("crash", f"Its process ended with status {value}.")


def _call_once(call: bytes, limits: ResourceLimits, fresh: bool) -> tuple[str, Any, Any]:
    with _lock:
        worker = _idle.pop() if _idle and not fresh else _Worker()
        _busy.add(worker)
    kind, value = "death", None
    try:
        kind, value = worker.call(call, limits)
    finally:
        with _lock:
            _busy.remove(worker)
            so_far = worker.so_far
            if kind in ("value", "refusal") and not worker.cancelled:
                _idle.append(worker)
            else:
                status = worker.close()
    if kind == "death":
        return "cancelled" if worker.cancelled else kind, status, so_far
    return kind, value, so_far


def cancel_calls() -> None:
    with _lock:
        for worker in _busy:
            worker.cancelled = True
            worker.close()


@atexit.register
def close_workers() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()
