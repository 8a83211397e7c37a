"""The tables of many styles, end to end on one device, so that one lookup serves a mixed batch."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from penname.steering import guards
from penname.steering.bias import Steering
from penname.steering.ngrams import Rows, Tables, Vocabulary
from penname.steering.ngrams.copies import POWERS

# Each `Rows` is a numbered segment. A store's key is that number, then the top bits of the context's hash, so
# appending keeps the keys sorted. A lookup among a million contexts goes wrong about once in 10**8.
_HASH_BITS = 47
_SEGMENTS = 1 << (63 - _HASH_BITS)
_SLACK = 64 << 20  # bytes that nobody uses any more, beyond as many as are in use, before a store is replaced
COPIES = 0  # stands for the copy guard among the orders
NOTHING = 0  # the number of the empty segment, and of the vector that changes no logit


def upload(array: np.ndarray, device: torch.device) -> torch.Tensor:
    # CUDA has taken its copy when the call returns. MPS would read the array later, when it may be gone.
    return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")


class _GrowingTensor:
    """A tensor that grows along its first axis."""

    def __init__(self, first: np.ndarray, device: torch.device) -> None:
        self.tensor = self._room = upload(first, device)

    def append(self, array: np.ndarray) -> int:
        """Return where the array now starts."""
        start, end = len(self.tensor), len(self.tensor) + len(array)
        if end > len(self._room):
            self._room = self.tensor.new_empty(2 * end, *self.tensor.shape[1:])
            self._room[:start] = self.tensor
        self._room[start:end] = upload(array, self._room.device)
        self.tensor = self._room[:end]
        return start


@dataclass(frozen=True, eq=False)
class Placement:
    """Where one style's tables are in a store."""

    dense: int
    rates: int
    segments: dict[int, int]  # by order, or COPIES
    widths: dict[int, int]  # each segment's longest row
    size: int  # bytes


class DeviceTables:
    """Only ever grows: `worth_keeping` says when to start another. `width` is that of the logits."""

    def __init__(self, vocabulary: Vocabulary, width: int, device: torch.device) -> None:
        self.width, self.device = width, device
        # -0.0 is the one number that, added to any other, leaves its bits alone.
        self._vectors = _GrowingTensor(np.full((1, width), -0.0, dtype=np.float32), device)
        self._keys = _GrowingTensor(np.array([-1], dtype=np.int64), device)
        self._offsets = _GrowingTensor(np.zeros(2, dtype=np.int64), device)
        self._tokens = _GrowingTensor(np.zeros(1, dtype=np.int32), device)
        self._values = _GrowingTensor(np.zeros(1, dtype=np.float32), device)
        self._entries = 0  # the 0 that opens `_tokens` and `_values` is not one
        self._segments = 0
        self._placements: dict[Tables, Placement] = {}
        self._pushes: dict[object, int] = {}
        # Both go by token id + 1. An id outside the vocabulary is a stop, and padding has no letters.
        self.stops = upload(np.pad(vocabulary.special, 1, constant_values=True), device)
        self.letters = upload(np.pad(vocabulary.letters.table, ((0, 0), (1, 0))), device)
        self.powers = upload(POWERS, device)

    @property
    def vectors(self) -> torch.Tensor:
        """Float32 `[n, width]`: each style's dense values and rates, and each guarded steering's push."""
        return self._vectors.tensor

    def placement(self, tables: Tables) -> Placement:
        if tables not in self._placements:
            named = {rows.order: rows for rows in tables.orders}
            dense, rates = self._add_vector(tables.dense), NOTHING
            if tables.guards:
                named[COPIES], rates = tables.guards.copies, self._add_vector(tables.guards.rates)
            named = {name: rows for name, rows in named.items() if len(rows.keys)}
            segments = {name: self._add_rows(rows) for name, rows in named.items()}
            widths = {name: int(np.diff(rows.offsets).max()) for name, rows in named.items()}
            size = 8 * self.width + sum(16 * len(rows.keys) + 8 * len(rows.tokens) for rows in named.values())
            self._placements[tables] = Placement(dense, rates, segments, widths, size)
        return self._placements[tables]

    def push(self, steering: Steering) -> int:
        """The vector that is a guarded steering's bias for each token that nothing else touches."""
        key = steering.mix, steering.gain
        if key not in self._pushes:
            raw = sum(weight * tables.dense for tables, weight in steering.mix)
            self._pushes[key] = self._add_vector(guards.push(raw, steering.gain))
        return self._pushes[key]

    def worth_keeping(self, live: Collection[Steering]) -> bool:
        """Whether enough of what is here still serves these steerings."""
        wanted = {tables for steering in live for tables, _ in steering.parts}
        used = sum(self._placements[tables].size for tables in wanted & self._placements.keys())
        used += 4 * self.width * len({(steering.mix, steering.gain) for steering in live})
        total = sum(each.size for each in self._placements.values()) + 4 * self.width * len(self._pushes)
        return total <= 2 * used + _SLACK and self._segments < _SEGMENTS // 2

    def find(self, segments: torch.Tensor, hashes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Where each context's entries start, and how many they are: 0 if its segment does not know it."""
        keys, offsets = self._keys.tensor, self._offsets.tensor
        wanted = _key(segments, hashes)
        rows = torch.searchsorted(keys, wanted, right=True) - 1
        starts = offsets[rows]
        return starts + 1, (offsets[rows + 1] - starts) * (keys[rows] == wanted)

    def entries(self, at: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The tokens and values at these places. Place 0 holds token 0, with the value 0."""
        flat = at.flatten()
        tokens, values = (
            column.tensor.index_select(0, flat).view_as(at) for column in (self._tokens, self._values)
        )
        return tokens.long(), values

    def _add_vector(self, values: np.ndarray) -> int:
        vector = np.full((1, self.width), -0.0, dtype=np.float32)
        vector[0, : len(values)] = values[: self.width]
        return self._vectors.append(vector)

    def _add_rows(self, rows: Rows) -> int:
        self._segments += 1
        self._keys.append(_key(self._segments, rows.keys))
        self._offsets.append(rows.offsets[1:] + self._entries)
        self._tokens.append(rows.tokens)
        self._values.append(rows.values)
        self._entries += len(rows.tokens)
        return self._segments


def _key(segment: Any, hashes: Any) -> Any:
    """Works on arrays and on tensors."""
    return (hashes >> (64 - _HASH_BITS)) + ((segment << _HASH_BITS) + (1 << (_HASH_BITS - 1)))
