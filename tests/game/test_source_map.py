"""The oracle is the reader itself: edit one number, read the game again, and see what changed."""

import json
import pickle
import re
from textwrap import indent

import numpy as np
import pytest

import posg_sim
from posg_sim.game.retiming import retimed
from posg_sim.suite.scenario_files import read_scenario
from tests.support.places import PUBLIC, needs_public
from tests.support.source_lines import CellLines

OURS = """\
horizon: 3
discount: 0.9
agents:
  ann:
    actions: [stay, go]
    observations: [hi, lo]
  bob:
    actions: [left, right]
    sees: [ann]
states: [a, b, c, end]
terminal: [end]
start:
  - {p: 0.25, state: a, observe: {ann: hi}}
  - {p: 0.75, state: b, observe: {ann: lo}}
moves:
  a: [ann]
  b: [ann]
  c:
    bob: [left, right]
rules:
  - state: a
    actions: {ann: go}
    reward: &prize
      ann: 11
      bob:
        12
    outcomes:
      - {p: 0, next: a}
      - p: 0.4
        next: c
        observe:
          ann:
            hi: 0.3
            lo: 0.7
      - p: 0.6
        next: b
        reward: {bob: 13}
  - {state: c, actions: {bob: left}, next: end, reward: *prize}
  - state: c
    next: end
    reward:
      <<: *prize
      ann: 14
  - {next: c}
"""
EFG = """\
EFG 2 R "" { "Ann" "Bob" }
c "" 1 "" {
  "hi" 0.25
  "lo" 0.75 } 0
p "" 1 1 "" { "in" "out" } 1 "" { 11, 12 }
p "" 2 1 "" { "l" "r" } 0
t "" 2 "" { 13,
  14 }
c "" 2 "" { "x" 0.4 "y" 0.6 } 0
t "" 3 "" { 15, 16 }
t "" 2
t "" 0
p "" 2 1 "" { "l" "r" } 0
t "" 4 "" { 17, 18 }
t "" 3
"""
NFG_PAYOFFS = 'NFG 1 R "" { "A" "B" }\n{ 2 2 }\n11 12\n13\n14 15 16\n17 18\n'
NFG_OUTCOMES = (
    'NFG 1 R "" { "A" "B" }\n{ { "u" "d" }\n{ "l" "r" } }\n{ { "" 11, 12 }\n{ "" 13,\n14 } }\n1 2\n0 1\n'
)
DPOMDP = """\
agents: 2
discount: 0.9
values: reward
states: s t
start:
0.25 0.75
actions:
a b
c
observations:
x y
z
T: * :
0.4 0.6
0.3 0.7
T: b c : t : s : 0.2
T: b c : t : t : 0.8
O: * : * : x z : 0.35
O: * : * : y z : 0.65
O: a c : t :
0.45 0.55
R: * : * : * : * : 11
R: a c : s : * : * : 12
R: a c : s : * : * : 13
R: b c : * : t : y z : 14
R: a c : t :
15 16
17 18
"""
POMDP = """\
discount: 0.9
states: 2
actions: a b
observations: x y
T: a identity
T: b : *
0.4 0.6
O: * : 0
0.3 0.7
O: * : 1
0.2 0.8
R: a : * : * : * 11
R: b : 0 : 1 : * 12
R: b : 1 : 0
13
14
"""
POSG = DPOMDP[: DPOMDP.index("R:")] + "R: * : * : * : * : 11 12\nR: a c : s : * : * :\n13\n14\n"
WORLD = json.dumps(
    {
        "players": ["ann"],
        "initial_distribution": [{"state": "s", "probability": 0.25}, {"state": "e", "probability": 0.75}],
        "states": [{"id": "s", "actions": {"ann": ["a", "b"]}}, {"id": "e", "terminal": True}],
        "transitions": [
            {
                "state": "s",
                "joint_action": {"ann": action},
                "outcomes": [
                    {"next_state": "e", "probability": 0.4, "rewards": {"ann": paid}},
                    {"next_state": "s", "probability": 0.6, "rewards": {"ann": paid + 1}},
                ],
            }
            for action, paid in (("a", 11), ("b", 13))
        ],
    },
    indent=1,
)
TEXTS = {
    "yaml": OURS,
    "reply": f"<think>\nHm.\n</think>\nHere it is:\n\n```yaml\n{OURS}```\nDone.",
    "efg": EFG,
    "nfg_payoffs": NFG_PAYOFFS,
    "nfg_outcomes": NFG_OUTCOMES,
    "dpomdp": DPOMDP,
    "pomdp": POMDP,
    "posg": POSG,
    "world": WORLD,
}
REWARD, CHANCE = r"\b1[1-8]\b", r"\b0\.[2-8]\d?\b"


@pytest.fixture
def read(tmp_path):
    def read(kind, text):
        path = tmp_path / f"game.{kind}"
        path.write_text(text)
        return posg_sim.load(path, horizon=3 if kind in ("dpomdp", "pomdp", "posg", "world") else None)

    return read


def edits(text, pattern, change):
    for match in re.finditer(pattern, text):
        edited = f"{text[: match.start()]}{float(match[0]) + change}{text[match.end() :]}"
        yield text.count("\n", 0, match.start()) + 1, edited


def holding(text, pattern, lines):
    return {line for line in lines if re.search(pattern, text.split("\n")[line - 1])}


