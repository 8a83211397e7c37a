"""What the routes that write have in common: a place in the queue, the library's request, and the stream."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import fastapi
from sse_starlette import EventSourceResponse

from penname.engines.options import Sampling
from penname.server.errors import about, as_api_error
from penname.server.schemas import SAMPLING_FIELDS, StyledBody
from penname.server.settings import Settings
from penname.steering.methods import as_method
from penname.style import Blend, Style
from penname.style.library import Library
from penname.writer import Request, Writer


@dataclass(frozen=True)
class Admission:
    """One request's place in the queue, as a writer."""

    writer: Writer
    library: Library
    settings: Settings

    def request(self, body: StyledBody, **defaults: Any) -> Request:
        """All of the library's request but its prompt. `defaults` are the route's, for sampling."""
        return Request(
            prompt="",
            style=self._style(body),
            strength=body.strength,
            method=as_method(body.method, priming=self.settings.priming),
            sampling=Sampling.of({name: getattr(body, name) for name in SAMPLING_FIELDS}, **defaults),
            explain=body.spans,
        )

    def _style(self, body: StyledBody) -> Style | Blend | None:
        named = None
        if body.model not in (None, self.writer.model):
            with about("model"):
                named = self.library.find(str(body.model))
        with about("style"):
            return named if body.style is None else self.library.blend(body.style)


async def _admit(request: fastapi.Request) -> AsyncIterator[Admission]:
    """Hold a place in the queue until the response is sent or the client hangs up."""
    queue, settings = request.app.state.queue, request.app.state.settings
    ticket = queue.enter()
    # A client can ask the model what it was shown, so a sample that needs a key stays out of the prompts.
    writer = request.app.state.writer.through(ticket, private=settings.keyed)

    async def leave_on_hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        queue.leave(ticket)

    watcher = asyncio.create_task(leave_on_hang_up())
    try:
        yield Admission(writer, request.app.state.library, settings)
    finally:
        watcher.cancel()
        queue.leave(ticket)


Admitted = Annotated[Admission, fastapi.Depends(_admit)]


def event_stream(chunks: Iterator[dict[str, Any]]) -> EventSourceResponse:
    """Send chunks as OpenAI does. The status has gone out by then, so a failure becomes the last chunk."""

    def events() -> Iterator[str]:
        try:
            yield from map(json.dumps, chunks)
        except Exception as error:
            yield json.dumps(as_api_error(error).body())
        yield "[DONE]"

    return EventSourceResponse(events(), sep="\n")
