"""Write one request's replies. Each route then tells them in its own API's words."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from penname.engines.base import Message, Prompt
from penname.server.admission import Admission
from penname.server.errors import ApiError, Json
from penname.server.schemas import Format, RepliesBody
from penname.writer import Output
from penname.writer.explanation import Span

_JSON_ORDER = "Reply with one JSON object and nothing else."


class Order(NamedTuple):
    """What each route asks for in words of its own."""

    prompts: Sequence[Prompt]
    max_tokens: int
    n: int = 1
    form: Format = Format()


class Piece(NamedTuple):
    """More of a reply's text, or its end."""

    reply: int
    text: str
    extras: Json  # the fields that are penname's own
    finish_reason: str | None = None


class Replies(NamedTuple):
    size: int  # how many they are
    pieces: Iterator[Piece]  # iterating writes them all. The last piece of each has no text
    stage: Callable[[], str]  # what is being done now, in a word. Any thread may ask
    usage: Callable[[], tuple[int, int]]  # the tokens read, with each prompt counted once, and those written

    def whole(self) -> list[Piece]:
        """Write them all, and return each as one piece."""
        told: list[list[Piece]] = [[] for _ in range(self.size)]
        for piece in self.pieces:
            told[piece.reply].append(piece)
        return [pieces[-1]._replace(text="".join(piece.text for piece in pieces)) for pieces in told]


def written(admitted: Admission, body: RepliesBody, order: Order) -> Replies:
    """A string is continued, and so is a chat that ends with the assistant's words. Others are answered."""
    meant: Json = body.model_dump(include={"reply_to", "keep_out", "brief"})
    request = replace(admitted.request(body, max_tokens=order.max_tokens), stop=body.stops(), **meant)
    prompts, as_json = order.prompts, order.form.type == "json_object"
    if as_json:
        request = replace(request, strength=0, brief=False)
        prompts = [_asking_for_json(prompt) for prompt in prompts if not isinstance(prompt, str)]
    explains = bool(body.spans) and not as_json
    live = explains and body.stream and body.spans == "live"
    asked = [replace(request, prompt=prompt, raw=isinstance(prompt, str)) for prompt in prompts]
    samplings = [replace(request.sampling, seed=request.sampling.seed + n) for n in range(order.n)]
    writing = admitted.writer.start([replace(each, sampling=drawn) for each in asked for drawn in samplings])

    def pieces() -> Iterator[Piece]:
        for index, text in writing:
            output = writing.outputs[index]
            if as_json:  # held back until it can be checked
                text = _json_object(output, writing.requests[index].chat, order.form) if output else ""
            if text:
                yield Piece(index, text, _spans(writing.spans(index, text)) if live else {})
            if output:
                spans = _spans(output.spans) if explains and not live else {}
                yield Piece(index, "", findings(output) | spans, output.finish_reason)

    def usage() -> tuple[int, int]:
        outputs = [output for output in writing.outputs if output]
        read = sum(output.prompt_tokens for output in outputs[:: order.n])
        return read, sum(output.completion_tokens for output in outputs)

    return Replies(len(writing.requests), pieces(), lambda: writing.stage, usage)


def findings(output: Output) -> Json:
    """What a finished reply says of itself."""
    own = {name: getattr(output, name) for name in ("seed", "strength", "missing", "added")}
    return own | {"brief": output.brief.to_dict()}


def _spans(spans: list[Span]) -> Json:
    return {"spans": [asdict(span) for span in spans]}


def _asking_for_json(chat: list[Message]) -> list[Message]:
    last = next((each for each in reversed(chat) if each["role"] != "assistant"), None)
    return [
        {**each, "content": f"{each['content']}\n\n{_JSON_ORDER}"} if each is last else each for each in chat
    ]


def _json_object(output: Output, chat: list[Message], form: Format) -> str:
    """The object, or the rest of one that the chat began, with nothing around it. One cut short stays so."""
    begun = chat[-1]["content"] if chat and chat[-1]["role"] == "assistant" else ""
    text = begun + output.text
    start = max(text.find("{"), 0)
    try:
        found, end = json.JSONDecoder().raw_decode(text, start)
    except (ValueError, RecursionError):
        found, end = None, len(text)
    if isinstance(found, dict) or output.finish_reason == "length":
        return text[max(start, len(begun)) : end]
    raise ApiError(
        400,
        f"The model did not write the JSON object that {form.param} asks for. "
        "Try again, show it an example, or serve a larger model.",
        param=form.param,
        code="json_validate_failed",
    )
