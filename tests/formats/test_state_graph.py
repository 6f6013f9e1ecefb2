import json
import random

import pytest

from posg_sim import GameError, audit, load
from posg_sim.formats.reading import game_from_text
from tests.support.graphs import is_read_as_written, with_a_slip
from tests.support.places import INPUTS, PUBLIC, ROOT, needs_public
from tests.support.source_lines import CellLines
from tests.support.uniform_play import uniform_returns

TEXT = (INPUTS / "state_graph.json").read_text()


def written(lines, text=TEXT):
    return [text.split("\n")[line - 1].strip(" ,") for line in lines]


def test_turns_and_chances():
    game = load(INPUTS / "state_graph.json")
    assert (game.horizon, game.actions) == (2, {"seller": ("cheap", "dear"), "buyer": ("take", "leave")})
    assert (game.tables.legal(0, 1), game.tables.legal(1, 0)) == ((), ())
    assert game.tables.outcomes.probability.tolist() == [1, 0.75, 0.25, 1, 1]


def test_rewards_are_kept_and_a_reply_is_read():
    paying = TEXT.replace('"state": "sold",', '"state": "sold", "rewards": {"seller": 16},')
    assert uniform_returns(game_from_text(f"Here it is:\n```json\n{paying}```\n", "reply")) == [11, 0]


def test_source_lines():
    lines = CellLines(load(INPUTS / "state_graph.json"))
    assert written(lines.distribution(1)) == ['"p": 0.75', '"p": 0.25']
    assert written(lines.next_state(2)) == ['"state": "unsold"']
    assert written(lines.start()) == ['"p": 1.0']
    assert '"buyer": "leave"' in written(lines.moves(1, 1))


@pytest.mark.parametrize(
    ("old", "new", "code", "place"),
    [
        ('"state": "offer"', '"state": "ofer"', "undeclared_name", "states[0].actions[1].next[0].state"),
        ('"p": 0.75', '"p": 0.5', "bad_distribution", "states[0].actions[1].next"),
        ('"p": 0.75', '"p": "most"', "wrong_type", "states[0].actions[1].next[0].p"),
        ('"state": "stall"', '"state": "stal"', "undeclared_name", "initial[0].state"),
        ('"seller": "noop"', '"seller": "shout"', "contradiction", "states[1].turn"),
        ('"id": "buyer"', '"id": "buyr"', "undeclared_name", "states[1].actions"),
        ('"seller": "cheap"', '"selr": "cheap"', "contradiction", "states[0].actions[1].by"),
        ('"seller": "cheap"', '"seller": "dear"', "contradiction", "states[0].actions[1].by"),
        ('"by"', '"next": [{"state": "sold"}]}, {"by"', "missing_key", "states[0].actions[0].by"),
    ],
)
def test_a_fault_is_placed_in_the_graph(old, new, code, place):
    with pytest.raises(GameError) as refused:
        game_from_text(TEXT.replace(old, new, 1), "graph")
    first = refused.value.findings[0]
    assert (first.code, first.where) == (code, f"line {first.line}, {place}")


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ('"state": "sold",', '"state": "sold", "reward": {"seller": 1},', "next[0].reward"),
        ('"id": "sold",', '"id": "sold", "payoffs": [1, 2],', "states[2].payoffs"),
        ('"initial"', '"discount": 0.5, "initial"', "discount"),
    ],
)
def test_a_key_that_is_ignored_is_named_once(old, new, place):
    findings = game_from_text(TEXT.replace(old, new), "graph").findings
    [finding] = (one for one in findings if one.code == "ignored_key")
    assert finding.where.endswith(place) and written([finding.line], TEXT.replace(old, new))[0].startswith(
        new[:9]
    )


def test_a_graph_with_a_slip_is_refused_or_read_as_written():
    rng = random.Random(0)
    assert is_read_as_written(TEXT)
    assert 60 < sum(is_read_as_written(with_a_slip(TEXT, rng)) for _ in range(600)) < 540


def test_a_warning_about_a_world_model_is_placed_in_its_file():
    path = ROOT / "tests" / "data" / "faults" / "zero_probability" / "bell.json"
    (finding,) = audit(path).findings
    assert finding.where.endswith("transitions[0].outcomes[1].observations.ann")
    assert written([finding.line], path.read_text()) == ['"ann": "jams"']


@needs_public
@pytest.mark.parametrize(
    "path", sorted(PUBLIC.glob("world_models/graphs/*.json")), ids=lambda path: path.stem
)
def test_published_graphs_are_their_references_without_payoffs(path):
    graph, reference = load(path), load(path.parents[1] / "references" / path.name)
    assert (graph.actions, graph.states) == (reference.actions, reference.states)
    assert len(graph.states) == len(json.loads(path.read_text())["states"])
    ours, theirs = graph.tables.outcomes, reference.tables.outcomes
    assert ours.state.tolist() == theirs.state.tolist()
    assert ours.probability == pytest.approx(theirs.probability, abs=1e-4)
