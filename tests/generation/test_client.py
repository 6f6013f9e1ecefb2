"""The client against a server that misbehaves in each way that real ones do."""

import os
import socket
import sys
import time

import pytest

from posg_sim.base.errors import InputError
from posg_sim.generation.client import Client, EndpointError
from posg_sim.generation.models import Endpoint, Models, Sampling, endpoints_for
from posg_sim.runs.exchanges import Prompt, Reply
from tests.support.model_server import (
    DROP,
    HANG,
    Raw,
    completion,
    failure,
    in_turn,
    model_server,
    without_own_endpoints,
)

REQUEST = {"model": "m", "messages": [{"role": "user", "content": "hello"}]}
KEY = "sk-test-0123456789abcdefWXYZ"
LOOPBACK = "http://127.0.0.1:8000/v1"


@pytest.fixture(autouse=True)
def _clean_environment():
    with without_own_endpoints():
        yield


def ask(*answers, request=REQUEST, **endpoint):
    with model_server(in_turn(*answers)) as server:
        return Client(Endpoint(server.url, **endpoint)).ask(request), server.requests


def test_a_reply_keeps_its_text_tokens_and_finish_reason():
    reply, requests = ask(completion(" a game\n", reasoning_content="hm"))
    assert reply == Reply("ok", " a game\n", "stop", "served-1", {"prompt": 11, "completion": 7}, "hm")
    assert requests == [REQUEST]


@pytest.mark.parametrize(
    ("answer", "status", "text"),
    [
        (completion(""), "empty", ""),
        (completion(None), "empty", ""),
        (completion(" \n"), "empty", " \n"),
        (completion(None, refusal="I will not."), "refused", ""),
        (completion("half", "content_filter"), "refused", "half"),
        (failure(400, "filtered", "content_filter"), "refused", ""),
        (completion("horizon: 1", "length"), "cut_off", "horizon: 1"),
        (completion("", "length"), "cut_off", ""),
        (completion([{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]), "ok", "ab"),
        (completion("half \ud83d", None), "ok", "half \ufffd"),
        (completion("half", "error"), "failed", ""),
        (Raw(200, "<html>Sign in</html>"), "failed", ""),
        (Raw(200, {"choices": []}), "failed", ""),
        (Raw(200, {"error": {"message": "upstream is down"}}), "failed", ""),
        (Raw(200, [1]), "failed", ""),
        (failure(400, "This model's maximum context length is 4096 tokens"), "failed", ""),
    ],
)
def test_each_reply_is_recorded_as_what_it_is(answer, status, text):
    reply, requests = ask(answer)
    assert (reply.status, reply.text, len(requests)) == (status, text, 1)


TROUBLES = {
    "429": (failure(429, retry_after="0.01"), "HTTP 429"),
    "500": (failure(500, retry_after="0.01"), "HTTP 500"),
    "502 page": (Raw(502, "<html>Bad gateway</html>"), "HTTP 502: <html>Bad gateway"),
    "dropped": (DROP, "the connection broke"),
    "half a body": (Raw(200, '{"choices": [', {"Content-Length": 500}), "the connection broke"),
    "time-out": (HANG, "no answer within 1 s"),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_passing_trouble_is_retried(trouble):
    reply, requests = ask(TROUBLES[trouble][0], "fine", timeout=1)
    assert reply.text == "fine"
    assert len(requests) >= 2


@pytest.mark.parametrize("trouble", TROUBLES)
def test_retries_are_bounded_and_end_in_a_failed_request(trouble):
    answer, cause = TROUBLES[trouble]
    reply, requests = ask(answer, retries=1, timeout=1 if answer is HANG else 60)
    assert (reply.status, len(requests)) == ("failed", 2)
    assert cause in reply.error


def test_retry_after_is_obeyed():
    arrivals = []

    def answer(_):
        arrivals.append(time.monotonic())
        return failure(429, retry_after="1") if len(arrivals) == 1 else "fine"

    with model_server(answer) as server:
        assert Client(Endpoint(server.url)).ask(REQUEST).text == "fine"
    assert arrivals[1] - arrivals[0] >= 1  # unasked, the first wait is half a second at most


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failure(401, "Incorrect API key"), "No key is set in OPENAI_API_KEY"),
        (failure(403), "denies access"),
        (failure(404, "model not found"), "has no model 'm'"),
        (failure(400, "m is not a valid model ID"), "not a valid model ID"),
        (failure(402), "no credit left"),
    ],
)
def test_a_bad_key_or_model_stops_without_a_retry(answer, message):
    with model_server(in_turn(answer)) as server, pytest.raises(EndpointError, match=message):
        Client(Endpoint(server.url)).ask(REQUEST)
    assert len(server.requests) == 1


