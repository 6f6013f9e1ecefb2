"""Verdicts on games whose equilibria cannot all be listed."""

import random
from collections import Counter

from posg_sim.comparison.behavioural import compare_behaviour
from posg_sim.comparison.transfer.alignment.search import align
from posg_sim.comparison.transfer.same_play.deviation_bounds import all_carry_over
from posg_sim.comparison.transfer.same_play.equal_incentives import have_same_incentives
from posg_sim.comparison.transfer.same_play.iterated_dominance import have_one_core
from posg_sim.comparison.transfer.trials import Direction
from posg_sim.extensive.form import extensive_form
from tests.support.changes import chain, changed
from tests.support.equivalence import are_equivalent
from tests.support.games import game_of, random_data
from tests.support.matrices import behaviour
from tests.support.replaying import replay
from tests.support.rewrites import all_outcomes


def three_in_turn(*payoffs):
    """Three agents may each stop the game, in turn. Payoffs are for each stop, and then for none."""
    data = chain(random.Random(0), 3, 3)
    terminals = [rule["outcomes"][0] for rule in data["rules"] if rule["outcomes"][0]["next"] == "end"]
    for outcome, amounts in zip(terminals, payoffs, strict=True):
        outcome["reward"] = dict(zip(data["agents"], amounts, strict=True))
    return data


def test_a_change_that_only_moves_a_mixed_threat_is_found():
    """The pure equilibria are the same, but the first agent stays out for other mixtures of the others."""
    candidate, reference = (
        three_in_turn((0, 0, 0), (-1, 0, 1), (-1, 2, 0), (prize, 1, 1)) for prize in (2, 1)
    )
    found = behaviour(candidate, reference)
    assert found.verdict == "different"
    replay(found.to_json(), game_of(candidate), game_of(reference))


def test_a_change_behind_a_dominated_action_is_the_same_play():
    candidate, reference = (three_in_turn((0, 0, 0), (1, 5, 1), (-1, last, 0), (1, 1, 1)) for last in (2, 3))
    assert behaviour(candidate, reference).verdict == "same_play"


def test_a_threat_that_no_straight_line_leads_to_is_found():
    rng = random.Random(103)
    reference = chain(rng, 3, rng.randint(5, 9))
    candidate, _ = changed(reference, rng)
    found = behaviour(candidate, reference)
    assert found.verdict == "different"
    replay(found.to_json(), game_of(candidate), game_of(reference))


def test_a_change_for_an_agent_whom_no_equilibrium_asks_is_the_same_play():
    """The first agent stops: no mixture of the later stops pays enough to both it and the next."""
    candidate, reference = (three_in_turn((3, 0, 0), (0, 3, 0), (4, 0, 1), (0, 4, last)) for last in (0, 2))
    assert behaviour(candidate, reference).verdict == "same_play"


def test_bounds_prove_the_same_play_for_three_agents():
    reference = random_data(18, agents=3, horizon=1, states=2)
    found = behaviour(changed(reference, random.Random(18))[0], reference)
    assert found.verdict == "same_play"
    assert any(note.startswith("Bounds") for note in found.notes)


PROOFS = {
    "incentives": have_same_incentives,
    "core": lambda alignment: have_one_core(alignment, 1e-6),
    "bounds": lambda alignment: all_carry_over(alignment, 1e-6),
}


def test_the_proofs_of_same_play_agree_with_listing_all_equilibria():
    proved, failed = Counter(), 0
    for seed in range(80):
        rng = random.Random(seed)
        data = chain(rng, 2, 6) if seed % 3 else random_data(seed, agents=2, horizon=2, states=2)
        for outcome in all_outcomes(data) if seed % 2 else ():  # ties
            outcome["reward"] = {agent: int(amount / 3) for agent, amount in outcome["reward"].items()}
        games = game_of(changed(data, rng)[0]), game_of(data)
        ours, theirs = (extensive_form(game.tables) for game in games)
        if len(ours.choosers) != len(theirs.choosers) or are_equivalent(*games):
            continue
        alignment = align(ours, theirs)
        holding = {name for name, proof in PROOFS.items() if proof(alignment)}
        fails = bool(Direction(alignment, 1e-6).failed)
        assert not (holding and fails), (seed, holding)
        if holding - {"bounds"}:  # the others speak for both directions
            assert compare_behaviour(*games).verdict != "different", seed
        proved.update(holding)
        failed += fails
    assert all(proved[name] >= 5 for name in PROOFS)
    assert failed >= 20
