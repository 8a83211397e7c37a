"""Send an answer as server-sent events. The status has gone out by then, so a failure is the last event."""

import json
from collections.abc import Callable, Iterator
from itertools import chain

from sse_starlette import EventSourceResponse, ServerSentEvent

from penname.server.errors import Json, as_api_error

Stage = Callable[[], str]


def chunk_stream(chunks: Iterator[Json], stage: Stage) -> EventSourceResponse:
    """As OpenAI sends a completion."""
    return _kept_alive(chain(map(json.dumps, _or_failure(chunks, dict)), ["[DONE]"]), stage)


def named_stream(events: Iterator[Json], stage: Stage) -> EventSourceResponse:
    """As OpenAI sends a response: each event has a type and a number."""
    # Some clients look for an error's fields in the event itself, and some under its `error`.
    told = _or_failure(events, lambda body: body["error"] | body | {"type": "error"})
    numbered = (each | {"sequence_number": number} for number, each in enumerate(told))
    return _kept_alive(({"event": each["type"], "data": json.dumps(each)} for each in numbered), stage)


def _kept_alive(events: Iterator[str | Json], stage: Stage) -> EventSourceResponse:
    """No text is sent until it has been checked, so each second a comment says what is being done."""
    return EventSourceResponse(
        events, sep="\n", ping=1, ping_message_factory=lambda: ServerSentEvent(comment=stage(), sep="\n")
    )


def _or_failure(events: Iterator[Json], as_event: Callable[[Json], Json]) -> Iterator[Json]:
    try:
        yield from events
    except Exception as error:
        yield as_event(as_api_error(error).body())
