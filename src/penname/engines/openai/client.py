"""Call an OpenAI-compatible API through `openai`: many calls at once, and each key to its own host alone."""

import asyncio
import contextlib
import json
import os
import queue
import threading
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

import httpx
import openai

from penname.errors import ModelError, SettingError
from penname.support.terminal import safe

OPENAI = "https://api.openai.com/"
TIMEOUT = openai.Timeout(600, connect=5, pool=None)  # seconds of silence
_POLL = 0.05  # seconds between looks at whether a call is still wanted

# `openai` adds headers from the environment, such as the account's, whichever host it calls.
_HARMLESS_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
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
        self.is_openai = self.address.startswith(OPENAI)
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

    def probe(self, body: dict[str, Any]) -> dict[str, Any] | None:
        """The answer to a chat or a completion, or None if the endpoint objects to what is in it."""
        try:
            return self.fetch("chat/completions" if "messages" in body else "completions", body)
        except Refusal as refusal:
            if refusal.status in (400, 422):
                return None
            raise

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
                    raise self._explained(event) from None  # the cause may repeat the key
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

        # Following a redirect could take the key and the prompt to another host.
        http = openai.DefaultAsyncHttpxClient(
            follow_redirects=False, verify=self._tls, event_hooks={"request": [self._sign]}
        )
        client = openai.AsyncOpenAI(
            api_key="unused", base_url=self.address, timeout=TIMEOUT, http_client=http
        )
        async with client:
            tasks = [asyncio.create_task(relay(index, call)) for index, call in enumerate(calls)]
            while tasks and (await asyncio.wait(tasks, timeout=_POLL))[1]:
                for task, call in zip(tasks, calls, strict=True):
                    if closed.is_set() or call.cancelled():
                        task.cancel()

    async def _sign(self, request: Any) -> None:
        login = (
            request.headers["authorization"] if self._url.userinfo else self._key and f"Bearer {self._key}"
        )
        for name in {"authorization"} if self.is_openai else set(request.headers) - _HARMLESS_HEADERS:
            del request.headers[name]
        if login:
            request.headers["authorization"] = login

    async def _call(self, client: openai.AsyncOpenAI, call: Call, emit: Callable[[dict], None]) -> None:
        url = str(self._url.copy_with(path=f"{self._url.path}/{call.path}"))
        form: dict[str, Any] = {"cast_to": object, "stream": True, "stream_cls": openai.AsyncStream[object]}
        answer = await (client.post(url, body=call.body, **form) if call.body else client.get(url, **form))
        async with answer:
            if "text/event-stream" in answer.response.headers.get("content-type", ""):
                async for event in answer:
                    emit(self._checked(event))
            else:
                emit(self._checked(json.loads(await answer.response.aread())))

    def _checked(self, event: Any) -> dict[str, Any]:
        if not isinstance(event, dict):
            raise self.malformed()
        if event.get("error") or event.get("object") == "error":
            raise self._failure(event)
        return event

    def malformed(self) -> ModelError:
        return ModelError(
            f"{self.address} does not answer as an OpenAI-compatible API does. Check the URL, which usually "
            "ends in /v1."
        )

    def _explained(self, error: Exception) -> ModelError:
        if isinstance(error, ModelError):
            return error
        if isinstance(error, openai.APIStatusError):
            return self._refusal(error)
        if isinstance(error, openai.APIError) and error.body:
            return self._failure(error.body)
        if isinstance(error, json.JSONDecodeError | UnicodeError | RecursionError):
            return self.malformed()
        cause = error if isinstance(error, openai.APITimeoutError) else error.__cause__ or error
        return ModelError(
            f"{self.address} cannot be reached, or broke off its answer: "
            f"{self._quote(str(cause) or type(cause).__name__)}. Check the URL and the server."
        )

    def _failure(self, body: Any) -> ModelError:
        return ModelError(f"{self.address} failed: {self._quote(_message(body))}. Check the server's log.")

    def _refusal(self, error: openai.APIStatusError) -> Refusal:
        status, response = error.status_code, error.response
        is_json = "json" in response.headers.get("content-type", "") or isinstance(error.body, dict)
        message = (is_json and _message(error.body)) or response.reason_phrase
        remedy = _REMEDIES.get(status, "Try again later." if status >= 500 else "Change what it objects to.")
        if response.is_redirect:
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


def _message(body: Any) -> str:
    """An error's text, wherever in the body a server puts it."""
    if isinstance(body, dict):
        return _message(body.get("error") or body.get("message") or body.get("detail"))
    return str(body or "")
