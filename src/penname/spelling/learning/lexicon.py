"""What plain English is like: how common each word is, and how far its count in a sample may stray."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import islice
from math import lgamma

import wordfreq

from penname.spelling.learning.edits import sound_key
from penname.text.words import WORD

_UNLISTED = 2e-9  # the frequency given to a word that the list lacks
_TARGETS = 25_000  # a spelling is only ever read as one of this many commonest words
_POSSESSIVE_SHARE = 0.02  # "boys'" against "boys"
# Every kind of text needs these at about the same rate, unlike "I" or "she".
_STEADY = frozenset(("the", "and", "of", "to", "a", "in", "for", "with", "that", "on", "as"))
COMMON = 5e-4  # about the 200 commonest words are above this frequency


class Lexicon:
    """wordfreq's English list, which holds slang and names too, and the words of a text known to be plain."""

    def __init__(self, plain_words: Counter[str]) -> None:
        self._listed: dict[str, float] = wordfreq.get_frequency_dict("en", "large")
        self.plain_words = plain_words
        is_word = re.compile(WORD).fullmatch
        # Commonest first, as the list is.
        self.targets = [
            word
            for word in islice(self._listed, _TARGETS)
            if word.isascii() and (word.isalpha() or is_word(word)) and (len(word) > 1 or word in "ai")
        ]

    def frequency(self, word: str, *, quoted_share: float = 0.0) -> float:
        """With an apostrophe at an edge, a word can only be quoted or a possessive."""
        if "'" not in word:
            return self._listed.get(word, _UNLISTED)
        bare = word.strip("'")
        share = 1.0 if bare == word else _POSSESSIVE_SHARE if word.endswith("s'") else quoted_share
        if bare.endswith("'s") and bare not in self._listed:
            bare, share = bare[:-2], share * _POSSESSIVE_SHARE
        return max(_UNLISTED, share * self._listed.get(bare, 0.0))

    def is_standard(self, word: str) -> bool:
        """Whether `word` is surely a plain word in its own right."""
        uses, frequency = self.plain_words[word], self.frequency(word)
        return len(word) > 1 and uses > 0 and frequency > (1e-5 if uses == 1 else 1e-6)

    def log_chance(self, word: str, count: int, expected: float) -> float:
        """How likely a text is to use `word` `count` times, if the average one would `expected` times."""
        if word in _STEADY:
            return _log_chance(count, expected, 4.0, 5.0)
        if self._listed.get(word, 0.0) > COMMON:
            return _log_chance(count, expected, 1.5, 3.0)
        return _log_chance(count, expected, 0.8, 1.6)

    @cached_property
    def by_sound(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for word in self.targets:
            index.setdefault(sound_key(word), []).append(word)
        return index


@lru_cache(maxsize=100_000)
def _log_chance(count: int, expected: float, low: float, high: float) -> float:
    """A beta negative binomial, since words come in bursts. Small `low` and `high` make those tails long."""
    beta = expected * (high - 1) / low
    ways = lgamma(low + count) - lgamma(count + 1) - lgamma(low)
    return ways + _log_beta(high + low, beta + count) - _log_beta(high, beta)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
