"""OpenAI's chat completions and text completions."""

import secrets
import time
from collections.abc import Iterator

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from penname.server.admission import Admitted
from penname.server.errors import ApiError
from penname.server.history import plain_turns
from penname.server.replies import Json, Piece, Replies
from penname.server.schemas import MAX_CHOICES, ChatBody, ChoicesBody, CompletionBody
from penname.server.streaming import chunk_stream

router = APIRouter()


@router.post("/v1/chat/completions")
def chat_completions(body: ChatBody, admitted: Admitted) -> Response:
    """Answer a chat in a style."""
    chat, limit = plain_turns(body.messages), body.max_completion_tokens or body.max_tokens
    replies = Replies(admitted, body, [chat], max_tokens=limit, n=body.n, form=body.response_format)
    return _Completion(body, replies).response()


@router.post("/v1/completions")
def completions(body: CompletionBody, admitted: Admitted) -> Response:
    """Continue a text in a style, with no chat template and no priming."""
    prompts = [body.prompt] if isinstance(body.prompt, str) else body.prompt
    if len(prompts) * body.n > MAX_CHOICES:
        raise ApiError(
            400, f"The prompts times n are over the limit of {MAX_CHOICES}. Send fewer.", param="n"
        )
    replies = Replies(admitted, body, prompts, max_tokens=body.max_tokens, n=body.n)
    return _Completion(body, replies).response()


class _Completion:
    """One request's replies, in OpenAI's words."""

    def __init__(self, body: ChoicesBody, replies: Replies) -> None:
        self._body = body
        self._replies = replies
        self._chat = isinstance(body, ChatBody)
        chat_object = "chat.completion.chunk" if body.stream else "chat.completion"
        self._head = {
            "id": f"{'chatcmpl' if self._chat else 'cmpl'}-{secrets.token_hex(12)}",
            "object": chat_object if self._chat else "text_completion",
            "created": int(time.time()),
            "model": replies.model,
        }

    def response(self) -> Response:
        if self._body.stream:
            return chunk_stream(self._chunks())
        choices = [self._choice(reply) for reply in self._replies.whole()]
        return JSONResponse({**self._head, "choices": choices, "usage": self._usage()})

    def _chunks(self) -> Iterator[Json]:
        with_usage = self._body.stream_options.include_usage
        for choice in self._growing_choices():
            yield {**self._head, "choices": [choice], **({"usage": None} if with_usage else {})}
        if with_usage:
            yield {**self._head, "choices": [], "usage": self._usage()}

    def _growing_choices(self) -> Iterator[Json]:
        if self._chat:
            for index in range(len(self._replies)):
                yield {**self._choice(Piece(index, "", {})), "delta": {"role": "assistant", "content": ""}}
        yield from map(self._choice, self._replies.pieces())

    def _choice(self, piece: Piece) -> Json:
        choice: Json = {"index": piece.reply, "logprobs": None, "finish_reason": piece.finish_reason}
        if not self._chat:
            choice["text"] = piece.text
        elif self._body.stream:
            choice["delta"] = {"content": piece.text} if piece.text else {}
        else:
            choice["message"] = {"role": "assistant", "content": piece.text, "refusal": None}
        return choice | piece.extras

    def _usage(self) -> Json:
        read, written = self._replies.usage()
        return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
