"""The tokenizer and the chat template inside a GGUF file, read through llama.cpp."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

from penname.engines.base import Message
from penname.steering.ngrams import Vocabulary

_HIDDEN = 1 | 2 | 8  # a token's attributes: unknown, unused, control


class GgufTokenizer:
    """Stands in for a transformers tokenizer in `encode_prompt`. `model` returns a live `llama_model *`."""

    def __init__(self, api: Any, model: Callable[[], int], go_template: str = "") -> None:
        self._api, self._model = api, model
        vocab = api.llama_model_get_vocab(model())
        self.chat_template = (api.llama_model_chat_template(model(), None) or b"").decode(errors="replace")

        tokens = range(api.llama_vocab_n_tokens(vocab))
        pieces = _pieces(api, vocab, tokens)
        named = {"bos_token": api.llama_vocab_bos(vocab), "eos_token": api.llama_vocab_eos(vocab)}
        self.special_tokens_map: dict[str, Any] = {
            name: pieces[token].decode(errors="replace") for name, token in named.items() if token >= 0
        }
        if go_template and not self.chat_template:
            self.special_tokens_map["fill"] = partial(_in_built_in_format, api, go_template)
            self.chat_template = (
                "{{ bos_token }}" * api.llama_vocab_get_add_bos(vocab) + "{{ fill(messages) }}"
            )
        self.end_tokens = {token for token in tokens if api.llama_vocab_is_eog(vocab, token)}
        self.vocabulary = Vocabulary(
            pieces,
            self.end_tokens | {token for token in tokens if api.llama_vocab_get_attr(vocab, token) & _HIDDEN},
            lambda texts: [self.encode(text, add_special_tokens=False) for text in texts],
        )

    def encode(self, text: str, *, add_special_tokens: bool, verbose: bool = False) -> list[int]:
        data, vocab = text.encode(errors="replace"), self._api.llama_model_get_vocab(self._model())
        count = -len(data) - 8
        while count < 0:  # which is minus the room needed
            tokens = (ctypes.c_int32 * -count)()
            count = self._api.llama_tokenize(vocab, data, len(data), tokens, -count, add_special_tokens, True)
        return tokens[:count]

    def get_chat_template(self) -> str:
        return self.chat_template

    def suppressed_tokens(self) -> list[int]:
        """Those that the model's makers bar. Older builds of llama.cpp do not read them."""
        if not hasattr(self._api, "llama_vocab_get_suppress_tokens"):
            return []
        vocab, count = self._api.llama_model_get_vocab(self._model()), ctypes.c_int32()
        tokens = self._api.llama_vocab_get_suppress_tokens(vocab, ctypes.byref(count))
        return [token for token in tokens[: count.value] if 0 <= token < self.vocabulary.size]


def _in_built_in_format(api: Any, template: str, messages: list[Message]) -> str:
    """llama.cpp knows the common chat formats by their markers, whatever language the template is in."""
    fields = [each[key].encode(errors="replace") for each in messages for key in ("role", "content")]
    apply = api.llama_chat_apply_template
    text = ctypes.create_string_buffer(sum(len(field) + 256 for field in fields))
    chat = ctypes.cast((ctypes.c_char_p * len(fields))(*fields), apply.argtypes[1])
    if apply(template.encode(), chat, len(messages), True, text, len(text) - 1) < 0:
        raise ValueError("its file has none, and Ollama's is in no format that llama.cpp knows")
    return text.value.decode(errors="replace")


def _pieces(api: Any, vocab: int, tokens: range) -> list[bytes]:
    pieces, buffer = [], ctypes.create_string_buffer(64)
    for token in tokens:
        while (size := api.llama_token_to_piece(vocab, token, buffer, len(buffer), 0, True)) < 0:
            buffer = ctypes.create_string_buffer(-size)
        pieces.append(buffer.raw[:size])
    return pieces
