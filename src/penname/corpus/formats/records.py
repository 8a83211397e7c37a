"""Pick the rows and the column that hold the author's text."""

import html
import re

from penname.corpus.cleaning import clean_records
from penname.corpus.cleaning.line_breaks import UNSPACED_SCRIPT
from penname.corpus.document import Extract, NoMatch, Selection, Unreadable, listing, log
from penname.text.words import count_words

Row = dict[str, str]

TEXT_NAMES = ("text", "full_text", "plaintext", "body", "content", "rendered", "message")
CLEAR_LEAD = 2  # a column with this many times the words of any other is the text
HTML_TAG = re.compile(
    r"</(?:p|div|a|em|i|b|strong|span|li|h\d|blockquote|code)>|<(?:p|br ?/?)>", re.IGNORECASE
)
HTML_BLOCK = re.compile(r"<(?:p|div)[ >]", re.IGNORECASE)
ENTITY = re.compile(r"&(?:#\d{1,6}|#x[\da-fA-F]{1,5}|[a-zA-Z]{2,8});")


def read_records(name: str, rows: list[Row], selection: Selection) -> Extract:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    if not columns:
        raise Unreadable("it holds no records. Pass a file with text in it.")
    filters = [
        (_filter_column(name, key, values, columns, rows), values) for key, values in selection.where.items()
    ]
    if selection.field is None:
        filtered = {column for column, _ in filters}
        field = _text_column([column for column in columns if column not in filtered] or columns, rows)
    else:
        field = _column(selection.field, columns, "--field")
    words = sum(count_words(row.get(field, "")) for row in rows)
    for column, values in filters:
        rows = _matching(rows, column, values)
    texts = [_plain(row[field]) for row in rows if field in row]
    return Extract(clean_records(texts), words, from_records=True)


def unfenced(text: str) -> str:
    """Data copied from a chat or a README comes inside a code fence."""
    return text.partition("\n")[2].rstrip().removesuffix("```") if text.startswith("```") else text


def fold(value: str) -> str:
    """Names and values match whatever their case and spacing."""
    return " ".join(value.split()).casefold()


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


def _filter_column(name: str, key: str, values: list[str], columns: list[str], rows: list[Row]) -> str:
    if key.isdecimal() or not all(map(str.isdecimal, columns)):
        return _column(key, columns, "--where")
    wanted = set(map(fold, values))
    holding = [column for column in columns if any(fold(row.get(column, "")) in wanted for row in rows)]
    if len(holding) > 1:  # a line of dialogue may be just a name, so look for the column of labels
        holding = [c for c in holding if len({row.get(c) for row in rows}) <= len(rows) / 2] or holding
    if not holding:
        raise NoMatch(f'no column holds "{listing(values)}". Check the value given to --where.')
    if len(holding) > 1:
        raise Unreadable(
            f'it has no header, and columns {listing(holding)} all hold "{listing(values)}". '
            f"Give the column's number, as in --where {holding[-1]}={listing(values[:1])}."
        )
    log.warning('%s has no header, so "%s" was taken to be column %s.', name, listing([key]), holding[0])
    return holding[0]


def _matching(rows: list[Row], column: str, values: list[str]) -> list[Row]:
    wanted = set(map(fold, values))
    matching = [row for row in rows if fold(row.get(column, "")) in wanted]
    if not matching:
        present = listing(dict.fromkeys(row[column] for row in rows if column in row))
        raise NoMatch(
            f'no row has "{listing(values)}" in column {listing([column])}. '
            f"Pass --where with one of: {present}."
        )
    return matching


def _text_column(columns: list[str], rows: list[Row]) -> str:
    values: dict[str, set[str]] = {column: set() for column in columns}
    for row in rows:
        for column, value in row.items():
            if column in values:
                values[column].add(value)
    sizes = {column: sum(map(_prose_size, values[column])) for column in columns}
    most = max(sizes.values())
    if not most:
        raise Unreadable(f"no column holds sentences. Pass --field with one of: {listing(columns, 20)}.")
    rivals = [column for column in columns if sizes[column] * CLEAR_LEAD > most]
    named = [column for column in rivals if fold(column).rpartition(".")[2] in TEXT_NAMES]
    if len(rivals) > 1 and len(named) != 1:
        raise Unreadable(
            f"more than one column could be the text. Pass --field with one of: {listing(rivals)}."
        )
    return (named or rivals)[0]


def _prose_size(value: str) -> int:
    """About the number of words in a value, but 0 for an id, a date, a link or embedded JSON."""
    start = value[:200].strip()
    if sum(map(str.isalpha, start)) < len(start) / 2 or start.startswith('{"'):
        return 0
    return len(value) // 2 if UNSPACED_SCRIPT.search(start) else value.strip().count(" ")


def _plain(value: str) -> str:
    """Blog exports hold HTML, and WordPress leaves its paragraphs unmarked."""
    if HTML_TAG.search(value):
        from penname.corpus.formats.webpage import html_to_text

        return html_to_text(value if HTML_BLOCK.search(value) else value.replace("\n", "<br>"))[0]
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
