"""The tokenizer and the chat template inside a GGUF file, read through llama.cpp."""

import ctypes
import weakref
from typing import Any

from penname.errors import require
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

    def get_chat_template(self) -> str:
        return self.chat_template

    @property
    def special_tokens_map(self) -> dict[str, str]:
        tokens = {name: getattr(self._api, f"llama_vocab_{name}")(self._vocab) for name in ("bos", "eos")}
        return {
            f"{name}_token": self._piece(t).decode(errors="replace") for name, t in tokens.items() if t >= 0
        }

    def _piece(self, token: int, room: int = 64) -> bytes:
        # Not `Llama.detokenize`, which fails on a token over 32 bytes.
        buffer = ctypes.create_string_buffer(room)
        size = self._api.llama_token_to_piece(self._vocab, token, buffer, room, 0, True)
        return buffer.raw[:size] if size >= 0 else self._piece(token, -size)
