"""Judge whether one word keeps the company of another: "wuz" follows "he" and "it", as "was" does."""

from collections.abc import Mapping, Sequence

import numpy as np

from penname.spelling.learning.sample import NAME, NUMBER, STOP, Sample

_KNOWN = 200  # the commonest words count as themselves when they are neighbours; the rest are all one
_SMOOTHING = 12.0  # uses of a word before its own neighbours outweigh those of a rare word
_STRAY = 0.2  # the share of any word's neighbours that come at random
_MOST_EVIDENCE = 20.0  # neighbours are not independent, so many count only as this many
_RIVALS = 600
_GRAMMAR_WORDS = 100
_GRAMMAR_WEIGHT = 2e-5  # a new word seldom acts like "the" or "was", unless it is that word
_TRUST = 0.6  # the plain text is small, and of another kind than the sample
_WORST = 4.0  # authors use words in their own ways, so a bad fit says only so much
_OUTDONE = 1.0  # the most that it counts against a word that another fits better


class Neighbours:
    """Counts of what stands left and right of each word, in plain text and in the sample.

    The sample's neighbours are read through `readings`, so "iv th'" counts as "iv" before "the".
    """

    def __init__(self, plain: Sample, sample: Sample, commonest: Sequence[str]) -> None:
        self._rivals = commonest[:_RIVALS]
        words = dict.fromkeys([STOP, ",", NAME, NUMBER, *self._rivals, *plain.counts, *sample.counts])
        self._row = {word: row for row, word in enumerate(words)}
        self._sample_ids = np.array([self._row[token] for token in sample.tokens])
        self._column = np.minimum(np.arange(len(words)), _KNOWN)
        self._plain = self._count(np.array([self._row[token] for token in plain.tokens]), self._column)
        self.read_through({}, ())

    def read_through(self, readings: Mapping[str, str], odd: Sequence[str]) -> None:
        """Recount the sample. The `odd` words say nothing about how plain words behave."""
        column = self._column.copy()
        for written, plain in readings.items():
            column[self._row[written]] = min(self._row.get(plain, _KNOWN), _KNOWN)
        self._seen = self._count(self._sample_ids, column)
        self._both = self._plain + self._seen
        rows = [self._row[word] for word in odd]
        self._both[rows] = self._plain[rows]
        self._anywhere = _shares(self._both.sum(axis=0) + 1)
        self._rare = _shares(self._both[_KNOWN:].sum(axis=0) + self._anywhere)

    def fits(self, written: Sequence[str], plain: Sequence[str]) -> np.ndarray:
        """For each pair, how much better (in nats) the plain word explains the neighbours than others do."""
        odd, targets = list(dict.fromkeys(written)), list(dict.fromkeys(plain))
        evidence = self._evidence(odd)
        at, target_at = ({word: n for n, word in enumerate(words)} for words in (odd, targets))
        rows, columns = [at[word] for word in written], [target_at[word] for word in plain]
        at_random = (evidence @ np.log(self._anywhere))[rows]
        fits = []
        # A word that is always respelled is known only from plain text, so its rivals are tried that way too.
        for table in (self._plain, self._both):
            likelihood = (evidence[rows] * np.log(self._profiles(targets, table))[columns]).sum(axis=1)
            lead = likelihood - self._otherwise(odd, evidence, table)[rows]
            fits.append(
                np.maximum(_TRUST * lead, -_OUTDONE) + np.minimum(0, _TRUST * (likelihood - at_random))
            )
        return np.maximum(np.maximum(*fits), -_WORST)

    def best_fits(self, written: Sequence[str], among: Sequence[str], top: int) -> list[list[str]]:
        scores = self._evidence(written) @ np.log(self._profiles(among, self._both)).T
        return [[among[n] for n in row[:top]] for row in np.argsort(-scores, axis=1, kind="stable")]

    def second_reading(self, written: str, first: str, second: str) -> tuple[float, float]:
        """The share of `written`'s uses that look like `second` rather than `first`, and the nats gained."""
        row = self._row[written]
        profiles = self._profiles([first, second], self._plain if first == written else self._both)
        seen = self._seen[row]
        shares = np.linspace(0, 0.95, 20)[:, None]
        likelihood = np.log((1 - shares) * profiles[0] + shares * profiles[1]) @ seen
        best = int(likelihood.argmax())
        return float(shares[best, 0]), float(likelihood[best] - likelihood[0])

    def _count(self, ids: np.ndarray, column: np.ndarray) -> np.ndarray:
        counts = np.zeros((len(self._row), 2 * (_KNOWN + 1)), dtype=np.float32)
        np.add.at(counts, (ids[1:], column[ids[:-1]]), np.float32(1))
        np.add.at(counts, (ids[:-1], _KNOWN + 1 + column[ids[1:]]), np.float32(1))
        return counts

    def _counts_of(self, words: Sequence[str], table: np.ndarray) -> np.ndarray:
        rows = np.array([self._row.get(word, -1) for word in words], dtype=int)
        return table[rows] * (rows >= 0)[:, None]

    def _profiles(self, words: Sequence[str], table: np.ndarray) -> np.ndarray:
        own = _shares(self._counts_of(words, table) + _SMOOTHING * self._rare)
        return (1 - _STRAY) * own + _STRAY * self._anywhere

    def _evidence(self, words: Sequence[str]) -> np.ndarray:
        counts = self._counts_of(words, self._seen) ** 0.7
        return counts * np.minimum(1, _MOST_EVIDENCE / counts.sum(axis=1, keepdims=True))

    def _otherwise(self, words: Sequence[str], evidence: np.ndarray, table: np.ndarray) -> np.ndarray:
        """The log-likelihood if each word is a word of its own: like some other word, a name, or itself."""
        weights = np.full(len(self._rivals), 0.5 / len(self._rivals))
        weights[:_GRAMMAR_WORDS] = _GRAMMAR_WEIGHT
        rare = (1 - _STRAY) * self._rare + _STRAY * self._anywhere
        profiles = np.vstack([self._profiles([*self._rivals, NAME, NUMBER], table), rare])
        weights = np.concatenate([weights, [0.05, 0.05, 0.25]])
        others = np.logaddexp.reduce(evidence @ np.log(profiles).T + np.log(weights), axis=1)
        itself = (evidence * np.log(self._profiles(words, self._plain))).sum(axis=1)
        return np.logaddexp(others, itself + np.log(0.2))


def _shares(counts: np.ndarray) -> np.ndarray:
    """Scale so that the left neighbours sum to 1, and the right ones too."""
    return 2 * counts / counts.sum(axis=-1, keepdims=True)
