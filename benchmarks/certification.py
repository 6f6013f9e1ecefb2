"""Soundness and speed of certification, and the figures of docs/certification.md.

    python -m benchmarks.certification [--plots FOLDER]

Exits 1 if a target is missed.
"""

import argparse
import random
import sys
import time
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import posg_sim
from benchmarks import certification_experiments as experiments
from tests.support.certification import (
    gaps_and_bounds,
    interval_misses,
    random_pair,
    random_policy,
    random_world_data,
    wrong_verdict_rate,
)
from tests.support.games import game_of
from tests.support.rewrites import renamed
from tests.support.structure import shuffled

ALPHA = 0.05


def intervals():
    settings, each = 600, 200
    misses = sum(interval_misses(seed, each) for seed in range(settings))
    yield (
        f"{misses} of {settings * each:,} adversarial cases outside the interval or the error bound",
        not misses,
    )


def sampling():
    for world, runs, samples in (("game", 1000, 20_000), ("simulator", 100, 500)):
        rate = wrong_verdict_rate(runs, samples, ALPHA, simulated=world == "simulator")
        yield (
            f"a wrong verdict in {rate:.1%} of {runs:,} runs on a sampled {world} (alpha {ALPHA})",
            rate <= ALPHA,
        )


def value_gaps():
    for world, samples in (("known", None), ("sampled", 100_000)):
        pairs = [found for seed in range(300) if (found := gaps_and_bounds(seed, samples))]
        over = sum(gap > bound + 1e-12 for found in pairs for gap, bound in found)
        yield f"{over} gaps above their bound in {len(pairs)} random pairs with a {world} world", not over
    largest = 0
    for seed in range(100):
        model = random_pair(seed)[0]
        result = posg_sim.certify(model, replace(model, tables=shuffled(model.tables, seed)))
        largest = max(largest, *result.region(random_policy(model, seed)).gap_bound.values())
    yield f"largest bound for 100 correct, renamed models: {largest:g}", largest == 0


def speed():
    """The time includes matching the games and building every row of the result."""
    data = random_world_data(0, states=6800, horizon=40)
    world, changed = game_of(data), deepcopy(data)
    for rule in changed["rules"][::100]:
        for outcome in rule["outcomes"]:
            outcome["p"] = 1 / len(rule["outcomes"])
    for name, own in (("correct", data), ("1% wrong", changed)):
        model = game_of(renamed(own, random.Random(0)))
        began, began_cpu = time.perf_counter(), time.process_time()
        result = posg_sim.certify(model, world)
        count, seconds = len(result.transitions), time.perf_counter() - began
        said = f"{count:,} transitions of a renamed, {name} model in {seconds:.1f} s (target 10 s)"
        said += f", {time.process_time() - began_cpu:.1f} s of CPU; {result.counts['refuted']:,} refuted"
        yield said, count >= 100_000 and seconds < 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="write certification.png there")
    folder = parser.parse_args().plots
    missed = 0
    for check in (intervals, sampling, value_gaps, speed):
        for text, met in check():
            print(f"{'met   ' if met else 'MISSED'}  {text}", flush=True)
            missed += not met
    certified, rest = experiments.counting_errors(range(20))
    share = len(certified) / (len(certified) + len(rest))
    print(
        f"Counting agents in 20 random worlds: {share:.0%} certified, with mean error {certified.mean():.3f} "
        f"against {rest.mean():.3f} for the rest"
    )
    if folder:
        from benchmarks.certification_plots import draw

        folder.mkdir(parents=True, exist_ok=True)
        draw(folder / "certification.png", certified, rest)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
