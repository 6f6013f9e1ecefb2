"""What hosted services send, replayed on loopback."""

import json
import time

import pytest

from posg_sim.base.errors import GameError
from posg_sim.generation.client import Client, EndpointError
from posg_sim.generation.generating import game_in
from posg_sim.generation.models import Endpoint, endpoints_for
from posg_sim.generation.prompts import repair_prompt
from posg_sim.generation.troubles import trouble_in
from posg_sim.runs.candidates import read_candidates
from posg_sim.runs.exchanges import Prompt
from posg_sim.runs.journal import digest, read_records, write_records
from posg_sim.suite.loading import bundled_games
from tests.support.commands import run
from tests.support.model_server import Raw, completion, failure, fenced, in_turn, model_server

REQUEST = {"model": "m", "messages": [{"role": "user", "content": "hello"}], "max_tokens": 9}
STAG = bundled_games()["stag_hunt"].read_text()
TYPO = STAG.replace("state: forest", "state: forrest")


def routed(status, message, http=None, **metadata):
    return Raw(http or status, {"error": {"code": status, "message": message, "metadata": metadata}})


def from_provider(status, message, code=None):
    return routed(status, "Provider returned error", raw=json.dumps(failure(status, message, code).body))


def from_gemini(status, message, *details):
    return Raw(status, [{"error": {"code": status, "message": message, "details": details}}])


def finished(reason):
    return Raw(200, {"choices": [{"finish_reason": reason}]})


THOUGHT_TOO_LONG = failure(
    400, "Could not finish the message because max_tokens or model output limit was reached."
)
FLAGGED = routed(403, "m requires moderation", reasons=["violence"])
ODD = failure(400, "The gateway did not like this one")


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [
        (THOUGHT_TOO_LONG, "cut_off", "Could not finish"),
        (FLAGGED, "refused", "violence"),
        (routed(403, "No.", http=200, reasons=["violence"]), "refused", "violence"),
        (from_provider(400, "No.", "content_filter"), "refused", "Provider returned error: No"),
        (from_provider(400, "prompt is too long: 9 tokens"), "failed", "9 tokens"),
        (routed(400, "Provider returned error", raw="out of sorts"), "failed", "out of sorts"),
        (finished("content_filter: PROHIBITED_CONTENT"), "refused", ""),
        (completion("half", "content_filter: RECITATION"), "refused", ""),
        (finished("MAX_TOKENS"), "cut_off", ""),
        (completion("half", "MALFORMED_FUNCTION_CALL"), "failed", "'MALFORMED_FUNCTION_CALL'"),
        (completion("whole", "end_turn"), "ok", ""),
        (failure(500, "Context size has been exceeded."), "failed", "--ctx-size"),
        (failure(429, "Request too large for m on tokens per min"), "failed", "too large"),
        (ODD, "failed", "did not like"),
        (Raw(400, "{braces} in a page"), "failed", "{braces}"),
    ],
)
def test_one_requests_trouble_is_its_own_and_is_not_retried(answer, status, cause):
    with model_server(in_turn(answer)) as server:
        reply = Client(Endpoint(server.url)).ask(REQUEST)
    assert (reply.status, len(server.requests)) == (status, 1)
    assert cause in (reply.error or "")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failure(400, "max_tokens is too large: 9. This model supports at most 4"), "Lower --max-tokens"),
        (failure(400, "max_tokens: 9 > 4, which is the maximum allowed number"), "Lower --max-tokens"),
        (from_provider(400, "Range of max_tokens should be [1, 4]"), r"should be \[1, 4\]"),
        (routed(402, "Add credits", http=200), "no credit left"),
        (failure(429, "You exceeded your quota", "insufficient_quota"), "no credit left"),
        (from_gemini(429, "Quota", {"violations": [{"quotaId": "GenerateRequestsPerDay"}]}), "for today"),
        (from_gemini(400, "API key not valid"), "denies access"),
        (failure(400, "Unsupported value: 'temperature' does not support 0"), "temperature"),
        (failure(400, "response_format is unavailable"), "constrained output"),
    ],
)
def test_trouble_that_every_request_would_meet_stops_at_once(answer, message):
    with model_server(in_turn(answer)) as server, pytest.raises(EndpointError, match=message):
        Client(Endpoint(server.url)).ask(REQUEST)
    assert len(server.requests) == 1


