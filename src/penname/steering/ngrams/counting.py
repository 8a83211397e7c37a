"""Count the n-grams of any order in a stream of tokens, by sorting."""

from dataclasses import dataclass

import numpy as np

from penname.steering.ngrams.rows import MAX_CONTEXT, MULTIPLIERS, Rows

BREAK = -1  # stands between passages; no n-gram contains it
MAX_ORDER = MAX_CONTEXT + 1


@dataclass(frozen=True, eq=False)
class Counts(Rows):
    """Rows whose values are counts."""

    totals: np.ndarray  # [rows] each row's sum
    examples: np.ndarray  # [rows] where one of the row's n-grams starts in the stream

    def shares(self) -> np.ndarray:
        """Each entry's count over its context's: the unsmoothed probability."""
        return self.values / self.totals[self.entry_rows()]

    def dense(self, size: int) -> np.ndarray:
        """Each token's count, over all contexts."""
        return np.bincount(self.tokens, weights=self.values, minlength=size)


def count(stream: np.ndarray, order: int) -> Counts:
    """Count every run of `order` tokens in `stream` that holds no BREAK."""
    windows = max(len(stream) - order + 1, 0)
    breaks = np.concatenate([[0], np.cumsum(stream == BREAK)])
    starts = np.flatnonzero(breaks[order:] == breaks[:windows])
    hashes = np.zeros(windows, dtype=np.int64)
    for place, multiplier in enumerate(MULTIPLIERS[MAX_CONTEXT - order + 1 :]):
        hashes += stream[place : place + windows].astype(np.int64) * multiplier

    keys, rows, totals = np.unique(hashes[starts], return_inverse=True, return_counts=True)
    grams, counts = np.unique(rows << 32 | stream[starts + order - 1], return_counts=True)
    examples = np.empty(len(keys), dtype=np.int64)
    examples[rows] = starts
    offsets = np.concatenate([[0], np.cumsum(np.bincount(grams >> 32, minlength=len(keys)))])
    return Counts(order, keys, offsets, (grams & 0xFFFFFFFF).astype(np.int32), counts, totals, examples)
