"""What a request may say. A field that penname cannot honour is refused by name, never dropped."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from penname.engines.options import Sampling
from penname.server.errors import ApiError
from penname.steering.bias import MAX_STRENGTH
from penname.steering.methods import METHODS
from penname.support.options import Option, options_of

MAX_CHOICES = 16
MAX_DRAFT = 200_000  # characters

# These do not change the text, so any value will do.
_IGNORED = {
    "user",
    "metadata",
    "service_tier",
    "parallel_tool_calls",
    "prompt_cache_key",
    "safety_identifier",
}
# These are not supported, but chat apps send them with values that ask for nothing.
_NEUTRAL: dict[str, tuple[Any, ...]] = {
    "best_of": (1,),
    "echo": (False,),
    "function_call": ("none", "auto"),
    "functions": ([],),
    "logit_bias": ({},),
    "modalities": (["text"],),
    "reasoning_effort": ("none",),
    "response_format": ({"type": "text"},),
    "store": (False,),
    "suffix": ("",),
    "tool_choice": ("none", "auto"),
    "tools": ([],),
    "top_logprobs": (0,),
}

Stop = Annotated[str, Field(max_length=200)]
TokenCount = Annotated[int, Field(ge=1)]


def _asks_for_nothing(name: str, value: Any) -> bool:
    if name == "logprobs":  # 0 equals False, but asks for the chosen tokens' own
        return value is False
    return value in _NEUTRAL.get(name, ())


def _unsupported(what: str, param: str, remedy: str = "Leave it out.") -> ApiError:
    return ApiError(
        400, f"penname does not support {what}. {remedy}", param=param, code="unsupported_parameter"
    )


def _sampling_field(kind: Any, declared: Option) -> tuple[Any, Any]:
    low, high = max(declared.low, -(2**63)), min(declared.high, 2**63)
    return kind | None, Field(None, ge=low, le=high, description=declared.help)


# Each route has its own name and default for the length.
SAMPLING_FIELDS: dict[str, Any] = {
    each.name: _sampling_field(each.type, declared)
    for each, declared in options_of(Sampling)
    if each.name != "max_tokens"
}
SamplingBody: Any = create_model("SamplingBody", **SAMPLING_FIELDS)


class StyledBody(SamplingBody):
    """The fields of every request that writes. A null is the same as leaving the field out."""

    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    model: str | None = Field(None, description="A style's name, or the base model's for plain text.")
    style: str | dict[str, float] | None = Field(
        None, description='In place of `model`: a name, "a=0.7,b=0.3", or {"a": 0.7, "b": 0.3}.'
    )
    strength: float | None = Field(None, ge=-MAX_STRENGTH, le=MAX_STRENGTH)
    method: Literal[tuple(METHODS)] = "contrast"  # type: ignore[valid-type]
    spans: bool = Field(False, description="Also return what steered each piece of the text.")
    stream: bool = False

    @model_validator(mode="before")
    @classmethod
    def _keep_own_fields(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        given = {name: value for name, value in body.items() if value is not None and name not in _IGNORED}
        for name, value in given.items():
            if name not in cls.model_fields and not _asks_for_nothing(name, value):
                raise _unsupported(f"the parameter {name[:80]!r}", name[:80])
        return {name: value for name, value in given.items() if name in cls.model_fields}


class RewriteBody(StyledBody):
    text: str = Field(max_length=MAX_DRAFT, description="The draft.")


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChoicesBody(StyledBody):
    max_tokens: TokenCount
    n: int = Field(1, ge=1, le=MAX_CHOICES)
    stop: Stop | Annotated[list[Stop], Field(max_length=16)] = Field(default_factory=list)
    stream_options: StreamOptions = StreamOptions()

    def stops(self) -> list[str]:
        return list(filter(None, [self.stop] if isinstance(self.stop, str) else self.stop))


class CompletionBody(ChoicesBody):
    prompt: str | Annotated[list[str], Field(min_length=1, max_length=MAX_CHOICES)]
    max_tokens: TokenCount = 16  # as at OpenAI

    @model_validator(mode="before")
    @classmethod
    def _text_only(cls, body: Any) -> Any:
        prompt = body.get("prompt") if isinstance(body, dict) else None
        if isinstance(prompt, list) and any(isinstance(each, int | list) for each in prompt):
            raise _unsupported("token ids as the prompt", "prompt", "Send text.")
        return body


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: str | list[TextPart] | None = None

    @model_validator(mode="before")
    @classmethod
    def _text_only(cls, message: Any) -> Any:
        if not isinstance(message, dict):
            return message
        if message.get("role") in ("tool", "function"):
            raise _unsupported(f"the role {message['role']!r}", "messages", "Leave that message out.")
        for name in ("tool_calls", "function_call", "audio"):
            if message.get(name):
                raise _unsupported(f"{name!r} in a message", "messages")
        if message.get("content") is None and message.get("role") != "assistant":
            raise ApiError(400, "A message has no content. Add it, as a string.", param="messages")
        for part in message["content"] if isinstance(message.get("content"), list) else ():
            if isinstance(part, dict) and part.get("type", "text") != "text":
                raise _unsupported(f"content of the type {part['type']!r:.80}", "messages", "Send text.")
        return message

    def plain(self) -> dict[str, str]:
        parts = self.content or ""
        content = parts if isinstance(parts, str) else "\n".join(part.text for part in parts)
        return {"role": "system" if self.role == "developer" else self.role, "content": content}


class ChatBody(ChoicesBody):
    messages: list[ChatMessage] = Field(min_length=1, max_length=10_000)
    max_tokens: TokenCount = 1024  # not the whole context, because the next batch waits for this one
    max_completion_tokens: TokenCount | None = None
