"""Summarise the lengths of sentences."""

import statistics
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

_BANDS = {"1–5": 5, "6–10": 10, "11–15": 15, "16–20": 20, "21–30": 30, "31–45": 45, "46+": float("inf")}


@dataclass(frozen=True)
class Lengths:
    """In words."""

    mean: float
    median: float
    deviation: float
    shares: dict[str, float]  # of the sentences, by band of length


def lengths(sizes: Sequence[int]) -> Lengths | None:
    if not sizes:
        return None
    tops = list(_BANDS.values())
    bands = Counter(bisect_left(tops, size) for size in sizes)
    return Lengths(
        mean=round(statistics.fmean(sizes), 1),
        median=statistics.median(sizes),
        deviation=round(statistics.pstdev(sizes), 1),
        shares={label: round(bands[index] / len(sizes), 3) for index, label in enumerate(_BANDS)},
    )
