"""What the studies' figures share. They use matplotlib's objects, and so leave pyplot's state alone."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from penname.studies.journals import Folder, Record
from penname.studies.tables import grouped
from penname.support import pages
from penname.support.files import write_atomic

BLUE, ORANGE, GREEN, PINK, VIOLET, GREY = "#2563a8", "#dd7a1c", "#1a9c74", "#c9599b", "#8a6fd6", "#8b857b"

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


Panel = tuple[str, Sequence[Record], str]  # its title, its rows, and the column to plot


def figure(
    draw: Callable[[Any, Sequence[Record], str], None],
    panels: Sequence[Panel],
    *,
    columns: int = 3,
    height: float = 3.0,
) -> bytes:
    """A PNG. `draw` is given each panel's axes, rows and column."""
    columns = min(len(panels), columns)
    lines = math.ceil(len(panels) / columns)
    with matplotlib.rc_context(_LOOK), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script shows as boxes
        whole = Figure(figsize=(max(3.7 * columns, 6.5), height * lines + 0.4), layout="constrained")
        for number, (title, rows, key) in enumerate(panels, start=1):
            draw(whole.add_subplot(lines, columns, number, title=title), rows, key)
        return png(whole)


def panels(rows: Sequence[Record], by: str, *keys: str) -> list[Panel]:
    """For each of `keys`, a panel for each value in the column `by`."""
    return [(title, own, key) for key in keys for (title,), own in grouped(rows, by).items()]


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
