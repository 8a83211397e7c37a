"""Add a whole batch's bias in a few torch calls."""

from collections.abc import Sequence

import numpy as np
import torch

from penname.engines.local import Biases
from penname.steering import HISTORY, Steering
from penname.steering.batched.batch import Batch

_FEW = 2  # rows; so many are quicker one at a time


class BatchedBiases(Biases):
    def __init__(self, steerings: Sequence[Steering | None]) -> None:
        super().__init__(steerings)
        self._batch = Batch(steerings)
        self._history = np.zeros((0, 0), dtype=np.int64)
        self._rows: list[int] = []

    def add(self, logits: np.ndarray, histories: Sequence[list[int]], slots: Sequence[int]) -> None:
        steering = next(filter(None, self.steerings), None)
        if steering is None or len(logits) <= _FEW:
            return super().add(logits, histories, slots)
        if self._rows == (rows := [id(history) for history in histories]):
            last = [[history[-1]] for history in histories]
            self._history = np.concatenate([self._history[:, 1 - HISTORY :], last], axis=1)
        else:  # no wider than the bias looks back, which in a chat is only to the start of the reply
            width = max(1, *(len(steering.recent(history)) for history in histories))
            self._history = np.array([([-1] * width + history[-width:])[-width:] for history in histories])
            self._rows = rows
        self._batch.apply(torch.from_numpy(self._history), torch.from_numpy(logits), torch.tensor(slots))
