"""A sparse map from a context to values for the tokens that follow it, in sorted arrays."""

import hashlib
from dataclasses import dataclass

import numpy as np

MAX_CONTEXT = 255

# A context's key is its dot product with these, modulo 2**64, the last token taking the last one.
# That is one vector operation in numpy or torch, and two contexts collide about once in 10**14.
MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"penname").digest(8 * MAX_CONTEXT), dtype="<i8") | 1


def hash_contexts(contexts: np.ndarray) -> np.ndarray:
    """The int64 key of each context in `[..., length]` token ids. The empty context is 0."""
    return contexts @ MULTIPLIERS[MAX_CONTEXT - contexts.shape[-1] :]


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`concatenate([arange(start, start + length) for ...])`, without the loop."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def distinct(values: np.ndarray) -> np.ndarray:
    """`np.unique` for numbers from 0 up, but quicker. It sorts them in place."""
    values.sort()
    return values[np.diff(values, prepend=-1) > 0]


@dataclass(frozen=True, eq=False)
class Rows:
    """Row `i` is `tokens[offsets[i]:offsets[i + 1]]`, ascending, with the matching `values`."""

    order: int  # contexts are `order - 1` tokens long
    keys: np.ndarray  # int64 [rows], ascending
    offsets: np.ndarray  # int64 [rows + 1]
    tokens: np.ndarray  # int32 [entries]
    values: np.ndarray  # [entries]

    @classmethod
    def of_entries(
        cls, order: int, keys: np.ndarray, rows: np.ndarray, tokens: np.ndarray, values: np.ndarray
    ) -> "Rows":
        """Pack entries that are sorted by row, then token. Keys that have no entry are left out."""
        lengths = np.bincount(rows, minlength=len(keys))
        offsets = np.concatenate([[0], np.cumsum(lengths[lengths > 0])])
        return cls(order, keys[lengths > 0], offsets, tokens.astype(np.int32), values.astype(np.float32))

    def after(self, history: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens and values for the context that ends `history`; both empty if it is unknown."""
        start = len(history) - self.order + 1
        return self.at(hash_contexts(history[start:])) if start >= 0 else (self.tokens[:0], self.values[:0])

    def at(self, key: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens and values for one key; both empty if it is unknown."""
        row = self.keys.searchsorted(key)
        known = row < len(self.keys) and self.keys[row] == key
        entries = slice(self.offsets[row], self.offsets[row + 1]) if known else slice(0)
        return self.tokens[entries], self.values[entries]

    def entry_rows(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(len(self.keys)), np.diff(self.offsets))

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The row of each key, or -1."""
        return _positions(self.keys, keys)

    def get(self, rows: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """The value of each (row, token) pair; 0 where there is none, as in row -1."""
        found = _positions(self.entry_rows() << 32 | self.tokens, rows << 32 | tokens)
        return np.append(self.values, 0)[found]

    def largest(self, limit: int, by: np.ndarray) -> np.ndarray:
        """A mask of each row's `limit` entries that are largest `by`. A tie goes to the lower token."""
        lengths = np.diff(self.offsets)
        keep = np.ones(len(self.tokens), dtype=bool)
        for row in np.flatnonzero(lengths > limit):
            start, end = self.offsets[row : row + 2]
            keep[start + np.argsort(-by[start:end], kind="stable")[limit:]] = False
        return keep

    def select(self, keep: np.ndarray, values: np.ndarray) -> "Rows":
        """The entries in the mask `keep`, with new values."""
        return Rows.of_entries(
            self.order, self.keys, self.entry_rows()[keep], self.tokens[keep], values[keep]
        )


def _positions(ascending: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    if not len(ascending):
        return np.full(len(wanted), -1)
    at = ascending.searchsorted(wanted).clip(max=len(ascending) - 1)
    return np.where(ascending[at] == wanted, at, -1)
