"""The default method: favour what the author writes more often than a plain model would.

Each order scores d = ln((observed + 1) / (expected + 1)), where `expected` already allows for the orders
below it. docs/methods.md has the formulas.
"""

from dataclasses import dataclass, field

import numpy as np

from penname.steering.methods.base import Method, Stages
from penname.steering.methods.comparison import comparison, listed_counts, shared_counts
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.methods.topics import style_shares
from penname.steering.ngrams import Rows, Tables, Vocabulary, count, hash_contexts
from penname.steering.ngrams.counting import Counts
from penname.steering.ngrams.rows import distinct, ranges
from penname.steering.ngrams.tables import HABITS, Guards
from penname.style import Style

WEIGHTS = (1.0, 0.6)  # of bigrams and trigrams; unigrams have 1
PRIOR = 0.5  # added to both unigram counts, so that a word which neither text has stays at 0
LARGEST = 25_000  # tokens; longer texts are scaled down to this, so that strength 1 suits any sample
LOWEST, HIGHEST = -4, 3  # nats; the limits of one order's contrast
LEAST_DOWN = 0.6  # the share of a downward contrast that even a subject word keeps
MANNER = 0.4  # a token that keeps more than this share of its upward contrast can be a habit
ROW_WIDTH = 128  # entries kept for a context
SLIGHT = 0.05  # nats; smaller entries are dropped
NOTABLE = 0.5  # a token that never came is scored if it was expected this often
BACKOFF = 3.0  # Witten-Bell: each distinct follower of a context lends this many counts to the order below


@dataclass(frozen=True, kw_only=True)
class Contrast(Method):
    """Steer the wording; in the writer and the server, also respell the text and prime the model.

    spelling: carry over the author's spellings and typography.
    priming: show the model short passages in the voice. None means the sample's own, or its stand-ins where
        the sample must stay unseen. True shows the sample's own even there.
    guidance: lean further the way that priming moves the model. None means wherever the engine can.
    """

    name = "contrast"
    published = False

    # None of these changes the tables, so they are left out of the repr that the cache goes by.
    spelling: bool = field(default=True, repr=False)
    priming: bool | None = field(default=None, repr=False)
    guidance: bool | None = field(default=None, repr=False)

    @property
    def stages(self) -> Stages:
        return Stages(spelling=self.spelling, priming=self.priming, guidance=self.guidance)

    def compile(self, style: Style, facts: TokenFacts) -> Tables:
        vocabulary = facts.vocabulary
        whole = facts.paragraphs(style.plain_passages)
        sample = facts.without_private(whole)
        plain = comparison(style, facts)

        own = count(sample, 1).dense(vocabulary.size)
        if plain is None:
            usual = listed_counts(style.language, own, vocabulary)
        else:
            usual = count(plain, 1).dense(vocabulary.size)
        if style.is_shareable:
            own = shared_counts(style.counts, usual, vocabulary)
        size = min(own.sum(), usual.sum(), LARGEST)
        rates, usual_rates = own / max(own.sum(), 1), usual / max(usual.sum(), 1)
        unigrams = np.log((rates * size + PRIOR) / (usual_rates * size + PRIOR))

        # A token is tempered as far as it is a subject of the text that uses it more.
        up = style_shares(sample, facts.kinds)
        down = np.maximum(up if plain is None else style_shares(plain, facts.kinds), LEAST_DOWN)
        down = np.where(unigrams > 0, up, down)

        def tempered(d: np.ndarray, tokens: np.ndarray | slice) -> np.ndarray:
            return (d.clip(LOWEST, HIGHEST) * np.where(d > 0, up[tokens], down[tokens])).astype(np.float32)

        orders: list[Rows] = []
        if plain is not None and not style.is_shareable:
            model = _PlainModel((usual + 1 / vocabulary.size) / (usual.sum() + 1), unigrams)
            for order, weight in enumerate(WEIGHTS, start=2):
                rows = model.contrast(sample, count(sample, order), count(plain, order), rates)
                values = weight * tempered(rows.values, rows.tokens)
                orders.append(rows.select(np.abs(values) > SLIGHT, values))

        guards = _guards(style, vocabulary, whole, rates, up)
        return Tables(tempered(unigrams, slice(None)), tuple(orders), guards=guards)


