"""What the studies' figures share. They use matplotlib's objects, and so leave pyplot's state alone."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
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
_LABEL_WIDTH, _LABEL_HEIGHT = 0.12, 0.05  # as shares of a panel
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


def label_points(axes: Any, points: Mapping[str, Sequence[float]], colours: Mapping[str, str]) -> None:
    """Name each point, in the nearest place that is free. Call it once the axes' limits are final."""
    axes.autoscale_view()
    to_panel = axes.transScale + axes.transLimits
    spots = {name: to_panel.transform(point) for name, point in points.items()}
    taken = [(x, y, 0.03) for x, y in spots.values()]  # centre and width
    moves = [
        (side * (0.075 + 0.06 * far), 0.055 * up)
        for side in (1, -1)
        for far in range(5)
        for up in range(-6, 7)
    ]
    moves.sort(key=lambda move: math.hypot(move[0], 1.3 * move[1]))
    for name, (x, y) in spots.items():
        places = [(x + dx, y + dy) for dx, dy in moves if 0.06 < x + dx < 0.97 and 0.02 < y + dy < 0.98]
        place = next((place for place in places if _free(place, taken)), (x, y))
        taken.append((*place, _LABEL_WIDTH))
        axes.annotate(
            name, points[name], place, textcoords="axes fraction", ha="center", va="center", fontsize=7.5,
            color=colours[name], bbox={"pad": 0, "facecolor": "none", "edgecolor": "none"},
            arrowprops={"arrowstyle": "-", "color": "#bdb6a9", "linewidth": 0.5, "shrinkA": 1},
        )  # fmt: skip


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


def _free(place: tuple[float, float], taken: Sequence[tuple[float, float, float]]) -> bool:
    return all(
        abs(place[0] - x) >= (width + _LABEL_WIDTH) / 2 or abs(place[1] - y) >= _LABEL_HEIGHT
        for x, y, width in taken
    )
