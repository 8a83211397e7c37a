"""Steer numpy logits, and write jobs one after another: what llama.cpp and MLX share."""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from penname.engines.base import Job, Step
from penname.engines.sampling import Sampler
from penname.steering import Steering
from penname.steering.ngrams import Vocabulary

# Follows one text: given all its tokens so far, it returns the float32 `[vocab]` logits for the next.
Reader = Callable[[list[int]], np.ndarray]


def bias_for(steering: Steering, tokens: Sequence[int] | np.ndarray, width: int) -> np.ndarray:
    """The bias after `tokens`, cut or padded to the logits' width, which is not always the tokenizer's."""
    bias = steering.bias(tokens)[:width]
    return bias if len(bias) == width else np.pad(bias, (0, width - len(bias)))


def write_in_turn(
    jobs: Sequence[Job], new_reader: Callable[[], Reader], vocabulary: Vocabulary, end_tokens: Collection[int]
) -> Iterator[Step]:
    for index, job in enumerate(jobs):
        row, read = Sampler(index, job, vocabulary, end_tokens), new_reader()
        while not row.done:
            logits = read(row.tokens)
            preferred = int(logits.argmax()) if job.explain else None
            if job.steering is not None:
                logits += bias_for(job.steering, row.tokens, len(logits))
            yield row.step(logits, preferred)
