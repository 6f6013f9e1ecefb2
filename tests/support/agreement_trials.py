"""One seeded game against a rewrite of itself and against a changed copy, judged by the exact oracle."""

import random
from dataclasses import dataclass, field

import posg_sim
from posg_sim.comparison.behavioural import compare_behaviour
from tests.support.changes import FAMILIES, HARD_CHANGES, changed, hard_data, other_stake
from tests.support.exact_oracle import exact_games, play_differs, pure_equilibria, surely_not_equivalent
from tests.support.games import game_of
from tests.support.rewrites import renamed, reordered, rewritten

SAME = ("identical", "equivalent")
FAULTS = {
    "less": "right games called less than equivalent",
    "equivalent": "wrong games called equivalent",
    "f1": "wrong games with an F1 of 1",
    "refuted": "same_play refuted by the oracle",
    "unfounded": "different, though the oracle finds the same extreme equilibria",
    "unstable": "verdicts that changed with order or unshared names",
}


@dataclass
class Pair:
    seed: int
    family: str
    kind: str
    how: list[str]
    verdict: str
    checks: dict[str, bool] = field(default_factory=dict)  # the `FAULTS` looked for, and whether found


def hard_rewrite(seed):
    rng, data = random.Random(seed), hard_data(seed)
    return game_of(rewritten(data, rng, most=3)[0]), game_of(data)


def hard_pairs(seed):
    """A rewrite, a changed copy, and that pair again in another order or under other unshared names."""
    rng, data, family = random.Random(seed), hard_data(seed), FAMILIES[seed % len(FAMILIES)]
    reference = game_of(data)
    rewrite, steps = rewritten(data, rng, most=3)
    verdict = compare_behaviour(*rng.sample([game_of(rewrite), reference], 2)).verdict
    right = Pair(seed, family, "rewrite", steps, verdict, {"less": verdict not in SAME})
    return [right, *_changed_pairs(seed, family, data, reference, rng)]


def _changed_pairs(seed, family, data, reference, rng):
    for _ in range(3):  # about half of all changes fall where play never comes
        change, how = changed(data, rng, [other_stake] if family == "tied zero-sum" else HARD_CHANGES)
        ours, theirs = exact_games(change, data)
        if matters := surely_not_equivalent(ours, theirs):
            break
    named = rng.random() < 0.6
    candidate = game_of(change if named else renamed(change, rng))
    checks = {}
    if matters and seed % 5 == 0:
        comparison = posg_sim.compare(candidate, reference)
        verdict, checks["f1"] = comparison.behavioural.verdict, comparison.structural.f1 == 1
    else:
        verdict = compare_behaviour(candidate, reference).verdict
    if matters:
        checks["equivalent"] = verdict in SAME
    if verdict == "same_play" and ours.strategies == theirs.strategies:
        # Without names the alignment is the product's to choose, so only a count can refute it.
        counts = len(pure_equilibria(ours)), len(pure_equilibria(theirs))
        checks["refuted"] = play_differs(ours, theirs) if named else counts[0] != counts[1]
    two_at_most = sum(len(own) > 1 for own in ours.strategies) <= 2
    if verdict == "different" and named and two_at_most and ours.strategies == theirs.strategies:
        checks["unfounded"] = not play_differs(ours, theirs)
    disguise = reordered if named else renamed
    again = compare_behaviour(game_of(disguise(change, rng)), game_of(disguise(data, rng))).verdict
    rechecks = {"unstable": again != verdict and not (again in SAME and verdict in SAME)}
    rechecks |= {"equivalent": again in SAME} if matters else {}
    kind, steps = "change that matters" if matters else "other change", [how, *["renamed"] * (not named)]
    return [
        Pair(seed, family, kind, steps, verdict, checks),
        Pair(seed, family, "disguised", steps, again, rechecks),
    ]
