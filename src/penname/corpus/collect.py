"""Read every source into one corpus, with a report on each file."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from penname.corpus.cleaning import clean_lightly
from penname.corpus.document import (
    MAX_BYTES,
    MAX_MB,
    Extract,
    NoMatch,
    Selection,
    Unreadable,
    listing,
    log,
    normalise,
)
from penname.corpus.formats import extract
from penname.corpus.sources import Source, decompressed, find, find_file, members, upload
from penname.errors import SampleError, SeveralAuthors
from penname.text.words import count_words

Where = Mapping[str, str | Sequence[str]] | Sequence[str] | str | None


@dataclass(frozen=True)
class FileReport:
    """The words kept and dropped from one file, or the reason why it was skipped."""

    source: str
    kept: int
    dropped: int
    skipped: str | None = None


@dataclass(frozen=True)
class Corpus:
    """Paragraphs, stanzas and records, in order. Only verse has line breaks."""

    passages: tuple[str, ...]
    reports: tuple[FileReport, ...]


def read_sources(
    sources: Sequence[str | os.PathLike[str]],
    *,
    field: str | int | None = None,
    where: Where = None,
    sender: str | None = None,
) -> Corpus:
    """Read files, folders, "-" (stdin) and http(s) URLs.

    `field` is the text column of records, by name or by number from 1. `where` picks their rows, as
    {"speaker": "Todd"} or "speaker=Todd". `sender` picks mails; commas separate one writer's addresses.
    A bad file is an error if it was named, and is reported and skipped if it was found in a folder.
    """
    selection = _selection(field, where, sender)
    found = [file for source in sources for file in find(source)]
    return _gather(found, selection, listing(os.fspath(source) for source in sources))


def read_uploads(
    files: Sequence[tuple[str, bytes]],
    *,
    field: str | int | None = None,
    where: Where = None,
    sender: str | None = None,
) -> Corpus:
    """Read (name, content) pairs as if they were a folder. A name is never opened or fetched."""
    found = [upload(name, content, optional=len(files) > 1) for name, content in files]
    return _gather(found, _selection(field, where, sender), "the upload")


def read_texts(texts: Iterable[str]) -> Corpus:
    """Split texts into passages. Headings and repeats stay, since a program chose them."""
    given = []
    size = 0
    for text in [texts] if isinstance(texts, str) else texts:
        if not isinstance(text, str):
            raise SampleError(f"Text {len(given) + 1} is {type(text).__name__}, not str. Pass strings.")
        given.append(text)
        size += len(text)
        _check_total(size)
    passages = tuple(passage for text in given for passage in clean_lightly(text))
    kept = sum(map(count_words, passages))
    return Corpus(passages, (FileReport("texts", kept, max(0, sum(map(count_words, given)) - kept)),))


def read_text_file(path: str | os.PathLike[str]) -> str:
    """One text file, or "-" for stdin, in any encoding: in NFC with plain newlines, and not cleaned."""
    source = find_file(os.fspath(path))
    try:
        document = source.load()
        if document.content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf")):
            raise Unreadable("it is not plain text. Save it as a .txt or Markdown file.")
        return document.text()
    except Unreadable as error:
        raise SampleError(f"Cannot read {source.name}: {error}") from error


def _selection(field: str | int | None, where: Where, sender: str | None) -> Selection:
    if not isinstance(sender, str | None):
        raise SampleError(f"Cannot use {sender!r:.80} as the sender. Pass addresses in one string.")
    if isinstance(where, Mapping):
        where = [f"{key}={value}" for key, values in where.items() for value in _each(values)]
    conditions: dict[str, list[str]] = {}
    for condition in _each(where or []):
        key, equals, value = normalise(condition).partition("=")
        if not (equals and key.strip()):
            raise SampleError(
                f'Cannot use --where "{listing([condition])}". Write COLUMN=VALUE, as in speaker=Todd.'
            )
        conditions.setdefault(key.strip(), []).append(value)
    addresses = re.findall(r"[^\s<>,]+@[^\s<>,]+", sender or "") or filter(None, [sender])
    column = None if field in (None, "") else normalise(str(field))
    return Selection(column, conditions, frozenset(map(str.lower, addresses)))


def _each(value: object) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(str, value))
    return [str(value)]


def _check_total(size: int) -> None:
    if size > MAX_BYTES:
        raise SampleError(
            f"The sample is over the limit of {MAX_MB} MB of text. Pass less; a few MB are plenty."
        )


class _Collector:
    """Adds files one by one, and keeps the first copy of each passage."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.passages: dict[str, None] = {}
        self.reports: list[FileReport] = []
        self.senders: Counter[str] = Counter()
        self.saw_records = False
        self.size = 0

    def add(self, source: Source, *, in_archive: bool = False) -> None:
        try:
            document = source.load()
            if not in_archive:  # archives within archives could unpack without end
                document = decompressed(document)
                if (inside := members(document)) is not None:
                    for member in inside:
                        self.add(member, in_archive=True)
                    return
            self._keep(source.name, extract(document, self.selection))
        except Unreadable as error:
            if not (source.optional or isinstance(error, NoMatch)):
                raise SampleError(f"Cannot read {source.name}: {error}") from error
            self.reports.append(FileReport(source.name, 0, 0, str(error)))

    def _keep(self, name: str, found: Extract) -> None:
        self.senders.update(found.senders)
        self.saw_records |= found.from_records
        if not found.passages:
            failure = NoMatch if found.senders else Unreadable
            raise failure("no writing is left once it is cleaned. Pass a file with prose or verse in it.")
        self.size += sum(map(len, found.passages))
        _check_total(self.size)
        new = {passage: None for passage in found.passages if passage not in self.passages}
        self.passages |= new
        kept = count_words(*new)
        self.reports.append(FileReport(name, kept, max(0, found.words - kept)))


def _gather(sources: list[Source], selection: Selection, place: str) -> Corpus:
    _check_total(sum(source.size for source in sources if source.size <= MAX_BYTES))
    collector = _Collector(selection)
    for source in sources:
        collector.add(source)
    if len(collector.senders) > 1 and not selection.senders:
        senders = listing(f"{sender} ({count})" for sender, count in collector.senders.most_common())
        message = f"The mail in {place} has several senders. Pass --from with one of: {senders}."
        raise SeveralAuthors(message, collector.senders)
    if not collector.passages:
        raise SampleError(_why_nothing(collector.reports, place))
    if (selection.field or selection.where) and not collector.saw_records:
        log.warning(f"--field and --where had no effect on {place}: it has no JSON, CSV or TSV records.")
    if selection.senders and not collector.senders:
        log.warning("--from had no effect: no mail from that address was read.")
    return Corpus(tuple(collector.passages), tuple(collector.reports))


def _why_nothing(reports: list[FileReport], place: str) -> str:
    if not reports:
        problem = f"There are no files to read in {place}" if place else "No sample was given"
        return f"{problem}. Pass text, Markdown, HTML, Word, EPUB, PDF, mail, JSON or CSV files."
    first = f"Cannot read {reports[0].source}: {reports[0].skipped}"
    return first if len(reports) == 1 else f"None of the {len(reports)} files in {place} can be used. {first}"
