"""Pick the rows, the column of text and the column of authors."""

import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby, pairwise

from penname.corpus.authors import EVERYONE, asked_names
from penname.corpus.cleaning.line_breaks import UNSPACED_SCRIPT
from penname.corpus.cleaning.speakers import are_speakers, conversation
from penname.corpus.document import Document, NoMatch, Part, Selection, Unreadable, fold, listing, log
from penname.corpus.formats.exports import Export, field_text, find_export, why_not_own

Row = Mapping[str, str]
Values = dict[str, set[str]]  # of each column

TEXT_NAMES = ("text", "full_text", "plaintext", "body", "content", "rendered", "message")
AUTHOR_NAMES = ("speaker", "character", "author", "sender", "from", "creator", "user", "screen", "role")
# A yes-or-no column that marks the owner's rows, and the values that mark them in any column.
FLAG = re.compile(r"(?:is)?(?:(?:from|(?:sent)?by)?me|mine|self|own|sen[dt]|out(?:going)?)|is(?:send|own)er")
YES, NO = {"1", "1.0", "true", "yes", "y", "t"}, {"0", "0.0", "false", "no", "n", "f", ""}
SENT, RECEIVED = {"sent", "out", "outgoing", "outbound"}, {"received", "in", "incoming", "inbound"}
# Columns of these names have a few values too, but they are not people.
SORTING = re.compile(
    r"categor|tag|topic|subject|genre|kind|type|stat[eu]|label|lang|loca|mood|sentiment|weather|place|city"
    r"|source|format|section|chapter|book|folder|channel|room|recipient|^to$|day|month|date|time|rating|visib"
)
LONGEST_LABEL = 60  # characters
CLEAR_LEAD = 2  # a column with this many times the words of any other is the text


def read_export(document: Document, rows: Sequence[Row], export: Export) -> list[Part]:
    rows, filtered = _filtered(rows, _values(rows), document.selection)
    parts = []
    for row in rows:
        text, alias = row.get(export.text, ""), row.get(export.author_id, "")
        if reason := why_not_own(row):
            document.drop(text, reason)
        author = row.get(export.author) or alias or None
        parts.append(Part("" if reason else export.markup(text, document), author, alias))
    if export.chat:
        step = -1 if "timestamp_ms" in export.sign else 1  # Meta's are newest first
        parts = conversation(parts[::step])[::step]
    return _picked(document, parts, export.owner, settled=bool(filtered & {export.author, export.author_id}))


def read_records(document: Document, rows: Sequence[Row]) -> list[Part]:
    selection, values = document.selection, _values(rows)
    if export := find_export([dict.fromkeys(values)], selection.field):
        return read_export(document, list(export.rows(rows)), export)
    if not values:
        raise Unreadable("it holds no records. Pass a file with text in it.")
    field = None if selection.field is None else _column(selection.field, list(values), "--field")
    rows, filtered = _filtered(rows, values, selection)
    author = _author_column({name: held for name, held in values.items() if name != field}, selection)
    others = {column: held for column, held in values.items() if column not in (*filtered, author)}
    field = field or _text_column(others or values)
    # Rows may share their parent's text, however long.
    rows = [next(same) for text, same in groupby(rows, lambda row: row.get(field)) if text is not None]
    flag = None if author and selection.sender else next(filter(partial(_is_flag, values), values), None)
    if not (flag or author or selection.dialogue or fold(selection.sender or "") == EVERYONE):
        author = _speakers_column([column for column in values if column != field], rows)
    parts = []
    for row in rows:
        name = row.get(author, "").strip() if author and author != field else None
        name = ("me" if fold(row.get(flag, "")) in YES | SENT else "others") if flag else name
        parts.append(Part(field_text(row[field], document), name))
    heads = " ".join(map(_name, values))
    if flag or (author and "title" not in heads and re.search("time|date|sender|from|role", heads)):
        parts = conversation(parts)
    return _picked(document, parts, flag and "me", settled=bool(filtered & {flag, author}))


def _picked(document: Document, parts: list[Part], owner: str | None, *, settled: bool) -> list[Part]:
    """Without --from, take the rows that --where `settled` by their author, or else the owner's."""
    if document.selection.sender or not (settled or owner):
        return parts
    document.drop.extend((p.text, "another's words") for p in parts if not settled and p.author != owner)
    return [part._replace(author=None) for part in parts if settled or part.author == owner]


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
            remedy = f"Pass --where with one of: {listing(present)}."
            raise NoMatch(f'no row has "{listing(wanted)}" in column {listing([column])}. {remedy}')
        named.add(column)
    return rows, named


def _author_column(values: Values, selection: Selection) -> str | None:
    """The one that is named so, or else the column of labels that holds the name given to --from."""
    if fold(selection.sender or "") == EVERYONE:
        return None
    columns = sorted(values, key=lambda column: column.lower().endswith("id"))[::-1]  # names win over ids
    kinds = {re.sub(r"[._ ]*(?:name|id)$", "", fold(column)).rpartition(".")[2]: column for column in columns}
    named = next((kinds[name] for name in AUTHOR_NAMES if name in kinds), None)
    if named or selection.dialogue or not selection.sender:
        return named
    return next(iter(_holding(asked_names(selection.sender), values)), None)


def _name(column: str) -> str:
    return re.sub(r".*\.|[\W_]", "", column.lower())


def _is_flag(values: Values, column: str) -> bool:
    marks = set(map(fold, values[column])) - {""} if len(values[column]) < 8 else set()
    named = marks & (YES | NO) and FLAG.fullmatch(_name(column))
    return bool(named or (marks & SENT and marks & RECEIVED))


def _speakers_column(columns: list[str], rows: Sequence[Row]) -> str | None:
    """A column of a few names that take turns. Posts, which have titles, are sorted by other things."""
    for column in columns if "title" not in map(_name, columns) else ():
        labels = [row[column] for row in rows if row.get(column)]
        people = column.isdecimal() if set(map(fold, labels)) <= YES | NO else are_speakers(labels)
        turns = sum(a != b for a, b in pairwise(labels))
        if people and turns >= max(1, len(rows) / 10) and not SORTING.search(_name(column)):
            return column
    return None


def _holding(wanted: list[str], values: Values) -> list[str]:
    """The columns with any of these values. A line of dialogue may be just a name, so labels come first."""
    holding = [column for column, held in values.items() if set(map(fold, wanted)) & set(map(fold, held))]
    holding.sort(key=lambda column: len(values[column]))
    return [column for column in holding if max(map(len, values[column])) <= LONGEST_LABEL] or holding


def _filter_column(key: str, wanted: list[str], values: Values) -> str:
    """Without a header, any name stands for the column that holds the value."""
    if key.isdecimal() or not all(map(str.isdecimal, values)):
        return _column(key, list(values), "--where")
    holding = _holding(wanted, values)
    if not holding:
        raise NoMatch(f'no column holds "{listing(wanted)}". Check the value given to --where.')
    if len(holding) > 1:
        remedy = f"Give the column's number, as in --where {holding[-1]}={listing(wanted[:1])}."
        raise Unreadable(f"it has no header, and columns {listing(holding)} all hold that value. {remedy}")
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
