"""An OpenAI-compatible endpoint on loopback whose every answer a test decides."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

DROP = object()
"""As an answer: close the connection without a word."""

HANG = object()
"""As an answer: say nothing until the server stops."""


@dataclass
class Raw:
    """An answer with any status, headers and body. A body that is not text is sent as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    usage = {"prompt_tokens": 11, "completion_tokens": 7}
    return Raw(200, {"model": "served-1", "choices": [choice], "usage": usage})


def failure(status, message="trouble", code=None, **headers):
    return Raw(status, {"error": {"message": message, "code": code}}, headers)


def fenced(game):
    return f"Here is the game.\n\n```yaml\n{game}```\n"


def in_turn(*answers):
    """Give each answer once, and the last from then on."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


@dataclass
class ModelServer:
    answer: Callable
    url: str = ""
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)
    paths: list = field(default_factory=list)
    headers: list = field(default_factory=list)

    def options(self, *models):
        named = [part for model in models or ["model"] for part in ("--model", model)]
        return [*named, "--base-url", self.url]


@contextmanager
def model_server(answer):
    """`answer` maps a request's body to a reply's text, a `Raw`, DROP or HANG.

    Meanwhile the environment holds none of the user's own keys, endpoints or proxies.
    """
    served = ModelServer(answer)
    stopping = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            try:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            except ValueError:
                return  # the client was killed as it wrote
            served.requests.append(request)
            served.keys.append(self.headers["Authorization"])
            served.paths.append(self.path)
            served.headers.append(self.headers)
            reply = served.answer(request)
            if reply is HANG:
                stopping.wait()
            elif reply is not DROP:
                with suppress(OSError):
                    self._send(completion(reply) if isinstance(reply, str) else reply)

        def _send(self, reply):
            body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self.send_response(reply.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, without_own_endpoints():
        served.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield served
        finally:
            stopping.set()
            server.shutdown()


def without_own_endpoints():
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("OPENAI_") and not name.lower().endswith("_proxy")
    }
    return mock.patch.dict(os.environ, kept, clear=True)
