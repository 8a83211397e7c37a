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
        self._sample = np.fromiter((self._ids.setdefault(word, len(self._ids)) for word in words), np.int32)
        self._words = list(self._ids)
        self._places = np.argsort(self._sample, kind="stable") + 1  # grouped by word, counted from 1
        self._starts = np.append(0, np.bincount(self._sample).cumsum())

    def runs(self, text: str) -> list[int]:
        """For each word of `text`, the length of the longest run that ends with it and is in the sample."""
        ending_at = np.zeros(len(self._places) + 1, dtype=np.int32)
        longest, previous = [], self._places[:0]
        for word in bare_words(text):
            places = self._places_of(word)
            lengths = ending_at[places - 1] + 1
            ending_at[previous] = 0
            ending_at[places] = lengths
            longest.append(int(lengths.max(initial=0)))
            previous = places
        return longest

    def longest(self, text: str) -> int:
        return max(self.runs(text), default=0)

    def end(self, words: Sequence[str], run: int) -> bool:
        """Whether the last `run` of some `bare_words` are in the sample. The last may be unfinished."""
        if len(words) < run:
            return False
        following = self._places_of(words[-run])
        for word in words[1 - run : -1]:
            following = following[self._sample.take(following, mode="clip") == self._ids.get(word, -1)] + 1
        following = following[following < len(self._sample)]
        return any(self._words[each].startswith(words[-1]) for each in self._sample[following])

    def _places_of(self, word: str) -> np.ndarray:
        index = self._ids.get(word)
        return (
            self._places[:0] if index is None else self._places[self._starts[index] : self._starts[index + 1]]
        )
