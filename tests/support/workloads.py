"""Functions for workers to call. They live here because a worker must be able to import them."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from posg_sim.base import limits
from posg_sim.base.errors import InputError
from posg_sim.formats.programs import sandbox
from posg_sim.runs.worker import keep_so_far

_BURN = "import time\nwhile time.process_time() < 0.2: pass"


def behave(order):
    if order == "spin":
        sum(range(10**15))  # in C, where no signal handler and no other thread gets a turn
    if order == "swell":
        held = b"x" * 300_000_000
        time.sleep(len(held))
    if order == "sleep":
        time.sleep(1000)
    if order == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "crash":
        return [][0]
    if order == "refuse":
        raise InputError("Not this one.")
    print("noise", flush=True)
    return order


def keep_and_spin(value):
    keep_so_far(value)
    behave("spin")


def die_once(marker):
    if not marker.exists():
        marker.touch()
        behave("die")
    return "survived"


def report_and_sleep(file):
    Path(f"{file}.part").write_text(str(os.getpid()))
    Path(f"{file}.part").rename(file)
    behave("sleep")


def states_limit(_):
    return limits.STATES.value


def call_kernel(module_file):
    """The answer of the module's kernel, and how often this process had to compile it."""
    sys.path.append(str(module_file.parent))
    kernel = __import__(module_file.stem).kernel
    return kernel(3), sum(kernel.stats.cache_misses.values())


def standard_input(_):
    return os.path.samestat(os.fstat(0), os.stat(os.devnull)), os.read(0, 1)


def report_and_behave(order):
    keep_so_far(os.getpid())
    behave(order)


def burn_in_sandboxes(count):
    """Each uses a fifth of a second, and ends. This process does next to nothing."""
    for _ in range(count):
        with subprocess.Popen([sys.executable, "-S", "-c", _BURN]) as child:
            for watcher in sandbox.watchers:
                watcher(child.pid)
