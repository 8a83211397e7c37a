"""Call an OpenAI-compatible API: its key, its streams, and its documented time-outs and retries."""

import asyncio
import contextlib
import email.utils
import itertools
import json
import os
import queue
import random
import threading
import time
from collections.abc import AsyncIterator, Callable, Generator, Sequence
from typing import Any, NamedTuple

import httpx

from penname.errors import ModelError, SettingError, first_line
from penname.support.terminal import safe

TIMEOUT = httpx.Timeout(600, connect=5, pool=None)  # seconds of silence
RETRIES = 2
BACK_OFF = 0.5  # seconds before the first retry; it doubles
LONGEST_WAIT = 120  # seconds; a longer Retry-After is reported, not waited for
DONE: dict[str, Any] = {}  # the event that ends a whole stream
_POLL = 0.05  # seconds between looks at whether a call is still wanted

_REMEDIES = {
    401: "Pass the right api_key, or set PENNAME_API_KEY.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and the URL, which usually ends in /v1.",
    429: "Wait and try again, or check the account's limits.",
}


class Refusal(ModelError):
    """The endpoint answered with an error status."""

    status = 0


class Call(NamedTuple):
    path: str
    body: dict[str, Any] | None = None  # None makes it a GET
    cancelled: Callable[[], bool] = lambda: False


