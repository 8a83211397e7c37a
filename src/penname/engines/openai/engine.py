"""An OpenAI-compatible endpoint: the whole tables on a vLLM with our plug-in, else the reduced mode."""

import contextlib
import logging
import re
from collections.abc import Generator, Iterator, Sequence
from functools import cache, partial
from typing import Any

from penname.engines.base import Job, Prompt, Step
from penname.engines.openai.answer import Answer
from penname.engines.openai.client import Call, Endpoint, Refusal
from penname.engines.openai.fields import left_out, sampling_fields
from penname.engines.openai.fixed_bias import MOST_TOKENS, logit_bias
from penname.engines.openai.plugin import Plugin
from penname.engines.openai.service import Kind, bias_decimals, kind_of, model_card, slot_settings, stated
from penname.engines.pretrained import chat_template, encode_prompt, load_tokenizer
from penname.errors import ModelError, SettingError
from penname.steering.ngrams import Vocabulary

_ANY_CONTEXT = 1 << 20  # tokens, where the endpoint states no limit; it refuses a longer prompt itself
_PADDING = 1024  # the most by which a model's vocabulary and its own tokenizer's differ

# Fields that every call has, and that some models will not take: reasoning ones, or all but those.
_UNSUPPORTED = re.compile(
    r"(?i)un(?:supported|recognized)\b.*?\b(temperature|top_p|max_tokens|reasoning_effort)\b"
)
_NO_BIAS = "a logit_bias has no effect on its replies, or the tokenizer is not its model's"

log = logging.getLogger("penname")


