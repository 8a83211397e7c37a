"""Guidance: lean further the way that priming moves the model, and keep to tokens that make sense."""

from dataclasses import dataclass

import numpy as np

LIMIT = 4.0  # nats: no token is guided further, before the weight
_DROPPED = 30.0  # nats; finite, so that such a token is still there when all the likelier ones are barred


@dataclass(frozen=True, kw_only=True)
class Guidance:
    weight: float
    floor: float  # a token under this share of the primed model's likeliest is not written

    def push(self, primed: np.ndarray, bare: np.ndarray | None, special: np.ndarray) -> np.ndarray:
        """The `[vocab]` nats to add, from the logits with priming and without."""
        plausible = np.flatnonzero(primed >= primed.max() + np.log(self.floor))
        push = np.full_like(primed, -_DROPPED)
        push[plausible] = 0
        if bare is not None:
            guided = plausible[~special.take(plausible, mode="clip")]
            gain = primed[guided] - _log_total(primed) - bare[guided] + _log_total(bare)
            push[guided] = self.weight * gain.clip(-LIMIT, LIMIT)
        return push


def _log_total(logits: np.ndarray) -> float:
    top = logits.max()
    return float(top + np.log(np.exp(logits - top).sum()))
