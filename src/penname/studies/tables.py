"""Show rows of results as CSV, as HTML and on a terminal. A row is a dict, and its keys are the columns."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from penname.evaluation.display import columns
from penname.studies.journals import Record
from penname.support import pages
from penname.support.files import write_atomic
from penname.support.pages import format_number

_HUGE = 1e7  # from here a number is shown as a power of ten
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")


def save_csv(path: Path, rows: Sequence[Record]) -> None:
    header = list(rows[0]) if rows else []
    content = io.StringIO()
    csv.writer(content).writerows([header, *([_stored(row[key]) for key in header] for row in rows)])
    write_atomic(path, content.getvalue().encode(errors="replace"))


def as_html(rows: Sequence[Record], headings: Mapping[str, str], *, caption: str = "") -> Markup:
    """`headings` maps the keys to show to their headings."""
    cells = ([_cell(row[key]) for key in headings] for row in rows)
    return pages.table(list(headings.values()), cells, caption=caption)


def as_text(rows: Sequence[Record]) -> str:
    return columns([list(rows[0]), *(list(map(_text, row.values())) for row in rows)] if rows else [])


def where(rows: Iterable[Record], wanted: Record) -> list[Record]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def grouped(rows: Iterable[Record], *keys: str) -> dict[tuple, list[Record]]:
    """The rows by their values in those columns, in the order that the values first come."""
    groups: dict[tuple, list[Record]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups


def _stored(value: object) -> object:
    """A string that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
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
