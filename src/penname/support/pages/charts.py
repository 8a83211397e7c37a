"""Small charts in inline SVG, which need no plotting library and follow the page's colours."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeGuard

from markupsafe import Markup

from penname.support.pages.blocks import format_number, macros

_WIDTH, _HEIGHT, _ROW = 480, 260, 28  # pixels
_LONGEST_LABEL, _CHARACTER = 26, 7.2
_TICKS = 5


def bar_chart(
    title: str,
    bars: Mapping[str, float | None],
    *,
    intervals: Mapping[str, tuple[float, float] | None] | None = None,
    marks: Mapping[str, float] | None = None,
    highlight: str | None = None,
) -> Markup:
    """A bar for each label, with its interval. `marks` are labelled levels; `highlight` greys the rest."""
    values = {label: value for label, value in bars.items() if _finite(value)}
    spans = {label: span for label, span in (intervals or {}).items() if span and label in values}
    marks = marks or {}
    left = 14 + _CHARACTER * min(max(map(len, values), default=0), _LONGEST_LABEL)
    ends = [end for span in spans.values() for end in span]
    x = _Axis([0, *values.values(), *ends, *marks.values()], left, _WIDTH - 60)
    rows = [
        {
            "label": label,
            "short": label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…",
            "value": format_number(value),
            "ends": sorted([x(0), x(value)]),
            "interval": [x(end) for end in spans.get(label, ())],
            "faint": highlight not in (None, label),
        }
        for label, value in values.items()
    ]
    return macros().bar_chart(title, rows, x, marks, _WIDTH, _ROW)


def line_chart(
    title: str,
    lines: Mapping[str, Iterable[tuple[float, float | None]]],
    *,
    x_label: str = "",
    y_marks: Mapping[str, float] | None = None,
    x_marks: Mapping[str, float] | None = None,
) -> Markup:
    """A line through each label's (x, y) points. The marks are labelled levels on either axis."""
    points = {label: [(x, y) for x, y in line if _finite(y)] for label, line in lines.items()}
    every = [point for line in points.values() for point in line]
    x_marks, y_marks = x_marks or {}, y_marks or {}
    x = _Axis([*(point[0] for point in every), *x_marks.values()], 52, _WIDTH - 20)
    y = _Axis([0, *(point[1] for point in every), *y_marks.values()], _HEIGHT - 42, 22)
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
