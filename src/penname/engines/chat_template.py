"""Turn a chat into a prompt's text with a model's Jinja template. Every engine uses this."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from time import strftime
from typing import NoReturn

from jinja2 import Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from penname.engines.base import Message
from penname.engines.reasoning import SWITCHES, without_reasoning
from penname.errors import ModelError, SettingError, first_line

_OPENING_TURN = "Begin."  # for a chat that the assistant opens, where the template wants the user to


class ChatTemplate:
    def __init__(self, source: str, special_tokens: Mapping[str, str]) -> None:
        """special_tokens: the text of each by its name, such as `bos_token` and `eos_token`."""
        self._source = source
        self._special_tokens = special_tokens

    def render(self, messages: list[Message]) -> str:
        """The text up to where the reply starts, past any reasoning. Tokenize it with nothing added."""
        messages = self._fitted(messages)
        try:
            text = self._fill(messages)
            switched_off = text != self._fill(messages, reasons=True)
        except _Refusal as refusal:
            raise SettingError(
                f"The model's chat template refuses these messages: {first_line(refusal)}. "
                "Use the roles system, user and assistant, and end with the user's turn."
            ) from refusal
        return without_reasoning(text, self._source, switched_off=switched_off)

    def needs_help(self, messages: list[Message]) -> bool:
        """Whether the template alone would refuse or drop a message, or let the model reason."""
        return not self._takes(messages) or self.render(messages) != self._fill(messages)

    def _fitted(self, messages: list[Message]) -> list[Message]:
        """The chat with the fewest changes that get all of it through the template."""
        changed = (_alternating(messages, system=system) for system in (True, False))
        return messages if self._takes(messages) else next(filter(self._takes, changed), messages)

    def _takes(self, messages: list[Message]) -> bool:
        """Templates may edit a message, so numbers stand in for them to show whether one is left out."""
        numbered = [{**each, "content": f"(message {index})"} for index, each in enumerate(messages)]
        try:
            shown = set(re.findall(r"\(message \d+\)", self._fill(numbered)))
        except _Refusal:
            return False
        return all(each["content"] in shown for each in numbered)

    def _fill(self, messages: list[Message], *, reasons: bool = False) -> str:
        try:
            return _compiled(self._source).render(
                self._special_tokens,
                messages=messages,
                tools=None,
                documents=None,
                add_generation_prompt=True,
                **dict.fromkeys(SWITCHES, reasons),
            )
        except _Refusal:
            raise
        except Exception as error:  # a template can fail in any way that Python can
            raise ModelError(
                f"Cannot use the chat template of this model: {first_line(error)}. "
                "Get another copy of the model, or write with raw prompts."
            ) from error


def _alternating(messages: list[Message], *, system: bool) -> list[Message]:
    """The user and the assistant in turn, the user first; before them one system message, if `system`."""
    turns: list[tuple[str, list[str]]] = []
    for each in messages:
        role = each["role"]
        opens = system and role in ("system", "developer") and (not turns or turns[-1][0] == "system")
        role = "system" if opens else "assistant" if role == "assistant" else "user"
        if role == "assistant" and (not turns or turns[-1][0] == "system"):
            turns.append(("user", [_OPENING_TURN]))
        if not turns or turns[-1][0] != role:
            turns.append((role, []))
        turns[-1][1].append(each["content"])
    return [{"role": role, "content": "\n\n".join(texts)} for role, texts in turns]


@lru_cache(maxsize=8)
def _compiled(source: str) -> Template:
    # A template is code from a downloaded file, hence the sandbox. The rest is as in transformers.
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    jinja.globals.update(raise_exception=_refuse, strftime_now=strftime)
    jinja.filters["tojson"] = lambda value, **form: json.dumps(value, **{"ensure_ascii": False} | form)
    # A `generation` block only marks text for training, and an empty `with` does as little.
    return jinja.from_string(re.sub(r"(\{%[-+]?\s*(?:end)?)generation\b", r"\1with", source))


class _Refusal(Exception):
    """The template will not take these messages."""


def _refuse(message: str) -> NoReturn:
    raise _Refusal(message)
