"""How near the commonest words, word pairs and marks of some texts are to an author's.

    likeness = (d(plain) - d(texts)) / (d(plain) - d(author))

`d` is the Jensen-Shannon distance to the held-out part. Any short text is far from a long one, so all three
are measured on draws of the same length.
"""

from collections.abc import Sequence

import numpy as np

from penname.evaluation.estimates import RESAMPLES, Estimate, percentiles
from penname.evaluation.words import ENOUGH_CHARACTERS, words_and_marks
from penname.spelling.language import spread

COMMONEST = 100  # of each side; all the rest count as one
_BLOCK = 100  # words and marks: about one reply. Draws and resamples take whole blocks.
_DRAWS = 48
_LONGEST_DRAW = 4000
_LEAST_GAP = 0.005  # an author nearer than this to the plain model gives no scale

Blocks = list[np.ndarray]  # each [2, length]: the ids of the words, and of the pairs that they end


class Likeness:
    """The scale of one author. `own` is text by the author that is not in `held_out`."""

    def __init__(self, own: Sequence[str], held_out: Sequence[str]) -> None:
        self._ids: dict[str, int] = {}
        self._reference = [_Shares(row) for row in np.hstack(self._blocks(held_out))]
        self._own = self._blocks(own)

    def score(self, texts: Sequence[str], plain: Sequence[str]) -> Estimate | None:
        """0 is `plain` and 1 is the author. None if there are no words, or the author is like `plain`."""
        pools = self._blocks(texts), self._blocks(plain), self._own
        length = min(_LONGEST_DRAW, *(sum(block.shape[1] for block in pool) for pool in pools))
        if not length:
            return None
        distance, zero, one = (self._mean_distance(pool, length) for pool in pools)
        if zero - one < _LEAST_GAP:
            return None
        value = (zero - distance) / (zero - one)
        if len(pools[0]) < 2:
            return Estimate(value)
        # Repeated blocks make every resample seem farther off, so only their spread is used.
        distances, zeros = (self._resampled(pool, length) for pool in pools[:2])
        values = (zeros - distances + zero - distance) / np.maximum(zeros + zero - one, _LEAST_GAP)
        return Estimate(value, percentiles(values))

    def _blocks(self, texts: Sequence[str]) -> Blocks:
        tokens = words_and_marks("\n".join(spread(texts, ENOUGH_CHARACTERS)))
        words = np.array([self._ids.setdefault(token, len(self._ids)) for token in tokens], dtype=np.int64)
        both = np.stack([words, np.roll(words, 1) << 32 | words])
        return np.array_split(both, max(1, round(len(words) / _BLOCK)), axis=1)

    def _mean_distance(self, pool: Blocks, length: int) -> float:
        chance = np.random.default_rng(0)
        distances: list[float] = []
        while len(distances) < _DRAWS:
            distances += self._distances([pool[index] for index in chance.permutation(len(pool))], length)
        return float(np.mean(distances))

    def _resampled(self, pool: Blocks, length: int) -> np.ndarray:
        """How far the distance of each bootstrap resample lies from their mean."""
        picks = np.random.default_rng(0).integers(len(pool), size=(RESAMPLES, len(pool)))
        means = np.array([np.mean(self._distances([pool[i] for i in row], length, most=8)) for row in picks])
        return means - means.mean()

    def _distances(self, blocks: Blocks, length: int, most: int = _DRAWS) -> list[float]:
        """The distance of each stretch of `length` in `blocks`: the mean of that of words and that of pairs."""
        stream = np.hstack(blocks[: 2 * most * (length // _BLOCK + 1)])
        words, pairs = self._reference
        return [
            (words.distance(stream[0, at : at + length]) + pairs.distance(stream[1, at : at + length])) / 2
            for at in range(0, max(stream.shape[1] - length, 0) + 1, length)[:most]
        ]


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
