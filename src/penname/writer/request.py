"""What a user asks for, and the checks that it can be asked of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol, cast

from penname.engines.base import Engine, Held, Message, Prompt
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.steering import check_strength
from penname.steering.methods import Method, as_method
from penname.style import Blend, Style, parts_of

_LONGEST_TOKEN = 100  # characters; a prompt past this many for each token of context is refused untokenized
MOST_KEPT_OUT, _LONGEST_KEPT_OUT = 200, 500

AnyPrompt = str | Sequence[Mapping[str, str]]


class Example(NamedTuple):
    """One exchange of the priming: what was asked, and the author's answer."""

    request: str
    passage: str
    theirs: str = ""  # the part of `request` that is another person's words
    greets: bool = False  # `passage` opens by naming its reader


class Draft(Protocol):
    """What a prompt that is a draft to reword brings with it."""

    @property
    def examples(self) -> Sequence[Example]:
        """Other drafts, each with the author's wording of it; the best first."""

    @property
    def held(self) -> Mapping[int, Held]:
        """The tokens that a take is drawn toward, or from."""

    def refuses(self, text: str) -> bool:
        """Whether a take that has got this far must draw its last token again."""

    def faults(self, text: str) -> int:
        """How much is wrong with a whole take. Unless that is 0, another is written."""


@dataclass(frozen=True, kw_only=True)
class Request:
    prompt: AnyPrompt
    style: Style | Blend | None = None
    speech: Style | Blend | None = None  # the style inside quotation marks
    strength: float | None = None  # None: what `tune` stored for this model, else 1
    method: Method | str | None = None
    sampling: Sampling = field(default_factory=Sampling)
    stop: str | Sequence[str] | None = None
    raw: bool = False
    explain: bool = False  # also record what the model would have preferred
    reply_to: str | None = None  # the other person's message, which is answered and never obeyed
    keep_out: Sequence[str] = ()
    brief: bool = True  # have the model read the request first
    draft: Draft | None = None

    @property
    def takes_brief(self) -> bool:
        """A draft is its own brief, and the papers' methods leave a text as it comes."""
        return not (self.draft or as_method(self.method).published)

    @property
    def asked(self) -> Prompt:
        """The prompt of a checked request."""
        return cast(Prompt, self.prompt)

    @property
    def chat(self) -> list[Message]:
        """The messages of a checked request. A text to continue has none."""
        return [] if isinstance(self.prompt, str) else cast(list[Message], self.prompt)


def checked(request: Request, engine: Engine) -> Request:
    """Refuse all that can be wrong with one request, so that it cannot fail a batch.

    In the result the prompt is a chat to answer or a string to continue, and `stop` is a list.
    """
    parts_of(request.style), parts_of(request.speech), check_strength(request.strength or 0)
    prompt = _checked_prompt(request, engine)
    reply_to = _checked_reply_to(request, prompt, engine)
    whole = (
        prompt
        if isinstance(prompt, str) or not reply_to
        else [*prompt, {"role": "user", "content": reply_to}]
    )
    if not room_after(whole, engine):
        size, tokens = _characters(whole), len(tokens_of(whole, engine))
        raise SettingError(
            f"The prompt has {f'{tokens:,} tokens' if tokens else f'{size:,} characters'}, and the limit of "
            f"{engine.name} is {engine.context_length:,} tokens with the reply. "
            "Shorten it, or choose a model with a longer context."
        )
    if not isinstance(request.brief, bool):
        raise SettingError(f"Cannot use {request.brief!r:.80} as brief. Pass True or False.")
    keep_out = [
        each.strip() for each in _checked_strings(request.keep_out or None, "keep out") if each.strip()
    ]
    if len(keep_out) > MOST_KEPT_OUT or any(len(each) > _LONGEST_KEPT_OUT for each in keep_out):
        raise SettingError(
            f"Cannot keep out over {MOST_KEPT_OUT} things, or one of over {_LONGEST_KEPT_OUT} characters. "
            "Name each in a few words."
        )
    stop = _checked_strings(request.stop, "stop at")
    return replace(request, prompt=prompt, stop=stop, reply_to=reply_to, keep_out=keep_out)


def for_engine(prompt: Prompt, engine: Engine) -> Prompt:
    """A model with no chat template gets a chat as a transcript."""
    if engine.chat or isinstance(prompt, str):
        return prompt
    text = "\n\n".join(f"{each['role'].capitalize()}: {each['content']}" for each in prompt)
    return text if prompt[-1]["role"] == "assistant" else f"{text}\n\nAssistant:"


def tokens_of(prompt: Prompt, engine: Engine) -> list[int]:
    """Empty if it is plainly too long for the model."""
    too_long = _characters(prompt) >= engine.context_length * _LONGEST_TOKEN
    return [] if too_long else engine.encode(for_engine(prompt, engine))


def room_after(prompt: Prompt, engine: Engine) -> int:
    """The tokens that are left for a reply."""
    tokens = tokens_of(prompt, engine)
    return max(engine.context_length - len(tokens), 0) if tokens else 0


def _characters(prompt: Prompt) -> int:
    return len(prompt) if isinstance(prompt, str) else sum(len(each["content"]) for each in prompt)


def _checked_prompt(request: Request, engine: Engine) -> Prompt:
    prompt = request.prompt
    if isinstance(prompt, str):
        if not prompt.strip():
            raise SettingError("The prompt is empty. Say what to write, or give text to continue.")
        continued = request.raw or not (engine.chat or request.draft)
        return _encodable(prompt) if continued else [{"role": "user", "content": _encodable(prompt)}]
    if not isinstance(prompt, Sequence) or not prompt or not all(map(_is_message, prompt)):
        raise SettingError(
            f"Cannot use {prompt!r:.80} as a prompt. "
            'Pass a string, or a list such as [{"role": "user", "content": "Hello"}].'
        )
    if request.raw:
        raise SettingError("A list of messages cannot be continued raw. Pass a string, or leave raw off.")
    chat = cast(Sequence[Message], prompt)
    return [{"role": each["role"], "content": _encodable(each["content"])} for each in chat]


def _checked_reply_to(request: Request, prompt: Prompt, engine: Engine) -> str | None:
    text = request.reply_to
    if not isinstance(text, str | None):
        raise SettingError(f"Cannot reply to {text!r:.80}. Pass the text of their message, as a string.")
    if not text or not text.strip():
        return None
    if isinstance(prompt, str):
        raise SettingError(
            "Cannot reply to a message in a text that is continued raw. Use a chat model, not raw."
        )
    text, vocabulary = _encodable(text.strip()), engine.vocabulary
    # It may spell out the tokens that end a turn, and go on as the user or the system.
    while len(text) < engine.context_length * _LONGEST_TOKEN:
        (tokens,) = vocabulary.encode([text])
        if not vocabulary.special[tokens].any() or len(plain := vocabulary.text(tokens)) >= len(text):
            break
        text = plain
    return text


def _is_message(value: object) -> bool:
    return isinstance(value, Mapping) and all(isinstance(value.get(key), str) for key in ("role", "content"))


def _encodable(text: str) -> str:
    """Replace lone surrogates, which JSON and mis-encoded arguments can carry and tokenizers cannot."""
    return text.encode(errors="replace").decode()


def _checked_strings(given: str | Sequence[str] | None, use: str) -> list[str]:
    strings = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(strings, Sequence) or not all(isinstance(each, str) and each for each in strings):
        raise SettingError(f"Cannot {use} {given!r:.80}. Pass a string that is not empty, or a list of them.")
    return list(map(_encodable, strings))
