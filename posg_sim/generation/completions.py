"""The reply in a chat completion. Read by hand: the openai package checks nothing, and servers vary."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from posg_sim.base.documents import as_mapping
from posg_sim.generation.troubles import LARGER_CONTEXT, status_after
from posg_sim.runs.exchanges import Reply

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# Tokenizers cut text at least this finely, so a count of these is nearly a lower bound on tokens.
_PIECE = re.compile(r"[^\w\n]?[^\W\d]+|\d{1,3}| ?[^\s\w]+\n*|\s+")
_SURE_SHARE = 0.9


def reply_in(answer: str, turns: Sequence[str], opening_tokens: int | None) -> Reply | None:
    """None if it is no chat completion. `opening_tokens` is the server's count for the first turn alone."""
    try:
        completion = json.loads(answer)
        choice = completion["choices"][0]
        finish = _text(choice.get("finish_reason"))
        status = status_after(finish)
        message = choice["message"] if status == "ok" else choice.get("message") or {}
        text, refusal = _text(message.get("content")), _text(message.get("refusal"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    usage = as_mapping(completion.get("usage"))
    counts = {part: usage.get(f"{part}_tokens") for part in ("prompt", "completion")}
    reply = Reply(
        "refused" if refusal else "empty" if status == "ok" and not text.strip() else status,
        text,
        finish or None,
        _text(completion.get("model")) or None,
        {part: count for part, count in counts.items() if isinstance(count, int)},
        _text(message.get("reasoning") or message.get("reasoning_content")) or None,
        refusal or None,
    )
    if reply.status == "failed":
        return replace(reply, text="", error=f"the reply ended early, for the reason '{finish[:80]}'")
    # Past its context, Ollama drops the oldest messages in silence. Other servers' counts are trusted less.
    least = opening_tokens or 0
    if completion.get("system_fingerprint") == "fp_ollama":
        least += sum(map(_least_tokens, turns[bool(opening_tokens) :]))
    if 0 < (read := reply.tokens.get("prompt", 0)) < least:
        error = f"the server read only {read:,} of at least {least:,} tokens. {LARGER_CONTEXT}"
        return replace(reply, status="failed", text="", error=error.rstrip("."))
    return reply


def _least_tokens(text: str) -> int:
    return int(_SURE_SHARE * len(_PIECE.findall(text)))


def _text(content: object) -> str:
    """Content is text, null, or a list of parts."""
    if isinstance(content, list):
        return "".join(_text(as_mapping(part).get("text")) for part in content)
    return _HALF_CHARACTER.sub("\ufffd", content) if isinstance(content, str) else ""
