"""Find the runs of words that a text shares with a sample, ignoring case and punctuation."""

from collections.abc import Sequence

import numpy as np

from penname.text.words import bare_words

COPIED_RUN = 8  # words; shorter runs are often shared by chance


class Copies:
    """An index of one sample."""

    def __init__(self, passages: Sequence[str]) -> None:
        self._ids: dict[str, int] = {}
        words = (word for passage in passages for word in bare_words(passage))
        sample = np.fromiter((self._ids.setdefault(word, len(self._ids)) for word in words), dtype=np.int32)
        self._places = np.argsort(sample, kind="stable") + 1  # grouped by word, counted from 1
        self._starts = np.append(0, np.bincount(sample).cumsum())

    def runs(self, text: str) -> list[int]:
        """For each word of `text`, the length of the longest run that ends with it and is in the sample."""
        ending_at = np.zeros(len(self._places) + 1, dtype=np.int32)
        longest, previous = [], self._places[:0]
        for word in bare_words(text):
            index = self._ids.get(word)
            start, end = (0, 0) if index is None else self._starts[index : index + 2]
            places = self._places[start:end]
            lengths = ending_at[places - 1] + 1
            ending_at[previous] = 0
            ending_at[places] = lengths
            longest.append(int(lengths.max(initial=0)))
            previous = places
        return longest
