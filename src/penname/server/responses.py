"""OpenAI's Responses API, for text. No chat is kept, so a client sends the whole of it each time."""

import secrets
import threading
import time
from collections.abc import Iterator

from cachetools import TTLCache
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from penname.server.admission import Admitted
from penname.server.errors import ApiError, Json
from penname.server.history import ChatMessage, ItemReference, plain_turns
from penname.server.replies import Order, Piece, Replies
from penname.server.rewrite import replies_to
from penname.server.schemas import ResponsesBody
from penname.server.streaming import named_stream

router = APIRouter()

# The texts of the last hour's replies, by their ids, which nobody can guess. They stay in memory.
_recent: TTLCache[str, str] = TTLCache(20_000_000, ttl=3600, getsizeof=lambda text: len(text) + 200)
_lock = threading.Lock()


@router.post("/v1/responses")
def responses(body: ResponsesBody, admitted: Admitted) -> Response:
    """Answer a chat in a style."""
    orders = [ChatMessage(role="system", content=body.instructions)] if body.instructions else []
    said = [ChatMessage(role="user", content=body.input)] if isinstance(body.input, str) else body.input
    chat = plain_turns(
        [*orders, *(_recalled(each) if isinstance(each, ItemReference) else each for each in said)]
    )
    replies = replies_to(admitted, body, Order([chat], body.max_output_tokens, form=body.text.format))
    answer = _Response(body, replies, body.model or admitted.writer.model)
    if body.stream:
        return named_stream(({"type": kind, **fields} for kind, fields in answer.events()), replies.stage)
    return JSONResponse(answer.ended(*replies.whole()))


def _recalled(item: ItemReference) -> ChatMessage:
    with _lock:
        text = _recent.get(item.id)
    if text is None:
        remedy = 'Send its text in place of the item_reference, as a client does with "store": false.'
        raise ApiError(400, f"The server no longer has the reply {item.id!r:.80}. {remedy}", param="input")
    return ChatMessage(role="assistant", content=text)


class _Response:
    """One reply, in OpenAI's words: a response that holds one message, which holds one text."""

    def __init__(self, body: ResponsesBody, replies: Replies, model: str) -> None:
        self._replies, self._stores = replies, body.store
        self._message: Json = {
            "id": f"msg_{secrets.token_hex(12)}",
            "type": "message",
            "role": "assistant",
            "status": "in_progress",
            "content": [],
        }
        self._begun = {
            "id": f"resp_{secrets.token_hex(12)}",
            "object": "response",
            "created_at": int(time.time()),
            "model": model,
            "status": "in_progress",
            "error": None,
            "incomplete_details": None,
            "instructions": body.instructions,
            "max_output_tokens": body.max_output_tokens,
            "text": body.text.model_dump(),
            "output": [],
            "usage": None,
            "store": False,
            "tools": [],
            "tool_choice": "none",
            "parallel_tool_calls": False,
        }

    def ended(self, reply: Piece) -> Json:
        if self._stores:
            with _lock:
                _recent[self._message["id"]] = reply.text
        cut = reply.finish_reason == "length"
        status = "incomplete" if cut else "completed"
        read, written = self._replies.usage()
        return self._begun | {
            "status": status,
            "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
            "output": [self._message | {"status": status, "content": [_part(reply.text) | reply.extras]}],
            "usage": {
                "input_tokens": read,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": written,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": read + written,
            },
        }

    def events(self) -> Iterator[tuple[str, Json]]:
        place = {"item_id": self._message["id"], "output_index": 0, "content_index": 0}
        yield "response.created", {"response": self._begun}
        yield "response.in_progress", {"response": self._begun}
        yield "response.output_item.added", {"output_index": 0, "item": self._message}
        yield "response.content_part.added", {**place, "part": _part("")}
        text = ""
        for piece in self._replies.pieces:
            text += piece.text
            if piece.text:
                yield "response.output_text.delta", {**place, "delta": piece.text, "logprobs": []}
        ended = self.ended(piece._replace(text=text))
        [message] = ended["output"]
        yield "response.output_text.done", {**place, "text": text, "logprobs": []}
        yield "response.content_part.done", {**place, "part": message["content"][0]}
        yield "response.output_item.done", {"output_index": 0, "item": message}
        yield f"response.{ended['status']}", {"response": ended}


def _part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}
