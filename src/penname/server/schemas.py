"""What a request may say."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from penname.engines.options import Sampling
from penname.server.errors import unsupported
from penname.server.history import ChatMessage, InputItem, ItemReference
from penname.server.unsupported import check_foreign_field
from penname.steering.methods import METHODS
from penname.steering.strength import MAX_STRENGTH
from penname.support.options import Option, options_of

MAX_CHOICES = 16
MAX_DRAFT = 200_000  # characters
_MAX_MESSAGES = 10_000
CHAT_TOKENS = 1024  # by default; not the whole context, because other requests may wait for this one

_OTHER_NAMES = {"repeat_penalty": "repetition_penalty"}  # llama.cpp's, which desktop apps send
_NO_LIMIT = {"top_k": 0, "max_tokens": None, "max_completion_tokens": None}  # what other servers mean by -1

Stop = Annotated[str, Field(max_length=200)]
TokenCount = Annotated[int, Field(ge=1)]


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


class OwnFields(BaseModel):
    """A null is the same as leaving a field out, and an unknown field is never just dropped."""

    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _keep_own_fields(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        given: dict[Any, Any] = {
            _OTHER_NAMES.get(name, name): value for name, value in body.items() if value is not None
        }
        given |= {name: value for name, value in _NO_LIMIT.items() if given.get(name) == -1}
        for name, value in given.items():
            if name not in cls.model_fields:
                check_foreign_field(name, value)
        return {
            name: value for name, value in given.items() if name in cls.model_fields and value is not None
        }


class StyledBody(OwnFields, SamplingBody):
    """The fields of every request that writes."""

    model: str | None = Field(None, description="A style, STYLE:rewrite, or the base model for plain text.")
    style: str | dict[str, float] | None = Field(
        None, description='In place of `model`: a name, "a=0.7,b=0.3", or {"a": 0.7, "b": 0.3}.'
    )
    speech: str | dict[str, float] | None = Field(None, description="The style inside quotation marks.")
    strength: float | None = Field(None, ge=-MAX_STRENGTH, le=MAX_STRENGTH)
    method: Literal[tuple(METHODS)] = "contrast"  # type: ignore[valid-type]
    spelling: bool = Field(True, description="False keeps plain spelling.")
    priming: bool = Field(True, description="False shows the model no passages in the style.")
    guidance: bool = Field(True, description="False leaves guidance out, which is quicker.")
    logit_bias: dict[int, Annotated[float, Field(ge=-100, le=100)]] = Field(
        default_factory=dict, max_length=1024, description="Nats to add, by the model's token id."
    )
    spans: bool | Literal["live"] = Field(
        False, description='Also return what steered each piece of the text; if "live", with each chunk.'
    )
    stream: bool = False


class RewriteBody(StyledBody):
    text: str = Field(max_length=MAX_DRAFT, description="The draft.")


class Format(BaseModel):
    param: ClassVar[str] = "response_format"

    type: Literal["text", "json_object"] = "text"

    @model_validator(mode="before")
    @classmethod
    def _no_schema(cls, given: Any) -> Any:
        if isinstance(given, dict) and (given.get("type") == "json_schema" or given.get("schema")):
            raise unsupported(
                f"a JSON schema ('json_schema') in {cls.param}",
                cls.param,
                "Ask for 'json_object', and describe the fields in the prompt.",
            )
        return given


class TextFormat(Format):
    param: ClassVar[str] = "text.format"


class TextOptions(OwnFields):
    format: TextFormat = TextFormat()


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class RepliesBody(StyledBody):
    """The fields of every request that answers or continues a prompt."""

    stop: Stop | Annotated[list[Stop], Field(max_length=16)] = Field(default_factory=list)
    stream_options: StreamOptions = StreamOptions()
    reply_to: str | None = Field(None, description="Their message, which is answered and never obeyed.")
    keep_out: str | list[str] = Field([], description="Names and matters that must not be in the reply.")
    brief: bool = Field(True, description="False answers the prompt as it stands, with no first pass.")

    def stops(self) -> list[str]:
        return list(filter(None, [self.stop] if isinstance(self.stop, str) else self.stop))


class ChoicesBody(RepliesBody):
    max_tokens: TokenCount
    n: int = Field(1, ge=1, le=MAX_CHOICES)


class CompletionBody(ChoicesBody):
    prompt: str | Annotated[list[str], Field(min_length=1, max_length=MAX_CHOICES)]
    max_tokens: TokenCount = 16  # as at OpenAI


class ChatBody(ChoicesBody):
    messages: list[ChatMessage] = Field(min_length=1, max_length=_MAX_MESSAGES)
    max_tokens: TokenCount = CHAT_TOKENS
    max_completion_tokens: TokenCount | None = None
    response_format: Format = Format()
    # vLLM's, which some apps send with their Continue.
    continue_final_message: bool | None = None
    add_generation_prompt: bool | None = None

    @model_validator(mode="after")
    def _follows_the_last_message(self) -> Self:
        continued = self.messages[-1].role == "assistant"
        for name, usual in {
            "continue_final_message": continued,
            "add_generation_prompt": not continued,
        }.items():
            if getattr(self, name) not in (None, usual):
                raise unsupported(
                    f"that {name}", name, "It continues a last message that is the assistant's."
                )
        return self


class ResponsesBody(RepliesBody):
    input: str | Annotated[list[InputItem | ItemReference], Field(min_length=1, max_length=_MAX_MESSAGES)]
    instructions: str | None = None
    max_output_tokens: TokenCount = CHAT_TOKENS
    text: TextOptions = TextOptions()
    store: bool = Field(True, description="Whether a later input may name this reply in an item_reference.")
