"""Steer a batch of torch logits."""

from collections.abc import Sequence

import torch

from penname.steering.bank import Bank
from penname.steering.bias import HISTORY, Steering
from penname.steering.layout import Layout
from penname.steering.step import add_bias


class Batch:
    """The steering of each of several slots, all for one vocabulary; None leaves a slot alone."""

    def __init__(self, steerings: Sequence[Steering | None]) -> None:
        self._steerings = list(steerings)
        self._layout: Layout | None = None  # made at the first step, which shows the device and the width
        self._changed = False

    def set(self, slot: int, steering: Steering | None) -> None:
        if steering is not self._steerings[slot]:
            self._steerings[slot], self._changed = steering, True

    def apply(
        self,
        history: torch.Tensor,
        logits: torch.Tensor,
        slots: torch.Tensor | None = None,
        *,
        in_place: bool = True,
    ) -> torch.Tensor:
        """Add each row's bias to `logits` `[rows, vocab]`, and return the sum in their dtype.

        `history` is `[rows, length]`, padded on the left with -1 or a special token. `slots` `[rows]` says
        which steering each row takes; without it, all take the first. That is, for each row:

            logits[row] += steerings[slots[row]].bias(history[row])
        """
        if not any(self._steerings):
            return logits if in_place else logits.clone()
        if logits.element_size() >= 4:
            return self._add(history, logits, slots, in_place)
        # Half precision is summed in float32. What was finite stays so, and a masked token stays masked.
        limit = torch.finfo(logits.dtype).max
        summed = self._add(history, logits.float(), slots, True).clamp_(-limit, limit)
        summed = torch.where(logits.isfinite(), summed.to(logits.dtype), logits)
        return logits.copy_(summed) if in_place else summed

    def _add(
        self, history: torch.Tensor, logits: torch.Tensor, slots: torch.Tensor | None, in_place: bool
    ) -> torch.Tensor:
        device = logits.device
        if len(logits) == 1 and device.type == "cpu":  # numpy is quicker there, and needs no bank
            logits = logits if in_place else logits.clone()
            if steering := self._steerings[0 if slots is None else int(slots[0])]:
                bias = steering.bias(history[0, -HISTORY:].cpu().numpy())[: logits.shape[1]]
                logits[0, : len(bias)].add_(torch.from_numpy(bias))
            return logits
        slots = (
            torch.zeros(len(logits), dtype=torch.long, device=device) if slots is None else slots.to(device)
        )
        layout = self._layout_for(logits.shape[1], device)
        return add_bias(layout, history[:, -HISTORY:].to(device), logits, slots, in_place=in_place)

    def _layout_for(self, width: int, device: torch.device) -> Layout:
        layout = self._layout
        if layout and (layout.bank.width, layout.bank.device) != (width, device):
            layout = None
        if layout is None or self._changed:
            # Tensors made in inference mode could not be appended to outside it.
            with torch.inference_mode(False):
                keep = layout and layout.bank.worth_keeping([each for each in self._steerings if each])
                layout = Layout(self._steerings, layout.bank if layout and keep else Bank(width, device))
            self._layout, self._changed = layout, False
        return layout
