"""How near the commonest words, word pairs and marks of some texts are to an author's.

    likeness = (d(plain) - d(texts)) / (d(plain) - d(author))

`d` is the Jensen-Shannon distance to the held-out part. Any short text is far from a long one, so all three
are measured on draws of the same length.
"""

import logging
from collections.abc import Sequence

import numpy as np

from penname.evaluation.estimates import Estimate
from penname.text.words import ENOUGH_CHARACTERS, spread, words_and_marks

RESAMPLES = 200
COMMONEST = 100  # of each side; all the rest count as one
_DRAWS = 48
_LONGEST_DRAW = 4000  # words and marks
_BLOCK = 100  # about one reply; the bootstrap resamples whole blocks
_LEAST_BLOCKS = 3
_LEAST_GAP = 0.03  # between the plain model and the author; a smaller one would blow noise up

log = logging.getLogger("penname")


class Likeness:
    """The scale of one author. `own` is text by the author that is not in `held_out`."""

    def __init__(self, own: Sequence[str], held_out: Sequence[str]) -> None:
        self._ids: dict[str, int] = {}
        self._words, self._pairs = map(_Shares, self._stream(held_out))
        self._own = self._stream(own)
        self._warned = False

    def score(self, texts: Sequence[str], plain: Sequence[str]) -> Estimate | None:
        """0 is `plain` and 1 is the author. None if either side is empty."""
        scored, unsteered = self._stream(texts), self._stream(plain)
        length = min(scored.shape[1], unsteered.shape[1], self._own.shape[1] // 2, _LONGEST_DRAW)
        if not length:
            return None
        distance, zero, one = (self._mean_distance(each, length) for each in (scored, unsteered, self._own))
        if zero - one < _LEAST_GAP and not self._warned:
            self._warned = True
            log.warning("Likeness is rough: at this length the author is hard to tell from the plain model.")
        value = (zero - distance) / max(zero - one, _LEAST_GAP)
        if scored.shape[1] < _LEAST_BLOCKS * _BLOCK:
            return Estimate(value)
        distances, zeros = distance + self._noise(scored, length), zero + self._noise(unsteered, length)
        return Estimate(
            value,
            tuple(np.percentile((zeros - distances) / np.maximum(zeros - one, _LEAST_GAP), [2.5, 97.5])),
        )

    def _stream(self, texts: Sequence[str]) -> np.ndarray:
        """`[2, length]`: the id of each word or mark, and of the pair that it ends."""
        tokens = words_and_marks("\n".join(spread(texts, ENOUGH_CHARACTERS)))
        words = np.array([self._ids.setdefault(token, len(self._ids)) for token in tokens], dtype=np.int64)
        return np.stack([words, np.roll(words, 1) << 32 | words])

    def _distance(self, draw: np.ndarray) -> float:
        return (self._words.distance(draw[0]) + self._pairs.distance(draw[1])) / 2

    def _mean_distance(self, stream: np.ndarray, length: int) -> float:
        """Over evenly spaced, unbroken stretches of `length`."""
        starts = np.unique(np.linspace(0, stream.shape[1] - length, _DRAWS).astype(int))
        return float(np.mean([self._distance(stream[:, start : start + length]) for start in starts]))

    def _noise(self, stream: np.ndarray, length: int) -> np.ndarray:
        """Bootstrap errors of `_mean_distance`. Repeats seem farther off, so only the spread is kept."""
        size, chance = stream.shape[1], np.random.default_rng(0)
        starts = chance.integers(size, size=(RESAMPLES, length // _BLOCK + 1, 1))
        draws = (starts + np.arange(_BLOCK)).reshape(RESAMPLES, -1)[:, :length] % size
        distances = np.array([self._distance(stream[:, draw]) for draw in draws])
        return (distances - distances.mean()) / np.sqrt(min(size / length, _DRAWS))


class _Shares:
    """The share of a text that each of its ids holds."""

    def __init__(self, ids: np.ndarray) -> None:
        self._ids, counts = np.unique(ids, return_counts=True)
        self._shares = counts / len(ids)
        # All that tie for the last place are in. What comes once is not common.
        self._commonest = self._ids[counts >= max(2, np.sort(counts)[-COMMONEST:][0])]

    def distance(self, ids: np.ndarray) -> float:
        other = _Shares(ids)
        features = np.union1d(self._commonest, other._commonest)
        return jensen_shannon(self._of(features), other._of(features))

    def _of(self, features: np.ndarray) -> np.ndarray:
        """The share of each feature, and last the share of all else."""
        at = np.searchsorted(self._ids, features).clip(max=len(self._ids) - 1)
        shares = np.where(self._ids[at] == features, self._shares[at], 0)
        return np.append(shares, max(1 - shares.sum(), 0))


def jensen_shannon(p: np.ndarray, q: np.ndarray) -> float:
    """The distance between two distributions, 0 to 1: the root of their divergence in bits."""
    middle = (p + q) / 2
    divergence = sum((side[side > 0] * np.log2(side[side > 0] / middle[side > 0])).sum() for side in (p, q))
    return float(np.sqrt(max(divergence / 2, 0)))
