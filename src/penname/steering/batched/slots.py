"""Each slot's settings as tensors, padded to one shape, so that a step picks its rows' with an index."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from penname.steering.batched.device_tables import COPIES, NOTHING, DeviceTables, Placement, upload
from penname.steering.bias import Steering
from penname.steering.ngrams.rows import MAX_CONTEXT, MULTIPLIERS
from penname.steering.strength import ramp as ramp_of


class Settings(NamedTuple):
    """One row a slot. A part is one style of a blend, and a column one order or the copy guard."""

    steered: torch.Tensor  # [slots, 1]
    guarded: torch.Tensor  # [slots, 1]
    highest_wins: torch.Tensor  # [slots, 1]
    gain: torch.Tensor  # [slots, 1]
    ramp: torch.Tensor  # [slots, 1]
    habits: torch.Tensor  # [slots, habits], padded with -1
    habit_rates: torch.Tensor  # [slots, habits]
    pulls: torch.Tensor  # [slots, habits]: 0 for the padding
    weights: torch.Tensor  # [slots, parts]
    dense: torch.Tensor  # [slots, parts]: a vector of the store, as are the next two
    rates: torch.Tensor  # [slots, parts]
    added: torch.Tensor  # [slots, terms]: the push if guarded, or else each part's dense values
    segments: torch.Tensor  # [slots, parts, columns]


class PackedSlots:
    """All that a step needs. What decides a shape or a branch stays on the host."""

    def __init__(self, steerings: Sequence[Steering | None], store: DeviceTables) -> None:
        self.store = store
        used = {store.placement(tables) for each in steerings if each for tables, _ in each.parts}
        columns = self._lay_columns(used)
        arrays = _arrays(steerings, store, columns)
        self.settings = Settings(**{name: upload(array, store.device) for name, array in arrays.items()})
        added = arrays["added"]
        self.shared: list[int] | None = added[0].tolist() if (added == added[0]).all() else None

    def _lay_columns(self, placements: set[Placement]) -> list[int]:
        """Give each column as many places as its longest row has entries."""
        widths = {COPIES: 0}
        for placement in placements:
            for name, width in placement.widths.items():
                widths[name] = max(widths.get(name, 0), width)
        columns = sorted(widths)
        contexts = np.array([max(order - 1, 1) for order in columns])  # the copy guard has a key of its own
        back = np.arange(contexts.max(), 0, -1)
        device = self.store.device
        self.multipliers = upload(MULTIPLIERS[MAX_CONTEXT - back] * (back <= contexts[:, None]), device)
        self.orders = upload(np.array(columns), device)
        self.place_column = upload(np.repeat(np.arange(len(columns)), [widths[c] for c in columns]), device)
        self.place_rank = upload(np.concatenate([np.arange(widths[c]) for c in columns]), device)
        self.copy_places = widths[COPIES]  # they come first
        return columns


def _arrays(
    steerings: Sequence[Steering | None], store: DeviceTables, columns: list[int]
) -> dict[str, np.ndarray]:
    live = [each for each in steerings if each]
    slots, parts = len(steerings), max(len(each.parts) for each in live)
    terms = max(1 if each.guarded else len(each.parts) for each in live)
    steered, guarded, highest_wins = np.zeros((3, slots, 1), dtype=bool)
    gain, ramp = np.zeros((2, slots, 1), dtype=np.float32)
    habits = np.full((slots, max(len(each.habits.ids) for each in live)), -1)
    habit_rates, pulls = np.zeros((2, *habits.shape), dtype=np.float32)
    weights = np.zeros((slots, parts), dtype=np.float32)
    dense, rates = np.full((2, slots, parts), NOTHING)
    added = np.full((slots, terms), NOTHING)
    segments = np.full((slots, parts, len(columns)), NOTHING)

    for slot, steering in enumerate(steerings):
        if steering is None:
            continue
        for part, (tables, weight) in enumerate(steering.mix):
            placement = store.placement(tables)
            weights[slot, part] = weight
            dense[slot, part], rates[slot, part] = placement.dense, placement.rates
            for name, segment in placement.segments.items():
                segments[slot, part, columns.index(name)] = segment
        steered[slot], guarded[slot], gain[slot] = True, steering.guarded, steering.gain
        highest_wins[slot] = steering.parts[0][0].highest_wins
        if steering.guarded:
            ramp[slot] = ramp_of(steering.force)
            own = slot, slice(len(steering.habits.ids))
            habits[own], habit_rates[own], pulls[own] = steering.habits
            added[slot, 0] = store.push(steering)
        else:
            added[slot] = dense[slot, :terms]

    by_slot = steered, guarded, highest_wins, gain, ramp, habits, habit_rates, pulls
    return dict(zip(Settings._fields, (*by_slot, weights, dense, rates, added, segments), strict=True))
