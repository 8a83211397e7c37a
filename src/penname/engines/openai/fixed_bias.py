"""The reduced mode: one fixed `logit_bias`, for an endpoint that cannot follow the history."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from penname.steering import Steering
from penname.steering.ngrams import BREAK, Vocabulary
from penname.text.plain_voice import plain_voice

MOST_TOKENS = 300  # OpenAI's limit on a logit_bias
LIMIT = 100  # the API's range, either way
UNGUARDED = 0.5  # the share of a push that is kept where no guard corrects an overshoot
_PASSAGES = 2000  # enough of a text to rank its common tokens


def logit_bias(steering: Steering | None, own: Mapping[int, float], decimals: int) -> dict[str, float]:
    """The style's bias added to the caller's `own`, whose tokens are never left out."""
    style = _strongest(steering) if steering else {}
    sent: dict[str, float] = {}
    for token in {**own, **style}:
        if token not in own and len(sent) >= MOST_TOKENS:
            break
        total = min(max(float(own.get(token, 0)) + style.get(token, 0), -LIMIT), LIMIT)
        if amount := round(total, decimals or None):
            sent[str(token)] = amount
    return sent


def _strongest(steering: Steering) -> dict[int, float]:
    """The part of the bias that needs no history. The tokens where it changes the text most come first."""
    bias = steering.bias([])
    rates = _rates(plain_voice().passages, steering.vocabulary)
    if steering.guarded:
        bias *= UNGUARDED
        rates = rates + steering.rates
    else:
        rates = rates + sum(_rates(style.studied, steering.vocabulary) for style, _ in steering.styles)
    # A small bias moves a distribution by about rate × bias², so a big push on a rare token matters little.
    effect = rates * bias**2
    chosen = np.argsort(-effect, kind="stable")[: np.count_nonzero(effect)]
    return dict(zip(chosen.tolist(), bias[chosen].tolist(), strict=True))


@lru_cache(maxsize=8)
def _rates(passages: tuple[str, ...], vocabulary: Vocabulary) -> np.ndarray:
    tokens = vocabulary.stream(passages[:: len(passages) // _PASSAGES + 1])
    return np.bincount(tokens[tokens != BREAK], minlength=vocabulary.size) / max(len(tokens), 1)
