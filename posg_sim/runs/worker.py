"""The process in which limited work runs. It takes pickled calls on standard input, one at a time.

It answers each with messages of (kind, value): "clock" with True or False as the work that counts against
the limits starts and stops, any "so_far", "process" with the id of each process that counts, and at last
"value", "refusal", "memory" or "crash".
"""

import hashlib
import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import machinery
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from filelock import FileLock

from posg_sim.base.errors import InputError
from posg_sim.formats.programs import sandbox

_LONGEST_WAIT_TO_COMPILE = 120


def limit_variables() -> dict[str, str]:
    return {name: value for name, value in sorted(os.environ.items()) if name.startswith("POSG_SIM_MAX_")}


class _Line:
    """The messages to the parent. Time spent on imports and compilation is no call's own."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._pauses = 1

    def send(self, kind: str, value: object) -> None:
        self._stream.write(pickle.dumps((kind, value)))
        self._stream.flush()

    def pause(self) -> None:
        self._pauses += 1
        if self._pauses == 1:
            self.send("clock", False)

    def resume(self) -> None:
        self._pauses -= 1
        if self._pauses == 0:
            self.send("clock", True)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.pause()
        try:
            yield
        finally:
            self.resume()

    @contextmanager
    def counting(self) -> Iterator[None]:
        self.resume()
        try:
            yield
        finally:
            self._pauses = 1


_lines: list[_Line] = []  # in a worker, its own


def keep_so_far(value: object) -> None:
    """From within a limited call: what its caller gets in `Stopped.so_far` if the rest is stopped."""
    for line in _lines:
        line.send("so_far", value)


def _pause_for_start_up(line: _Line) -> None:
    """Imports and compilation happen on use, and would be charged to whichever call came first."""

    class Source(machinery.SourceFileLoader):
        @line.paused()
        def exec_module(self, module: ModuleType) -> None:
            super().exec_module(module)
            if module.__name__ == "numba.core.event":
                _pause_for_compilation(line, module)

    class Extension(machinery.ExtensionFileLoader):
        create_module = line.paused()(machinery.ExtensionFileLoader.create_module)
        exec_module = line.paused()(machinery.ExtensionFileLoader.exec_module)

    loaders = (
        (Extension, machinery.EXTENSION_SUFFIXES),
        (Source, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    sys.path_hooks.insert(0, machinery.FileFinder.path_hook(*loaders))
    sys.path_importer_cache.clear()


def _pause_for_compilation(line: _Line, events: Any) -> None:
    """Workers also take turns to compile, so that all but the first find a kernel in numba's cache."""
    owner = f"{__file__} {os.environ.get('NUMBA_CACHE_DIR')} {os.path.expanduser('~')}"
    name = f"posg-sim-{hashlib.sha256(os.fsencode(owner)).hexdigest()[:16]}.lock"
    turn = FileLock(Path(tempfile.gettempdir(), name), timeout=_LONGEST_WAIT_TO_COMPILE)

    class Compiling(events.Listener):  # type: ignore[misc]
        depth = 0

        def on_start(self, _: object) -> None:
            self.depth += 1
            if self.depth == 1:
                line.pause()
                with suppress(OSError):  # without its turn, a worker only repeats some work
                    turn.acquire()

        def on_end(self, _: object) -> None:
            self.depth -= 1
            if self.depth == 0:
                turn.release()
                line.resume()

    events.register("numba:compiler_lock", Compiling())


def _listen(stream: BinaryIO, calls: "queue.SimpleQueue[tuple[bytes, dict[str, str]]]") -> None:
    """The pipe closes when the parent dies, and then this process ends too, even in the middle of a call."""
    try:
        while True:
            calls.put(pickle.load(stream))
    finally:
        os._exit(0)


def _answer(line: _Line, call: bytes) -> None:
    try:
        function, argument = pickle.loads(call)
        with line.counting():
            value = function(argument)
        line.send("value", value)
    except InputError as error:
        line.send("refusal", error)
    except MemoryError:
        line.send("memory", None)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        line.send("crash", f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})")


def _taken_over(descriptor: int) -> int:
    """A private copy of a standard stream, whose own place the null device takes.

    What a library prints must not get among the messages. And on Windows, loading numpy or scipy inspects
    standard input, which hangs while a thread is reading that pipe (numpy issue 24290).
    """
    private = os.dup(descriptor)
    with open(os.devnull, "r+b") as null:
        os.dup2(null.fileno(), descriptor)
    return private


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, line = os.fdopen(_taken_over(0), "rb"), _Line(os.fdopen(_taken_over(1), "wb"))
    _lines.append(line)
    line.send("process", os.getpid())
    sandbox.watchers.append(lambda pid: line.send("process", pid))
    calls: queue.SimpleQueue[tuple[bytes, dict[str, str]]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, calls), daemon=True).start()
    _pause_for_start_up(line)
    while True:
        call, size_limits = calls.get()
        for variable in limit_variables():
            del os.environ[variable]
        os.environ.update(size_limits)
        _answer(line, call)
