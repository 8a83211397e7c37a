"""Show rows of results as CSV, as HTML and on a terminal. A row is a dict, and its keys are the columns."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from penname.studies.journals import Record
from penname.support import pages
from penname.support.pages.blocks import format_number

_HUGE = 1e7  # from here a number is shown as a power of ten


def save_csv(path: Path, rows: Sequence[Record]) -> None:
    header = list(rows[0]) if rows else []
    pages.write_csv(path, header, ([_rounded(row[key]) for key in header] for row in rows))


def as_html(rows: Sequence[Record], columns: Mapping[str, str], *, caption: str = "") -> Markup:
    """`columns` maps the keys to show to their headings."""
    cells = ([_cell(row[key]) for key in columns] for row in rows)
    return pages.table(list(columns.values()), cells, caption=caption)


def as_text(rows: Sequence[Record]) -> str:
    lines = [list(rows[0]), *([_text(value) for value in row.values()] for row in rows)] if rows else []
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def where(rows: Sequence[Record], wanted: Record) -> list[Record]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def distinct(rows: Sequence[Record], key: str) -> list[Any]:
    """The values of a column, in the order that they first come."""
    return list(dict.fromkeys(row[key] for row in rows))


def _rounded(value: object) -> object:
    return float(f"{value:.5g}") if isinstance(value, float) else value


def _cell(value: Any) -> object:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float) and (value >= _HUGE or 0 < value < 0.1):
        return (f"{value:.1e}" if value >= _HUGE else f"{value:.3f}"), ""
    return value


def _text(value: Any) -> str:
    cell = _cell(value)
    if isinstance(cell, tuple):
        return cell[0]
    return format_number(cell) if isinstance(cell, int | float) else "-" if cell is None else str(cell)