def test_an_error_under_status_200_is_retried_as_its_own_status():
    with model_server(in_turn(routed(429, "Slow down", http=200), "fine")) as server:
        assert Client(Endpoint(server.url)).ask(REQUEST).text == "fine"


def test_a_delay_that_only_the_body_names_is_waited_out(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    with model_server(in_turn(from_gemini(429, "Quota", {"retryDelay": "55s"}), "fine")) as server:
        assert Client(Endpoint(server.url)).ask(REQUEST).text == "fine"
    assert waits == [55]


def test_a_reply_that_speaks_of_errors_is_none():
    assert trouble_in(200, json.dumps(completion('{"error": {"code": 429}}').body)) is None


def test_a_denial_after_an_answer_is_that_requests_own():
    with model_server(in_turn("fine", failure(403), "fine")) as server:
        client = Client(Endpoint(server.url))
        assert [client.ask(REQUEST).status for _ in range(3)] == ["ok", "failed", "ok"]


def test_azure_gets_its_api_version_and_the_key_in_its_own_header(monkeypatch):
    with model_server(in_turn("fine")) as server:
        monkeypatch.setenv("AZURE_KEY", "made-up")
        url = f"{server.url}/chat/completions?api-version=2025-01-01-preview"
        assert Client(endpoints_for(["m"], [url], ["AZURE_KEY"], 9, 0)["m"]).ask(REQUEST).text == "fine"
    assert server.paths == ["/v1/chat/completions?api-version=2025-01-01-preview"]
    assert server.headers[0]["api-key"] == "made-up"


def generate(answer, folder, *arguments, command="generate"):
    with model_server(answer) as server:
        options = (*server.options(), "--out", folder, "--concurrency", 1, "--retries", 0, "--json")
        return run(command, *arguments, *options), server.requests


def test_an_unknown_rejection_stops_the_run_only_when_other_prompts_meet_it_too(tmp_path):
    done, requests = generate(in_turn(ODD), tmp_path / "all", "--scenarios", "game")
    assert (done.status, len(requests)) == (2, 3) and "did not like" in done.err
    done, _ = generate(in_turn(STAG), tmp_path / "all", "stag_hunt")  # nothing was there to lose
    assert done.status == 0
    two = ("--scenarios", "bluff", "--scenarios", "stag_hunt", "--samples", 9)
    done, _ = generate(in_turn(*[ODD] * 9, STAG), tmp_path / "one", *two)
    assert [game["status"] for game in done.json["games"]] == ["failed"] * 9 + ["ok"] * 9


@pytest.mark.parametrize("trouble", [ODD, failure(403), failure(500)])
def test_a_resumed_run_gets_past_requests_that_always_fail(tmp_path, trouble):
    def answer(request):
        prompts.setdefault(request["messages"][0]["content"], len(prompts))
        return trouble if prompts[request["messages"][0]["content"]] % 2 else STAG

    prompts = {}
    for _ in range(2):
        done, requests = generate(answer, tmp_path, "--scenarios", "game")
        assert [game["status"] for game in done.json["games"]] == ["ok", "failed"] * 10
    assert len(requests) == 10


def test_the_schema_is_sent_without_strict(tmp_path):
    _, [request] = generate(in_turn(STAG), tmp_path, "stag_hunt", "--constrained", "schema")
    assert request["response_format"]["json_schema"].keys() == {"name", "schema"}


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        (f"Okay, let me draft it.\n{fenced(STAG)}The hare", False),
        (f"{fenced(STAG)}Wait, that is", False),
        (f"There are two hunters.\n\nEach has two actions.\n\n{fenced(STAG)}The hare", False),
        (f"Okay, a draft.\n{fenced(STAG)}</think>\n\nHere is", False),
        (f"Okay, let me see.\n</think>\nIt has one step.\n\nSo:\n{fenced(STAG)}But note", True),
    ],
)
def test_a_draft_in_a_thought_that_was_cut_off_is_not_scored(tmp_path, text, valid):
    [game] = generate(in_turn(completion(text, "length")), tmp_path, "stag_hunt")[0].json["games"]
    assert (game["status"], game["valid"]) == ("cut_off", valid)
    assert valid or game["findings"][0]["code"] == "cut_off"


