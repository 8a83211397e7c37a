"""Carry on a manuscript from its last pages."""

import re
from collections import Counter
from dataclasses import replace

from penname.engines.base import Engine
from penname.errors import SettingError
from penname.text.names import name_spans
from penname.writer.plan import Plan
from penname.writer.request import Request

_READ = 200_000  # characters at the end are searched for names
_CAST = 8  # names that the model is told of
_LEAST_TOKENS = 24  # a chat model would often end a finished paragraph at once
_PRIMING_TOKENS = 250


def continuation(plan: Plan, engine: Engine, manuscript: str, *, tail_tokens: int) -> Request:
    """A request for what follows `manuscript`, from as much of its end as fits, up to `tail_tokens`.

    `request.prompt` may be empty, or say what should happen next, or, if raw, give the next words.
    """
    request = plan.request
    text = plan.in_plain_spelling(manuscript.rstrip()[-_READ:])
    if not text:
        raise SettingError("The manuscript is empty. Write its first lines, or leave --continue off.")
    direction = str(request.prompt).strip()
    asked = bool(direction) and engine.chat and not request.raw
    cast = _names(text)

    def prompt(tail: str) -> str:
        earlier = ", ".join(name for name in cast if name not in tail)
        opening = f"[Earlier pages tell of {earlier}.]\n\n" if earlier else ""
        if asked:
            task = "Write the next paragraphs of this manuscript, with the same names, and nothing else."
            return f"{opening}{tail}\n\n{task} {direction}"
        return f"{opening}{tail}\n\n{direction}".rstrip()

    limit = engine.context_length
    room = limit - min(request.sampling.max_tokens + asked * _PRIMING_TOKENS, limit // 2)
    tail = _tail(engine, text, min(tail_tokens, room - len(engine.encode(prompt("")))))
    least = min(_LEAST_TOKENS, request.sampling.max_tokens)
    return replace(
        request,
        prompt=prompt(tail),
        raw=not asked,
        brief=False,
        sampling=replace(request.sampling, min_tokens=least),
    )


def _names(text: str) -> list[str]:
    """The commonest first."""
    found = (re.sub(r"['’]s$", "", text[start:end]) for start, end in name_spans(text))
    return [name for name, _ in Counter(name for name in found if name.isalpha()).most_common(_CAST)]


def _tail(engine: Engine, text: str, tokens: int) -> str:
    """An end of `text` within that many tokens, from the start of a paragraph or sentence if one is near."""
    size = min(len(text), 8 * max(tokens, 1))
    while size > 1 and (count := len(engine.encode(text[-size:]))) > tokens:
        size = max(min(size * tokens // count, size - 1), 1)
    tail = text[-size:]
    if size < len(text):
        for boundary in (r"\n\s*\n", r"[.!?][\"'”’]?\s+", r"\s+"):
            if found := re.search(boundary, tail[: size // 3]):
                return tail[found.end() :]
    return tail
