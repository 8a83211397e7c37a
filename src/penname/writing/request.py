"""Turn what a user asks for into a job for an engine, or refuse it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from penname.engines.base import Engine, Job, Message, Prompt, Sampling
from penname.errors import SettingError
from penname.methods import Contrast, Method, as_method
from penname.spelling import Spelling
from penname.steering import check_strength, guards, steer
from penname.style import Blend, Style, leading
from penname.writing.priming import PRIMED_SHARE, prime
from penname.writing.recital import recital_check
from penname.writing.reply import Reply
from penname.writing.subject import asks_for_prose, opening_tokens, protected_tokens

_LONGEST_TOKEN = 100  # characters; a prompt past this many for each token of context is refused untokenized


@dataclass(frozen=True, kw_only=True)
class Request:
    prompt: str | Sequence[Mapping[str, str]]
    style: Style | Blend | None = None
    strength: float | None = None  # None: what `tune` stored for this model, else 1
    method: Method | str | None = None
    sampling: Sampling = field(default_factory=Sampling)
    stop: str | Sequence[str] | None = None
    raw: bool = False
    explain: bool = False  # also record what the model would have preferred
    keep: Sequence[str] | None = None  # words to protect, in place of the prompt's subject words


def prepare(engine: Engine, request: Request) -> Reply:
    """Do all that can fail because of this one request, so that it cannot fail a batch."""
    method = as_method(request.method)
    strength = _strength(engine, request, method)
    prompt = _prompt(engine, request)
    stops = _stops(request.stop)

    # Spelling and priming are Contrast's, and come from the style that is pushed toward hardest.
    spelling, subject, primed = Spelling(), [], None
    asked, recites = prompt, None
    lead = leading(request.style, strength)
    if isinstance(method, Contrast) and lead:
        if method.spelling:
            spelling = lead._spelling
            prompt = _in_plain_spelling(prompt, spelling)
        if request.keep is not None:
            subject = opening_tokens(request.keep, engine.vocabulary)
        elif method.priming is not False and not isinstance(prompt, str):
            subject = protected_tokens(prompt, engine.vocabulary)
        wanted = not engine.remote if method.priming is None else method.priming
        if wanted and not isinstance(prompt, str) and asks_for_prose(prompt):
            primed = prime(prompt, lead)

    prompt, tokens = _fit(engine, [primed, prompt] if primed else [prompt], request.sampling.max_tokens)
    if isinstance(method, Contrast) and lead and not engine.remote:
        recites = recital_check(lead, asked, engine.vocabulary, primed=prompt is primed)
    room = engine.context_length - len(tokens)
    sampling = replace(request.sampling, max_tokens=min(request.sampling.max_tokens, room))
    share = PRIMED_SHARE if prompt is primed else 1
    steering = steer(
        request.style, engine.vocabulary, strength=strength, method=method, subject=subject, share=share
    )
    before = prompt if isinstance(prompt, str) else ""
    respeller = spelling.respeller(seed=int(sampling.seed), rate=guards.ramp(strength), before=before)
    job = Job(prompt, tokens, sampling, steering, request.explain, recites)
    return Reply(job, engine.vocabulary, respeller, stops)


def _strength(engine: Engine, request: Request, method: Method) -> float:
    if request.strength is not None:
        return check_strength(request.strength)
    if isinstance(request.style, Style) and isinstance(method, Contrast):
        return check_strength(request.style._tuned.get(engine.name, 1.0))
    return 1.0


def _prompt(engine: Engine, request: Request) -> Prompt:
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


def _stops(stop: str | Sequence[str] | None) -> list[str]:
    stops = [] if stop is None else [stop] if isinstance(stop, str) else stop
    if not isinstance(stops, Sequence) or not all(isinstance(each, str) and each for each in stops):
        raise SettingError(
            f"Cannot stop at {stop!r:.80}. Pass a string that is not empty, or a list of them."
        )
    return list(stops)


def _in_plain_spelling(prompt: Prompt, spelling: Spelling) -> Prompt:
    """The model stays fluent if it never sees that its earlier turns were respelled."""
    if isinstance(prompt, str):
        return prompt
    return [
        {**each, "content": spelling.to_plain(each["content"], unambiguous=True)}
        if each["role"] == "assistant"
        else each
        for each in prompt
    ]


def _fit(engine: Engine, candidates: list[Prompt], max_tokens: int) -> tuple[Prompt, list[int]]:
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