class RemoteEngine:
    remote = True

    def __init__(self, url: str, *, model: str | None, tokenizer: str | None, api_key: str | None) -> None:
        self._endpoint = endpoint = Endpoint(url, api_key)
        card = model_card(endpoint, model)
        self.name: str = card["id"]
        try:
            self._tokenizer = load_tokenizer(tokenizer or self.name)
        except ModelError as error:
            raise ModelError(
                f"Cannot load {tokenizer or self.name!r:.200} as the tokenizer for {endpoint.address}. "
                "Pass tokenizer= (--tokenizer) with the model's Hub id, or a folder that holds its tokenizer."
            ) from error
        self.vocabulary = Vocabulary.of(self._tokenizer)
        self._kind = kind_of(endpoint, card)
        self._plugin = Plugin(endpoint, self.name, vllm=self._kind is Kind.VLLM)
        self._unsupported = {"max_tokens"} if self._kind is Kind.OPENAI else set()
        self._bias_decimals = cache(partial(bias_decimals, endpoint, self._kind, self.name, self.vocabulary))
        self._said: set[str] = set()
        # A hosted model takes chats whether or not its tokenizer comes with the template.
        self.chat = bool(self._tokenizer.chat_template) or not self._kind.takes_tokens
        if self._kind is Kind.LLAMACPP:
            card = card | slot_settings(endpoint)
        limit = stated(card, "max_model_len", "context_length", "n_ctx", "n_ctx_train")
        self.context_length = limit or _ANY_CONTEXT
        size = stated(card, "n_vocab")
        if size and abs(size - self.vocabulary.size) > _PADDING:
            raise ModelError(
                f"Cannot steer {self.name} with this tokenizer: it has {self.vocabulary.size:,} tokens and "
                f"the model has {size:,}. Pass the model's own tokenizer."
            )

    def encode(self, prompt: Prompt) -> list[int]:
        if not isinstance(prompt, str) and not self._tokenizer.chat_template:
            prompt = "".join(f"{each['role']}\n{each['content']}\n" for each in prompt)  # an estimate
        return encode_prompt(self._tokenizer, prompt)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        while True:
            steps = self._write(jobs)
            try:
                first = next(steps, None)
            except Refusal as refusal:
                self._do_without(refusal)
                continue
            with contextlib.closing(steps):
                yield from [first] if first else []
                yield from steps
            return

    def _do_without(self, refusal: Refusal) -> None:
        """Stop sending the field that the model refused. Any other refusal is raised."""
        named = _UNSUPPORTED.search(str(refusal))
        if refusal.status != 400 or not named or named[1] in self._unsupported:
            raise refusal
        self._unsupported.add(named[1])
        if named[1] in ("temperature", "top_p"):
            self._say_once(f"{self.name} takes no {named[1]}, so it uses its own.")

    def _write(self, jobs: Sequence[Job]) -> Generator[Step, None, None]:
        answers = [Answer(self._endpoint, chat=not isinstance(job.prompt, str)) for job in jobs]
        with contextlib.closing(self._endpoint.exchange([self._call(job) for job in jobs])) as events:
            for index, event in events:
                job, answer = jobs[index], answers[index]
                if job.cancelled:
                    continue
                if event is None:
                    finish = answer.finish_reason()
                    counted = len(job.prompt_tokens), len(self.vocabulary.encode([answer.text])[0])
                    yield Step(index, b"", finish=finish, usage=answer.usage or counted)
                elif text := answer.take(event):
                    yield Step(index, text.encode())

    def _call(self, job: Job) -> Call:
        kind, prompt, limit = self._kind, job.prompt, int(job.sampling.max_tokens)
        body: dict[str, Any]
        if kind is Kind.OLLAMA and isinstance(prompt, str):
            # Its /v1/completions would wrap the text in the chat template. Its own has llama.cpp's options.
            options = self._sampling(job, Kind.LLAMACPP) | {"num_predict": limit}
            self._steering(job)  # it has no field for any, but the caller must be told
            body = {"model": self.name, "prompt": prompt, "raw": True, "stream": False, "options": options}
            return Call("../api/generate", body, lambda: job.cancelled)

        body = {"model": self.name, "stream": True, "stream_options": {"include_usage": True}}
        body |= self._sampling(job, kind) | self._steering(job)
        if kind is Kind.LLAMACPP:
            body["cache_prompt"] = False  # it changes the rounding, and with that a seed's text
        if isinstance(prompt, str):
            body["prompt"] = prompt
        elif kind.takes_tokens and chat_template(self._tokenizer).needs_help(prompt):
            body["prompt"] = job.prompt_tokens
        else:
            body |= {"messages": prompt} | kind.no_reasoning
            if prompt[-1]["role"] == "assistant" and kind is not Kind.OLLAMA:
                self._say_once(f"{self._endpoint.address} may start a new reply, and not continue the last.")
        body = {name: value for name, value in body.items() if name not in self._unsupported}
        renamed = "messages" in body and "max_tokens" in self._unsupported
        body["max_completion_tokens" if renamed else "max_tokens"] = limit
        return Call("chat/completions" if "messages" in body else "completions", body, lambda: job.cancelled)

    def _sampling(self, job: Job, kind: Kind) -> dict[str, Any]:
        for name in left_out(job.sampling, kind):
            if name not in ("top_k", "min_tokens"):
                raise SettingError(
                    f"Cannot use {name}: {self._endpoint.address} has no such option. Leave it out."
                )
            self._say_once(f"{self._endpoint.address} has no {name}, so it is left out.")
        return sampling_fields(job.sampling, kind)

    def _steering(self, job: Job) -> dict[str, Any]:
        """The fields for the style and for the caller's own `logit_bias`."""
        address, steering, own = self._endpoint.address, job.steering, job.sampling.logit_bias
        fields: dict[str, Any] = {}
        obstacle = self._plugin.obstacle(steering) if steering else None
        if steering and not obstacle:
            fields, steering = self._plugin.fields(steering), None
        if not steering and not own:
            return fields
        places = self._bias_decimals(chat=not isinstance(job.prompt, str))
        if places is None:
            if own:
                raise SettingError(f"Cannot use logit_bias with {address}: {_NO_BIAS}. Leave it out.")
            self._say_once(f"{address} gets the style's spelling but not its wording, because {_NO_BIAS}.")
            return fields
        if steering:
            self._say_once(
                f"{address} is steered in the reduced mode, because {obstacle}. It gets spelling "
                f"and a fixed logit_bias on up to {MOST_TOKENS} tokens, but no phrases and no guards."
            )
        return fields | {"logit_bias": logit_bias(steering, own, places)}

    def _say_once(self, notice: str) -> None:
        if notice not in self._said:
            self._said.add(notice)
            log.warning(notice)
