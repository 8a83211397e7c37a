"""A score with its 95% bootstrap interval."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES = 200


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None  # None if there is too little text to resample


def percentiles(values: Sequence[float] | np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def ratio(
    above: Sequence[float] | np.ndarray,
    below: Sequence[float] | np.ndarray,
    *,
    then: Callable[[float], float] = float,
) -> Estimate | None:
    """`then(sum(above) / sum(below))`, a pair for each text. None unless `sum(below)` is above 0."""
    tops, bottoms = np.asarray(above, dtype=float), np.asarray(below, dtype=float)
    if bottoms.sum() <= 0:
        return None
    value = then(tops.sum() / bottoms.sum())
    if len(tops) < 2:
        return Estimate(value)
    picks = np.random.default_rng(0).integers(len(tops), size=(RESAMPLES, len(tops)))
    sums = zip(tops[picks].sum(axis=1), bottoms[picks].sum(axis=1), strict=True)
    return Estimate(value, percentiles([then(top / bottom) for top, bottom in sums if bottom > 0]))
