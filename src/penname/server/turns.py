"""What the routes that write have in common: a turn at the engine, the library's request, and the stream."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import fastapi
from sse_starlette import EventSourceResponse

from penname.engines.base import Sampling
from penname.methods import Contrast
from penname.server import shelf
from penname.server.errors import as_api_error
from penname.server.queue import Ticket
from penname.server.schemas import StyledBody
from penname.server.settings import Settings
from penname.style import Blend, Style
from penname.writing import Request


@dataclass(frozen=True)
class Turn:
    engine: Ticket
    settings: Settings

    def request(self, body: StyledBody, *, temperature: float = Sampling.temperature) -> Request:
        """All of the library's request but its prompt and length. `temperature` is the route's default."""
        sampling = Sampling(
            seed=secrets.randbits(31) if body.seed is None else body.seed,
            temperature=temperature if body.temperature is None else body.temperature,
            top_p=Sampling.top_p if body.top_p is None else body.top_p,
            top_k=Sampling.top_k if body.top_k is None else body.top_k,
        )
        return Request(
            prompt="",
            style=self._style(body),
            strength=body.strength,
            method=Contrast(priming=self.settings.priming) if body.method == "contrast" else body.method,
            sampling=sampling,
            explain=body.spans,
        )

    def _style(self, body: StyledBody) -> Style | Blend | None:
        plain = body.model is None or body.model == self.engine.name
        named = None if plain else shelf.find(str(body.model), param="model")
        return named if body.style is None else shelf.blend(body.style)


async def _take_turn(request: fastapi.Request) -> AsyncIterator[Turn]:
    """Hold a place in the queue until the response is sent or the client hangs up."""
    queue, settings = request.app.state.queue, request.app.state.settings
    ticket = queue.enter()
    # A client can ask the model what it was shown. So where the sample needs a key, the library is to treat
    # prompts as leaving the machine, and by default keep the sample out of them.
    ticket.remote |= settings.keyed

    async def leave_on_hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        queue.leave(ticket)

    watcher = asyncio.create_task(leave_on_hang_up())
    try:
        yield Turn(ticket, settings)
    finally:
        watcher.cancel()
        queue.leave(ticket)


MyTurn = Annotated[Turn, fastapi.Depends(_take_turn)]


def event_stream(chunks: Iterator[dict[str, Any]]) -> EventSourceResponse:
    """Send chunks as OpenAI does. The status has gone out by then, so a failure becomes the last chunk."""

    def events() -> Iterator[str]:
        try:
            yield from map(json.dumps, chunks)
        except Exception as error:
            yield json.dumps(as_api_error(error).body())
        yield "[DONE]"

    return EventSourceResponse(events(), sep="\n")
