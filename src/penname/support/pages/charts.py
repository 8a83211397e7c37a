"""Small charts in inline SVG, which need no plotting library and follow the page's colours."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeGuard

from markupsafe import Markup

from penname.support.pages.blocks import macros

_WIDTH, _HEIGHT, _ROW = 480, 260, 28  # pixels
_LABEL, _CHARACTER = 26, 7.2  # the most characters of a label, and the pixels of each
_TICKS = 5
_NONE: Mapping = {}


def bar_chart(
    title: str,
    bars: Mapping[str, float | None],
    *,
    intervals: Mapping[str, tuple[float, float] | None] = _NONE,
    marks: Mapping[str, float] = _NONE,
) -> Markup:
    """A bar for each label, and with `intervals` all but the first grey. `marks` are labelled levels."""
    rows = [(key[:_LABEL], value, intervals.get(key) or ()) for key, value in bars.items() if _finite(value)]
    ends = [end for _, value, interval in rows for end in (value, *interval)]
    left = 14 + _CHARACTER * max((len(row[0]) for row in rows), default=0)
    x = _Axis([0, *ends, *marks.values()], left, _WIDTH - 60)
    return macros().bar_chart(title, rows, x, marks, _WIDTH, _ROW, bool(intervals))


def line_chart(
    title: str,
    line: Iterable[tuple[float, float | None]],
    *,
    x_label: str,
    y_marks: Mapping[str, float],
    x_marks: Mapping[str, float],
) -> Markup:
    """A line through (x, y) points. The marks are labelled levels on either axis."""
    points = [(x, y) for x, y in line if _finite(y)]
    x = _Axis([*(point[0] for point in points), *x_marks.values()], 52, _WIDTH - 20)
    y = _Axis([0, *(point[1] for point in points), *y_marks.values()], _HEIGHT - 42, 22)
    return macros().line_chart(title, points, x, y, x_label, x_marks, y_marks, _WIDTH, _HEIGHT)


class _Axis:
    """Maps values to the pixels from `start` to `end`, between round ticks."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        finite = [value for value in values if _finite(value)] or [0]
        low, high = min(finite), max(finite)
        high = high if high > low else low + 1
        rough = (high - low) / _TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 2.5, 5, 10, 20) if power * size >= rough)
        self.ticks = [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def _finite(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)
