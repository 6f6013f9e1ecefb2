"""Wrong returns that no change of a reward can mend, since right and wrong plays share its state."""

import random

import pytest

from posg_sim import diagnose
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.evaluation.sources import bundled_candidates
from posg_sim.formats.reading import game_from_text
from posg_sim.mending.rules.drafts import first_draft
from posg_sim.mending.rules.mending import mend_by_splitting
from posg_sim.mending.rules.splitting import split
from posg_sim.mending.task import Task
from posg_sim.suite.scenarios import load_scenarios
from tests.support.games import game_of
from tests.support.mistakes import patched_text

STEPS = 4


def path_game(bonuses, remembers):
    """Ann turns left or right in each step, and is paid at the end. A bonus is for one whole path."""
    paths = [""]
    for _ in range(STEPS - 1):
        paths += [path + turn for path in paths if len(path) == len(paths[-1]) for turn in "lr"]

    def state(path):
        return "end" if len(path) == STEPS else f"at{path if remembers else len(path)}"

    rules = {
        (state(path), turn): {
            "state": state(path),
            "actions": {"ann": turn},
            "next": state(path + turn),
            "reward": {"ann": (turn == "l") * 3 ** len(path) + bonuses.get(path + turn, 0)},
        }
        for path in paths
        for turn in "lr"
    }
    states = [*dict.fromkeys(map(state, paths)), "end"]
    agents, start = {"ann": {"actions": ["l", "r"]}}, [{"state": state("")}]
    parts = {"agents": agents, "states": states, "terminal": ["end"], "start": start}
    return game_of({"horizon": STEPS, **parts, "rules": list(rules.values())})


@pytest.mark.parametrize("seed", range(6))
def test_splitting_changes_nothing_and_lets_rewards_mend_the_game(seed):
    rng = random.Random(seed)
    bonuses = {"".join(rng.choices("lr", k=STEPS)): rng.choice([100, 200]) for _ in range(3)}
    candidate, reference = path_game({}, False), path_game(bonuses, True)
    task = Task(candidate, reference, "exact", 1e-6, None)
    wider = split(first_draft(candidate), task)[0].game
    assert len(wider.states) > len(candidate.states) and is_right(wider, candidate, payoffs="exact")
    assert is_right(mend_by_splitting(task).game, reference, payoffs="exact")


def test_a_model_that_read_a_rule_backwards_has_two_mistakes(monkeypatch):
    """A cautioned player must pay a bonus and is due none. The reply has it the other way round."""
    monkeypatch.setenv("POSG_SIM_MAX_DIAGNOSIS_WORK", "1500000")  # the ways that fail do so sooner
    (scenario,) = load_scenarios("cards_level3_seed0_1")
    (reply,) = (one.text for one in bundled_candidates([scenario]) if one.labels["model"] == "claude-rules")
    found = diagnose(game_from_text(reply, "reply"), scenario.reference)
    assert [(each.kind, each.lines) for each in found.mistakes] == [
        ("payoff", (631, 634, 823, 824, 826, 940, 951)),
        ("payoff", (806, 816)),
    ]
    assert "`zTK`" in found.notes[0]
    assert is_right(patched_text(reply, found.patch)[1], scenario.reference)
