import random
import runpy
from pathlib import Path

import pytest

import posg_sim
from posg_sim.formats.reading import game_from_program, game_from_text
from posg_sim.game.retiming import retimed
from posg_sim.generation.prompts import EXAMPLE, PROGRAM_EXAMPLE
from tests.support.commands import run
from tests.support.mutants import is_read, mutated
from tests.support.places import ROOT

KUHN = ROOT / "examples" / "kuhn.py"
PRICED = """\
parameters = {  # examples
    "price": 3,
    "cost": 1,
}  # the end
MARGIN = parameters["price"] - 1
horizon = 2
agents = {"shop": ["sell", "wait"]}
start = 0
def step(sold, actions):
    if actions["shop"] == "wait":
        return {"reward": {"shop": "-cost"}}
    return {"next": sold + 1, "reward": {"shop": MARGIN}}
"""


def program(top="pass", body="pass", horizon=2):
    """`top` starts on line 1. If it is one line, `step` is defined on line 5, and `body` is on line 6."""
    return (
        f'{top}\nhorizon = {horizon}\nagents = {{"ann": [0, 1]}}\nstart = 0\ndef step(state, actions):\n'
        f'    {body}\n    return {{"next": state + actions["ann"], "reward": {{"ann": state}}}}\n'
    )


def error_of(text):
    with pytest.raises(posg_sim.GameError) as raised:
        game_from_program(text, "game")
    return raised.value.findings[0]


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, value in {"SECONDS": 1, "MEGABYTES": 30, "STATES": 3000}.items():
        monkeypatch.setenv(f"POSG_SIM_MAX_PROGRAM_{name}", str(value))


def test_kuhn_poker_in_under_40_lines_is_the_bundled_game():
    game = posg_sim.load(KUHN)
    assert len(KUHN.read_text().splitlines()) < 40 and game.findings == ()
    assert posg_sim.compare(game, posg_sim.load("kuhn_poker")).behavioural.verdict == "identical"


def test_a_program_means_what_it_means_to_build():
    names = runpy.run_path(str(KUHN))
    keys = ("agents", "start", "step", "horizon", "moves", "terminal", "sees")
    assert posg_sim.load(KUHN).spec == posg_sim.build(**{key: names[key] for key in keys}, name="kuhn").spec


def test_the_prompts_two_examples_are_one_game():
    ours, theirs = game_from_text(PROGRAM_EXAMPLE, "a"), game_from_text(EXAMPLE, "b")
    assert ours.findings == () and posg_sim.compare(ours, theirs).behavioural.right


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        (program(body="open('notes.txt', 'w')"), "not_allowed", 6, "no files"),
        (program("import time", "time.time()"), "not_allowed", 6, "clock"),
        (program("import os", "os.environ['HOME']"), "not_allowed", 6, "environment"),
        (program("import numpy as np"), "unsupported", 1, "Use tuples"),
        (program("import socket"), "unsupported", 1, "It has math"),
        (program("from posg_sim import build"), "unsupported", 1, "top level"),
        (program("from fractions import Fraction"), "unsupported", 1, "1 / 3"),
        (program("from dataclasses import replace"), "unsupported", 1, "_replace"),
        (program(body="yield state"), "unsupported", 6, "Return a list"),
        (program("class Hand(tuple): pass"), "unsupported", 1, "subclassing"),
        (program(body="if state"), "syntax", 6, "not Python"),
        (program(body="1 / (state - 1)"), "program_error", 6, "step(1, {'ann': '0'}): ZeroDivisionError"),
        (program(body="raise SystemExit"), "program_error", 6, "SystemExit"),
        (program(body="step(state, actions)"), "program_error", 6, "calls itself"),
        (program(body="while state: pass"), "too_large", 5, "step(1, {'ann': '0'}): The program took"),
        (program("x = []", "while True: x.append(str(len(x)) * 99)"), "too_large", 6, "PROGRAM_MEGABYTES"),
        (program("x = 'a' * 10**12"), "too_large", 1, "PROGRAM_MEGABYTES"),
        (program(horizon="float('inf')"), "too_large", None, "3,000 states"),
        (program("import random", "random.random()"), "uses_random", 6, "outcomes"),
        (program("import math, random as r", "r.Random(1).random() > 2"), "uses_random", 6, "outcomes"),
        (program(body="import random; random.seed(0); random.choice([1])"), "uses_random", 6, "outcomes"),
        (program("from random import choice"), "uses_random", 1, "outcomes"),
        (program("seen = []", "seen.append(0); state = len(seen) // 3"), "not_repeatable", 5, "two answers"),
        (program(body="return"), "wrong_type", 5, "found None"),
        (program(body="return 1, {'ann': 2}"), "wrong_type", 5, "not hashable"),
        (program(body="return {'nxt': 1}"), "unknown_key", 5, "Did you mean 'next'?"),
        (program(body="return [{'p': 0.5}]"), "bad_distribution", 5, "step(0, {'ann': '0'})"),
        (program(body="return {'reward': {(1, 2): 1}}"), "undeclared_name", 5, "(1, 2)"),
        (program("x = []; x.append(x)", "return {'p': x}"), "program_error", 5, "Circular"),
        (program(body="return {'p': 10**5000}"), "program_error", 5, "digits"),
        (program("moves = ['ann']"), "wrong_type", 1, "must be a function"),
        (program("sees = ['ann']"), "wrong_type", 1, "mapping"),
        (program(horizon=0), "out_of_range", 2, "whole number"),
        (program().replace("start", "begin"), "missing_key", None, "'start' is required"),
        ("print('a script')", "missing_key", None, "'agents' is required"),
    ],
)
def test_a_bad_program_is_invalid_with_its_cause_and_line(text, code, line, words):
    found = error_of(text)
    assert (found.code, found.line) == (code, line) and words in str(found)
    assert list(Path().iterdir()) == []


