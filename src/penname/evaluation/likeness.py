"""How much likelier a text's common words and marks are from an author than from a plain model.

    likeness = (lean(texts) - lean(plain)) / (lean(author) - lean(plain))

`lean` is the mean log-likelihood ratio of a text's words and marks: the held-out part's rate over the plain
voice's. It is a sum over the text, so one reply has a score of its own, and length does not bend it.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from penname.evaluation.estimates import Estimate, ratio
from penname.text import keyness
from penname.text.plain_voice import shipped_voice
from penname.text.words import CAST, ENOUGH_CHARACTERS, spread, words_and_marks

COMMONEST = 200  # of each side; the rest are mostly subject, and count for nothing
LEAST_GAP = 0.03  # nats between the plain model and the author; a smaller one would blow noise up


class Likeness:
    """The scale of one author. `own` is text by the author that is not in `held_out`."""

    def __init__(self, own: Sequence[str], held_out: Sequence[str]) -> None:
        author, plain = (
            Counter(words_and_marks(_joined(each))) for each in (held_out, shipped_voice().passages)
        )
        common = {word for side in (author, plain) for word, uses in side.most_common(COMMONEST) if uses > 1}
        self._weights = {
            word: math.log(keyness.ratio(author[word], author.total(), plain[word], plain.total()))
            for word in common - CAST
        }
        self._author = float(self._leans([_joined(own)])[0][0])

    def score(self, texts: Sequence[str], plain: Sequence[str]) -> Estimate | None:
        """0 is `plain` and 1 is the author. If both are equally many, each text is set against its own."""
        (leans, sizes), (zeros, plain_sizes) = self._leans(texts), self._leans(plain)
        if not plain_sizes.any():
            return None
        zero = np.average(zeros, weights=plain_sizes)
        zeros = np.where(plain_sizes, zeros, zero) if len(texts) == len(plain) else zero
        return ratio(sizes * (leans - zeros), sizes * self._gap(zero))

    def of_each(self, texts: Sequence[str], plain: Sequence[str]) -> list[float | None]:
        """The score of each text by itself. An empty one has none."""
        (leans, sizes), (zeros, plain_sizes) = self._leans(texts), self._leans(plain)
        if not plain_sizes.any():
            return [None] * len(texts)
        zero = np.average(zeros, weights=plain_sizes)
        return [
            float(each) if size else None
            for each, size in zip((leans - zero) / self._gap(zero), sizes, strict=True)
        ]

    def _gap(self, zero: float) -> float:
        return max(self._author - zero, LEAST_GAP)

    def _leans(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each text, its lean in nats, and how many words and marks it has."""
        cut = list(map(words_and_marks, texts))
        nats = [sum(self._weights.get(word, 0.0) for word in words) for words in cut]
        sizes = np.array(list(map(len, cut)))
        return np.array(nats) / np.maximum(sizes, 1), sizes


def _joined(passages: Sequence[str]) -> str:
    return "\n".join(spread(passages, ENOUGH_CHARACTERS))
