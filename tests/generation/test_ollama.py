"""Against a real Ollama server with SmolLM2-135M-Instruct. `.ci/ollama make test` provides one."""

import json
import os

import pytest

from posg_sim.generation.client import Client
from posg_sim.generation.models import Endpoint
from posg_sim.generation.prompts import game_prompt
from posg_sim.runs.exchanges import Prompt
from tests.support.commands import run
from tests.support.exchanges import read_exchanges
from tests.support.model_server import without_own_endpoints

URL = os.environ.get("POSG_SIM_TEST_OLLAMA")
pytestmark = pytest.mark.skipif(not URL, reason="POSG_SIM_TEST_OLLAMA names no server")


def on_ollama(*arguments, model="smollm2-135m"):
    with without_own_endpoints():
        return run(*arguments, "--model", model, "--base-url", URL, "--temperature", 0, "--json")


def test_a_real_model_is_asked_repaired_scored_and_not_asked_again(tmp_path):
    arguments = ("evaluate", "--scenarios", "stag_hunt", "--max-tokens", 12, "--repair", 1, "--out", tmp_path)
    done = on_ollama(*arguments)
    assert [(result["stage"], result["valid"]) for result in done.json["results"]] == [
        ("first", False),  # no game fits in twelve tokens
        ("repaired", False),
    ]
    first, repair = (exchange.reply for exchange in read_exchanges(tmp_path))
    assert (first.status, first.finish_reason, first.tokens["completion"]) == ("cut_off", "length", 12)
    assert first.text.strip()
    assert repair.tokens["prompt"] > first.tokens["prompt"] > 500
    recorded = (tmp_path / "requests.jsonl").read_bytes()
    assert on_ollama(*arguments).json == done.json
    assert (tmp_path / "requests.jsonl").read_bytes() == recorded


def test_a_real_server_takes_the_schema(tmp_path):
    on_ollama("generate", "stag_hunt", "--max-tokens", 12, "--constrained", "schema", "--out", tmp_path)
    [exchange] = read_exchanges(tmp_path)
    opening, key = exchange.reply.text.split('"')[:2]
    assert opening.strip() == "{"
    assert key in json.loads(run("schema").out)["properties"]


def test_a_real_server_lacks_the_model():
    done = on_ollama("generate", "stag_hunt", model="absent")
    assert done.status == 2
    assert "has no model 'absent'" in done.err


def test_a_real_server_that_drops_the_description_is_noticed():
    turns = (game_prompt("Two hunters choose a stag or a hare."), "states: [a, b]\n" * 2000, "Mend it.")
    request = {"model": "smollm2-135m", "messages": Prompt(turns).messages(), "max_tokens": 1}
    with without_own_endpoints():
        reply = Client(Endpoint(URL)).ask(request)
    assert reply.status == "failed" and "OLLAMA_CONTEXT_LENGTH" in reply.error
