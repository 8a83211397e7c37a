"""Check the per-order numbers that both papers' methods take."""

import numbers
from collections.abc import Iterable

from penname.errors import SettingError
from penname.steering.ngrams import MAX_ORDER

_LARGEST = 1000


def per_order(name: str, values: Iterable[float]) -> tuple[float, ...]:
    listed = tuple(values) if isinstance(values, Iterable) else ()
    sound = all(isinstance(value, numbers.Real) and 0 <= value <= _LARGEST for value in listed)
    if not sound or not 1 <= len(listed) <= MAX_ORDER:
        raise SettingError(
            f"Cannot use {values!r:.80} as {name}. Pass one number from 0 to {_LARGEST} for each order."
        )
    return tuple(map(float, listed))
