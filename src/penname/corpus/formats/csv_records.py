"""CSV and TSV to rows, as spreadsheets and scripts write them."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile

from penname.corpus.document import MAX_BYTES, Document, Part, Selection, Unreadable, fold
from penname.corpus.formats.records import read_records, unfenced
from penname.text.sentences import ends_sentence

Cells = list[str]

DELIMITERS = "\t,;|"
PROBE = 200_000  # characters to find the delimiter from
DECLARED = re.compile(r'"?sep=(.)"?\n')  # Excel's hint
COLUMN_NAME = re.compile(r"(?:[^\W\d]|#)[^.!?,;]{0,60}(?:\.\w{1,20})?")
MOST_TITLE_ROWS = 10


def read(document: Document) -> list[Part]:
    text = unfenced(document.text())
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # the default is shorter than a chapter
    if declared := DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text[:PROBE], "\t" if document.suffix == ".tsv" else ",")
    table = _parse(text, delimiter) if delimiter else _parse(text.replace("\t", " "), "\t")
    return read_records(document, name_columns(table, document.selection) if table else [])


def name_columns(table: list[Cells], selection: Selection) -> list[dict[str, str]]:
    """Rows keyed by the header's names, or by numbers from 1 where there is no header."""
    usual = Counter(map(_filled, table)).most_common(1)[0][0]
    start = _header_row(table, usual, selection)
    if start is None:
        rows = dropwhile(lambda cells: _filled(cells) < usual and not any(map(ends_sentence, cells)), table)
        return [{str(number): cell for number, cell in enumerate(cells, 1)} for cells in rows]
    header = [cell.strip() for cell in table[start]]
    uses = Counter(header)
    names = [name if name and uses[name] == 1 else str(number) for number, name in enumerate(header, 1)]
    body = [cells for cells in table[start + 1 :] if cells != table[start]]
    for number, cells in enumerate(body, 1):
        if any(cell.strip() for cell in cells[len(names) :]):
            raise Unreadable(
                f"row {number} has {len(cells)} cells under a header of {len(names)}. "
                "Put quotes around text that holds the separator."
            )
    return [dict(zip(names, cells, strict=False)) for cells in body]


def _filled(cells: Cells) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _read(text: str, delimiter: str, *, strict: bool = False) -> list[Cells]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    return [cells for cells in reader if any(map(str.strip, cells))]


def _delimiter(text: str, usual: str) -> str | None:
    """The one that cuts most rows into the same number of cells, or None for a single column."""
    scores = {}
    for delimiter in sorted(DELIMITERS, key=lambda candidate: (candidate != "\t", candidate != usual)):
        widths = [len(cells) for cells in _read(text, delimiter)]
        if not widths:
            return None
        width, count = Counter(widths).most_common(1)[0]
        # In prose a space follows each comma; in a table, that is so only if the first row does it too.
        prose = delimiter in ",;" and widths[0] == 1 and text.count(delimiter + " ") == text.count(delimiter)
        regular = count >= 0.6 * len(widths) or text.count(delimiter) > text.count(delimiter + " ")
        if width > 1 and regular and not prose:
            scores[delimiter] = count / len(widths)
    return max(scores, key=scores.__getitem__, default=None)


def _parse(text: str, delimiter: str) -> list[Cells]:
    # Many tab-separated files have no quoting, so that a quotation mark is just part of the text.
    unquoted = [line.split("\t") for line in text.split("\n") if line.strip()] if delimiter == "\t" else []
    try:
        # Spaces after a closing quote are forgiven, but not a quote left open: that would swallow rows.
        tidied = re.sub(rf'(?<!")((?:"")*") +(?={re.escape(delimiter)}|\n|\Z)', r"\1", text)
        table = _read(tidied, delimiter, strict=True)
    except csv.Error as error:
        if unquoted:
            return unquoted
        raise Unreadable(f"its quotes do not pair up ({error}). Export it again as CSV.") from error
    return unquoted if len(unquoted) > len(table) and len(set(map(len, unquoted))) == 1 else table


def _header_row(table: list[Cells], usual: int, selection: Selection) -> int | None:
    """The first row of full width, below any titles, if it reads as names and not as data."""
    filled = list(map(_filled, table))
    wide = min(2, max(filled))
    asked = {fold(name) for name in (selection.field, *selection.where) if name and not name.isdecimal()}
    rows = [index for index, count in enumerate(filled[:MOST_TITLE_ROWS]) if count >= wide]
    if named := [index for index in rows if asked.intersection(map(fold, table[index]))]:
        return named[0]
    for index in rows:
        if filled[index] >= usual - 1 and _reads_as_names(table[index], table[index + 1 :]):
            return index
        if filled[index] >= usual:
            break
    return None


def _reads_as_names(cells: Cells, below: list[Cells]) -> bool:
    names = {column: cell.strip() for column, cell in enumerate(cells) if cell.strip()}
    most_words = 4 if len(names) > 1 else 2
    named = all(COLUMN_NAME.fullmatch(name) and len(name.split()) <= most_words for name in names.values())
    return named and all(row == cells or names.items().isdisjoint(enumerate(row)) for row in below)
