"""Ask models through a run folder, so that no request is paid for twice."""

import multiprocessing
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from posg_sim.base.errors import InputError
from posg_sim.generation.client import Client, EndpointError
from posg_sim.generation.models import Models
from posg_sim.runs.exchanges import Labels, Prompt, Reply
from posg_sim.runs.execution import LONGEST_WAIT
from posg_sim.runs.folder import REQUESTS, RunFolder
from posg_sim.runs.journal import Journal, digest

Item = TypeVar("Item")
Result = TypeVar("Result")


class Asker:
    """From `asking`. A request is known by its model, prompt and labels: give each sample its own labels."""

    def __init__(self, folder: RunFolder, models: Models, clients: dict[str, Client]) -> None:
        self._models = models
        self._clients = clients
        self._journal = Journal(folder.path / REQUESTS, durable=True)
        self._stopped: Exception | None = None

    def ask(self, model: str, prompt: str | Prompt, labels: Labels, raised: Sequence[int] = ()) -> Reply:
        """The recorded reply if there is one. A request that failed before is sent again.

        With limits on length `raised`, a reply that was cut off under an earlier one does not count.
        """
        prompt = Prompt((prompt,)) if isinstance(prompt, str) else prompt
        failed_before = False
        for number, limit in enumerate([self._models.sampling.max_tokens, *raised]):
            request = self._models.request(model, prompt, labels, limit)
            earlier = prompt.formerly and self._models.request(model, prompt.formerly, labels, limit)
            for asked in filter(None, (request, earlier)):
                if record := self._journal.get(digest([asked, labels])):
                    reply = Reply(**record["reply"])
                    failed_before |= reply.status == "failed"
                    if reply.status != "failed" and (reply.status != "cut_off" or number == len(raised)):
                        return reply
        if self._stopped:
            raise self._stopped
        started = time.monotonic()
        try:
            reply = self._clients[model].ask(
                request, failed_before=failed_before, opening_tokens=prompt.opening_tokens
            )
            self._journal.add(
                {
                    "id": digest([request, labels]),
                    "labels": labels,
                    "base_url": self._models.endpoints[model].base_url,
                    "request": request,
                    "reply": asdict(reply),
                    "seconds": round(time.monotonic() - started, 3),
                }
            )
        except InputError as error:
            self._stopped = error
            raise
        return reply

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the items' order, with as many calls under way as the models' concurrency allows."""
        pool = ThreadPool(self._models.concurrency)  # its threads do not hold up an exit by Ctrl-C
        try:
            results = pool.imap(function, items)
            while True:
                with suppress(multiprocessing.TimeoutError):
                    yield results.next(LONGEST_WAIT)
        except StopIteration:
            return
        except Exception as error:
            self._stopped = error
            pool.close()
            pool.join()  # replies on their way are paid for
            raise
        finally:
            pool.terminate()


@contextmanager
def asking(folder: RunFolder, models: Models) -> Iterator[Asker]:
    clients = {name: Client(endpoint) for name, endpoint in models.endpoints.items()}
    try:
        yield Asker(folder, models, clients)
    except EndpointError as error:
        if not (folder.kept and (folder.path / REQUESTS).exists()):
            raise
        raise EndpointError(
            f"{error}\nThe replies so far are kept: resume with --out {folder.path}"
        ) from None
    finally:
        for client in clients.values():
            client.close()
