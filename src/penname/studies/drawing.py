"""What the studies' figures share. They use matplotlib's objects, and so leave pyplot's state alone."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from penname.studies.journals import Folder
from penname.support import pages
from penname.support.files import write_atomic

BLUE, ORANGE, GREEN, PINK, VIOLET, GREY = "#2563a8", "#dd7a1c", "#1a9c74", "#c9599b", "#8a6fd6", "#8b857b"

_COLUMNS = 3
_LOOK: Any = {
    "text.parse_math": False,  # a corpus's name may hold a $
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#ebe8e2",
    "lines.markersize": 3.5,
    "legend.frameon": False,
}
_LEGEND_MARK, _LEGEND_CHARACTER = 0.6, 0.068  # inches


@contextmanager
def look() -> Iterator[None]:
    """Draw inside this. A name in a script that the font lacks shows as boxes, without a warning for each."""
    with matplotlib.rc_context(_LOOK), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def panels(count: int, *, columns: int = _COLUMNS, height: float = 3.0) -> tuple[Figure, list[Any]]:
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(max(3.7 * columns, 6.5), height * rows + 0.4), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def logarithmic(axes: Any, which: str) -> None:
    """Put the "x" or "y" axis on a log scale with plain numbers. Call it after plotting."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    steps = (1,) if high / low > 300 else (1, 2, 5) if high / low > 6 else (1, 1.5, 2, 3, 4, 5, 6, 8)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def png(figure: Figure) -> bytes:
    """The figure, under one legend for all its panels."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        width = _LEGEND_MARK + _LEGEND_CHARACTER * max(map(len, entries))
        columns = max(min(len(entries), int(figure.get_figwidth() / width)), 1)
        figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, metadata={"Software": None})
    return image.getvalue()


def save_figure(folder: Folder, name: str, image: bytes, caption: str) -> Markup:
    """Write the image into the study's folder, and return it as a part of the report."""
    write_atomic(folder.path / f"{name}.png", image)
    return pages.figure(image, caption)