class Endpoint:
    def __init__(self, url: str, api_key: str | None = None) -> None:
        self._url = _parse(url)
        self.address = str(self._url.copy_with(userinfo=b"", query=None))  # without secrets, for messages
        self.is_openai = self._url.scheme == "https" and self._url.host == "api.openai.com"
        if api_key is None:
            own = os.environ.get("OPENAI_API_KEY") if self.is_openai else None
            api_key = own or os.environ.get("PENNAME_API_KEY", "")
        self._key = api_key.strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SettingError("Cannot send the API key: it has characters that no key has. Copy it again.")
        self._tls = httpx.create_ssl_context()  # slow to make, so it is shared

    def fetch(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """The answer to one call that is not streamed."""
        events = [event for _, event in self.exchange([Call(path, body)])]
        return events[0] or {}

    def exchange(self, calls: Sequence[Call]) -> Generator[tuple[int, dict[str, Any] | None], None, None]:
        """Make all the calls at once, and yield (index, event) as they come. None is a call's last event.

        Cancelling a call closes its connection at once. Closing this iterator, or a failure, closes all.
        """
        events: queue.SimpleQueue = queue.SimpleQueue()
        closed = threading.Event()

        def work() -> None:
            try:
                asyncio.run(self._make(calls, events, closed))
            except Exception as error:
                events.put(error)

        # Only a task can be stopped in mid-read, and the caller's thread may have an event loop of its own.
        threading.Thread(target=work, daemon=True).start()
        try:
            waiting = len(calls)
            while waiting:
                event = events.get()
                if isinstance(event, Exception):
                    raise event
                waiting -= event[1] is None
                yield event
        finally:
            closed.set()

    async def _make(self, calls: Sequence[Call], events: queue.SimpleQueue, closed: threading.Event) -> None:
        async def relay(index: int, call: Call) -> None:
            try:
                await self._call(client, call, lambda event: events.put((index, event)))
            except Exception as error:
                events.put(error)
            finally:
                events.put((index, None))

        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        async with httpx.AsyncClient(headers=headers, timeout=TIMEOUT, verify=self._tls) as client:
            tasks = [asyncio.create_task(relay(index, call)) for index, call in enumerate(calls)]
            while tasks and (await asyncio.wait(tasks, timeout=_POLL))[1]:
                for task, call in zip(tasks, calls, strict=True):
                    if closed.is_set() or call.cancelled():
                        task.cancel()

    async def _call(self, client: httpx.AsyncClient, call: Call, emit: Callable[[dict], None]) -> None:
        """Try until an answer starts. After that nothing is retried, since its text may have been shown."""
        url = self._url.copy_with(path=f"{self._url.path}/{call.path}")
        for attempt in itertools.count():
            wait, started = BACK_OFF * 2**attempt * random.uniform(0.75, 1), False
            try:
                async with client.stream("POST" if call.body else "GET", url, json=call.body) as response:
                    if response.is_success:
                        async for data in _payloads(response):
                            started = True
                            emit(self._event(data))
                        return
                    await response.aread()
                wait = _retry_after(response, default=wait)
                if attempt == RETRIES or wait > LONGEST_WAIT or not _passing(response):
                    raise self._refusal(response)
            except httpx.RequestError as error:
                if started or attempt == RETRIES:
                    what = "broke off its answer" if started else "cannot be reached"
                    cause = "it timed out" if isinstance(error, httpx.TimeoutException) else first_line(error)
                    raise ModelError(
                        f"{self.address} {what}: {self._quote(cause)}. Check the URL and the server."
                    ) from error
            await asyncio.sleep(wait)

    def _event(self, data: bytes) -> dict[str, Any]:
        if data == b"[DONE]":
            return DONE
        event = _json(data)
        if not isinstance(event, dict):
            raise self.malformed()
        if event.get("error") or event.get("object") == "error":
            raise ModelError(
                f"{self.address} failed: {self._quote(_message(event))}. Check the server's log."
            )
        return event

    def malformed(self) -> ModelError:
        return ModelError(
            f"{self.address} does not answer as an OpenAI-compatible API does. Check the URL, which usually "
            "ends in /v1."
        )

    def _refusal(self, response: httpx.Response) -> Refusal:
        status = response.status_code
        message = _message(_json(response.content)) or response.reason_phrase
        remedy = _REMEDIES.get(status, "Try again later." if status >= 500 else "Change what it objects to.")
        if response.is_redirect:  # following it could take the key and the prompt to another host
            message, remedy = f"it moved to {response.headers.get('location')}", "Pass the new URL."
        refusal = Refusal(f"{self.address} answered {status}: {self._quote(message)}. {remedy}")
        refusal.status = status
        return refusal

    def _quote(self, message: str) -> str:
        """The server's words, on one short line, and without the key, which some repeat."""
        message = message.replace(self._key, "[key]") if self._key else message
        return safe(" ".join(message.split())[:300].rstrip("."))


def _parse(url: str) -> httpx.URL:
    with contextlib.suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 65536:
            path = parsed.path.rstrip("/").removesuffix("/completions").removesuffix("/chat")
            return parsed.copy_with(path=path or "/v1", fragment=None)
    shown = url.rpartition("@")[2].partition("?")[0]
    raise SettingError(f"Cannot use {shown!r:.80} as an endpoint. Pass a URL like http://localhost:8000/v1.")


async def _payloads(response: httpx.Response) -> AsyncIterator[bytes]:
    """The data of each server-sent event, or else the whole body."""
    if "text/event-stream" not in response.headers.get("content-type", ""):
        yield await response.aread()
        return
    rest, data = b"", []
    # Not `aiter_lines`, which also breaks at characters that JSON text may hold, such as U+2028.
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            field, _, value = line.partition(b":")
            if field == b"data":
                data.append(value.strip())
            elif field == b"error":  # llama-server's own field
                data.append(b'{"error": %s}' % value)
            elif not line.strip() and any(data):
                yield b"\n".join(data)
                data = []


def _json(data: bytes) -> Any:
    try:
        return json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _message(body: Any) -> str:
    """An error's text, wherever in the body a server puts it."""
    if isinstance(body, dict):
        return _message(body.get("error") or body.get("message") or body.get("detail"))
    return str(body or "")


def _passing(response: httpx.Response) -> bool:
    """Whether the same request might succeed later."""
    if (advice := response.headers.get("x-should-retry")) in ("true", "false"):
        return advice == "true"
    if b"insufficient_quota" in response.content:
        return False
    return response.status_code in (408, 409, 429) or response.status_code >= 500


def _retry_after(response: httpx.Response, *, default: float) -> float:
    """The seconds that the server asks us to wait."""
    headers = response.headers
    for seconds in (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: email.utils.parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    ):
        with contextlib.suppress(KeyError, ValueError):
            if (wait := seconds()) >= 0:
                return wait
    return default
