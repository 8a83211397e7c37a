"""Pick the rows, the column of text and the column of authors."""

from collections import ChainMap
from collections.abc import Mapping, Sequence

from penname.corpus.authors import EVERYONE, asked_names
from penname.corpus.cleaning.line_breaks import UNSPACED_SCRIPT
from penname.corpus.document import Document, NoMatch, Part, Selection, Unreadable, fold, listing, log
from penname.corpus.formats.exports import Export, field_text, find_export, first_field

Row = Mapping[str, str]
Values = dict[str, set[str]]  # of each column

TEXT_NAMES = ("text", "full_text", "plaintext", "body", "content", "rendered", "message")
AUTHOR_NAMES = ("speaker", "character", "author", "sender", "from", "creator", "user", "screen", "role")
LONGEST_LABEL = 60  # characters
CLEAR_LEAD = 2  # a column with this many times the words of any other is the text


def read_export(document: Document, rows: Sequence[Row], export: Export) -> list[Part]:
    selection = document.selection
    rows, filtered = _filtered(rows, _values(rows), selection)
    settled = selection.sender is None and not filtered.isdisjoint((export.author, export.author_id))
    parts = []
    for row in rows:
        text, alias = first_field(row, export.text), first_field(row, export.author_id)
        author = first_field(row, export.author) or alias or None
        if reason := export.why_skip(row):
            document.drop(text, reason)
        elif export.owner and selection.sender is None and not settled and author != export.owner:
            document.drop(text, "another's words")
        else:
            parts.append(Part(export.markup(text, document), None if settled else author, alias))
    return parts


def read_records(document: Document, rows: Sequence[Row]) -> list[Part]:
    selection, values = document.selection, _values(rows)
    if export := find_export([dict.fromkeys(values)], selection.field):
        return read_export(document, list(export.rows(rows)), export)
    columns = list(values)
    if not columns:
        raise Unreadable("it holds no records. Pass a file with text in it.")
    field = None if selection.field is None else _column(selection.field, columns, "--field")
    rows, filtered = _filtered(rows, values, selection)
    author = _author_column({name: held for name, held in values.items() if name != field}, selection)
    if field is None:
        others = {column: held for column, held in values.items() if column not in (*filtered, author)}
        field = _text_column(others or values)
    if author == field or (author in filtered and selection.sender is None):
        author = None
    # Rows may share their parent's text, however long.
    texts = dict.fromkeys(
        (row[field], row.get(author, "") if author else None) for row in rows if field in row
    )
    return [Part(field_text(text, document), name and name.strip()) for text, name in texts]


def _values(rows: Sequence[Row]) -> Values:
    """The values of each column. Fields that rows share with their parent are read once."""
    owns = {id(own): own for row in rows for own in (row.maps[::-1] if isinstance(row, ChainMap) else [row])}
    values: Values = {}
    for own in owns.values():
        for column, value in own.items():
            values.setdefault(column, set()).add(value)
    return values


def _filtered(rows: Sequence[Row], values: Values, selection: Selection) -> tuple[Sequence[Row], set[str]]:
    """The rows that --where picks, and the columns that it names."""
    named = set()
    for key, wanted in selection.where.items():
        column, folded = _filter_column(key, wanted, values), set(map(fold, wanted))
        present = dict.fromkeys(row[column] for row in rows if column in row)
        rows = [row for row in rows if fold(row.get(column, "")) in folded]
        if not rows:
            raise NoMatch(
                f'no row has "{listing(wanted)}" in column {listing([column])}. '
                f"Pass --where with one of: {listing(present)}."
            )
        named.add(column)
    return rows, named


def _author_column(values: Values, selection: Selection) -> str | None:
    """The one that is named so, or else the column of labels that holds the name given to --from."""
    if fold(selection.sender or "") == EVERYONE:
        return None
    kinds = {
        fold(column).removesuffix("name").rstrip("._ ").rpartition(".")[2]: column
        for column in reversed(values)
    }
    named = next((kinds[name] for name in AUTHOR_NAMES if name in kinds), None)
    if named or selection.dialogue or not selection.sender:
        return named
    return next(iter(_holding(asked_names(selection.sender), values)), None)


def _holding(wanted: list[str], values: Values) -> list[str]:
    """The columns with any of these values. A line of dialogue may be just a name, so labels come first."""
    holding = [column for column, held in values.items() if set(map(fold, wanted)) & set(map(fold, held))]
    return [column for column in holding if max(map(len, values[column])) <= LONGEST_LABEL] or holding


def _filter_column(key: str, wanted: list[str], values: Values) -> str:
    """Without a header, any name stands for the column that holds the value."""
    if key.isdecimal() or not all(map(str.isdecimal, values)):
        return _column(key, list(values), "--where")
    holding = _holding(wanted, values)
    if not holding:
        raise NoMatch(f'no column holds "{listing(wanted)}". Check the value given to --where.')
    if len(holding) > 1:
        raise Unreadable(
            f'it has no header, and columns {listing(holding)} all hold "{listing(wanted)}". '
            f"Give the column's number, as in --where {holding[-1]}={listing(wanted[:1])}."
        )
    log.warning('There is no header, so "%s" was taken to be column %s.', listing([key]), holding[0])
    return holding[0]


def unfenced(text: str) -> str:
    """Data copied from a chat or a README comes inside a code fence."""
    return text.partition("\n")[2].rstrip().removesuffix("```") if text.startswith("```") else text


def _column(key: str, columns: list[str], option: str) -> str:
    """By its name, by the last part of a nested name, or by its number from 1."""
    named = [column for column in columns if column == key] or [c for c in columns if fold(c) == fold(key)]
    found = named or [column for column in columns if fold(column).endswith("." + fold(key))]
    if len(found) == 1:
        return found[0]
    if not found and key.isdecimal() and 1 <= int(key[:9]) <= len(columns):
        return columns[int(key) - 1]
    choices = listing(found or columns, 20)
    problem = "more than one column" if found else "no column"
    raise Unreadable(f'it has {problem} "{listing([key])}". Pass {option} with one of: {choices}.')


def _text_column(values: Values) -> str:
    columns = list(values)
    sizes = {column: sum(map(_prose_size, values[column])) for column in columns}
    most = max(sizes.values())
    if not most:
        raise Unreadable(f"no column holds sentences. Pass --field with one of: {listing(columns, 20)}.")
    rivals = [column for column in columns if sizes[column] * CLEAR_LEAD > most]
    named = [column for column in rivals if fold(column).rpartition(".")[2] in TEXT_NAMES]
    if len(rivals) > 1 and len(named) != 1:
        raise Unreadable(f"several columns could be the text. Pass --field with one of: {listing(rivals)}.")
    return (named or rivals)[0]


def _prose_size(value: str) -> int:
    """About the number of words in a value, but 0 for an id, a date, a link or embedded JSON."""
    start = value[:200].strip()
    if sum(map(str.isalpha, start)) < len(start) / 2 or start.startswith('{"'):
        return 0
    return len(value) // 2 if UNSPACED_SCRIPT.search(start) else value.strip().count(" ")
