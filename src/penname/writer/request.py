"""What a user asks for, and the checks that it can be asked of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from penname.engines.base import Engine, Message, Prompt
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.steering.methods import Method
from penname.style import Blend, Style

_LONGEST_TOKEN = 100  # characters; a prompt past this many for each token of context is refused untokenized


@dataclass(frozen=True, kw_only=True)
class Request:
    prompt: str | Sequence[Mapping[str, str]]
    style: Style | Blend | None = None
    speech: Style | Blend | None = None  # the style inside quotation marks
    strength: float | None = None  # None: what `tune` stored for this model, else 1
    ease: float = 1.0  # the share of the strength that the wording gets; the spelling keeps all of it
    method: Method | str | None = None
    sampling: Sampling = field(default_factory=Sampling)
    stop: str | Sequence[str] | None = None
    raw: bool = False
    explain: bool = False  # also record what the model would have preferred
    keep: Sequence[str] | None = None  # words to protect, in place of the prompt's subject words


def checked_prompt(engine: Engine, request: Request) -> Prompt:
    prompt = request.prompt
    if isinstance(prompt, str):
        if not prompt.strip():
            raise SettingError("The prompt is empty. Say what to write, or give text to continue.")
        text = _encodable(prompt)
        return text if request.raw or not engine.chat else [{"role": "user", "content": text}]
    if not isinstance(prompt, Sequence) or not prompt or not all(map(_is_message, prompt)):
        raise SettingError(
            f"Cannot use {prompt!r:.80} as a prompt. "
            'Pass a string, or a list such as [{"role": "user", "content": "Hello"}].'
        )
    if request.raw:
        raise SettingError("A list of messages cannot be continued raw. Pass a string, or leave raw off.")
    chat = cast(Sequence[Message], prompt)
    messages = [{"role": each["role"], "content": _encodable(each["content"])} for each in chat]
    if engine.chat:
        return messages
    return "".join(f"{each['role'].capitalize()}: {each['content']}\n\n" for each in messages) + "Assistant:"


def _is_message(value: object) -> bool:
    return isinstance(value, Mapping) and all(isinstance(value.get(key), str) for key in ("role", "content"))


def _encodable(text: str) -> str:
    """Replace lone surrogates, which JSON and mis-encoded arguments can carry and tokenizers cannot."""
    return text.encode(errors="replace").decode()


def checked_stops(stop: str | Sequence[str] | None) -> list[str]:
    stops = [] if stop is None else [stop] if isinstance(stop, str) else stop
    if not isinstance(stops, Sequence) or not all(isinstance(each, str) and each for each in stops):
        raise SettingError(
            f"Cannot stop at {stop!r:.80}. Pass a string that is not empty, or a list of them."
        )
    return list(stops)


def first_that_fits(engine: Engine, candidates: list[Prompt], max_tokens: int) -> tuple[Prompt, list[int]]:
    """The first candidate that leaves room for the reply, and its tokens."""
    limit = engine.context_length
    for prompt in candidates:
        size = len(prompt) if isinstance(prompt, str) else sum(len(each["content"]) for each in prompt)
        tokens = engine.encode(prompt) if size < limit * _LONGEST_TOKEN else []
        needed = 1 if prompt is candidates[-1] else min(max_tokens, limit // 2)
        if 0 < len(tokens) <= limit - needed:
            return prompt, tokens
    length = f"{len(tokens):,} tokens" if tokens else f"{size:,} characters"
    raise SettingError(
        f"The prompt has {length}, and the limit of {engine.name} is {limit:,} tokens with the reply. "
        "Shorten it, or choose a model with a longer context."
    )
