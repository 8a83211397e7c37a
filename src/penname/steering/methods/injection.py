"""Ahmed's logit-space injection: z'(i) = z(i) + λ · Σₙ wₙ · ln Pₙ(i | context)."""

import math
import numbers
from dataclasses import dataclass

import numpy as np

from penname.errors import SettingError
from penname.steering.methods.base import Method, per_order
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Rows, Tables, count
from penname.style import Style


@dataclass(frozen=True)
class Injection(Method):
    """Add the weighted log-probabilities of the sample's n-grams. Strength is the paper's λ.

    weights: one an order, from unigrams up.
    k: add-k smoothing, Pₙ = (count + k) / (context's count + k·V).
    top_k: how many tokens each context keeps. Of equally common ones, the lower ids stay.
    sparse: as in the paper, a token outside a context's table gets nothing, so the tokens inside are pushed
        down. With False it gets the log-probability of an unseen token, and the bias is centred.
    """

    name = "injection"

    weights: tuple[float, ...] = (0.1, 0.3, 0.6)
    k: float = 1e-3
    top_k: int = 512
    sparse: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", per_order("Injection's weights", self.weights))
        if not isinstance(self.k, numbers.Real) or not 0 < self.k < math.inf:
            raise SettingError(
                f"Cannot use {self.k!r} as Injection's k. Pass a number above 0, such as 0.001."
            )
        if not isinstance(self.top_k, numbers.Integral) or self.top_k < 1:
            raise SettingError(
                f"Cannot use {self.top_k!r} as Injection's top_k. Pass a whole number from 1 up."
            )

    def compile(self, style: Style, facts: TokenFacts) -> Tables:
        vocabulary = facts.vocabulary
        stream = vocabulary.stream(style.studied)
        unigrams, *orders = (self._rows(stream, n, vocabulary.size) for n in range(1, len(self.weights) + 1))
        dense = np.zeros(vocabulary.size, dtype=np.float32)
        dense[unigrams.tokens] = unigrams.values
        if not self.sparse:
            dense[~vocabulary.special] -= dense[~vocabulary.special].mean()
        return Tables(dense, tuple(orders))

    def _rows(self, stream: np.ndarray, order: int, size: int) -> Rows:
        counts = count(stream, order)
        if self.sparse:
            log_p = np.log((counts.values + self.k) / (counts.totals[counts.entry_rows()] + self.k * size))
        else:
            # Measured from an unseen token's log-probability, which shifts every token of a context alike.
            log_p = np.log((counts.values + self.k) / self.k)
        return counts.select(counts.largest(self.top_k, by=counts.values), self.weights[order - 1] * log_p)
