"""Write CSV that a spreadsheet shows and does not run."""

import csv
import io
import os
from collections.abc import Iterable, Sequence

from penname.support.files import write_atomic

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_csv(path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A string that would be read as a formula gets a leading apostrophe. Numbers stay numbers."""
    content = io.StringIO()
    csv.writer(content).writerows(map(_inert, row) for row in [header, *rows])
    write_atomic(path, content.getvalue().encode(errors="replace"))


def _inert(cell: object) -> object:
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell
