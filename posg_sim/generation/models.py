"""Which models to ask, where they are, and how they sample."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlsplit

from posg_sim.base.errors import InputError
from posg_sim.runs.exchanges import Labels, Prompt
from posg_sim.runs.journal import digest

KEY_VARIABLE = "OPENAI_API_KEY"
URL_VARIABLE = "OPENAI_BASE_URL"
_HOSTED_URL = "https://api.openai.com/v1"
_HARMLESS_QUERY = re.compile(r"(api-version=[\w.-]{1,20})?")  # Azure needs it


@dataclass(frozen=True)
class Endpoint:
    """`timeout` is in seconds, for each try. The key stays in the environment until it is sent."""

    base_url: str
    key_variable: str = KEY_VARIABLE
    timeout: float = 600.0
    retries: int = 5

    def __post_init__(self) -> None:
        # No message repeats the address or the variable: a key may have been typed in their place.
        try:
            parts = urlsplit(self.base_url)
            is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or not self.base_url.isprintable():
            raise InputError("--base-url must be an address such as http://localhost:11434/v1.")
        if "@" in parts.netloc or not _HARMLESS_QUERY.fullmatch(parts.query) or parts.fragment:
            raise InputError(
                "--base-url is recorded, so it cannot hold a password, or a query other than api-version. "
                f"Put the key in {KEY_VARIABLE}."
            )
        if not 0 < self.timeout < math.inf:
            raise InputError("--timeout must be a number of seconds above 0.")
        if self.key_variable != KEY_VARIABLE and not self.key():
            raise InputError("--api-key-env must be the name of an environment variable that is set.")
        if self.base_url == _HOSTED_URL and not self.key():
            raise InputError(f"Set {KEY_VARIABLE}, or give --base-url for a server that needs no key.")
        if not (self.key().isascii() and self.key().isprintable()):
            raise InputError(f"The key in {self.key_variable} holds a character that no key has.")

    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()


@dataclass(frozen=True)
class Sampling:
    """What is None is not sent, so the endpoint's own default holds."""

    temperature: float | None = None
    max_tokens: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError("--temperature must be a number, 0 or above.")


@dataclass(frozen=True)
class Models:
    endpoints: dict[str, Endpoint]  # by the model's name
    sampling: Sampling = Sampling()
    concurrency: int = 4

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.endpoints)

    def settings(self) -> dict[str, Any]:
        """What shapes the replies. A server may move, or be asked more gently, without changing a run."""
        return {"models": list(self.names), **asdict(self.sampling)}

    def request(
        self, model: str, prompt: Prompt, labels: Labels, max_tokens: int | None = None
    ) -> dict[str, Any]:
        """The body of a chat completion. Each set of labels has its own seed, or samples would be alike."""
        body = {"model": model, "messages": prompt.messages(), **asdict(self.sampling)}
        body["max_tokens"] = max_tokens or self.sampling.max_tokens
        if self.sampling.seed is not None:
            body["seed"] = int(digest([self.sampling.seed, labels]), 16) % 2**31
        body["response_format"] = prompt.response_format
        return {key: value for key, value in body.items() if value is not None}


def endpoints_for(
    names: Sequence[str], base_urls: Sequence[str], key_variables: Sequence[str], timeout: float, retries: int
) -> dict[str, Endpoint]:
    """Addresses and key variables are given once for all models, or once for each."""
    if len(set(names)) < len(names) or not all(name.strip() and name.isprintable() for name in names):
        raise InputError("Each --model needs a name, and may be given once.")

    def for_each(values: Sequence[str], default: str, flag: str) -> Sequence[str]:
        if len(values) not in (0, 1, len(names)):
            raise InputError(f"Give {flag} once, or once for each --model.")
        return values if len(values) == len(names) else list(values or [default]) * len(names)

    urls = for_each(base_urls, os.environ.get(URL_VARIABLE) or _HOSTED_URL, "--base-url")
    variables = for_each(key_variables, KEY_VARIABLE, "--api-key-env")
    return {
        name: Endpoint(_base_of(url), variable, timeout, retries)
        for name, url, variable in zip(names, urls, variables, strict=True)
    }


def _base_of(url: str) -> str:
    address, mark, query = url.strip().partition("?")
    return address.rstrip("/").removesuffix("/chat/completions") + mark + query
