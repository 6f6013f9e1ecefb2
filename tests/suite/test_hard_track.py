"""The hard track: its draws, its files, and its references against games written from the prose."""

import hashlib
import random
import re
from collections import Counter
from itertools import product

import pytest

import posg_sim
from benchmarks.scenarios import changes_of, faults_of
from posg_sim.base.errors import GameError, InputError
from posg_sim.formats.reading import game_from_program
from posg_sim.runs.snapshots import scenario_from, snapshot_of
from posg_sim.suite.hard.drawing import FAMILIES, draw_scenarios
from posg_sim.suite.hard.family import LEVELS
from posg_sim.suite.scenarios import load_scenarios
from tests.support.commands import run

BUNDLED_PROSE = "db5528c39acf5d9a"
BUNDLED_FACTS = "7998f9fedb6ac64e"


def one(family, level, seed=0):
    return draw_scenarios(seed, 1, [family], [level])[0]


def digest(texts):
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]


def test_the_bundled_draw_is_fixed():
    """Recorded first passes answer these very words."""
    drawn = draw_scenarios()
    kinds = Counter((each.draw.name(), each.draw.level) for each in drawn)
    assert kinds == dict.fromkeys(product(FAMILIES, LEVELS), 2)
    assert len({each.draw.description() for each in drawn}) == 48
    assert digest(each.draw.description() for each in drawn) == BUNDLED_PROSE
    assert digest(repr(each.draw.facts) for each in drawn) == BUNDLED_FACTS


def test_a_scenario_depends_on_its_name_alone():
    assert one("auctions", 2, seed=5) in draw_scenarios(5, 30)
    assert one("auctions", 2, seed=5).draw != one("auctions", 2, seed=6).draw


def test_the_prose_is_unmarked_and_states_every_fact():
    for drawn in draw_scenarios(seed=1):
        text = drawn.draw.description()
        assert not re.search(r"[`{}_]| [.,;]|\.\.|\b(True|False)\b|(?<![\d.])1 (chip|coin|crown)s", text)
        assert [fact for fact, changed in drawn.draw.changes() if changed.description() == text] == []


@pytest.mark.parametrize("family", FAMILIES)
def test_references_are_strict_and_facts_matter(family):
    for level, how_many in zip(LEVELS, (2, 0, 0), strict=True):
        drawn = one(family, level, seed=2)
        changes = random.Random(0).sample(changes_of(drawn, every_option=False), how_many)
        assert list(faults_of(drawn, changes)) == []


def test_a_fact_that_does_not_matter_is_reported():
    drawn = one("cards", 1)
    idle = type(drawn.draw)(1, {**drawn.draw.facts, "steward_prize": 9})
    assert list(faults_of(drawn, [("steward_prize", idle)])) == [
        "steward_prize from 0 to 9 leaves the prose as it is",
        "steward_prize from 0 to 9 is right",
    ]


def test_a_timetable_that_leaks_is_refused():
    program = one("auctions", 3).draw.program()
    assert "step = 4 " in program
    with pytest.raises(GameError, match="give something away"):
        game_from_program(program.replace("step = 4 ", "step = 3 + is_second "), "leaky")


def test_a_reckoning_follows_bayes_rule():
    """By hand: the clerk opens an unmarked cart, so it came by the ford, and she has a tip."""
    drawn = one("inspection", 3)
    facts = drawn.draw
    rewards = {
        outcome.reward["clerk"]
        for rule in drawn.scenario().reference.spec.rules
        for outcome in rule.outcomes
        if "(wool, ford, (sergeant, clerk))" in rule.state[0] and rule.actions.get("clerk") == ["open"]
    }
    grounds = facts.tip_percent / (facts.tip_percent + facts.false_tip_percent)
    assert list(rewards) == [pytest.approx(facts.diligence * grounds - facts.open_cost)]