@pytest.mark.parametrize("kind", TEXTS)
def test_a_reward_changes_with_its_lines_and_no_others(read, kind):
    text = TEXTS[kind]
    game = read(kind, text)
    rewards, sources = game.tables.outcomes.reward, CellLines(game)
    causes = {cell: set() for cell in np.ndindex(rewards.shape)}
    for line, edited in edits(text, REWARD, 100):
        for cell in np.argwhere(read(kind, edited).tables.outcomes.reward != rewards):
            causes[tuple(cell)].add(line)
    assert any(causes.values())
    for cell, lines in causes.items():
        named = sources.reward(*cell)
        assert named
        assert lines <= set(named) <= set(sources.row(game.tables.outcome_row[cell[0]]))
        if kind != "efg" and rewards[cell]:  # there a node's first line is named too
            assert holding(text, REWARD, named) == lines


@pytest.mark.parametrize("kind", [kind for kind in TEXTS if "nfg" not in kind])
def test_a_distribution_changes_with_its_lines_and_no_others(read, kind):
    text = TEXTS[kind]
    game = read(kind, text)
    tables, sources = game.tables, CellLines(game)
    causes = {row: set() for row in ["start", *range(len(tables.row_state))]}
    for line, edited in edits(text, CHANCE, 0.005):  # small enough to be rescaled
        other = read(kind, edited).tables
        for row in tables.outcome_row[~np.isclose(other.outcomes.probability, tables.outcomes.probability)]:
            causes[row].add(line)
        if not np.allclose(other.start.probability, tables.start.probability):
            causes["start"].add(line)
    assert holding(text, CHANCE, sources.start()) == causes.pop("start")
    assert any(causes.values())
    for row, lines in causes.items():
        named = set(sources.distribution(row))
        for outcome in tables.outcomes_of(row):
            for agent in range(len(game.agents)):
                if sources.observes(outcome, agent):
                    named.update(sources.observation(outcome, agent))
        assert holding(text, CHANCE, named) == lines


def test_keys_and_omissions(read):
    game = read("yaml", OURS)
    sources = CellLines(game)
    assert (sources.horizon(), sources.discount()) == ((1,), (2,))
    assert (sources.actions(0), sources.sees(1), sources.sees(0)) == ((5,), (9,), (4,))
    assert (sources.moves(0), sources.moves(2), sources.moves(2, 1)) == ((16,), (18, 19), (19,))
    assert sources.reward(game.tables.outcomes_of(0)[0], 0) == (44,)
    assert [sources.next_state(outcome) for outcome in game.tables.outcomes_of(1)] == [(30,), (30,), (36,)]
    assert CellLines(read("yaml", OURS.replace("discount: 0.9", ""))).discount() == (1,)
    sources = CellLines(read("dpomdp", f"{DPOMDP}# posg-sim: horizon 3\n"))
    assert (sources.horizon(), sources.discount(), sources.actions(1)) == ((29,), (2,), (9,))
    assert CellLines(read("nfg", NFG_OUTCOMES)).actions(1) == (3,)


def test_a_payoff_in_a_tree_has_its_leaf_its_outcome_and_those_above(read):
    game = read("efg", EFG)
    sources, rewards = CellLines(game), game.tables.outcomes.reward
    named = {(paid, sources.reward(outcome, 1)) for outcome, paid in enumerate(rewards[:, 1]) if paid}
    assert named == {
        (26, (5, 7, 8)),
        (28, (5, 10)),
        (26, (5, 8, 11)),
        (12, (5, 12)),
        (18, (14,)),
        (16, (10, 15)),
    }


def test_the_map_survives_retiming_and_pickling(read):
    game = read("reply", TEXTS["reply"])
    later = CellLines(pickle.loads(pickle.dumps(retimed(game, 5, None))))
    assert later.row(1) == CellLines(game).row(1) == tuple(range(21 + 6, 38 + 6))
    assert (later.horizon(), later.discount()) == ((), (8,))


def test_a_reference_inside_a_scenario_has_the_scenarios_lines(tmp_path):
    path = tmp_path / "scenario.yaml"
    path.write_text(f"description: A game.\nreference:\n{indent(OURS, '  ')}")
    assert CellLines(pickle.loads(pickle.dumps(read_scenario(path).reference))).start() == (15, 16)


@pytest.mark.parametrize("source", ["built", "openspiel:kuhn_poker"])
def test_a_game_without_a_file_has_no_lines(source):
    built = posg_sim.build({"ann": [0, 1]}, 0, lambda state, _: {"reward": {"ann": 1}}, 1)
    game = built if source == "built" else posg_sim.load(source)
    sources = CellLines(game)
    assert sources.row(0) == sources.start() == sources.horizon() == sources.discount() == ()


@needs_public
def test_the_wrong_leaves_of_a_generated_kuhn_poker():
    (path,) = PUBLIC.glob("llm_games/kuhn_poker/generated/*40*")
    game = posg_sim.load(path)
    sources, outcomes = CellLines(game), game.tables.outcomes
    paid = {sources.reward(n, 0): outcomes.reward[n, 0] for n in range(len(outcomes))}
    for line in (16, 19, 22, 43, 46, 49):
        assert paid[line,] == float(re.search(r"\{\s*(-?\d+)", path.read_text().split("\n")[line - 1])[1])
