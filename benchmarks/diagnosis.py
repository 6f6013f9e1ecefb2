"""How often is a mistake named, located and proved, and what does that cost?

python -m benchmarks.diagnosis [--single 270] [--renamed 180] [--several 20] [--public] [--workers 2]

Mistakes of every kind are made in bundled and random games, and diagnosed against a reference that
is cut differently: once with the candidate's names, and once renamed and shuffled. In full, each is 1008.
`tests.support.mistakes.grade` says what the grades mean. Every patch is applied with `patch`.
Exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from subprocess import CalledProcessError

from threadpoolctl import threadpool_limits

import posg_sim
from posg_sim.comparison.equivalence.levels import is_right
from tests.support.mistakes import case_for, grade, patched_text
from tests.support.places import PUBLIC, rows_of

GRADES = ("found", "tied", "blames", "unproved")
TARGETS = {"names kept": 0.98, "renamed": 0.9}
SHORT = 5


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def one_thread():
    import scipy.linalg  # noqa: F401  a limit reaches only the libraries that are loaded

    threadpool_limits(1)


def row(title, counts):
    total = counts.total()
    cells = (f"{counts[each]:6} {counts[each] / total:6.1%}" for each in GRADES)
    print(f"{title:28}{total:6}{''.join(cells)}", flush=True)


def patch_verdict(text, patch, reference, payoffs="affine"):
    """Whether `patch` applies, and the patched file is right."""
    if not patch:
        return "none"
    try:
        return "right" if is_right(patched_text(text, patch)[1], reference, payoffs=payoffs) else "bad"
    except (CalledProcessError, posg_sim.GameError):
        return "bad"


def made_mistake(job):
    """One case serves both namings, since making it costs half as much as a diagnosis."""
    seed, mistakes, namings = job
    case, results = case_for(seed, mistakes), []
    for naming in namings:
        reference = case.renamed if naming == "renamed" else case.reference
        found = posg_sim.diagnose(case.candidate, reference)
        mark = grade(found, case, with_lines=naming != "renamed")
        patch = patch_verdict(case.text, found.patch, reference) if found.proved else None
        if mark != "found" or patch not in ("right", None):
            said = [mistake.kind for mistake in found.mistakes]
            print(
                f"  seed {seed}, {mistakes} {naming}: {mark}, patch {patch};",
                f"{case.kind} in {case.source}, told as {said}",
                flush=True,
            )
        results.append(
            (naming, (case.kind, ".efg" if case.source.endswith(".efg") else "our format"), mark, patch)
        )
    return results


def made_mistakes(pool, first, mistakes, sizes, patches):
    """The grades, by naming."""
    jobs = [
        (first + n, mistakes, [naming for naming, size in sizes.items() if n < size])
        for n in range(max(sizes.values()))
    ]
    counts = defaultdict(lambda: defaultdict(Counter))
    for results in pool.map(made_mistake, jobs, chunksize=4):
        for naming, parts, mark, patch in results:
            patches[patch] += 1
            for part in ("", *parts * (mistakes == 1)):
                counts[naming][part][mark] += 1
    print(f"{'':28}{'cases':>6}" + "".join(f"{each:>13}" for each in GRADES))
    for naming, parts in counts.items():
        for part, own in sorted(parts.items()):
            row(f"  {part}" if part else f"{mistakes} at once, {naming}", own)
    return {naming: parts[""] for naming, parts in counts.items()}


def public_pairs():
    for folder in ("llm_games", "checked_games", "world_models"):
        for line in rows_of(PUBLIC / folder / "labels.tsv"):
            if folder == "llm_games":
                path = PUBLIC / line["file"]
                yield path, path.parent.parent / "reference.efg", "affine"
            else:
                yield (
                    PUBLIC / folder / line["candidate"],
                    PUBLIC / folder / line["reference"],
                    line["payoffs"],
                )


def written_by_a_model(pair):
    """Each side of the ratio gets games of its own, so that neither finds them already unrolled."""
    path, other, payoffs = pair
    try:
        candidate = posg_sim.load(path)
    except posg_sim.InputError:
        return None
    found, cost = timed(posg_sim.diagnose, candidate, reference := posg_sim.load(other), payoffs=payoffs)
    if found.right is not False:
        return None
    ratio = cost / timed(posg_sim.compare, posg_sim.load(path), posg_sim.load(other), payoffs=payoffs)[1]
    has_patch = found.proved and path.suffix == ".efg"
    patch = patch_verdict(path.read_text(), found.patch, reference, payoffs) if has_patch else None
    if patch == "bad":
        print(f"  {path}: bad patch", flush=True)
    return found.proved, found.proved and len(found.mistakes) <= SHORT, ratio, patch


def written_by_models(pool, patches):
    """Whether the targets are met."""
    results = filter(None, pool.map(written_by_a_model, public_pairs(), chunksize=8))
    proved, short, ratios, verdicts = zip(*results, strict=True)
    patches.update(verdicts)
    print(f"Of {len(proved)} wrong, {sum(proved)} are proved, {sum(short)} within {SHORT}.")
    print(f"The median diagnosis takes {median(ratios):.2f} times its comparison.", flush=True)
    return sum(short) >= 0.8 * len(short) and median(ratios) <= 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--single", type=int, default=270)
    parser.add_argument("--renamed", type=int, default=180)
    parser.add_argument("--several", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--public", action="store_true", help="also the files that models wrote")
    options = parser.parse_args()
    patches, met = Counter(), {}
    with ProcessPoolExecutor(options.workers, initializer=one_thread) as pool:
        if options.public:
            met["the files that models wrote"] = written_by_models(pool, patches)
        sizes = {"names kept": options.single, "renamed": options.renamed}
        for naming, own in made_mistakes(pool, options.first_seed, 1, sizes, patches).items():
            met[f"{TARGETS[naming]:.0%} found, {naming}"] = own["found"] >= TARGETS[naming] * own.total()
            met[f"none blames something right, {naming}"] = not own["blames"]
        for mistakes in (2, 3) if options.several else ():
            made_mistakes(pool, options.first_seed, mistakes, {"names kept": options.several}, patches)
    print(f"Patches: {patches['right']} right, {patches['bad']} bad, {patches['none']} missing.")
    met["every patch gives a right file"] = not patches["bad"]
    for target, is_met in met.items():
        print(f"{'met' if is_met else 'MISSED':7}{target}")
    return not all(met.values())


if __name__ == "__main__":
    sys.exit(main())
