"""Write one request's replies. Each route then tells them in its own API's words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from penname.engines.base import Message, Prompt
from penname.server.admission import Admission
from penname.server.errors import ApiError, Json
from penname.server.schemas import Format, RepliesBody
from penname.writer import Output
from penname.writer.explanation import Span

_JSON_ORDER = "Reply with one JSON object and nothing else."


class Piece(NamedTuple):
    """More of a reply's text, or its end."""

    reply: int
    text: str
    extras: Json  # the fields that are penname's own
    finish_reason: str | None = None


class Replies:
    """Making it raises whatever the request can be refused for. A string is continued, a chat answered."""

    def __init__(
        self,
        admitted: Admission,
        body: RepliesBody,
        prompts: Sequence[Prompt],
        *,
        max_tokens: int,
        n: int = 1,
        form: Format | None = None,
    ) -> None:
        self.model = body.model or admitted.writer.model
        self._n = n
        self._json = form if form and form.type == "json_object" else None
        self._explains = bool(body.spans) and not self._json
        self._live = self._explains and body.stream and body.spans == "live"
        request = replace(admitted.request(body, max_tokens=max_tokens), stop=body.stops())
        if self._json:
            request = replace(request, strength=0)
            prompts = [_asking_for_json(prompt) for prompt in prompts if not isinstance(prompt, str)]
        samplings = [replace(request.sampling, seed=request.sampling.seed + choice) for choice in range(n)]
        self._writing = admitted.writer.start(
            [
                replace(request, prompt=prompt, sampling=sampling, raw=isinstance(prompt, str))
                for prompt in prompts
                for sampling in samplings
            ]
        )

    def __len__(self) -> int:
        return len(self._writing.outputs)

    def pieces(self) -> Iterator[Piece]:
        """Write them all as one batch. The last piece of each has no text."""
        for index, text in self._writing:
            output = self._writing.outputs[index]
            if self._json:  # held back until it can be checked
                text = _json_object(output, self._json) if output else ""
            if text:
                yield Piece(index, text, _spans(self._writing.spans(index, text)) if self._live else {})
            if output:
                yield Piece(index, "", self._extras(output), output.finish_reason)

    def whole(self) -> list[Piece]:
        """Write them all, and return each as one piece."""
        told: list[list[Piece]] = [[] for _ in self._writing.outputs]
        for piece in self.pieces():
            told[piece.reply].append(piece)
        return [pieces[-1]._replace(text="".join(piece.text for piece in pieces)) for pieces in told]

    def usage(self) -> tuple[int, int]:
        """The tokens read, with each prompt counted once, and the tokens written."""
        outputs = [output for output in self._writing.outputs if output]
        read = sum(output.prompt_tokens for output in outputs[:: self._n])
        return read, sum(output.completion_tokens for output in outputs)

    def _extras(self, output: Output) -> Json:
        spans = _spans(output.spans) if self._explains and not self._live else {}
        return {"missing": output.missing, **spans}


def _spans(spans: list[Span]) -> Json:
    return {"spans": [asdict(span) for span in spans]}


def _asking_for_json(chat: list[Message]) -> list[Message]:
    return [*chat[:-1], *({**last, "content": f"{last['content']}\n\n{_JSON_ORDER}"} for last in chat[-1:])]


def _json_object(output: Output, form: Format) -> str:
    """The object, without any words or fence around it. As at OpenAI, one that was cut short stays so."""
    text = output.text[max(output.text.find("{"), 0) :]
    try:
        found, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        found, end = None, 0
    if isinstance(found, dict):
        return text[:end]
    if output.finish_reason == "length":
        return text
    raise ApiError(
        400,
        f"The model did not write the JSON object that {form.param} asks for. "
        "Try again, show it an example, or serve a larger model.",
        param=form.param,
        code="json_validate_failed",
    )