def test_a_server_that_is_not_running_stops_the_run():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        endpoint = Endpoint(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1", retries=0)
        with pytest.raises(EndpointError, match="cannot be reached"):
            Client(endpoint).ask(REQUEST)


def test_many_failures_in_a_row_stop_the_run():
    with model_server(in_turn(*[failure(503)] * 7, "fine", failure(503))) as server:
        client = Client(Endpoint(server.url, retries=0))
        assert [client.ask(REQUEST).status for _ in range(15)] == ["failed"] * 7 + ["ok"] + ["failed"] * 7
        with pytest.raises(EndpointError, match="8 requests in a row"):
            client.ask(REQUEST)


def test_the_length_limit_goes_by_the_name_that_the_endpoint_takes():
    refusal = failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    reply, requests = ask(refusal, "fine", request=REQUEST | {"max_tokens": 9})
    assert reply.text == "fine"
    assert requests == [REQUEST | {"max_tokens": 9}, REQUEST | {"max_completion_tokens": 9}]


@pytest.mark.parametrize("echo", [KEY, f"{KEY[:8]}*******{KEY[-4:]}"])
def test_a_key_that_the_server_quotes_is_taken_out(echo):
    with model_server(in_turn(f"Yours: {echo}", failure(500, echo), failure(401, echo))) as server:
        os.environ["OPENAI_API_KEY"] = f"{KEY}\n"
        client = Client(Endpoint(server.url, retries=0))
        assert client.ask(REQUEST).text == "Yours: [key]"
        assert client.ask(REQUEST).error == "HTTP 500: [key]"
        with pytest.raises(EndpointError, match=r"HTTP 401: \[key\]\)"):
            client.ask(REQUEST)
    assert set(server.keys) == {f"Bearer {KEY}"}


def test_a_filler_key_does_not_change_a_reply():
    with model_server(in_turn("observations: [none]")) as server:
        os.environ["OPENAI_API_KEY"] = "none"
        assert Client(Endpoint(server.url)).ask(REQUEST).text == "observations: [none]"


@pytest.mark.parametrize(
    ("urls", "variables", "message"),
    [
        (["localhost:8000"], [], "must be an address"),
        (["http://127.0.0.1:port"], [], "must be an address"),
        ([f"http://me:{KEY}@127.0.0.1/v1"], [], "cannot hold a password"),
        ([f"{LOOPBACK}?key={KEY}"], [], "cannot hold a password"),
        ([LOOPBACK], [KEY], "name of an environment variable"),
        ([LOOPBACK] * 3, [], "once for each --model"),
    ],
)
def test_bad_endpoints_are_refused_without_being_repeated(urls, variables, message):
    with pytest.raises(InputError, match=message) as raised:
        endpoints_for(["a", "b"], urls, variables, 1, 0)
    assert KEY not in str(raised.value)


def test_each_model_may_have_its_own_endpoint_and_key(monkeypatch):
    monkeypatch.setenv("SECOND", KEY)
    urls = [f"{LOOPBACK}/chat/completions", "http://127.0.0.1:8001/v1/"]
    endpoints = endpoints_for(["a", "b"], urls, ["OPENAI_API_KEY", "SECOND"], 1, 0)
    assert [(one.base_url, one.key()) for one in endpoints.values()] == [(LOOPBACK, ""), (urls[1][:-1], KEY)]


def test_samples_get_seeds_of_their_own_that_repeat():
    models = Models({}, Sampling(temperature=0, seed=5))
    first, again, second = (models.request("m", Prompt(("hello",)), {"sample": n}) for n in (1, 1, 2))
    assert first == again == REQUEST | {"temperature": 0, "seed": first["seed"]}
    assert first["seed"] != second["seed"]


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match="pip install openai"):
        Client(Endpoint(LOOPBACK))
