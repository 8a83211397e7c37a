"""How far apart two texts lie, on a scale that does not depend on their sizes."""

import math
from collections import Counter

import numpy as np

from penname.style.profile.tally import Tally, tally_language

_COMMONEST = 150  # words, so common in the language that they say little about the subject
_BLOCK = 300  # words; a longer passage is cut up, so that there are blocks to compare


def distance(one: Tally, other: Tally, language: str) -> float | None:
    """100 * sqrt(sum((p - q)² / f)) over the language's commonest words, as they are written.

    p and q are a word's shares of the two texts, and f is its share of the language. Chance alone makes short
    texts differ, by the variance of p and q, so that is taken off each square.
    """
    listed = tally_language(language).words
    if not (one.words.size and other.words.size and listed.size):
        return None
    words = [word for word, _ in listed.every.most_common(_COMMONEST)]
    (p, p_variance), (q, q_variance) = _estimate(one, words), _estimate(other, words)
    usual = np.array([listed.every[word] for word in words]) / listed.size
    total = (((p - q) ** 2 - p_variance - q_variance) / usual).sum()
    return round(100 * math.sqrt(max(total, 0)), 1)


def _estimate(tally: Tally, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's share, and its variance. Words come in bursts, so that is judged between passages."""
    size = max(min(_BLOCK, int(tally.words.size) // 4), 1)
    blocks = [Counter(each[at : at + size]) for each in tally.written for at in range(0, len(each), size)]
    if len(blocks) < 2:
        return np.array([tally.words.every[word] for word in words]) / tally.words.size, np.zeros(len(words))
    uses = np.array([[block.get(word, 0) for word in words] for block in blocks])
    sizes = np.array([block.total() for block in blocks])
    shares = uses.sum(axis=0) / sizes.sum()
    squares = ((uses - np.outer(sizes, shares)) ** 2).sum(axis=0)
    return shares, squares / sizes.sum() ** 2 * len(blocks) / (len(blocks) - 1)
