"""A score with its 95% interval.

The intervals are Student's and Wilson's. A bootstrap's would be too narrow at the sizes that a CPU allows.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

LEAST_PARTS = 8  # fewer can agree by chance, and then their spread says nothing
_Z = 1.96

Numbers = Sequence[float] | np.ndarray


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None  # None if too little was measured to give one


def ratio(above: Numbers, below: Numbers, *, then: Callable[[float], float] = float) -> Estimate | None:
    """`then(sum(above) / sum(below))`, from a pair for each independent part. `then` must rise.

    None unless `sum(below)` is above 0.
    """
    tops, bottoms = np.asarray(above, dtype=float), np.asarray(below, dtype=float)
    if bottoms.sum() <= 0:
        return None
    value, parts = float(tops.sum() / bottoms.sum()), int(np.count_nonzero(bottoms))
    if parts < LEAST_PARTS:
        return Estimate(then(value))
    error = math.sqrt(((tops - value * bottoms) ** 2).sum() * parts / (parts - 1)) / float(bottoms.sum())
    margin = _student(parts - 1) * error
    return Estimate(then(value), (then(value - margin), then(value + margin)))


def mean(values: Numbers) -> Estimate | None:
    return ratio(values, np.ones(len(values)))


def share(parts: Numbers) -> Estimate | None:
    """The mean of values from 0 to 1. Even if all are 0, the interval has a width."""
    if not (count := len(parts)):
        return None
    value, prior = float(np.mean(parts)), _Z**2 / count
    middle = (value + prior / 2) / (1 + prior)
    margin = _Z * math.sqrt((value * (1 - value) + prior / 4) / count) / (1 + prior)
    return Estimate(value, (max(middle - margin, 0), min(middle + margin, 1)))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, to two places from 7 degrees of freedom up."""
    return _Z + 2.4 / freedom + 3 / freedom**2