def counted(text, prompt_tokens, **fields):
    answer = completion(text)
    return Raw(200, answer.body | {"usage": {"prompt_tokens": prompt_tokens}} | fields)


@pytest.mark.parametrize(
    ("second", "status"),
    [
        (counted(STAG, 300), "failed"),
        (counted(STAG, 1010, system_fingerprint="fp_ollama"), "failed"),
        (counted(STAG, 1400, system_fingerprint="fp_ollama"), "ok"),
    ],
)
def test_a_repair_that_lost_the_description_is_a_failed_request(tmp_path, second, status):
    done, _ = generate(in_turn(counted(TYPO, 1000), second), tmp_path, "stag_hunt", "--repair", 1)
    last = list(read_candidates(tmp_path))[-1]
    assert last.status == status
    assert status == "ok" or ("OLLAMA_CONTEXT_LENGTH" in last.error and done.status == 2)


@pytest.mark.parametrize(
    "first",
    [f"<think>\n{'Hm. ' * 2000}\n</think>\n{fenced(TYPO)}", completion("on and on\n" * 900, "length")],
)
def test_a_repair_leaves_out_thoughts_and_rambling(tmp_path, first):
    done, requests = generate(in_turn(first, STAG), tmp_path, "stag_hunt", "--repair", 1)
    assert done.status == 0
    assert len(requests[1]["messages"][1]["content"]) < 2100


def test_an_answer_to_a_request_in_its_former_wording_is_not_paid_for_again(tmp_path):
    arguments = ("stag_hunt", "--constrained", "schema", "--repair", 1)
    thoughtful = f"<think>\nHm.\n</think>\n{TYPO}"
    generate(in_turn(thoughtful, STAG), tmp_path, *arguments)
    first, repair = records = list(read_records(tmp_path / "requests.jsonl"))
    repair["request"]["messages"][1:] = Prompt(("", thoughtful.strip(), faults_of(thoughtful))).messages()[1:]
    for record in (first, repair):
        record["request"]["response_format"]["json_schema"]["strict"] = False
        record["id"] = digest([record["request"], record["labels"]])
    write_records(tmp_path / "requests.jsonl", records)
    done, requests = generate(in_turn(failure(401)), tmp_path, *arguments)
    assert (done.status, requests) == (0, [])


def faults_of(reply):
    with pytest.raises(GameError) as refused:
        game_in(reply)
    return repair_prompt(refused.value.findings)


def test_a_resumed_run_may_raise_the_limit_for_cut_off_replies_alone(tmp_path):
    def answer(request):
        if "stag" not in request["messages"][0]["content"]:
            return "I cannot write this game."
        return THOUGHT_TOO_LONG if request["max_tokens"] < 150 else fenced(STAG)

    def evaluate(limit):
        arguments = ("--scenarios", "stag_hunt", "--scenarios", "bluff", "--max-tokens", limit)
        done, requests = generate(answer, tmp_path, *arguments, "--episodes", 0, command="evaluate")
        return done, [request["max_tokens"] for request in requests]

    assert evaluate(100)[1] == [100, 100]
    assert evaluate(120)[1] == [120]
    done, limits = evaluate(200)
    assert limits == [200]
    summary = done.json["summary"]
    stages = [(group["stage"], group["cut_off"], group["answers"]["right"]) for group in summary["groups"]]
    assert stages == [("first", 1, 0), ("longer", 0, 1)]
    assert summary["answers"]["right"] == 0
    assert summary["tokens"] == {"model": {"replies": 2, "prompt": 22, "completion": 14}}
    again, limits = evaluate(100)
    assert (again.json["summary"], limits) == (summary, [])
    assert "max_tokens was 100 and is now 50" in evaluate(50)[0].err
    assert "model read 22 and wrote 14" in run("evaluate", tmp_path).out
