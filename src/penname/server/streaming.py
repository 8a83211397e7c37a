"""Send an answer as server-sent events. The status has gone out by then, so a failure is the last event."""

import json
from collections.abc import Iterator
from typing import Any

from sse_starlette import EventSourceResponse

from penname.server.errors import as_api_error

Json = dict[str, Any]


def chunk_stream(chunks: Iterator[Json]) -> EventSourceResponse:
    """As OpenAI sends a completion."""

    def events() -> Iterator[str]:
        try:
            yield from map(json.dumps, chunks)
        except Exception as error:
            yield json.dumps(as_api_error(error).body())
        yield "[DONE]"

    return EventSourceResponse(events(), sep="\n")


def named_stream(events: Iterator[tuple[str, Json]]) -> EventSourceResponse:
    """As OpenAI sends a response: each event has a type and a number."""

    def or_failure() -> Iterator[tuple[str, Json]]:
        try:
            yield from events
        except Exception as error:
            body = as_api_error(error).body()
            yield "error", body["error"] | body  # some clients look in each place

    numbered = (
        {"event": kind, "data": json.dumps({**fields, "type": kind, "sequence_number": number})}
        for number, (kind, fields) in enumerate(or_failure())
    )
    return EventSourceResponse(numbered, sep="\n")
