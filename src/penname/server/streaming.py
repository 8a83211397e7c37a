"""Send an answer as server-sent events. The status has gone out by then, so a failure is the last event."""

import json
from collections.abc import Callable, Iterator
from itertools import chain

from sse_starlette import EventSourceResponse

from penname.server.errors import Json, as_api_error


def chunk_stream(chunks: Iterator[Json]) -> EventSourceResponse:
    """As OpenAI sends a completion."""
    return EventSourceResponse(chain(map(json.dumps, _or_failure(chunks, dict)), ["[DONE]"]), sep="\n")


def named_stream(events: Iterator[Json]) -> EventSourceResponse:
    """As OpenAI sends a response: each event has a type and a number."""
    # Some clients look for an error's fields in the event itself, and some under its `error`.
    told = enumerate(_or_failure(events, lambda body: body["error"] | body | {"type": "error"}))
    numbered = (
        {"event": each["type"], "data": json.dumps(each | {"sequence_number": n})} for n, each in told
    )
    return EventSourceResponse(numbered, sep="\n")


def _or_failure(events: Iterator[Json], as_event: Callable[[Json], Json]) -> Iterator[Json]:
    try:
        yield from events
    except Exception as error:
        yield as_event(as_api_error(error).body())
