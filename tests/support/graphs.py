"""Slips in a state graph, and a check of the tables against the JSON that they were read from."""

import json
import re
from collections import Counter
from fractions import Fraction

import pytest

from posg_sim.formats.reading import game_from_text
from tests.support.mutants import is_read

_WORD = re.compile(r'"\w+"|[\d.]+|true|false')


def with_a_slip(text, rng):
    """A key or a value becomes another. Unlike most damage, this usually leaves JSON."""
    if not (words := list(_WORD.finditer(text))):
        return text
    slip = rng.choice(words)
    word = rng.choice([rng.choice(words)[0], rng.choice(['"other"', "null", "0", "[]", "{}"])])
    return text[: slip.start()] + word + text[slip.end() :]


def is_read_as_written(text):
    """Whether it is a game. If it is a graph in strict JSON, each row must be the one edge that fits it."""
    if not is_read(text):
        return False
    try:
        graph = json.loads(text, parse_int=str, parse_float=str)
    except ValueError:
        return True
    if "initial" not in graph or re.search(r"[:\[,]\s*(?:true|false|null)\s*[,\]}]", _without_flags(text)):
        return True  # we read these words as names
    tables = game_from_text(text, "graph", horizon=2 if "values" in text else None).tables
    _assert_same(graph["initial"], tables, tables.start, range(len(tables.start)))
    for state, written in enumerate(graph["states"]):
        assert tables.states[state] == written["id"]
        used = set()
        for row, joint in tables.rows(state):
            moves = {
                tables.agents[agent]: tables.actions[agent][action]
                for agent, action in enumerate(joint)
                if len(tables.legal(state, agent)) > 1
            }
            [at] = (
                at
                for at, edge in enumerate(written["actions"])
                if moves.items() <= edge.get("by", {}).items()
            )
            _assert_same(written["actions"][at]["next"], tables, tables.outcomes, tables.outcomes_of(row))
            used.add(at)
        assert not used or len(used) == len(written["actions"])
    return True


def _without_flags(text):
    return re.sub(r'"terminal":\s*\w+', "", text)


def _assert_same(draws, tables, outcomes, places):
    written, read = Counter(), Counter()
    for draw in draws:
        written[draw["state"]] += float(Fraction(draw.get("p", 1)))
    for at in places:
        read[tables.states[outcomes.state[at]]] += outcomes.probability[at]
    assert all(read[state] == pytest.approx(written[state], abs=0.02) for state in written | read)
