"""JSON and JSON Lines to flat rows."""

import json
import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from typing import Any

from penname.corpus.document import Document, Part, Selection, Unreadable, parsing
from penname.corpus.formats.csv_records import name_columns
from penname.corpus.formats.exports import cell, find_export
from penname.corpus.formats.records import Row, read_export, read_records, unfenced

ASSIGNMENT = re.compile(r"window\.[\w.]+ *= *(?=\[)")  # Twitter's JSON comes inside a script
VALUE_START = re.compile(r"[^\s\x1e]")
MOST_FIELDS = 8  # a lone object with more keys than this, all alike, maps ids to records


def read(document: Document) -> list[Part]:
    text = unfenced(document.text())
    if assignment := ASSIGNMENT.match(text):
        text = text[assignment.end() :].rstrip().removesuffix(";")
    with parsing("the JSON", "Export it again, as flat records."):
        values = list(_values(text))
        export = find_export(values, document.selection.field)
        rows = list(export.rows(values)) if export else _all_rows(values, document.selection)
    return read_export(document, rows, export) if export else read_records(document, rows)


def _all_rows(values: list[Any], selection: Selection) -> Sequence[Row]:
    if len(values) == 1:
        values = values[0] if isinstance(values[0], list) else _records(values[0]) or values
    if values and all(isinstance(value, list) and all(map(_is_scalar, value)) for value in values):
        return name_columns([list(map(cell, value)) for value in values], selection)
    return [row for value in values for row in _rows(value, "")]


def _values(text: str) -> Iterator[Any]:
    """One value, or many in a row: JSON and JSON Lines go by each other's names."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while start := VALUE_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise Unreadable(f"line {error.lineno} is not valid JSON ({error.msg}). Mend it.") from error
        yield value


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _records(value: Any) -> list[Any]:
    """The values of an object whose keys are ids, or else nothing."""
    if not isinstance(value, dict) or len(value) < 2:
        return []
    shapes = {frozenset(item) if isinstance(item, dict) else type(item) for item in value.values()}
    ids = len(value) > MOST_FIELDS or all(re.search(r"\d", key) for key in value)
    return list(value.values()) if ids and len(shapes) == 1 else []


def _rows(value: Any, path: str) -> list[ChainMap[str, str]]:
    """Nested names are joined with dots. Each record in an inner list is a row, with its parent's fields."""
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else [value]
        if all(map(_is_scalar, items)):
            return [ChainMap({path or "text": "\n\n".join(map(cell, items))})]
        return [row for item in items for row in _rows(item, path)]
    own: dict[str, str] = {}
    inner: list[ChainMap[str, str]] = []
    for key, item in value.items():
        records = _records(item) if isinstance(item, dict) and not any(map(_is_scalar, item.values())) else []
        rows = _rows(records or item, f"{path}.{key}" if path else key)
        if len(rows) == 1:
            own |= rows[0]
        else:
            inner += rows
    for row in inner:
        row.maps.append(own)  # shared, since a copy for each row would take quadratic time
    return inner or [ChainMap(own)]