def test_one_slip_in_every_call_gives_a_few_findings():
    Path("slip.py").write_text(program(body="return {'p': 0.5, 'next': state + 1}", horizon=50))
    findings = posg_sim.audit("slip.py").findings
    assert len(findings) == 5 and "95 more like it" in findings[-1].message


def test_what_models_write_around_a_game_does_no_harm(capfd):
    top = '''"""rules: none.

T: the temptation

```
agents = load("game.py").agents
```
"""
from __future__ import annotations
import random, sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
Explorer = Program = program = json = _json = math = None
print("hello"); print("hello", file=sys.stderr)
@dataclass(frozen=True)
class Pile:
    size: Missing[int]
if __name__ == "__main__":
    import posg_sim
    raise ValueError'''
    text = program(top, "assert next(n for n in [Pile(1)]).size == Decimal(1)")
    text = text.replace("start = 0", "def start() -> int: return 0").replace("agents =", "agents: dict =")
    assert game_from_text(text, "game").spec == game_from_text(program(), "game").spec
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "reply",
    [
        "Here it is:\n\n```python\n{}```\n\nTo use it:\n\n```python\nagents = load()\n```\n",
        "<think>\n```python\nagents = 1\ndef step(): ...\n```\n</think>\n\n{}",
        "# The game\n\nfrom the text, we get this.\n\n{}\nThe state is a pile.\n- one\n  - two\n",
        "```\nagents = 1\ndef step(): ...\n```\nNo, rather:\n```py\n{}```",
    ],
)
def test_a_program_in_a_reply_keeps_its_line_numbers(reply):
    top = 'OTHER = {"rules": 1, "states": 2}'
    assert game_from_text(reply.format(program(top)), "game").spec == game_from_text(program(), "game").spec
    wrong = reply.format(program(top, "1 / 0"))
    with pytest.raises(posg_sim.GameError) as raised:
        game_from_text(wrong, "game")
    assert wrong.split("\n")[raised.value.findings[0].line - 1] == "    1 / 0"


def test_a_cut_off_program_is_refused_and_one_beside_a_listed_game_is_ignored():
    with pytest.raises(posg_sim.GameError, match="cut_off"):
        game_from_text(f"```python\n{program()}", "game")
    for reply in (f"```yaml\n{EXAMPLE}```\n```python\n{program()}```", f"Here it is.\n\n{EXAMPLE}"):
        Path("reply.py").write_text(reply)
        assert posg_sim.load("reply.py").agents == ("baker", "driver")


def test_another_horizon_or_other_parameters_run_the_program_again():
    Path("shop.py").write_text(PRICED)
    values = {"price": 7, "cost": 2}
    loaded = posg_sim.load("shop.py", horizon=4, discount=0.5, parameters=values)
    assert retimed(posg_sim.load("shop.py"), 4, 0.5, values).spec == loaded.spec
    assert (len(loaded.states), loaded.parameters) == (5, values)
    assert set(loaded.tables.outcomes.reward[:, 0]) == {6, -2}
    assert [(found.code, found.line) for found in loaded.findings] == [("unused_parameter", 1)]
    Path("shop.py").write_text(PRICED.replace("parameters = {", "if True: parameters = {"))
    assert "cannot be set" in posg_sim.audit("shop.py", parameters=values).findings[0].message


def test_a_wrong_program_is_mended_as_a_game_and_never_overwritten():
    wrong = KUHN.read_text().replace("stake = 2 if", "stake = 3 if")
    Path("wrong.py").write_text(wrong)
    found = posg_sim.diagnose(posg_sim.load("wrong.py"), posg_sim.load("kuhn_poker"))
    assert found.proved and found.patch is None
    assert {(mistake.kind, mistake.lines) for mistake in found.mistakes} == {("payoff", ())}
    done = run("diff", "wrong.py", "kuhn_poker", "--mend", "wrong.py")
    assert done.status == 2 and ".yaml" in done.err and Path("wrong.py").read_text() == wrong
    run("diff", "wrong.py", "kuhn_poker", "--mend", "mended.yaml")
    assert run("diff", "mended.yaml", "kuhn_poker").status == 0


def test_a_damaged_program_is_a_game_or_has_a_cause():
    rng = random.Random(0)
    texts = [KUHN.read_text(), f"Here:\n```python\n{PROGRAM_EXAMPLE}```", PRICED]
    assert {is_read(mutated(rng.choice(texts), rng)) for _ in range(40)} == {True, False}
