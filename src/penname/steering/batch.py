"""Steer a batch of torch logits."""

from collections.abc import Sequence

import torch

from penname.steering.bias import HISTORY, Steering


class Batch:
    """The steering of each of several slots; None leaves a slot alone."""

    def __init__(self, steerings: Sequence[Steering | None]) -> None:
        self._steerings = list(steerings)

    def apply(
        self, history: torch.Tensor, logits: torch.Tensor, slots: torch.Tensor | None = None
    ) -> torch.Tensor:
        """Add each row's bias to `logits` `[rows, vocab]` in place, and return them.

        `history` is `[rows, length]`, padded on the left with -1 or a special token. `slots` `[rows]` says
        which steering each row takes; without it, all take the first.
        """
        for row, tokens in enumerate(history[:, -HISTORY:].cpu().numpy()):
            steering = self._steerings[0 if slots is None else int(slots[row])]
            if steering is not None:
                bias = torch.from_numpy(steering.bias(tokens))[: logits.shape[1]]
                logits[row, : len(bias)] += bias.to(logits)
        return logits
