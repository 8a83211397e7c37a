"""Steer a batch of torch logits."""

from collections.abc import Sequence

import torch

from penname.steering.batched.device_tables import DeviceTables
from penname.steering.batched.slots import PackedSlots
from penname.steering.batched.step import add_bias
from penname.steering.bias import HISTORY, Steering


class Batch:
    """The steering of each of several slots, all for one vocabulary; None leaves a slot alone."""

    def __init__(self, steerings: Sequence[Steering | None]) -> None:
        self._steerings = list(steerings)
        self._packed: PackedSlots | None = None  # made at the first step, which shows the device and width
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
        if len(logits) == 1 and device.type == "cpu":  # numpy is quicker there, and needs no store
            logits = logits if in_place else logits.clone()
            if steering := self._steerings[0 if slots is None else int(slots[0])]:
                bias = steering.bias(history[0, -HISTORY:].cpu().numpy())[: logits.shape[1]]
                logits[0, : len(bias)].add_(torch.from_numpy(bias))
            return logits
        slots = logits.new_zeros(len(logits), dtype=torch.long) if slots is None else slots.to(device)
        packed = self._packed_for(logits.shape[1], device)
        return add_bias(packed, history[:, -HISTORY:].to(device), logits, slots, in_place=in_place)

    def _packed_for(self, width: int, device: torch.device) -> PackedSlots:
        packed = self._packed
        if packed and (packed.store.width, packed.store.device) != (width, device):
            packed = None
        if packed is None or self._changed:
            # Tensors made in inference mode could not be appended to outside it.
            with torch.inference_mode(False):
                live = [each for each in self._steerings if each]
                keep = packed and packed.store.worth_keeping(live)
                store = packed.store if packed and keep else DeviceTables(live[0].vocabulary, width, device)
                packed = PackedSlots(self._steerings, store)
            self._packed, self._changed = packed, False
        return packed
