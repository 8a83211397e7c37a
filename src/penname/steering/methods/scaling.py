"""Messner and Lippincott's logit scaling: add -f / ln p, from the highest order that knows the context."""

from dataclasses import dataclass

import numpy as np

from penname.steering.methods.base import Method, per_order
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Rows, Tables, count
from penname.style import Style

MAX_SHARE = 0.999  # ln 1 is 0


@dataclass(frozen=True)
class Scaling(Method):
    """Push each token by its unsmoothed share p of what follows the context. Strength multiplies the result.

    factors: one f an order, from the highest down to unigrams; 0 leaves an order out.
    """

    name = "scaling"

    factors: tuple[float, ...] = (0, 1, 1, 1)

    def __post_init__(self) -> None:
        object.__setattr__(self, "factors", per_order("Scaling's factors", self.factors))

    def compile(self, style: Style, facts: TokenFacts) -> Tables:
        vocabulary = facts.vocabulary
        stream = vocabulary.stream(style.studied)
        factors = enumerate(reversed(self.factors), start=1)
        orders = [_rows(stream, order, factor) for order, factor in factors if factor]
        dense = np.zeros(vocabulary.size, dtype=np.float32)
        if self.factors[-1]:
            unigrams = orders.pop(0)
            dense[unigrams.tokens] = unigrams.values
        return Tables(dense, tuple(orders), highest_wins=True)


def _rows(stream: np.ndarray, order: int, factor: float) -> Rows:
    counts = count(stream, order)
    values = -factor / np.log(counts.shares().clip(max=MAX_SHARE))
    return Rows(order, counts.keys, counts.offsets, counts.tokens, values.astype(np.float32))
