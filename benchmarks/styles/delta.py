"""Cosine Delta (Smith and Aldridge, 2011): attribute texts to a style by their commonest words."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from penname.text.words import words_and_marks

COMMONEST = 200


class Delta:
    def __init__(self, references: Mapping[str, Sequence[str]]) -> None:
        self._names = list(references)
        shares = [_shares(passages) for passages in references.values()]
        # Shares are summed, not counts, so that a long book has no more say than a short one.
        self._words = [word for word, _ in sum(shares, Counter()).most_common(COMMONEST)]
        table = np.array([[each[word] for word in self._words] for each in shares])
        self._mean, self._spread = table.mean(axis=0), table.std(axis=0)
        self._profiles = np.array([self._profile(each) for each in shares])

    def attribute(self, texts: Sequence[str]) -> str:
        """The style nearest to the texts taken together."""
        return self._names[int((self._profiles @ self._profile(_shares(texts))).argmax())]

    def _profile(self, shares: Counter) -> np.ndarray:
        scores = (np.array([shares[word] for word in self._words]) - self._mean) / self._spread
        return scores / np.linalg.norm(scores)


def _shares(texts: Sequence[str]) -> Counter:
    words = [word for word in words_and_marks("\n".join(texts)) if any(map(str.isalpha, word))]
    return Counter({word: count / len(words) for word, count in Counter(words).items()})
