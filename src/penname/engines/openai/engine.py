"""An OpenAI-compatible endpoint: the full method on a vLLM with our plug-in, else the reduced mode."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from penname.engines.base import Job, Prompt, Step
from penname.engines.openai.client import Call, Endpoint, Refusal
from penname.engines.openai.fixed_bias import MOST_TOKENS, logit_bias
from penname.engines.pretrained import encode_prompt, load_tokenizer
from penname.errors import ModelError, SettingError
from penname.steering import Steering
from penname.steering.methods import METHODS
from penname.steering.ngrams import Vocabulary

_ANY_CONTEXT = 1 << 20  # tokens, where the endpoint states no limit; it refuses a longer prompt itself
_PADDING = 1024  # the most by which a model's vocabulary and its own tokenizer's differ
_MOST_SUBJECT = 64  # tokens; the plug-in refuses more
_NO_SUCH_STYLE = "penname-asks-if-the-plug-in-is-here"

log = logging.getLogger("penname")


class RemoteEngine:
    remote = True

    def __init__(self, endpoint: Endpoint, card: dict[str, Any], tokenizer: Any) -> None:
        """`card` is the model's entry in the endpoint's list."""
        self._endpoint = endpoint
        self._tokenizer = tokenizer
        self._vllm = card.get("owned_by") == "vllm"
        self._llamacpp = card.get("owned_by") == "llamacpp"
        self._saved: set[tuple[str, ...]] = set()
        self._said: set[str] = set()
        self.name: str = card["id"]
        self.vocabulary = Vocabulary.of(tokenizer)
        # A hosted model takes chats whether or not its tokenizer comes with the template.
        self.chat = bool(tokenizer.chat_template) or not (self._vllm or self._llamacpp)
        if self._llamacpp:
            card = card | _slot_settings(endpoint)
        limit = _stated(card, "max_model_len", "context_length", "n_ctx", "n_ctx_train")
        self.context_length = limit or _ANY_CONTEXT
        size = _stated(card, "n_vocab")
        if size and abs(size - self.vocabulary.size) > _PADDING:
            raise ModelError(
                f"Cannot steer {self.name} with this tokenizer: it has {self.vocabulary.size:,} tokens and "
                f"the model has {size:,}. Pass the model's own tokenizer."
            )

    @classmethod
    def load(
        cls, url: str, *, model: str | None = None, tokenizer: str | None = None, api_key: str | None = None
    ) -> "RemoteEngine":
        endpoint = Endpoint(url, api_key)
        card = _model_card(endpoint, model)
        try:
            loaded = load_tokenizer(tokenizer or card["id"])
        except ModelError as error:
            raise ModelError(
                f"Cannot load {tokenizer or card['id']!r:.200} as the tokenizer for {endpoint.address}. "
                "Pass tokenizer= (--tokenizer) with the model's Hub id, or a folder that holds its tokenizer."
            ) from error
        return cls(endpoint, card, loaded)

    def encode(self, prompt: Prompt) -> list[int]:
        if not isinstance(prompt, str) and not self._tokenizer.chat_template:
            prompt = "".join(f"{each['role']}\n{each['content']}\n" for each in prompt)  # an estimate
        return encode_prompt(self._tokenizer, prompt)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        answers = [_Answer() for _ in jobs]
        with contextlib.closing(self._endpoint.exchange([self._call(job) for job in jobs])) as events:
            for index, event in events:
                if jobs[index].cancelled:
                    continue
                if event is None:
                    yield self._last_step(index, jobs[index], answers[index])
                    continue
                try:
                    text = answers[index].take(event)
                except (LookupError, TypeError, AttributeError, ValueError) as error:
                    raise self._endpoint.malformed() from error
                if text:
                    yield Step(index, text)

    def _last_step(self, index: int, job: Job, answer: "_Answer") -> Step:
        if answer.finish in (None, "content_filter", "abort", "error"):
            raise ModelError(
                f"{self._endpoint.address} ended its answer early: {answer.finish or 'it gave no reason'}. "
                "Try again, or change the prompt."
            )
        written = answer.text.decode()
        usage = answer.usage or (len(job.prompt_tokens), len(self.vocabulary.encode([written])[0]))
        return Step(index, b"", finish="length" if answer.finish == "length" else "stop", usage=usage)

    def _call(self, job: Job) -> Call:
        sampling, chat = job.sampling, not isinstance(job.prompt, str)
        limit = "max_completion_tokens" if chat and self._endpoint.is_openai else "max_tokens"
        body = {
            "model": self.name,
            "messages" if chat else "prompt": job.prompt,
            limit: int(sampling.max_tokens),
            "temperature": float(sampling.temperature),
            "top_p": max(float(sampling.top_p), 1e-6),  # vLLM refuses 0
            "seed": int(sampling.seed) % 2**31,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        # Only servers known to take these are sent them, since OpenAI refuses a field that it does not know.
        if self._vllm or self._llamacpp:
            body |= {"top_k": int(sampling.top_k), "min_p": float(sampling.min_p)}
            body |= {"chat_template_kwargs": {"enable_thinking": False}} if chat else {}
        elif sampling.min_p:
            raise SettingError(
                f"Cannot use min_p: {self._endpoint.address} has no such option. Leave it out."
            )
        if self._llamacpp:
            body["cache_prompt"] = False  # it changes the rounding, and with that a seed's text
        if sampling.min_tokens and self._vllm:
            body["min_tokens"] = int(min(sampling.min_tokens, sampling.max_tokens))
        elif sampling.min_tokens:
            self._say_once("min_tokens", f"{self._endpoint.address} has no min_tokens: texts may end sooner.")
        if job.steering is not None:
            body |= self._style_fields(job.steering)
        return Call("chat/completions" if chat else "completions", body, lambda: job.cancelled)

    def _style_fields(self, steering: Steering) -> dict[str, Any]:
        names = tuple(style.name or "" for style, _ in steering.styles)
        method = next((name for name, kind in METHODS.items() if repr(kind()) == repr(steering.method)), None)
        if not self._has_plugin:
            reason = "it is not a vLLM with penname's plug-in"
        elif method is None:
            reason = "the plug-in takes a method with its default settings only"
        elif not all(names) or not self._has_styles(names):
            reason = "the style was not loaded by a name that is saved there too"
        else:
            styles = [f"{style.name}={weight!r}" for style, weight in steering.styles]
            arguments = {
                "style": styles,
                "strength": steering.strength,
                "share": steering.share,
                "method": method,
            }
            subject = {"subject": steering.subject[:_MOST_SUBJECT].tolist()} if len(steering.subject) else {}
            return {"vllm_xargs": arguments | subject}
        self._say_once(
            reason,
            f"{self._endpoint.address} is steered in the reduced mode, because {reason}. It gets spelling "
            f"and a fixed logit_bias on up to {MOST_TOKENS} tokens, but no phrases and no guards.",
        )
        return {"logit_bias": logit_bias(steering)}

    @cached_property
    def _has_plugin(self) -> bool:
        """A vLLM without the plug-in ignores its arguments, and one with it refuses an unknown style."""
        return self._vllm and not self._has_styles((_NO_SUCH_STYLE,))

    def _has_styles(self, names: tuple[str, ...]) -> bool:
        """Whether one token can be asked for in these styles. A no is not kept: they may be saved later."""
        if names not in self._saved:
            arguments = {"style": [f"{name}=1" for name in names]}
            body = {"model": self.name, "prompt": "Hello", "max_tokens": 1, "vllm_xargs": arguments}
            try:
                self._endpoint.fetch("completions", body)
            except Refusal as refusal:
                if refusal.status not in (400, 422):
                    raise
                return False
            self._saved.add(names)
        return True

    def _say_once(self, topic: str, notice: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            log.warning(notice)


@dataclass
class _Answer:
    """What has come for one job."""

    text: bytes = b""
    finish: str | None = None
    usage: tuple[int, int] | None = None

    def take(self, event: dict[str, Any]) -> bytes:
        """Add an event of a chat or a completion, and return its text."""
        usage = event.get("usage") or {}
        if usage.get("prompt_tokens") and usage.get("completion_tokens") is not None:
            self.usage = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
        choice = (event.get("choices") or [{}])[0]
        self.finish = choice.get("finish_reason") or self.finish
        message = choice.get("delta") or choice.get("message") or {}
        text = (choice.get("text") or message.get("content") or "").encode(errors="replace")
        self.text += text
        return text


def _model_card(endpoint: Endpoint, model: str | None) -> dict[str, Any]:
    """The endpoint's entry for `model`, or for its only model."""
    try:
        listed = endpoint.fetch("models").get("data")
    except Refusal as refusal:
        # Not every endpoint lists its models, nor to every key.
        if model is None or refusal.status not in (403, 404, 405):
            raise
        listed = []
    if not isinstance(listed, list):
        listed = []
    cards = {
        each["id"]: each for each in listed if isinstance(each, dict) and isinstance(each.get("id"), str)
    }
    only = next(iter(cards.values())) if len(cards) == 1 else {}
    if model is not None:
        return cards.get(model, only) | {"id": model}  # llama-server answers to any name
    if not only:
        raise ModelError(
            f"Cannot tell which model to use at {endpoint.address}, which lists {list(cards)!r:.200}. "
            "Name one with model= (--remote-model)."
        )
    return only


def _slot_settings(endpoint: Endpoint) -> dict[str, Any]:
    """They hold llama-server's real context, past which it cuts a prompt without a word."""
    with contextlib.suppress(Refusal, LookupError, TypeError, ValueError):
        return dict(endpoint.fetch("../props")["default_generation_settings"])
    return {}


def _stated(card: dict[str, Any], *keys: str) -> int | None:
    """The first of these counts that a card gives. llama-server keeps its own under `meta`."""
    facts = card | card["meta"] if isinstance(card.get("meta"), dict) else card
    return next((facts[key] for key in keys if isinstance(facts.get(key), int) and facts[key] > 0), None)
