"""The one client, for any OpenAI-compatible endpoint. The openai package does the waiting and retrying."""

import re
from typing import Any
from urllib.parse import parse_qsl

from posg_sim.base.errors import InputError
from posg_sim.generation.completions import reply_in
from posg_sim.generation.models import Endpoint
from posg_sim.generation.troubles import Trouble, trouble_in
from posg_sim.runs.exchanges import Reply

_MOST_FAILURES_IN_A_ROW = 8
_MOST_PROMPTS_REJECTED_IN_A_ROW = 3
_LONGEST_ERROR = 400
_SHORTEST_REAL_KEY = 12  # shorter ones are fillers such as "ollama", which a reply may hold by chance


class EndpointError(InputError):
    """No later request would fare better, so the run stops."""


class Client:
    """May be shared between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        try:
            import openai
        except ImportError:
            raise InputError("Asking a model needs the openai package: pip install openai") from None
        self._endpoint = endpoint
        self._key = endpoint.key()
        self._has_answered = False
        self._failures_in_a_row = 0
        self._rejected_in_a_row: set[str] = set()  # opening turns
        # Ollama ignores max_completion_tokens, and OpenAI's reasoning models refuse max_tokens.
        self._length_field = "max_tokens"
        address, _, query = endpoint.base_url.partition("?")
        self._api = openai.OpenAI(
            api_key=self._key or "none",
            base_url=address,
            default_query=dict(parse_qsl(query)),
            default_headers={"api-key": self._key} if query and self._key else None,  # Azure's header
            timeout=endpoint.timeout,
            max_retries=endpoint.retries,
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [_guide_retries]}),
        )

    def close(self) -> None:
        self._api.close()

    def ask(
        self, request: dict[str, Any], *, failed_before: bool = False, opening_tokens: int | None = None
    ) -> Reply:
        """Raises `EndpointError`. Any other trouble is a reply whose status says what happened.

        A request that `failed_before` says nothing about the others, so that a resumed run gets past it.
        """
        import openai

        body = {self._length_field if key == "max_tokens" else key: value for key, value in request.items()}
        try:
            answer = self._api.chat.completions.with_raw_response.create(**body).text
        except openai.APIStatusError as error:
            if not (trouble := trouble_in(error.status_code, error.response.text)):
                return self._failure(f"HTTP {error.status_code}", failed_before)
            if trouble.rule.response == "rename" and "max_tokens" in body:
                self._length_field = "max_completion_tokens"
                return self.ask(request, failed_before=failed_before, opening_tokens=opening_tokens)
            return self._rejection(trouble, request, failed_before)
        except openai.APITimeoutError:
            return self._failure(f"no answer within {self._endpoint.timeout:g} s", failed_before)
        except openai.APIError as error:
            cause = self._excerpt(str(error.__cause__ or error))
            if type(error.__cause__).__name__ == "ConnectError":
                raise self._stop(f"cannot be reached ({cause}). Is the server running?") from None
            return self._failure(f"the connection broke: {cause}", failed_before)
        if len(self._key) >= _SHORTEST_REAL_KEY:
            answer = self._without_key(answer)
        turns = [message["content"] for message in request["messages"]]
        if (reply := reply_in(answer, turns, opening_tokens)) is None:
            return self._failure(
                f"the answer is not a chat completion: {self._excerpt(answer)}", failed_before
            )
        if reply.status == "failed":
            self._count_failure(reply.error or "", failed_before)
        else:
            self._has_answered, self._failures_in_a_row, self._rejected_in_a_row = True, 0, set()
        return reply

    def _rejection(self, trouble: Trouble, request: dict[str, Any], failed_before: bool) -> Reply:
        said, response = f"HTTP {trouble.status}: {self._excerpt(trouble.message)}", trouble.rule.response
        key = f"{'Check the key in' if self._key else 'No key is set in'} {self._endpoint.key_variable}"
        remedy = trouble.rule.remedy.format(said=said, key=key, model=request["model"])
        if response == "retry":
            return self._failure(said, failed_before)
        if response in ("refused", "cut_off", "failed"):
            return Reply(response, error=f"{said}. {remedy}".rstrip(". "))
        opening, *later_turns = request["messages"]
        if not (failed_before or later_turns):
            self._rejected_in_a_row.add(opening["content"])
        is_first = not (self._has_answered or failed_before or later_turns)
        is_repeated = len(self._rejected_in_a_row) >= _MOST_PROMPTS_REJECTED_IN_A_ROW
        if response == "stop" or is_repeated or (response == "stop_if_first" and is_first):
            raise self._stop(remedy) from None
        return Reply("failed", error=said)

    def _failure(self, cause: str, failed_before: bool) -> Reply:
        self._count_failure(cause, failed_before)
        return Reply("failed", error=cause)

    def _count_failure(self, cause: str, failed_before: bool) -> None:
        self._failures_in_a_row += not failed_before
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise self._stop(f"failed {_MOST_FAILURES_IN_A_ROW} requests in a row ({cause}).") from None

    def _stop(self, what: str) -> EndpointError:
        return EndpointError(f"{self._endpoint.base_url} {what}")

    def _excerpt(self, text: str) -> str:
        return " ".join(self._without_key(text).split())[:_LONGEST_ERROR].rstrip(".")

    def _without_key(self, text: str) -> str:
        """Servers quote the key in their errors, some with its middle starred out."""
        if not self._key:
            return text
        whole = re.escape(self._key)
        if len(self._key) < _SHORTEST_REAL_KEY:
            return re.sub(rf"(?<!\w){whole}(?!\w)", "[key]", text)
        starred = rf"{re.escape(self._key[:3])}[\w-]{{0,20}}\*{{3,}}[\w-]*"
        return re.sub(f"{whole}|{starred}", "[key]", text)


def _guide_retries(response: Any) -> None:
    """The package goes by status and headers alone, so what the body says is put into those."""
    response.read()
    if trouble := trouble_in(response.status_code, response.text):
        response.status_code = trouble.status
        response.headers["x-should-retry"] = "true" if trouble.rule.response == "retry" else "false"
        if trouble.seconds_to_wait:
            response.headers.setdefault("retry-after", trouble.seconds_to_wait)
