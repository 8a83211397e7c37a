"""How much likelier a text's common words and marks are from an author than from an ordinary writer.

    likeness = (lean(texts) - lean(plain)) / (lean(author) - lean(plain))

`lean` is the mean log-likelihood ratio of a text's words and marks: their rate in the held-out part over
their ordinary rate. It is a mean over the text, so one reply has a score of its own, whatever its length.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from penname.evaluation.estimates import Estimate, ratio
from penname.text.plain_voice import shipped_voice
from penname.text.words import CAST, ENOUGH_CHARACTERS, spread, words_and_marks

COMMONEST = 200  # of the author's and of the plain voice's; the rest are mostly subject, and weigh nothing
STRANGE = -2.0  # nats for a word that neither the author nor the language has, such as another dialect's
LEAST_GAP = 0.03  # nats between the plain model and the author; a smaller one would blow noise up


class Likeness:
    """The scale of one author. `own` is text by the author that is not in `held_out`."""

    def __init__(self, own: Sequence[str], held_out: Sequence[str], language: str = "en") -> None:
        import wordfreq

        listed = language in wordfreq.available_languages()
        self._general = wordfreq.get_frequency_dict(language) if listed else {}
        author, voice = _counts(held_out), _counts(shipped_voice().passages)
        self._weights = dict.fromkeys([*_counts(own), *author, *voice], 0.0) | self._common(author, voice)
        self._author = float(self._leans([_joined(own)])[0][0])

    def _common(self, author: Counter[str], voice: Counter[str]) -> dict[str, float]:
        """The ordinary rate is halfway between the plain voice's and the language's, which lists no marks."""
        size, voice_size = author.total(), voice.total()
        words = {word for side in (author, voice) for word, uses in side.most_common(COMMONEST) if uses > 1}
        weights = {}
        for word in words - CAST:
            plain = voice[word] / voice_size
            ordinary = (plain + self._general.get(word, plain)) / 2
            weights[word] = math.log((author[word] + 1) / (ordinary * size + 1))
        return weights

    def _weight(self, word: str) -> float:
        if word in self._weights:
            return self._weights[word]
        return STRANGE if self._general and word[0].isalpha() and word not in self._general else 0.0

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
        nats = [sum(map(self._weight, words)) for words in cut]
        sizes = np.array(list(map(len, cut)))
        return np.array(nats) / np.maximum(sizes, 1), sizes


def _counts(passages: Sequence[str]) -> Counter[str]:
    return Counter(words_and_marks(_joined(passages)))


def _joined(passages: Sequence[str]) -> str:
    return "\n".join(spread(passages, ENOUGH_CHARACTERS))
