"""Verdicts on games that are too long to unroll: how often they are reached, and what they cost.

python -m benchmarks.long_verdicts [--games 200] [--first-seed 0] [--workers 1] [--diagnose] [--parts ...]

The full size is --games 2000. Times are CPU seconds, the least of three runs.
"""

import argparse
import resource
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain

import posg_sim
from posg_sim.game.retiming import retimed
from tests.support.long_games import pursuit
from tests.support.long_trials import both_routes, long_trials

PARTS = ("cost", "seeded", "routes")


def seconds(candidate, reference, runs=3):
    """Of `compare`, on copies that have nothing cached."""
    taken = []
    for _ in range(runs):
        games = [
            retimed(retimed(game, game.horizon + 1, None), game.horizon, None)
            for game in (candidate, reference)
        ]
        began = time.process_time()
        posg_sim.compare(*games).to_json()
        taken.append(time.process_time() - began)
    return min(taken)


def cost(_):
    seconds(pursuit(2, 0.7), pursuit(2), 1)  # loads the compiled kernels
    large = pursuit(4, 0.7), pursuit(4)
    taken, megabytes = seconds(*large, 1), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    yield f"two sensors, 241 states: {taken:.2f} s and {megabytes:.0f} MB", taken < 5 and megabytes < 500
    for name, pair in (
        ("the same game", lambda steps: (pursuit(3, horizon=steps), pursuit(3, horizon=steps))),
        ("another sensor", lambda steps: (pursuit(3, 0.7, steps), pursuit(3, horizon=steps))),
        ("another reward", lambda steps: (pursuit(3, 0.8, steps, fee=0.1), pursuit(3, horizon=steps))),
        ("two Markov games", lambda steps: (pursuit(3, None, steps, fee=0.1), pursuit(3, None, steps))),
    ):
        short, long = (seconds(*pair(steps)) for steps in (10, 1000))
        yield (
            f"{name}: {short:.2f} s at horizon 10, {long / short:.2f} times that at 1,000",
            long <= 3 * short,
        )
    small = pursuit(3, 0.7), pursuit(3)
    larger = pursuit(5, 0.7), pursuit(5)
    growth = len(larger[0].tables.outcomes) / len(small[0].tables.outcomes)
    ratio = seconds(*larger, 1) / seconds(*small)
    yield f"{growth:.1f} times the outcomes: {ratio:.1f} times as long", ratio <= 1.5 * growth


def by_seed(work, options):
    if options.workers == 1:
        yield from map(work, options.seeds)
    else:
        with ProcessPoolExecutor(options.workers) as pool:
            yield from pool.map(work, options.seeds)


def seeded(options):
    trials = []
    for trial in chain.from_iterable(by_seed(partial(long_trials, diagnose=options.diagnose), options)):
        trials.append(trial)
        if trial.right is not (trial.kind == "rewrite") or trial.diagnosed is False:
            print(f"    {trial}", flush=True)
    for kind, wanted, share in (
        ("rewrite", True, 0.98),
        ("change", False, 0.95),
        ("deep change", False, 0.95),
    ):
        count = Counter(trial.right for trial in trials if trial.kind == kind)
        text = f"{kind}: {count[True]} right, {count[False]} not, {count[None]} undecided"
        yield text, not count[not wanted] and count[wanted] >= share * count.total()
    for name, kinds in (("names kept", ("change", "deep change")), ("of which deep", ("deep change",))):
        if proved := [own.diagnosed for own in trials if own.diagnosed is not None and own.kind in kinds]:
            yield f"{name}: {sum(proved)} of {len(proved)} diagnosed", sum(proved) >= 0.9 * len(proved)


def routes(options):
    found = []
    for seed, pairs in zip(options.seeds, by_seed(both_routes, options), strict=True):
        found += pairs
        if (True, False) in pairs or (False, True) in pairs:
            print(f"    seed {seed}: {pairs}", flush=True)
    decided = [pair for pair in found if None not in pair]
    apart = sum(one != other for one, other in decided)
    yield (
        f"{len(decided)} of {len(found)} short pairs decided by both routes; they disagree on {apart}",
        not apart,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--diagnose", action="store_true")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    options.seeds = range(options.first_seed, options.first_seed + options.games)
    missed = False
    for part in (cost, seeded, routes):
        for text, met in part(options) if part.__name__ in options.parts else ():
            print(f"{'met   ' if met else 'MISSED'} {text}", flush=True)
            missed |= not met
    return missed


if __name__ == "__main__":
    sys.exit(main())
