"""OpenAI's two routes that write: chat completions and text completions."""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from penname.engines.base import Prompt
from penname.server.admission import Admission, Admitted, event_stream
from penname.server.errors import ApiError
from penname.server.schemas import MAX_CHOICES, ChatBody, ChoicesBody, CompletionBody
from penname.writer import Output

router = APIRouter()

Json = dict[str, Any]


@router.post("/v1/chat/completions")
def chat_completions(body: ChatBody, admitted: Admitted) -> Response:
    """Answer a chat in a style."""
    messages = [message.plain() for message in body.messages]
    return _Completion(admitted, body, [messages], body.max_completion_tokens or body.max_tokens).response()


@router.post("/v1/completions")
def completions(body: CompletionBody, admitted: Admitted) -> Response:
    """Continue a text in a style, with no chat template and no priming."""
    prompts = [body.prompt] if isinstance(body.prompt, str) else body.prompt
    if len(prompts) * body.n > MAX_CHOICES:
        raise ApiError(
            400, f"The prompts times n are over the limit of {MAX_CHOICES}. Send fewer.", param="n"
        )
    return _Completion(admitted, body, prompts, body.max_tokens).response()


class _Completion:
    """One request's replies, in OpenAI's words. Making it raises whatever the request can be refused for."""

    def __init__(
        self, admitted: Admission, body: ChoicesBody, prompts: Sequence[Prompt], max_tokens: int
    ) -> None:
        self._writer = admitted.writer
        self._body = body
        self._chat = isinstance(body, ChatBody)
        request = replace(admitted.request(body), stop=body.stops(), raw=not self._chat)
        samplings = [
            replace(request.sampling, max_tokens=max_tokens, seed=request.sampling.seed + choice)
            for choice in range(body.n)
        ]
        self._replies = [
            self._writer.prepare(replace(request, prompt=prompt, sampling=sampling))
            for prompt in prompts
            for sampling in samplings
        ]
        chat_object = "chat.completion.chunk" if body.stream else "chat.completion"
        self._head = {
            "id": f"{'chatcmpl' if self._chat else 'cmpl'}-{secrets.token_hex(12)}",
            "object": chat_object if self._chat else "text_completion",
            "created": int(time.time()),
            "model": body.model or self._writer.model,
        }

    def response(self) -> Response:
        return event_stream(self._chunks()) if self._body.stream else JSONResponse(self._whole())

    def _whole(self) -> Json:
        for _ in self._writer.run(self._replies):
            pass
        choices = [self._choice(index, out.text, out) for index, out in enumerate(self._outputs())]
        return {**self._head, "choices": choices, "usage": self._usage()}

    def _chunks(self) -> Iterator[Json]:
        with_usage = self._body.stream_options.include_usage
        for choice in self._growing_choices():
            yield {**self._head, "choices": [choice], **({"usage": None} if with_usage else {})}
        if with_usage:
            yield {**self._head, "choices": [], "usage": self._usage()}

    def _growing_choices(self) -> Iterator[Json]:
        if self._chat:
            for index in range(len(self._replies)):
                yield {**self._choice(index, ""), "delta": {"role": "assistant", "content": ""}}
        for index, text in self._writer.run(self._replies):
            if text:
                yield self._choice(index, text)
            if output := self._replies[index].output:
                yield self._choice(index, "", output)

    def _choice(self, index: int, text: str, ended: Output | None = None) -> Json:
        choice: Json = {"index": index, "logprobs": None, "finish_reason": ended and ended.finish_reason}
        if not self._chat:
            choice["text"] = text
        elif self._body.stream:
            choice["delta"] = {"content": text} if text else {}
        else:
            choice["message"] = {"role": "assistant", "content": text, "refusal": None}
        if ended and self._body.spans:
            choice["spans"] = [asdict(span) for span in ended.spans]
        return choice

    def _outputs(self) -> list[Output]:
        return [reply.output for reply in self._replies if reply.output]

    def _usage(self) -> Json:
        read = sum(output.prompt_tokens for output in self._outputs()[:: self._body.n])  # each prompt once
        written = sum(output.completion_tokens for output in self._outputs())
        return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
