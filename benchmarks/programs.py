"""Does a program of 1,000 states load in at most 5 times the time of `build`?

python -m benchmarks.programs
"""

import os
import runpy
import tempfile
import time
from pathlib import Path

import posg_sim

MOST_TIMES = 5
REPEATS = 3
PURSUIT = """\
from collections import namedtuple

State = namedtuple("State", "cat mouse cheese")
STEPS = {"left": -1, "stay": 0, "right": 1}

horizon = 40
agents = {"cat": list(STEPS), "mouse": list(STEPS)}
start = State(0, 5, 2)


def step(state, actions):
    cat, mouse = (state.cat + STEPS[actions["cat"]]) % 10, (state.mouse + STEPS[actions["mouse"]]) % 10
    reward = {"cat": int(cat == mouse), "mouse": int(mouse == state.cheese) - int(cat == mouse)}
    observe = {"cat": abs(cat - mouse) < 2, "mouse": state.cheese}
    return [
        {"p": p, "next": State(cat, mouse, (state.cheese + drift) % 10), "observe": observe, "reward": reward}
        for drift, p in [(0, 0.75), (1, 0.25)]
    ]
"""


def timed(make):
    """Processor time, with the sandbox's, and the least of a few tries."""
    seconds = []
    for _ in range(REPEATS):
        before = time.process_time() + sum(os.times()[2:4])
        game = make()
        seconds.append(time.process_time() + sum(os.times()[2:4]) - before)
    return game, min(seconds)


def main():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pursuit.py")).write_text(PURSUIT)
        names = runpy.run_path(str(path))
        arguments = {key: names[key] for key in ("agents", "start", "step", "horizon")}
        built, peer = timed(lambda: posg_sim.build(**arguments, name="pursuit"))
        loaded, ours = timed(lambda: posg_sim.load(path))
    assert loaded.spec == built.spec
    print(f"{len(loaded.states):,} states and {len(loaded.tables.outcomes):,} outcomes")
    print(
        f"build {peer:.2f} s, load {ours:.2f} s: {ours / peer:.1f} times, and at most {MOST_TIMES} is wanted"
    )
    return int(ours > MOST_TIMES * peer)


if __name__ == "__main__":
    raise SystemExit(main())
