"""What a server's errors and finish reasons mean. Each is classified here, and nowhere else."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from posg_sim.base.documents import as_mapping
from posg_sim.runs.exchanges import Status

Response: TypeAlias = Literal[
    "refused",  # these three are the request's status
    "cut_off",
    "failed",
    "retry",  # it may pass
    "rename",  # ask again, with the other name for the limit on length
    "stop",  # every request would meet it
    "stop_if_first",  # as `stop`, unless other requests have fared better
    "unknown",  # `failed`, until other prompts meet it too
]

LARGER_CONTEXT = (
    "The conversation does not fit the model's context. Raise it (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: "
    "--ctx-size, which requests share, so lower --concurrency), or lower --max-tokens, and resume."
)
_ANY = range(1000)
_REJECTED = range(400, 500)


@dataclass(frozen=True)
class Rule:
    statuses: Container[int]
    sign: str  # a pattern, sought in the error's message, cause and codes
    response: Response
    remedy: str = ""  # with {key}, {model} and {said} filled in


_DENIED = "denies access ({said}). {key}."
_REJECTS = "rejects the request for '{model}' ({said})."
_LENGTH = "max_(?:completion_|output_|new_)?tokens"

# The first that matches holds.
_RULES = (
    Rule([401], "", "stop", _DENIED),
    Rule([402], "", "stop", "says that the account has no credit left ({said})."),
    Rule(
        _ANY,
        "insufficient_quota|credit balance",
        "stop",
        "says that the account has no credit left ({said}).",
    ),
    Rule([429], "RequestsPerDay", "stop", "has no quota left for today ({said})."),  # Gemini
    Rule([429], "request too large", "failed"),  # OpenAI: more tokens than a whole minute allows
    Rule([408, 409, 429], "", "retry"),
    Rule(
        _ANY, "content.?(?:filter|policy|management)|invalid_prompt|flagged|moderation|guardrail", "refused"
    ),
    Rule(_REJECTED, "could not finish the message because", "cut_off"),  # OpenAI and Azure
    Rule(_ANY, "context.?(?:size|length|window|limit)|maximum context", "failed", LARGER_CONTEXT),
    Rule(
        _REJECTED,
        f"{_LENGTH}.*(?:too large|maximum|should be|less than|range)|tokens you requested exceeds",
        "stop",
        f"{_REJECTS} Lower --max-tokens.",
    ),
    Rule([400], "max_tokens.*max_completion_tokens", "rename", _REJECTS),
    Rule(range(500, 1000), "", "retry"),
    Rule([403], "", "stop_if_first", _DENIED),
    Rule(
        [404],
        "",
        "stop",
        "has no model '{model}' ({said}). Check --model, and --base-url, which mostly ends in /v1.",
    ),
    Rule([413], "", "failed"),
    Rule(_ANY, "too long|too large|too many tokens|input token count", "failed", LARGER_CONTEXT),
    Rule(_ANY, "json_validate_failed", "failed"),  # Groq: this reply did not meet the schema
    Rule(_ANY, "api.?key", "stop", _DENIED),  # Gemini answers a bad key with 400
    Rule(
        _ANY,
        "response.?format|schema|grammar",
        "stop_if_first",
        f"{_REJECTS} It may not take constrained output.",
    ),
    Rule(
        _ANY,
        r"(?:valid|unknown|no such) model|not supported|unsupported|unrecognized|temperature|\bseed\b",
        "stop_if_first",
        _REJECTS,
    ),
    Rule(_ANY, "", "unknown", _REJECTS),
)

_FINISHES: tuple[tuple[str, Status], ...] = (
    ("|stop|stop_sequence|eos|eos_token|end|end_turn|completed?", "ok"),
    ("length|model_length|max_tokens|model_context_window_exceeded", "cut_off"),
    ("content_filter.*|refusal|safety|recitation|prohibited_content|blocklist|spii|sensitive", "refused"),
)
_RETRY_DELAY = re.compile(r'retryDelay\\*":\s*\\*"(\d{1,9}(?:\.\d+)?)s')


@dataclass(frozen=True)
class Trouble:
    status: int
    message: str
    rule: Rule
    seconds_to_wait: str | None


def status_after(finish_reason: str) -> Status:
    """A reason that is not known to mean a whole reply is taken as none."""
    known = (status for sign, status in _FINISHES if re.fullmatch(sign, finish_reason, re.IGNORECASE))
    return next(known, "failed")


def trouble_in(status: int, body: str) -> Trouble | None:
    """None if the answer reports no error. Gateways report some in the body alone, under status 200."""
    error = _error_in(body, is_sure=status >= 400)
    code = str(error.get("code"))
    if status < 400:
        if not (re.fullmatch(r"[45]\d\d", code)):
            return None
        status = int(code)
    metadata = as_mapping(error.get("metadata"))  # OpenRouter's, with the provider's own error as `raw`
    raw = metadata.get("raw") or ""
    raw = raw if isinstance(raw, str) else json.dumps(raw)
    cause = _error_in(raw, is_sure=True)
    reasons = f"flagged for {metadata['reasons']}" if metadata.get("reasons") else ""
    parts = (error.get("message") or (not error.get("code") and body), cause.get("message") or raw, reasons)
    message = ": ".join(str(part) for part in parts if part) or code
    signs = " ".join([message, *(str(one.get(key)) for one in (error, cause) for key in ("code", "details"))])
    rule = next(one for one in _RULES if status in one.statuses and re.search(one.sign, signs, re.IGNORECASE))
    delay = _RETRY_DELAY.search(body)
    return Trouble(status, message, rule, delay[1] if delay else None)


def _error_in(body: str, is_sure: bool) -> dict[str, Any]:
    """The body's own fields are the error's only if there `is_sure` to be one."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    answer = as_mapping(found[0] if isinstance(found, list) and found else found)  # Gemini sends a list
    choices = answer.get("choices")
    first = as_mapping(choices[0]) if isinstance(choices, list) and choices else {}
    error = answer.get("error") or first.get("error") or (answer if is_sure else {})
    return {"message": error} if isinstance(error, str) else dict(as_mapping(error))
