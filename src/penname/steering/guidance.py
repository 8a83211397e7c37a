"""Guidance: lean further the way that priming moves the model, as far as a set divergence allows.

It needs the logits, so it is a stage of the local engines' loop and no part of the bias. docs/methods.md has
the formulas.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from penname.steering.guards import BARRED

LIMIT = 4.0  # nats: no token is guided further, before the weight
ECHO = (0.0, 0.5, 2.0, 4.0)  # nats off a token that ends a run of 1, 2, 3 or more tokens of a priming passage
_FIRST = 3  # tokens of a reply that are anchored, and not guided
_DROPPED = 30.0  # nats; finite, so that such a token is still there when all the likelier ones are barred
_SETTLING = 8  # tokens; until about so many are written, the gain stays near 1
_RECENT = 64  # tokens that set the gain. A long reply draws both rows alike, so it needs a rising one.
_GAINS = (0.3, 2.0)
_OPENING = -1  # stands twice before a text's first token, so that to open as a passage does is a run of 3


@dataclass(frozen=True, kw_only=True, eq=False)
class Guidance:
    weight: float
    floor: float  # a token under this share of the primed model's likeliest is not written
    divergence: float | None = None  # nats a token, between the steered model and the primed one
    retreat: float = 0.0  # the share of the priming's own effect that is taken back
    anchor: float = 0.0  # the say that the bare row has in the first tokens
    manner: np.ndarray | None = None  # `[vocab]`, from 0 to 1: the share of an upward push that a token gets
    shown: Sequence[Sequence[int]] = field(default=(), repr=False)  # the tokens of each priming passage

    @cached_property
    def runs(self) -> set[tuple[int, ...]]:
        texts = [(_OPENING, _OPENING, *tokens) for tokens in self.shown]
        sizes = range(2, len(ECHO) + 1)
        return {text[at : at + n] for text in texts for n in sizes for at in range(len(text) - n + 1)}


class Guide:
    """Follows one reply, and scales its pushes so that their mean divergence is the one that was set."""

    def __init__(self, guidance: Guidance, special: np.ndarray) -> None:
        self._guidance, self._special = guidance, special
        self._divergences = deque([guidance.divergence or 0.0] * _SETTLING, _RECENT)  # at a gain of 1

    def steer(
        self, primed: np.ndarray, biased: np.ndarray, bare: np.ndarray | None, reply: list[int]
    ) -> None:
        """Overwrite `biased`, which is `primed` plus the bias. `bare` is the logits with no priming."""
        guidance = self._guidance
        # Priming also teaches a model to open in mid-thought, as passages do, and then it never answers.
        if guidance.anchor and bare is not None and len(reply) < _FIRST:
            biased += guidance.anchor * (bare - bare.max())
            return
        tokens = np.flatnonzero((primed >= primed.max() + np.log(guidance.floor)) & (biased > -BARRED / 2))
        base, push = primed[tokens], biased[tokens] - primed[tokens]
        biased -= _DROPPED
        if not len(tokens):
            return
        echoes = self._echoes(tokens, reply)
        if bare is not None:
            moved = (base - _log_total(primed) - bare[tokens] + _log_total(bare)).clip(-LIMIT, LIMIT)
            moved *= ~self._special.take(tokens, mode="clip")
            upward = 1.0 if guidance.manner is None else guidance.manner.take(tokens, mode="clip")
            push += guidance.weight * np.where(moved > 0, upward * (echoes < 2), 1) * moved
            base -= guidance.retreat * moved
        biased[tokens] = base + self._gain(base, push) * push - np.take(ECHO, echoes - 1)

    def _echoes(self, tokens: np.ndarray, reply: list[int]) -> np.ndarray:
        """For each token, the longest run of a passage that it would end, or 1."""
        runs, last = self._guidance.runs, (_OPENING, _OPENING, *reply[1 - len(ECHO) :])
        starts = [last[-size:] for size in range(1, min(len(ECHO), len(last) + 1))]
        return np.array([1 + sum((*start, token) in runs for start in starts) for token in tokens.tolist()])

    def _gain(self, base: np.ndarray, push: np.ndarray) -> float:
        wanted = self._guidance.divergence
        if not wanted:
            return 1.0
        # A divergence grows about as the square of the push.
        mean = sum(self._divergences) / len(self._divergences)
        steered = base + push - _log_total(base + push)
        self._divergences.append(float(np.exp(steered) @ (steered - base + _log_total(base))))
        return float(np.clip(np.sqrt(wanted / mean), *_GAINS))


def _log_total(logits: np.ndarray) -> float:
    top = logits.max()
    return float(top + np.log(np.exp(logits - top).sum()))
