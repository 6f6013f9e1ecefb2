"""Spread limited calls over local processes or a Dask cluster. The two differ only in their executor."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from posg_sim.base.errors import InputError
from posg_sim.runs.limited import ResourceLimits, Stopped, call_limited, cancel_calls

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_WAIT = 1.0
"""In seconds. On Windows, Ctrl-C is noticed only between waits for other threads."""

_QUEUED_PER_WORKER = 4
_QUEUED_ON_ANY_CLUSTER = 64  # enough for a cluster that grows with its backlog to start growing
_SECONDS_TO_CONNECT = 10

Progress: TypeAlias = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes items through, given their number and what is being done."""


def silently(items: Iterable[Any], total: int, description: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True)
class Execution:
    """`workers` local processes, by default one for each core; or the cluster behind `scheduler`."""

    workers: int | None = None
    scheduler: str | None = None
    limits: ResourceLimits = field(default_factory=ResourceLimits)
    progress: Progress = silently


def map_limited(
    function: Callable[[Item], Result], items: Iterable[Item], execution: Execution
) -> Iterator[tuple[Item, Result | Stopped]]:
    """Each item with its result, as they finish. The function must be importable by name."""
    return spread(partial(call_limited, function), items, execution)


def spread(
    task: Callable[[Item, ResourceLimits], Result], items: Iterable[Item], execution: Execution
) -> Generator[tuple[Item, Result], None, None]:
    """For a task that makes its own limited calls. Few items are taken ahead, so memory stays flat."""
    waiting = iter(items)
    running: dict[Future[Result], Item] = {}
    pool = _on_cluster(execution.scheduler) if execution.scheduler else _on_this_machine(execution.workers)
    with pool as (executor, capacity):
        while True:
            for item in islice(waiting, max(capacity() - len(running), 0)):
                running[executor.submit(task, item, execution.limits)] = item
            if not running:
                return
            for future in wait(running, LONGEST_WAIT, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextmanager
def _on_this_machine(workers: int | None) -> Iterator[tuple[Executor, Callable[[], int]]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = workers or cores
    with ThreadPoolExecutor(count) as executor:
        try:
            yield executor, lambda: count * _QUEUED_PER_WORKER
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            cancel_calls()
            raise


@contextmanager
def _on_cluster(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    try:
        distributed = import_module("distributed")  # which has few annotations
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None

    def capacity() -> int:
        return max(sum(client.nthreads().values()) * _QUEUED_PER_WORKER, _QUEUED_ON_ANY_CLUSTER)

    with client:
        try:
            yield client.get_executor(pure=False), capacity
        except (distributed.KilledWorker, CancelledError, OSError, ImportError, RuntimeError) as error:
            advice = "Its scheduler and workers need this version of posg-sim. A run with --out resumes."
            raise InputError(f"The cluster at {address} failed: {error!r}. {advice}") from None
