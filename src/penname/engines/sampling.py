"""Draw the next token. Every local engine uses this, so that a seed means the same on all of them."""

from collections.abc import Collection

import numpy as np

from penname.engines.base import Job, Region, Step
from penname.steering.ngrams import Vocabulary

_REDRAWS = 32


class Sampler:
    """Follows one job from its first token to its last, with a random generator of its own."""

    def __init__(self, index: int, job: Job, vocabulary: Vocabulary, end_tokens: Collection[int]) -> None:
        self.job = job
        self.tokens = list(job.prompt_tokens)
        self.index = index
        self._vocabulary = vocabulary
        self._end_tokens = list(end_tokens)
        self._random = np.random.default_rng(int(job.sampling.seed) % 2**64)
        self._finish: str | None = None

    @property
    def done(self) -> bool:
        return self._finish is not None or self.job.cancelled

    @property
    def reply(self) -> list[int]:
        return self.tokens[len(self.job.prompt_tokens) :]

    def region(self, plain: np.ndarray) -> Region:
        """plain: the logits with no priming and no bias."""
        return self.job.region(self.reply, int(plain.argmax())) if self.job.region else Region.PROSE

    def step(self, logits: np.ndarray, preferred: int | None = None) -> Step:
        """Draw from the steered float32 `[vocab]` logits, which may be overwritten."""
        sampling = self.job.sampling
        written = len(self.tokens) - len(self.job.prompt_tokens)
        if written < sampling.min_tokens:
            logits[self._end_tokens] = -np.inf
        self._penalise(logits)
        token = self._draw_allowed(logits)
        self.tokens.append(token)
        if token in self._end_tokens:
            self._finish = "stop"
            return Step(self.index, b"", None, self._finish)
        if written + 1 >= sampling.max_tokens:
            self._finish = "length"
        return Step(self.index, self._vocabulary.piece(token), token, self._finish, preferred)

    def _penalise(self, logits: np.ndarray) -> None:
        """Only the reply counts: a penalty on the prompt's words would fall on the priming passages."""
        sampling = self.job.sampling
        for token, amount in sampling.logit_bias.items():
            logits[token] += amount
        reply = self.reply
        for token, (nats, times) in self.job.held.items():
            logits[token] += nats * (reply.count(token) < times)
        if sampling.frequency_penalty or sampling.presence_penalty or sampling.repetition_penalty != 1:
            used, uses = np.unique(np.array(reply, dtype=np.int64), return_counts=True)
            logits[used] /= sampling.repetition_penalty ** np.sign(logits[used])
            logits[used] -= sampling.frequency_penalty * uses + sampling.presence_penalty

    def _draw_allowed(self, logits: np.ndarray) -> int:
        refuses = self.job.refuses
        for _ in range(_REDRAWS):
            token = self._draw(logits)
            if not refuses or not refuses([*self.reply, token]):
                break
            logits[token] = -np.inf
        return token

    def _draw(self, logits: np.ndarray) -> int:
        sampling = self.job.sampling
        if sampling.temperature < 1e-5:
            return int(logits.argmax())
        # Tokens this far below the best are together rarer than one in a million; skipping them saves a sort.
        reach = min(26, -np.log(sampling.min_p)) if sampling.min_p else 26
        tokens = np.flatnonzero(logits >= logits.max() - reach * sampling.temperature)
        if 0 < sampling.top_k < len(tokens):
            tokens = tokens[np.argpartition(logits[tokens], -sampling.top_k)[-sampling.top_k :]]
        tokens = tokens[np.argsort(-logits[tokens])]
        mass = np.cumsum(
            np.exp((logits[tokens] - logits[tokens[0]]).astype(np.float64) / sampling.temperature)
        )
        kept = mass[mass.searchsorted(sampling.top_p * mass[-1])]
        return int(tokens[mass.searchsorted(self._random.random() * kept)])
