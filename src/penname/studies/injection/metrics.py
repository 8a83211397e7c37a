"""The paper's metrics, each for one text. docs/papers.md gives the choices made where it is silent."""

from collections.abc import Sequence

import numpy as np

from penname.steering.methods import Injection
from penname.steering.ngrams import count, hash_contexts

COMMONEST = 5000  # unigrams that count as the corpus's vocabulary


class Prior:
    """P_mix over a corpus's `stream` of tokens, from a vocabulary of `size`, and the overlap with it."""

    def __init__(
        self, stream: np.ndarray, size: int, method: Injection, *, commonest: int = COMMONEST
    ) -> None:
        self._size, self._method = size, method
        counts = [count(stream, order) for order in range(1, max(len(method.weights), 2) + 1)]
        # Cutting leaves every context a row, so the rows of the cut table still match `totals`.
        self._orders = [
            (weight, each.select(each.largest(method.top_k, by=each.values), each.values), each.totals)
            for weight, each in zip(method.weights, counts, strict=False)
        ]
        unigrams, self._bigrams = counts[:2]
        self._commonest = unigrams.tokens[unigrams.largest(commonest, by=unigrams.values)]

    def probability(self, history: Sequence[int], token: int) -> float:
        """The weighted mean over the orders that know the context. A token cut by top-K counts as unseen."""
        context, k = np.asarray(history[-len(self._orders) :], dtype=np.int64), self._method.k
        mixed = weights = 0.0
        for weight, rows, totals in self._orders:
            tokens, counts = rows.after(context)
            if len(tokens):
                row = rows.keys.searchsorted(hash_contexts(context[len(context) - rows.order + 1 :]))
                mixed += weight * (float(counts[tokens == token].sum()) + k) / (totals[row] + k * self._size)
                weights += weight
        return float(mixed / weights) if weights else 1 / self._size

    def perplexity(self, prompt: Sequence[int], tokens: Sequence[int]) -> float:
        """Style perplexity. The prompt is context, and is not scored."""
        whole = [*prompt, *tokens]
        shares = [self.probability(whole[:at], whole[at]) for at in range(len(prompt), len(whole))]
        return float(np.exp(-np.mean(np.log(shares))))

    def unigram_overlap(self, tokens: Sequence[int]) -> float:
        return float(np.isin(tokens, self._commonest).mean())

    def bigram_seen_rate(self, tokens: Sequence[int]) -> float:
        ids = np.asarray(tokens, dtype=np.int64)
        return float(np.mean([ids[at] in self._bigrams.after(ids[:at])[0] for at in range(1, len(ids))]))


def perplexity(log_p: np.ndarray, tokens: Sequence[int]) -> float:
    """Of `tokens`, given the `[tokens, vocab]` log-probabilities that predict them."""
    return float(np.exp(-log_p[np.arange(len(tokens)), tokens].mean(dtype=np.float64)))


def js_bits(log_p: np.ndarray, bias: np.ndarray) -> float:
    """The Jensen-Shannon divergence between one step's `[vocab]` distribution without and with the bias."""
    biased = log_p.copy()
    biased[: len(bias)] += bias[: len(biased)]  # a model may have more or fewer logits than tokens
    p, q = np.exp(log_p), np.exp(biased - biased.max())
    q /= q.sum()
    return max(_entropy((p + q) / 2) - (_entropy(p) + _entropy(q)) / 2, 0.0)


def repeated_share(tokens: Sequence[int]) -> float:
    """The share of a text's trigrams that it has used before. Not the paper's: it exposes loops."""
    trigrams = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return 1 - len(set(trigrams)) / len(trigrams) if trigrams else 0.0


def variation(values: Sequence[float]) -> float:
    """The coefficient of variation: the population's standard deviation over its mean."""
    return float(np.std(values) / np.mean(values))


def pareto_front(points: Sequence[tuple[float, float]]) -> list[bool]:
    """For each point, whether no other is as low on both axes and lower on one."""
    return [not any(a <= x and b <= y and (a, b) != (x, y) for a, b in points) for x, y in points]


def _entropy(p: np.ndarray) -> float:
    return -float(np.sum(p * np.log2(np.maximum(p, 1e-30)), dtype=np.float64))
