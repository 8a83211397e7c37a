"""Show the model passages in the voice, each as a reply that it gave earlier in the chat.

A model carries on in the voice of its own replies. Passages that are quoted in its instructions, it copies.
"""

import json
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from penname.engines.base import Engine, Message
from penname.steering.compiler import cache_path
from penname.style import Style
from penname.support.files import write_cached
from penname.writer.reading import subject_words

_INSTRUCTION = (
    "You are the author of every reply in this chat. Write each one in exactly that voice, with its period, "
    "its words and its turns of phrase, and do what is asked."
)
# Without it, a larger model goes back to being an assistant as soon as it is asked for something useful.
_REMINDER = "Do this clearly and fully, in the same voice and style as above."
_SPEECHES = 3  # passages of a style for speech


class Example(NamedTuple):
    request: str
    passage: str


def examples_of(passages: Sequence[str]) -> list[Example]:
    """A request that fits its passage shows that replies keep to their requests."""
    return [Example(f"Write about {_about(passage)}.", passage) for passage in passages]


def speeches_of(passages: Sequence[str]) -> list[Example]:
    return [
        Example(f"Write what a character says about {_about(each)}.", f'"{each}"')
        for each in passages[:_SPEECHES]
    ]


def _about(passage: str) -> str:
    return " and ".join(subject_words(passage)[:2]) or "anything"


def excerpts_of(style: Style) -> list[str]:
    """`style.excerpts`, which take a second to choose, from the cache."""
    path = cache_path("excerpts", style.digest)
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        write_cached(path, json.dumps(style.excerpts).encode())
        return style.excerpts


def prime(messages: list[Message], examples: Sequence[Example]) -> list[Message]:
    """The chat with the examples put in, the best one last. A system message is added to."""
    own = [message["content"] for message in messages[:1] if message["role"] == "system"]
    shown = [
        {"role": role, "content": content}
        for example in reversed(examples)
        for role, content in zip(("user", "assistant"), example, strict=True)
    ]
    # Every request has the reminder, so that a chat's next prompt starts as this one does.
    rest = [
        {**each, "content": f"{each['content']}\n\n{_REMINDER}"} if each["role"] == "user" else each
        for each in messages[len(own) :]
    ]
    return [{"role": "system", "content": "\n\n".join([*own, _INSTRUCTION])}, *shown, *rest]


def primed_length(engine: Engine, prompt: list[Message], examples: int, tokens: list[int]) -> int:
    """How many of a primed prompt's tokens are the same whatever is asked."""
    asked = [engine.encode([*prompt[: 1 + 2 * examples], {"role": "user", "content": each}]) for each in "ab"]
    same = takewhile(lambda column: len(set(column)) == 1, zip(tokens, *asked, strict=False))
    return max(len(list(same)) - 1, 0)  # the last may join with what is asked
