"""The tokenizer and the chat template inside a GGUF file, read through llama.cpp."""

import ctypes
import json
import re
import weakref
from functools import cached_property
from time import strftime
from typing import Any, NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from penname.engines.base import Message
from penname.errors import ModelError, first_line, require
from penname.steering.ngrams import Vocabulary


class GgufTokenizer:
    """Stands in for a transformers tokenizer in `encode_prompt`."""

    def __init__(self, llama: Any) -> None:
        self._api = api = require("llama_cpp", extra="llamacpp")
        self._llama = weakref.proxy(llama)  # or the cache would keep the weights in memory
        self._vocab = vocab = api.llama_model_get_vocab(llama.model)
        self.chat_template = llama.metadata.get("tokenizer.chat_template")

        tokens = range(llama.n_vocab())
        hidden = api.LLAMA_TOKEN_ATTR_CONTROL | api.LLAMA_TOKEN_ATTR_UNKNOWN | api.LLAMA_TOKEN_ATTR_UNUSED
        self.end_tokens = {token for token in tokens if api.llama_vocab_is_eog(vocab, token)}
        self.vocabulary = Vocabulary(
            [self._piece(token) for token in tokens],
            self.end_tokens | {token for token in tokens if api.llama_vocab_get_attr(vocab, token) & hidden},
            lambda texts: [self(text, add_special_tokens=False)["input_ids"] for text in texts],
        )

    def __call__(self, text: str, *, add_special_tokens: bool = True, verbose: bool = False) -> dict:
        data = text.encode(errors="replace")
        return {"input_ids": self._llama.tokenize(data, add_bos=add_special_tokens, special=True)}

    def apply_chat_template(self, messages: list[Message], **variables: Any) -> str:
        """Render the template. It raises TemplateError only to refuse these messages."""
        for name in ("bos", "eos"):
            token = getattr(self._api, f"llama_vocab_{name}")(self._vocab)
            variables[f"{name}_token"] = self._piece(token).decode(errors="replace") if token >= 0 else ""
        try:
            return self._template.render(messages=messages, **variables)
        except _Refusal:
            raise
        except Exception as error:  # a template can fail in any way that Python can
            raise ModelError(
                f"Cannot use the chat template in {self._llama.model_path}: {first_line(error)}. "
                "Get another copy of the model, or write with raw prompts."
            ) from error

    @cached_property
    def _template(self) -> Template:
        # A template is code from a downloaded file, hence the sandbox. The rest is as in transformers.
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        jinja.globals.update(raise_exception=_refuse, strftime_now=strftime)
        jinja.filters["tojson"] = lambda value, **form: json.dumps(value, **{"ensure_ascii": False} | form)
        # A `generation` block only marks text for training, and an empty `with` does as little.
        return jinja.from_string(re.sub(r"(\{%[-+]?\s*(?:end)?)generation\b", r"\1with", self.chat_template))

    def _piece(self, token: int, room: int = 64) -> bytes:
        # Not `Llama.detokenize`, which fails on a token over 32 bytes.
        buffer = ctypes.create_string_buffer(room)
        size = self._api.llama_token_to_piece(self._vocab, token, buffer, room, 0, True)
        return buffer.raw[:size] if size >= 0 else self._piece(token, -size)


class _Refusal(TemplateError):
    pass


def _refuse(message: str) -> NoReturn:
    raise _Refusal(message)
