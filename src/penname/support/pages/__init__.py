"""Self-contained HTML reports, in which users' text stays text.

Each part escapes the strings that it is given, and takes other parts as they are. Charts are inline SVG,
which needs no plotting library and follows the page's colours.
"""

import base64
import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard

import jinja2
from markupsafe import Markup

_WIDTH, _HEIGHT, _ROW = 480, 260, 28  # pixels
_LABEL, _CHARACTER = 26, 7.2  # the most characters of a label, and the pixels of each
_TICKS = 5
_NONE: Mapping = {}


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("macros.html").make_module({"format_number": format_number})


def page(title: str, *blocks: Markup, subtitle: str = "") -> str:
    """A whole document that runs no script and fetches nothing."""
    return str(_macros().page(title, subtitle, blocks)).encode(errors="replace").decode()


def heading(text: str) -> Markup:
    return Markup("<h2>{}</h2>").format(text)


def paragraph(text: str, *, quiet: bool = False) -> Markup:
    return Markup('<p class="quiet">{}</p>' if quiet else "<p>{}</p>").format(text)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, caption: str = "") -> Markup:
    """A cell is a string, a part, a number, None (a dash), or a pair: a value and a small note under it."""
    body = [list(row) for row in rows]
    numeric = [
        any(isinstance(row[column], numbers.Real | tuple) for row in body) for column in range(len(header))
    ]
    return _macros().table(header, [list(map(_cell, row)) for row in body], numeric, caption)


def figure(image: bytes, caption: str) -> Markup:
    """A PNG file's content, embedded."""
    return _macros().figure(f"data:image/png;base64,{base64.b64encode(image).decode()}", caption)


def grid(*blocks: Markup) -> Markup:
    """Charts, figures or tables side by side, as many as fit."""
    return Markup('<div class="grid">{}</div>').format(Markup().join(blocks))


def cards(texts: Iterable[tuple[str, str]], *, title: str = "") -> Markup:
    """Labelled texts side by side, with their line breaks kept."""
    return _macros().cards(list(texts), title)


def coloured(pieces: Iterable[tuple[str, int | None]]) -> Markup:
    """Running text, each piece on the colour of that number, from 0 to 3, or on none."""
    mark = Markup('<mark class="c{}">{}</mark>')
    return Markup().join(text if colour is None else mark.format(colour, text) for text, colour in pieces)


def format_number(value: float) -> str:
    if isinstance(value, numbers.Integral) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:z.1f}" if abs(value) >= 10 else f"{value:z.2f}"


def _cell(cell: Any) -> tuple[Any, Any]:
    value, note = cell if isinstance(cell, tuple) else (cell, "")
    if isinstance(value, int | float | numbers.Real):
        value = format_number(float(value) if not isinstance(value, int) else value)
    return "–" if value is None else value, note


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
    return _macros().bar_chart(title, rows, x, marks, _WIDTH, _ROW, bool(intervals))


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
    return _macros().line_chart(title, points, x, y, x_label, x_marks, y_marks, _WIDTH, _HEIGHT)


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
