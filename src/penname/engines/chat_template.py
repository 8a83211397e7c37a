"""Turn a chat into a prompt's text with a model's Jinja template. Every engine uses this."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import NoReturn

from jinja2 import Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from penname.engines.base import Message
from penname.engines.reasoning import SWITCHES, TAGS, without_reasoning
from penname.errors import ModelError, SettingError, first_line

_OPENING_TURN = "Begin."  # for a chat that the assistant opens, where the template wants the user to
# What a template takes for today. The real date would change every prompt, and so every text, each day.
_TODAY = datetime(2026, 3, 10, 12)


class ChatTemplate:
    def __init__(self, source: str, special_tokens: Mapping[str, str]) -> None:
        """special_tokens: the text of each by its name, such as `bos_token` and `eos_token`."""
        self._source = source
        self._special_tokens = special_tokens

    def render(self, messages: list[Message]) -> str:
        """The text up to where the reply starts, past any reasoning. Tokenize it with nothing added.

        If the last message is the assistant's, the text ends with its content, so that the reply goes on.
        """
        *earlier, last = messages = self._fitted(messages)
        begun = last["content"] if last["role"] == "assistant" else None
        try:
            text = self._fill(messages if begun is None else earlier or [_said("user", _OPENING_TURN)])
        except _Refusal as refusal:
            raise SettingError(
                f"The model's chat template refuses these messages: {first_line(refusal)}. "
                "Use the roles system, user and assistant."
            ) from refusal
        gap = self._before_a_reply()
        if begun or gap.rstrip().endswith(tuple(TAGS.values())):
            text += gap
        return without_reasoning(text, self._source) + (begun or "")

    def needs_help(self, messages: list[Message]) -> bool:
        """Whether the template alone would refuse or drop a message, or not end where `render` does."""
        return not self._takes(messages) or self.render(messages) != self._fill(messages)

    def _before_a_reply(self) -> str:
        """What the template puts before an earlier reply but not a new one: a space, or empty reasoning."""
        asked = _said("user", "(asked)")
        try:
            new, earlier = self._fill([asked]), self._fill([asked, _said("assistant", "(reply)"), asked])
        except _Refusal:
            return ""
        before, found, _ = earlier.partition("(reply)")
        return before.removeprefix(new) if found and before.startswith(new) else ""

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

    def _fill(self, messages: list[Message]) -> str:
        try:
            return _compiled(self._source).render(
                self._special_tokens,
                messages=messages,
                tools=None,
                documents=None,
                add_generation_prompt=True,
                **dict.fromkeys(SWITCHES, False),
            )
        except _Refusal:
            raise
        except Exception as error:  # a template can fail in any way that Python can
            raise ModelError(
                f"Cannot use the chat template of this model: {first_line(error)}. "
                "Get another copy of the model, or write with raw prompts."
            ) from error


def _said(role: str, content: str) -> Message:
    return {"role": role, "content": content}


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
    return [_said(role, "\n\n".join(texts)) for role, texts in turns]


@lru_cache(maxsize=8)
def _compiled(source: str) -> Template:
    # A template is code from a downloaded file, hence the sandbox. The rest is as in transformers.
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    jinja.globals.update(raise_exception=_refuse, strftime_now=_TODAY.strftime)
    jinja.filters["tojson"] = lambda value, **form: json.dumps(value, **{"ensure_ascii": False} | form)
    # A `generation` block only marks text for training, and an empty `with` does as little.
    return jinja.from_string(re.sub(r"(\{%[-+]?\s*(?:end)?)generation\b", r"\1with", source))


class _Refusal(Exception):
    """The template will not take these messages."""


def _refuse(message: str) -> NoReturn:
    raise _Refusal(message)
