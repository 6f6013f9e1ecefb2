import subprocess
import sys
import time
from itertools import count, islice

import psutil
import pytest

from posg_sim.base.errors import InputError
from posg_sim.runs import limited
from posg_sim.runs.execution import Execution, map_limited
from posg_sim.runs.limited import ResourceLimits, Stopped, call_limited
from tests.support import workloads
from tests.support.places import ROOT

# Importing and compiling this each take more processor time than the limits below.
SLOW_TO_START = """
import time, numba
from numba.extending import overload

def burn():
    end = time.process_time() + 0.5
    while time.process_time() < end: pass

def double(number): ...

@overload(double)
def _(number):
    burn()
    return lambda number: 2 * number

@numba.njit(cache=True)
def kernel(number):
    return double(number)

burn()
"""


def ends(pid):
    for _ in range(600):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    psutil.Process(pid).kill()
    return False


def test_a_call_that_misbehaves_is_stopped_and_the_others_go_on():
    orders = ["a", "spin", "swell", "crash", "die", "b"]
    execution = Execution(workers=2, limits=ResourceLimits(seconds=1, megabytes=50))
    results = dict(map_limited(workloads.behave, orders, execution))
    causes = [result.cause if isinstance(result, Stopped) else result for result in map(results.get, orders)]
    assert causes == ["a", "time", "memory", "crash", "crash", "b"]
    assert "--max-seconds" in results["spin"].reason
    assert "--max-memory" in results["swell"].reason
    assert "IndexError" in results["crash"].reason


def test_a_call_that_waits_for_ever_is_stopped_too():
    assert call_limited(workloads.behave, "sleep", ResourceLimits(seconds=0.03)).cause == "time"


def test_bad_input_is_raised_in_the_caller_and_cancels_the_rest():
    with pytest.raises(InputError, match="Not this one"):
        list(map_limited(workloads.behave, ["sleep", "refuse"], Execution(workers=2)))


def test_a_worker_cancelled_just_after_it_answered_is_not_used_again(monkeypatch):
    call = limited._Worker.call

    def answer_and_cancel(*arguments):
        answer = call(*arguments)
        limited.cancel_calls()
        return answer

    with monkeypatch.context() as patched:
        patched.setattr(limited._Worker, "call", answer_and_cancel)
        assert call_limited(abs, -1, ResourceLimits()) == 1
    assert call_limited(abs, -2, ResourceLimits()) == 2


def test_a_call_whose_process_is_killed_from_outside_runs_again(tmp_path):
    assert call_limited(workloads.die_once, tmp_path / "marker", ResourceLimits()) == "survived"


def test_size_limits_reach_a_worker_that_is_already_running(monkeypatch):
    before = call_limited(workloads.states_limit, None, ResourceLimits())
    monkeypatch.setenv("POSG_SIM_MAX_STATES", "7")
    assert call_limited(workloads.states_limit, None, ResourceLimits()) == 7
    monkeypatch.undo()
    assert call_limited(workloads.states_limit, None, ResourceLimits()) == before


def test_items_are_taken_only_a_little_ahead():
    endless = count()
    assert len(list(islice(map_limited(workloads.behave, endless, Execution(workers=1)), 20))) == 20
    assert next(endless) < 30


def test_imports_and_compilation_are_not_charged_and_one_worker_compiles_for_all(tmp_path):
    module = tmp_path / "slow_to_start.py"
    module.write_text(SLOW_TO_START)
    execution = Execution(workers=2, limits=ResourceLimits(seconds=0.3))
    results = [result for _, result in map_limited(workloads.call_kernel, [module, module], execution)]
    assert sorted(results) == [(6, 0), (6, 1)]


def test_a_worker_ends_when_its_parent_is_killed(tmp_path):
    script = (
        "import sys; from posg_sim.runs.limited import *; from tests.support.workloads import *;"
        "call_limited(report_and_sleep, sys.argv[1], ResourceLimits())"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "pid"], cwd=ROOT) as parent:
        while not (tmp_path / "pid").exists():
            assert parent.poll() is None
            time.sleep(0.05)
        parent.kill()
    assert ends(int((tmp_path / "pid").read_text()))


def test_libraries_in_a_worker_never_meet_the_pipe_that_it_reads():
    assert call_limited(workloads.standard_input, None, ResourceLimits(seconds=1)) == (True, b"")


def test_sandboxes_that_have_ended_still_count():
    assert call_limited(workloads.burn_in_sandboxes, 20, ResourceLimits(seconds=1)).cause == "time"


@pytest.mark.parametrize(
    ("order", "limits", "cause"),
    [("spin", ResourceLimits(seconds=0.3), "time"), ("swell", ResourceLimits(5, megabytes=50), "memory")],
)
def test_a_worker_behind_a_launcher_is_measured_and_killed(tmp_path, monkeypatch, order, limits, cause):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    monkeypatch.setattr(limited, "_idle", [])
    stopped = call_limited(workloads.report_and_behave, order, limits)
    assert stopped.cause == cause and ends(stopped.so_far)
