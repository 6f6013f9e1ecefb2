"""Check drawn scenarios of the hard track: each reference is strictly valid, and each drawn fact matters.

    python -m benchmarks.scenarios --count 500 --first-seed 1 --workers 2

A fact matters if changing it alone changes the prose, and gives a game that is proved not to be right. Each
fact is changed to one other option, or with --every-option to each.
"""

import argparse
import random
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from posg_sim.base.errors import GameError
from posg_sim.base.names import words_of
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.formats.reading import game_from_program
from posg_sim.suite.hard.drawing import FAMILIES, draw_scenarios
from posg_sim.suite.hard.family import LEVELS


def changes_of(drawn, every_option):
    by_fact = defaultdict(list)
    for fact, changed in drawn.draw.changes():
        by_fact[fact].append(changed)
    pick = random.Random(drawn.name).choice
    return [(fact, one) for fact, all_ in by_fact.items() for one in (all_ if every_option else [pick(all_)])]


def faults_of(drawn, changes):
    draw = drawn.draw
    try:
        reference = drawn.scenario().reference
        yield from map(str, reference.findings)
        # A right game that numbers or orders its observations otherwise must not seem to cross names.
        words = {word for own in reference.tables.observations for name in own for word in words_of(name)}
        if bare := sorted(word for word in words if re.fullmatch(r"[-\d.,]+|true|false|none", word)):
            yield f"observations hold the bare values {bare}"
        for fact, changed in changes:
            change = f"{fact} from {draw.facts[fact]!r} to {changed.facts[fact]!r}"
            if changed.description() == draw.description():
                yield f"{change} leaves the prose as it is"
            right = is_right(game_from_program(changed.program(), "changed"), reference, payoffs=draw.payoffs)
            if right is not False:
                yield f"{change} is {'right' if right else 'undecided'}"
    except GameError as error:
        yield str(error)


def checked(drawn, every_option):
    began, changes = time.process_time(), changes_of(drawn, every_option)
    return drawn.name, len(changes), list(faults_of(drawn, changes)), time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument(
        "--first-seed", type=int, default=1, help="Each seed draws every family and level once."
    )
    parser.add_argument("--family", action="append", choices=FAMILIES)
    parser.add_argument("--level", action="append", type=int, choices=LEVELS)
    parser.add_argument("--every-option", action="store_true")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    families, levels = options.family or list(FAMILIES), options.level or LEVELS
    kinds = len(families) * len(levels)
    seeds = range(options.first_seed, options.first_seed + options.count // kinds + 1)
    drawn = [one for seed in seeds for one in draw_scenarios(seed, kinds, families, levels)][: options.count]
    failed = changes = seconds = 0
    with ProcessPoolExecutor(options.workers) as pool:
        for name, tried, faults, took in pool.map(partial(checked, every_option=options.every_option), drawn):
            failed, changes, seconds = failed + bool(faults), changes + tried, seconds + took
            for fault in faults:
                print(f"{name}: {fault}", flush=True)
    print(f"{len(drawn)} scenarios, {changes} changed facts, {failed} scenarios with a fault")
    print(f"{seconds:.0f} s of CPU, without the sandbox's")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
