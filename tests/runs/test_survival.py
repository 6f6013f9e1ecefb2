"""Runs that are killed, torn, or spread over a cluster give the results of one that is not."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

from posg_sim.runs import execution
from posg_sim.runs.journal import read_records
from posg_sim.suite.loading import bundled_games
from tests.support.commands import run
from tests.support.model_server import fenced, model_server
from tests.support.places import PAIRS

GAMES = [path.read_text() for path in (bundled_games()["bluff"], *sorted((PAIRS / "bluff").iterdir()))]
OUTPUTS = ("candidates.jsonl", "results.jsonl", "results.csv", "summary.json")
SAMPLES, CONCURRENCY = 16, 2


def by_seed(request):
    return random.Random(request["seed"]).choice([*map(fenced, GAMES), *["no game"] * 4])


def arguments(server, folder):
    drawing = ("--samples", SAMPLES, "--repair", 1, "--seed", 0, "--concurrency", CONCURRENCY)
    return ("evaluate", "--scenarios", "bluff", *drawing, "--episodes", 0, *server.options(), "--out", folder)


def outputs(folder):
    return {name: (folder / name).read_text() for name in OUTPUTS}


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_for(condition, still_going):
    while not condition():
        assert still_going() or condition()
        time.sleep(0.002)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    with model_server(by_seed) as server:
        assert run(*arguments(server, folder)).status == 0
    return folder


def test_a_run_that_is_killed_again_and_again_ends_like_an_unbroken_one(unbroken, tmp_path):
    rng = random.Random(7)
    moments = [("requests.jsonl", rng.randint(low, low + 3)) for low in (1, 9)]
    moments += [("results.partial.jsonl", rng.randint(1, SAMPLES))]

    def slowly(request):
        time.sleep(0.05)
        return by_seed(request)

    with model_server(slowly) as server:
        for journal, lines in moments:
            command = [
                sys.executable,
                "-m",
                "posg_sim",
                *map(str, arguments(server, tmp_path)),
                "--workers=1",
            ]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                wait_for(lambda: lines_in(tmp_path / journal) >= lines, lambda: process.poll() is None)  # noqa: B023
                time.sleep(rng.random() * 0.02)
                process.kill()
            assert process.returncode == -signal.SIGKILL
        assert run(*arguments(server, tmp_path)).status == 0
    assert outputs(tmp_path) == outputs(unbroken)
    ids = [
        Counter(record["id"] for record in read_records(one / "requests.jsonl"))
        for one in (tmp_path, unbroken)
    ]
    assert ids[0] == ids[1]
    assert len(server.requests) <= len(ids[1]) + 2 * CONCURRENCY  # only those under way at a kill are lost


def test_torn_last_lines_cost_one_request(unbroken, tmp_path):
    for path in unbroken.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes()[: -9 if path.suffix == ".jsonl" else None])
    with model_server(by_seed) as server:
        assert run(*arguments(server, tmp_path)).status == 0
    assert (outputs(tmp_path), len(server.requests)) == (outputs(unbroken), 1)
    for line in (tmp_path / "requests.jsonl").read_text().splitlines():
        assert json.loads(line)["reply"]["status"] == "ok"


def test_a_dask_cluster_gives_the_local_results_though_a_worker_is_killed(unbroken, tmp_path):
    from distributed import Client, LocalCluster

    shape = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**shape) as cluster, Client(cluster, set_as_default=False) as client:
        processes, killed, finished = client.run(os.getpid), [], threading.Event()

        def kill_a_busy_worker():
            wait_for(lambda: lines_in(tmp_path / "results.partial.jsonl"), lambda: not finished.is_set())
            busiest, tasks = max(client.processing().items(), key=lambda item: len(item[1]))
            os.kill(processes[busiest], signal.SIGKILL)
            killed.extend(tasks)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        with model_server(by_seed) as server:
            done = run(*arguments(server, tmp_path), "--scheduler", cluster.scheduler_address)
        finished.set()
        killer.join()
    assert (done.status, bool(killed)) == (0, True)
    assert outputs(tmp_path) == outputs(unbroken)


def test_a_scheduler_that_is_not_there_or_no_dask_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(execution, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        command = (
            "evaluate",
            "bluff",
            "--reference",
            "bluff",
            "--scheduler",
            "{}:{}".format(*reserved.getsockname()),
        )
        assert "No Dask scheduler answers at 127.0.0.1" in run(*command).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "pip install distributed" in run(*command).err