def customs(facts, sergeant_sees=("carrier",)):
    """Inspection at level 1, with the load and the bribe as one choice and the hiding place averaged."""

    def step(state, actions):
        if state == "yard":
            load, offer = actions["carrier"].split("_")
            tip = (facts.tip_percent if load == "brandy" else facts.false_tip_percent) / 100
            shown = (offer, load) if "load" in sergeant_sees else offer
            return [
                {"p": p, "next": (load, offer == "bribe", tipped), "observe": {"sergeant": (tipped, shown)}}
                for tipped, p in ((True, tip), (False, 1 - tip))
            ]
        load, bribed, tipped = state
        carrier, sergeant = facts.wool_profit if load == "wool" else facts.brandy_profit, 0
        if actions["sergeant"] == "wave":
            carrier, sergeant = carrier - bribed * facts.bribe, bribed * facts.bribe
        elif load == "wool":
            owed = 0 if tipped else facts.compensation
            carrier, sergeant = carrier + owed, -facts.search_cost - owed
        else:
            found, fine = 1 - facts.hidden_percent / 100, facts.fine * (1 + bribed)
            carrier, sergeant = (1 - found) * carrier - found * fine, found * (fine // 2) - facts.search_cost
        return {"next": "end", "reward": {"carrier": carrier, "sergeant": sergeant}}

    plans = [f"{load}_{offer}" for load in ("wool", "brandy") for offer in ("bribe", "refrain")]
    return posg_sim.build(
        {"carrier": plans, "sergeant": ["wave", "search"]},
        "yard",
        step,
        2,
        moves=lambda state: ["carrier" if state == "yard" else "sergeant"],
        terminal=lambda state: state == "end",
    )


def test_fresh_files_are_judged_and_counted_by_family_and_difficulty(tmp_path):
    options = ("--seed", 3, "--count", 2, "--family", "inspection", "--level", 1, "--out", tmp_path / "drawn")
    assert run("scenarios", *options, "--json").json["scenarios"] == [
        "inspection_level1_seed3_1",
        "inspection_level1_seed3_2",
    ]
    right, wrong = draw_scenarios(3, 2, ["inspection"], [1])
    (games := tmp_path / "games").mkdir()
    posg_sim.save(customs(right.draw), games / f"{right.name}.yaml")
    posg_sim.save(customs(wrong.draw, ["load"]), games / f"{wrong.name}.yaml")
    options = ("--scenarios", tmp_path / "drawn", "--out", tmp_path / "run", "--episodes", 0, "--json")
    found = run("evaluate", games, *options).json
    assert [(result["track"], result["right"]) for result in found["results"]] == [
        ("hard", True),
        ("hard", False),
    ]
    (group,) = found["summary"]["groups"]
    answers = group["columns"]["difficulty"]["1"]
    assert (answers["right"], answers["wrong"]) == (1, 1)
    assert group["columns"]["family"] == {"inspection": answers}
    assert '"family","difficulty"' in (tmp_path / "run" / "results.csv").read_text()


def test_files_give_the_bundled_scenario_and_a_run_keeps_it(tmp_path):
    run("scenarios", "--seed", 0, "--count", 1, "--family", "bargaining", "--out", tmp_path)
    (read,), (bundled,) = load_scenarios(tmp_path), load_scenarios(["bargaining_level1_seed0_1"] * 2)
    assert snapshot_of(read) == snapshot_of(bundled)
    kept = scenario_from(snapshot_of(read))
    assert (kept.payoffs, kept.tags) == ("ordinal", {"family": "bargaining", "difficulty": "1"})
    with pytest.raises(InputError, match="also that of the bundled hard track"):
        load_scenarios(["bargaining_level1_seed0_1", tmp_path])


def test_no_file_is_overwritten(tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    options = ("scenarios", "--seed", 1, "--out", tmp_path, "--count")
    assert run(*options, 2).status == 0
    first = contents()
    assert (run(*options, 2).status, contents()) == (0, first)
    (edited := tmp_path / min(first)).write_text("mine")
    refused = run(*options, 3)
    assert (refused.status, str(edited) in refused.err) == (2, True)
    assert contents() == first | {edited.name: b"mine"}
    assert "cannot be written" in run("scenarios", "--seed", 1, "--out", edited).err
    assert "Did you mean 'cards'" in run(*options, 1, "--family", "card").err
