"""The little that penname needs from a tokenizer, whichever engine it comes from."""

import hashlib
import itertools
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from penname.errors import ModelError
from penname.steering.ngrams.copies import Letters
from penname.steering.ngrams.counting import BREAK

_BATCH = 2000  # passages tokenized at once, which bounds the tokenizer's memory


class Vocabulary:
    """Each token's bytes, which tokens are special, and a way to tokenize texts without special tokens."""

    def __init__(
        self,
        pieces: Sequence[bytes],
        special: Iterable[int],
        encode: Callable[[list[str]], list[list[int]]],
    ) -> None:
        self.size = len(pieces)
        self.special = np.zeros(self.size, dtype=bool)
        self.special[[token for token in special if 0 <= token < self.size]] = True
        self.pieces = [b"" if hidden else piece for piece, hidden in zip(pieces, self.special, strict=True)]
        self.encode = encode

    @classmethod
    def of(cls, tokenizer: Any) -> "Vocabulary":
        """Wrap a transformers tokenizer."""
        backend = getattr(tokenizer, "backend_tokenizer", None)
        if backend is None:
            raise ModelError(
                f"Cannot use a {type(tokenizer).__name__} as the tokenizer: it has no `tokenizers` backend. "
                "Pass the result of AutoTokenizer.from_pretrained()."
            )
        return from_backend(backend, len(tokenizer), tokenizer.all_special_ids)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two tokenizers that have the same tokens and cut a probe text the same way."""
        probe = self.encode(["It's 1984, isn't it?\n\n  Naïve “tokenizers” differ.\n"])
        return hashlib.sha256(b"\xff".join(self.pieces) + repr(probe).encode()).hexdigest()

    @cached_property
    def letters(self) -> Letters:
        return Letters(self.pieces)

    def stream(self, passages: Sequence[str], *, drop_last: bool = False) -> np.ndarray:
        """Tokenize each passage by itself into one int32 array, with a BREAK after each.

        A special token that the text happens to spell out becomes a BREAK too.
        """
        chunks = [np.zeros(0, dtype=np.int32)]
        for start in range(0, len(passages), _BATCH):
            encoded = self.encode(list(passages[start : start + _BATCH]))
            ended = ([*(ids[:-1] if drop_last else ids), BREAK] for ids in encoded)
            chunks.append(np.fromiter(itertools.chain.from_iterable(ended), dtype=np.int32))
        tokens = np.concatenate(chunks)
        tokens[self.special[tokens]] = BREAK
        return tokens

    def text(self, tokens: Iterable[int]) -> str:
        """Decode tokens. Special ones, and ids past the vocabulary, have no text."""
        return b"".join(self.piece(token) for token in tokens).decode(errors="replace")

    def piece(self, token: int) -> bytes:
        return self.pieces[token] if 0 <= token < self.size else b""


def from_backend(original: Any, size: int, special: Iterable[int]) -> Vocabulary:
    # A private copy: transformers leaves its last call's padding and truncation set on the original.
    description = original.to_str()
    backend = type(original).from_str(description)
    backend.no_padding()
    backend.no_truncation()

    byte_level = "ByteLevel" in json.dumps(json.loads(description)["decoder"])
    to_bytes = _byte_level_piece if byte_level else _sentencepiece_piece
    pieces = [to_bytes(backend.id_to_token(token) or "") for token in range(size)]
    special = set(special)
    for token, added in backend.get_added_tokens_decoder().items():
        if added.special:
            special.add(token)
        elif token < size and byte_level:
            pieces[token] = added.content.encode()

    def encode(texts: list[str]) -> list[list[int]]:
        return [each.ids for each in backend.encode_batch_fast(texts, add_special_tokens=False)]

    return Vocabulary(pieces, special, encode)


# Byte-level BPE writes a visible byte as itself, and the others as code points from 256 up.
_HIDDEN_BYTES = [*range(33), *range(127, 161), 173]
_TO_LATIN1 = {256 + index: byte for index, byte in enumerate(_HIDDEN_BYTES)}


def _byte_level_piece(token: str) -> bytes:
    return token.translate(_TO_LATIN1).encode("latin-1", errors="replace")


def _sentencepiece_piece(token: str) -> bytes:
    if re.fullmatch("<0x[0-9A-F]{2}>", token):
        return bytes.fromhex(token[3:5])
    return token.replace("▁", " ").encode()
