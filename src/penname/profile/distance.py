"""How far apart two texts lie, on a scale that does not depend on their sizes."""

import math

from penname.profile.tally import Counts, Tally, tally_language

_COMMONEST = 150  # words, so common in the language that they say little about the subject


def distance(one: Tally, other: Tally, language: str) -> float | None:
    """100 * sqrt(sum((p - q)² / f)) over the language's commonest words, as they are written.

    p and q are a word's shares of the two texts, and f is its share of the language. Chance alone makes short
    texts differ, by the variance of p and q, so that is taken off each square.
    """
    listed = tally_language(language).words
    own, usual = one.written, other.written
    if min(own.size, usual.size, listed.size) < 2:
        return None
    total = 0.0
    for word, uses in listed.every.most_common(_COMMONEST):
        gap = own.every[word] / own.size - usual.every[word] / usual.size
        total += (gap**2 - _variance(word, own) - _variance(word, usual)) / (uses / listed.size)
    return round(100 * math.sqrt(max(total, 0)), 1)


def _variance(word: str, counts: Counts) -> float:
    share = counts.every[word] / counts.size
    return share * (1 - share) / (counts.size - 1)
