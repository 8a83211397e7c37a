"""The copy guard: which tokens would carry on a run of the sample's words.

Capitals change how a text is cut into tokens, so runs are compared by their letters alone. A word is a token
with those that finish it. In a script without spaces, and in a number, each token is one.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from penname.steering.ngrams.counting import BREAK
from penname.steering.ngrams.rows import MULTIPLIERS, Rows, distinct, ranges

COPY_RUN = 8  # the guards let no run of this many words be copied from the sample
RUN_TOKENS = 128  # more than so many words take, even a byte at a time
_AT_ONCE = 50_000  # runs; each bars over a dozen tokens, so this bounds the memory of compiling

# The key of some letters is the sum of each byte times POWERS[1 + how many follow it], modulo 2**64.
# It can be put together from the keys of their tokens, however they are cut.
POWERS = np.concatenate([[1], np.cumprod(np.full(4095, MULTIPLIERS[0]))])

_NOT_LETTERS = re.compile("[^\\w\udc80-\udcff]|_")  # the range stands for the bytes of a split character
_CARRIES_ON = re.compile(rb"[A-Za-z\x80-\xbf\xc3-\xd5]|\xe1[\xb8-\xbf]")  # Latin, Greek, Cyrillic, Armenian
_AFTER_A_MARK = re.compile(rb"[!-&(-/:-@\[-`{-~]")  # any ASCII mark but the apostrophe
# Tokens also split characters. In UTF-8 a capital of those scripts mostly differs in just these bits.
_SAME_BYTES = bytes(b & 0x8F if 0x80 <= b < 0xC0 else b - (b in (0xCF, 0xD1)) for b in range(256))


class Letters:
    """Each token's letters and digits, without their case."""

    def __init__(self, pieces: Sequence[bytes]) -> None:
        self._pieces = pieces
        self._letters = [_letters(piece) for piece in pieces]
        opens = [not _CARRIES_ON.match(piece) for piece in pieces]
        # int64 [3, vocab]: each token's key, its size in bytes, and whether it always starts a word.
        self.table = np.stack([*_keys_and_sizes(self._letters), opens])

    def key(self, history: np.ndarray) -> np.ndarray:
        return run_key(self.table.take(history[-RUN_TOKENS:], axis=1), POWERS)

    def copies(self, stream: np.ndarray) -> Rows:
        """By the `run_key` of each run of the stream, every token that could begin the word after it."""
        words, ids, passages = self._words(stream)
        word_keys, word_sizes = _keys_and_sizes(words)
        shifts = POWERS.take(word_sizes, mode="clip")
        last = np.arange(COPY_RUN - 1, len(ids))
        last = last[passages[last] == passages[last - (COPY_RUN - 1)]]
        keys = np.zeros(len(last), dtype=np.int64)
        for back in range(COPY_RUN - 1, 0, -1):
            keys = keys * shifts[ids[last - back]] + word_keys[ids[last - back]]

        keys, rows = np.unique(keys, return_inverse=True)
        pairs = distinct(rows << 32 | ids[last])
        openers, counts = self._openers(words)
        firsts, lengths, tokens = counts.cumsum() - counts, np.zeros(len(keys), dtype=np.int64), []
        for some in np.array_split(pairs, len(pairs) // _AT_ONCE + 1):
            rows, following = some >> 32, some & 0xFFFFFFFF
            starting = openers[ranges(firsts[following], counts[following])]
            entries = distinct(np.repeat(rows, counts[following]) << 32 | starting)
            lengths += np.bincount(entries >> 32, minlength=len(keys))
            tokens.append((entries & 0xFFFFFFFF).astype(np.int32))
        offsets, barred = np.concatenate([[0], lengths.cumsum()]), np.concatenate(tokens)
        return Rows(COPY_RUN, keys, offsets, barred, np.ones(len(barred), np.uint8))

    def _words(self, stream: np.ndarray) -> tuple[list[bytes], np.ndarray, np.ndarray]:
        """The distinct words; then for each word of the stream, which of them it is, and its passage."""
        written = stream != BREAK
        sizes = self.table[1, stream] * written
        starts = np.flatnonzero(_starts(sizes, self.table[2, stream]))
        text = b"".join(map(self._letters.__getitem__, stream[written].tolist()))
        cuts = [*(sizes.cumsum() - sizes)[starts].tolist(), len(text)]
        known: dict[bytes, int] = {}
        ids = [known.setdefault(text[start:end], len(known)) for start, end in pairwise(cuts)]
        return list(known), np.array(ids, dtype=np.int64), (~written).cumsum()[starts]

    def _openers(self, words: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """The tokens that spell the start of each word, end to end, and how many each word has."""
        spelling = defaultdict(list)
        for token, (piece, letters) in enumerate(zip(self._pieces, self._letters, strict=True)):
            # Not the likes of "(the" and ".the": a vocabulary for code has dozens for each letter.
            if not _AFTER_A_MARK.match(piece):
                spelling[letters].append(token)
        longest = max(map(len, spelling), default=0)
        found = [
            [token for end in range(min(len(word), longest)) for token in spelling.get(word[: end + 1], ())]
            for word in words
        ]
        return np.fromiter(chain.from_iterable(found), np.int64), np.fromiter(map(len, found), np.int64)


def run_key(columns: Any, powers: Any) -> Any:
    """The key of the last COPY_RUN - 1 words, from their `[3, ..., length]` columns of `Letters.table`.

    Works on arrays and on tensors, if `powers` is POWERS as the same kind.
    """
    keys, sizes, opens = columns[0], columns[1], columns[2]
    starts, ends = _starts(sizes, opens).cumsum(-1), sizes.cumsum(-1)
    inside = starts > starts[..., -1:] - (COPY_RUN - 1)
    return (keys * inside * powers[(ends[..., -1:] - ends).clip(max=len(powers) - 1)]).sum(-1)


def _letters(piece: bytes) -> bytes:
    if (bare := piece.lstrip()).isalnum():  # most tokens, and much quicker
        return bare.lower()
    text = _NOT_LETTERS.sub("", piece.decode(errors="surrogateescape").casefold())
    return text.encode(errors="surrogateescape").translate(_SAME_BYTES)


def _keys_and_sizes(texts: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.fromiter(map(len, texts), np.int64)
    ends, data = sizes.cumsum(), np.frombuffer(b"".join(texts), np.uint8)
    terms = data * POWERS.take(np.repeat(ends, sizes) - np.arange(len(data)), mode="clip")
    sums = np.concatenate([[0], terms.cumsum()])
    return sums[ends] - sums[ends - sizes], sizes


def _starts(sizes: Any, opens: Any) -> Any:
    """Which tokens start a word: those that always do, and any with letters after one without."""
    starts = sizes > 0
    starts[..., 1:] &= (opens[..., 1:] > 0) | (sizes[..., :-1] == 0)
    return starts
