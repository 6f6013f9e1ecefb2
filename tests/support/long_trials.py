"""One seeded long game against a rewrite and a changed copy, and the two routes against each other."""

import random
from dataclasses import dataclass

import posg_sim
from posg_sim.base.errors import LimitError
from posg_sim.comparison.automata.deciding import Terms
from posg_sim.comparison.equivalence.by_tables import by_tables
from posg_sim.comparison.equivalence.levels import Ladder, is_right
from posg_sim.formats.native.writing import yaml_text
from posg_sim.formats.reading import game_from_text
from tests.support.changes import changed, hard_data, seeded_data
from tests.support.games import game_of
from tests.support.long_games import DEEP, FAMILIES, changed_in_one_rule, disguised, long_data
from tests.support.rewrites import renamed, rewritten

_SHORT = 3  # a horizon at which unrolling says whether a change matters
_MOST_RULES_WRITTEN = 100  # to a file, for a patch: with more, YAML takes longer than the diagnosis


@dataclass
class Trial:
    seed: int
    family: str
    kind: str  # "rewrite", "change" or "deep change"
    how: list[str]
    right: bool | None
    diagnosed: bool | None = None


def unrolled_right(candidate, reference, payoffs="affine"):
    try:
        return Ladder(candidate, reference, 1e-6, True).equivalence(payoffs) is not None
    except LimitError:
        return None


def long_trials(seed, diagnose=False, horizon=100):
    rng, data, family = random.Random(seed), long_data(seed, horizon), FAMILIES[seed % len(FAMILIES)]
    reference = game_of(data)
    rewrite, how = disguised(data, rng, rng.random() < 0.5)
    trials = [Trial(seed, family, "rewrite", how, is_right(game_of(rewrite), reference))]
    depth = DEEP * (rng.random() < 0.25)
    if found := _change_that_matters(data, rng, depth):
        named = rng.random() < 0.5
        change, how = disguised(found[0], rng, named)
        candidate = game_of(change)
        trial = Trial(
            seed, family, "deep " * bool(depth) + "change", [found[1], *how], is_right(candidate, reference)
        )
        if trial.right and not depth and _stops_mattering(found[0], data):
            return trials
        if diagnose and named:
            if len(change["rules"]) <= _MOST_RULES_WRITTEN:
                candidate = game_from_text(yaml_text(candidate), "candidate.yaml")
            trial.diagnosed = posg_sim.diagnose(candidate, reference).proved
        trials.append(trial)
    return trials


def _change_that_matters(data, rng, depth):
    """Unrolling judges the same change, made from the second step on if it is deep, at a short horizon."""
    short = data | {"horizon": _SHORT - (len(data["agents"]) > 2) + bool(depth)}
    for seed in [rng.random() for _ in range(10)]:
        near = changed_in_one_rule(short, random.Random(seed), bool(depth))[0]
        if unrolled_right(game_of(near), game_of(short), "affine") is False:
            found = changed_in_one_rule(data, random.Random(seed), depth)
            return found if _is_reached(found[0], data) else None
    return None


def _is_reached(change, data):
    """Play may always have ended, or left the changed rule's state for good, before a deep change."""
    tables, rules = game_of(change).tables, zip(change["rules"], data["rules"], strict=False)
    states = [tables.states.index(own["state"]) for own, rule in rules if own != rule]
    return any(tables.earliest_step[state] >= 0 for state in states)


def _stops_mattering(change, data):
    """A change may reverse a bystander's payoffs in a few steps, and only rescale them in more."""
    return unrolled_right(*(game_of(own | {"horizon": 2 * _SHORT}) for own in (change, data)))


def both_routes(seed):
    """`right` by the tables and by unrolling, for a rewrite and a change of a small game."""
    rng = random.Random(seed)
    if seed % 3 == 2:
        data = long_data(seed // 3, rng.choice([1, 2]))
        others = [
            disguised(own, rng, rng.random() < 0.5)[0] for own in (data, changed_in_one_rule(data, rng)[0])
        ]
    else:
        data = hard_data(seed // 3) if seed % 3 else seeded_data(seed // 3)
        change = changed(data, rng)[0]
        others = [rewritten(data, rng, 3)[0], renamed(change, rng) if rng.random() < 0.4 else change]
    reference = game_of(data)
    found = []
    for candidate in map(game_of, others):
        payoffs = rng.choice(["affine"] * 5 + ["exact", "ordinal", "ignored"])
        right = by_tables(candidate, reference, Terms(payoffs, 1e-6, False)).right
        found.append((right, unrolled_right(candidate, reference, payoffs)))
    return found
