"""A chat's history as the two chat APIs send it, and as the plain turns that the library takes."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from penname.engines.base import Message


class TextPart(BaseModel):
    type: Literal["text", "input_text", "output_text"]
    text: str


class Function(BaseModel):
    name: str = "a tool"
    arguments: str = ""


class ToolCall(BaseModel):
    id: str | None = None
    function: Function = Function()


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[TextPart] | None = None
    tool_calls: list[ToolCall] | None = None
    function_call: Function | None = None
    tool_call_id: str | None = None
    audio: Literal[None] = None

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if self.content is None and self.role in ("system", "developer", "user"):
            raise ValueError("a message has no content. Add it, as a string")
        return self

    def text(self) -> str:
        parts = self.content or ""
        return parts if isinstance(parts, str) else "\n".join(part.text for part in parts)

    def calls(self) -> list[ToolCall]:
        return [ToolCall(function=self.function_call)] if self.function_call else self.tool_calls or []


class InputItem(ChatMessage):
    """A message of the Responses API, where a tool's call and its result are items of their own."""

    type: Literal["message", None] = None

    @model_validator(mode="before")
    @classmethod
    def _as_message(cls, item: Any) -> Any:
        kind = item.get("type") if isinstance(item, dict) else None
        if kind == "function_call":
            return {"role": "assistant", "tool_calls": [{"id": item.get("call_id"), "function": item}]}
        if kind == "function_call_output":
            return {"role": "tool", "tool_call_id": item.get("call_id"), "content": item.get("output")}
        return {"role": "assistant"} if kind == "reasoning" else item  # another model's, from earlier on


class ItemReference(BaseModel):
    """Stands for an earlier reply, as the AI SDK sends it."""

    type: Literal["item_reference"]
    id: str


def plain_turns(messages: Iterable[ChatMessage]) -> list[Message]:
    """System, user and assistant turns.

    A tool's call is told with its result, after the user's words. In its own turn, a model would imitate it.
    """
    turns: list[tuple[str, list[str]]] = []
    called: dict[str | None, Function] = {}
    for message in messages:
        called |= {call.id: call.function for call in message.calls()}
        if message.role in ("tool", "function"):
            if not turns or turns[-1][0] != "user":
                turns.append(("user", []))
            function = called.pop(message.tool_call_id, Function())
            arguments = f"({function.arguments})" if function.arguments else ""
            turns[-1][1].append(f"Result of {function.name}{arguments}:\n{message.text()}")
        elif message.text() or message.role != "assistant":
            turns.append(("system" if message.role == "developer" else message.role, [message.text()]))
    return [{"role": role, "content": "\n\n".join(texts)} for role, texts in turns]
