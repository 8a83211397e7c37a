"""A chat's history as the two chat APIs send it, and as the plain turns that the library takes."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, model_validator

from penname.engines.base import Message
from penname.server.errors import ApiError
from penname.server.unsupported import unsupported

_TEXT_TYPES = ("text", "input_text", "output_text")


class TextPart(BaseModel):
    type: Literal[_TEXT_TYPES]  # type: ignore[valid-type]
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

    @model_validator(mode="before")
    @classmethod
    def _text_only(cls, message: Any) -> Any:
        return _checked(message, "messages")

    def text(self) -> str:
        parts = self.content or ""
        return parts if isinstance(parts, str) else "\n".join(part.text for part in parts)

    def calls(self) -> list[ToolCall]:
        return [ToolCall(function=self.function_call)] if self.function_call else self.tool_calls or []


class InputItem(ChatMessage):
    """A message of the Responses API, where a tool's call and its result are items of their own."""

    @model_validator(mode="before")
    @classmethod
    def _text_only(cls, item: Any) -> Any:
        kind = item.get("type") if isinstance(item, dict) else None
        if kind == "function_call":
            return {"role": "assistant", "tool_calls": [{"id": item.get("call_id"), "function": item}]}
        if kind == "function_call_output":
            item = {"role": "tool", "tool_call_id": item.get("call_id"), "content": item.get("output")}
        elif kind == "reasoning":  # another model's, from earlier in the chat
            return {"role": "assistant"}
        elif kind not in (None, "message"):
            raise unsupported(f"input of the type {kind!r:.80}", "input", "Send messages.")
        return _checked(item, "input")


def _checked(message: Any, param: str) -> Any:
    if not isinstance(message, dict):
        return message
    if message.get("audio"):
        raise unsupported("'audio' in a message", param)
    content = message.get("content")
    if content is None and message.get("role") not in ("assistant", "tool", "function"):
        raise ApiError(400, "A message has no content. Add it, as a string.", param=param)
    for part in content if isinstance(content, list) else ():
        if isinstance(part, dict) and part.get("type", "text") not in _TEXT_TYPES:
            raise unsupported(f"content of the type {part['type']!r:.80}", param, "Send text.")
    return message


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
