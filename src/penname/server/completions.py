"""OpenAI's chat completions and text completions."""

import secrets
import time
from collections.abc import Iterator

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from penname.server.admission import Admission, Admitted
from penname.server.errors import ApiError, Json
from penname.server.history import plain_turns
from penname.server.replies import Order, Piece, Replies
from penname.server.rewrite import replies_to
from penname.server.schemas import MAX_CHOICES, ChatBody, ChoicesBody, CompletionBody
from penname.server.streaming import chunk_stream

router = APIRouter()


@router.post("/v1/chat/completions")
def chat_completions(body: ChatBody, admitted: Admitted) -> Response:
    """Answer a chat in a style."""
    limit = body.max_completion_tokens or body.max_tokens
    return _answer(admitted, body, Order([plain_turns(body.messages)], limit, body.n, body.response_format))


@router.post("/v1/completions")
def completions(body: CompletionBody, admitted: Admitted) -> Response:
    """Continue a text in a style, with no chat template and no priming."""
    prompts = [body.prompt] if isinstance(body.prompt, str) else body.prompt
    if len(prompts) * body.n > MAX_CHOICES:
        raise ApiError(
            400, f"The prompts times n are over the limit of {MAX_CHOICES}. Send fewer.", param="n"
        )
    return _answer(admitted, body, Order(prompts, body.max_tokens, body.n))


def _answer(admitted: Admission, body: ChoicesBody, order: Order) -> Response:
    replies, chat = replies_to(admitted, body, order), isinstance(body, ChatBody)
    chat_object = "chat.completion.chunk" if body.stream else "chat.completion"
    head = {
        "id": f"{'chatcmpl' if chat else 'cmpl'}-{secrets.token_hex(12)}",
        "object": chat_object if chat else "text_completion",
        "created": int(time.time()),
        "model": body.model or admitted.writer.model,
    }
    if body.stream:
        return chunk_stream((head | chunk for chunk in _chunks(body, replies)), replies.stage)
    choices = [_choice(body, reply) for reply in replies.whole()]
    return JSONResponse({**head, "choices": choices, "usage": _usage(replies)})


def _chunks(body: ChoicesBody, replies: Replies) -> Iterator[Json]:
    usage = {"usage": None} if body.stream_options.include_usage else {}
    for index in range(replies.size if isinstance(body, ChatBody) else 0):
        opening = _choice(body, Piece(index, "", {})) | {"delta": {"role": "assistant", "content": ""}}
        yield {"choices": [opening], **usage}
    for piece in replies.pieces:
        yield {"choices": [_choice(body, piece)], **usage}
    if usage:
        yield {"choices": [], "usage": _usage(replies)}


def _choice(body: ChoicesBody, piece: Piece) -> Json:
    choice: Json = {"index": piece.reply, "logprobs": None, "finish_reason": piece.finish_reason}
    if not isinstance(body, ChatBody):
        choice["text"] = piece.text
    elif body.stream:
        choice["delta"] = {"content": piece.text} if piece.text else {}
    else:
        choice["message"] = {"role": "assistant", "content": piece.text, "refusal": None}
    return choice | piece.extras


def _usage(replies: Replies) -> Json:
    read, written = replies.usage()
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
