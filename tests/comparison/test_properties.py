"""A quick slice of benchmarks/agreement.py."""

import random

import pytest

from posg_sim.comparison.behavioural import compare_behaviour
from tests.support.changes import changed, seeded_data
from tests.support.equivalence import are_equivalent
from tests.support.games import game_of, random_data
from tests.support.normal_forms import certainly_differ, reduced_normal_form
from tests.support.replaying import replay
from tests.support.rewrites import REWRITES, layered, renamed, rewritten


@pytest.mark.parametrize("rewrite", REWRITES, ids=lambda rewrite: rewrite.__name__)
def test_each_rewrite_keeps_the_reduced_normal_form_and_the_verdict(rewrite):
    for seed in range(4):
        data = random_data(seed, agents=2, horizon=2, states=2, actions=2 + seed % 2)
        copy = layered(data)
        rewrite(copy, random.Random(seed))
        forms = reduced_normal_form(data), reduced_normal_form(copy)
        assert forms[0] is None or not certainly_differ(*forms)
        found = compare_behaviour(game_of(copy), game_of(data))
        assert (found.verdict, found.name_conflicts) == ("equivalent", [])


@pytest.mark.parametrize("seed", range(60))
def test_stacked_rewrites_are_equivalent(seed):
    data = seeded_data(seed)
    assert are_equivalent(game_of(rewritten(data, random.Random(seed))[0]), game_of(data))


def test_no_change_that_matters_is_equivalent():
    mattered = 0
    for seed in range(90):
        data, rng = seeded_data(seed), random.Random(seed)
        change = changed(data, rng)[0]
        forms = reduced_normal_form(data), reduced_normal_form(change)
        if all(form is not None for form in forms) and certainly_differ(*forms):
            mattered += 1
            assert are_equivalent(game_of(rewritten(change, rng, 2)[0]), game_of(data)) is False, seed
    assert mattered > 30


def test_witnesses_replay_with_and_without_shared_names():
    replayed = 0
    for seed in range(40):
        data, rng = random_data(seed, agents=1 + seed % 2, horizon=2, states=2), random.Random(seed)
        change = changed(changed(data, rng)[0], rng)[0]
        candidate, reference = game_of(renamed(change, rng) if seed % 3 else change), game_of(data)
        found = compare_behaviour(candidate, reference)
        assert found.witness or found.verdict == "equivalent"
        if found.verdict == "different":
            replay(found.to_json(), candidate, reference)
            replayed += 1
    assert replayed > 10