def _guards(
    style: Style, vocabulary: Vocabulary, whole: np.ndarray, rates: np.ndarray, shares: np.ndarray
) -> Guards:
    manner = np.flatnonzero((rates > 0) & (shares > MANNER))
    if sum(text.count("\n") for text in style.studied) < len(style.studied):
        # Only verse has line breaks for a habit. Held to a rate, they chop prose into fragments.
        manner = np.setdiff1d(manner, [token for token in manner if b"\n" in vocabulary.pieces[token]])
    habits = manner[np.argsort(-rates[manner], kind="stable")[:HABITS]]

    # A model that is shown the sample can recite it in the author's own spelling too.
    respelled = vocabulary.stream(sorted(set(style.studied) - set(style.plain_passages)))
    copies = vocabulary.letters.copies(np.concatenate([whole, respelled]))
    used = np.where(rates > 0, shares, 0)
    return Guards(rates.astype(np.float32), habits.astype(np.int32), used.astype(np.float32), copies)


class _PlainModel:
    """The plain text's smoothed n-gram model, and the contrasts found so far. It grows an order at a time."""

    def __init__(self, probabilities: np.ndarray, contrasts: np.ndarray) -> None:
        self._probabilities, self._contrasts = probabilities, contrasts
        self._lower: list[tuple[Counts, Rows]] = []

    def contrast(self, sample: np.ndarray, own: Counts, usual: Counts, rates: np.ndarray) -> Rows:
        """Score the tokens that follow each of the sample's contexts, or were expected to."""
        contexts = sample[own.examples[:, None] + np.arange(own.order - 1)].astype(np.int64)
        rows, tokens = _candidates(own, usual, rates)

        p, d = self._probabilities[tokens], self._contrasts[tokens]
        for counts, scores in self._lower:
            keys = hash_contexts(contexts[:, 1 - counts.order :])
            seen, lent = _smoothed(counts, keys, rows, tokens)
            p = seen + lent[rows] * p
            d = d + scores.get(scores.find(keys)[rows], tokens)
        seen, lent = _smoothed(usual, own.keys, rows, tokens)
        # The lower orders, reweighted by their contrasts, sum to about 1: that is what the contrasts are for.
        total = np.bincount(rows, weights=seen * np.exp(d), minlength=len(lent)) + lent
        expected = (own.totals / total)[rows] * (seen + lent[rows] * p) * np.exp(d)

        observed = own.get(rows, tokens)
        scores = Rows.of_entries(own.order, own.keys, rows, tokens, np.log((observed + 1) / (expected + 1)))
        notable = (observed > 0) | (expected >= NOTABLE)
        widest = scores.largest(ROW_WIDTH, by=np.abs(observed - expected))
        scores = scores.select(notable & widest, scores.values)
        self._lower.append((usual, scores))
        return scores


def _candidates(own: Counts, usual: Counts, rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorted (row, token) pairs: what follows in either text, and the commonest tokens."""
    twin = usual.find(own.keys)
    shared = np.flatnonzero(twin >= 0)
    lengths = np.diff(usual.offsets)[twin[shared]]
    followers = usual.tokens[ranges(usual.offsets[twin[shared]], lengths)]

    commonest = np.argsort(-rates, kind="stable")[:ROW_WIDTH]
    due = (-rates[commonest]).searchsorted(-NOTABLE / own.totals, side="right")
    in_sample = own.entry_rows() << 32 | own.tokens
    in_plain = np.repeat(shared, lengths) << 32 | followers
    common = np.repeat(np.arange(len(due)), due) << 32 | commonest[ranges(np.zeros_like(due), due)]
    pairs = distinct(np.concatenate([in_sample, in_plain, common]))
    return pairs >> 32, pairs & 0xFFFFFFFF


def _smoothed(
    counts: Counts, keys: np.ndarray, rows: np.ndarray, tokens: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's probability from these counts alone, and each context's share left for the order below."""
    found = counts.find(keys)
    lent = np.append(BACKOFF * np.diff(counts.offsets), 1)[found]
    total = np.append(counts.totals, 0)[found] + lent
    return counts.get(found[rows], tokens) / total[rows], lent / total
