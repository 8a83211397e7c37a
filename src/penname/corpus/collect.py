"""Read every source into one corpus, with a report on each file."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from penname.corpus.authors import choose_authors
from penname.corpus.cleaning import clean_lightly, clean_prose, clean_records
from penname.corpus.cleaning.footers import find_recurring, without_footers
from penname.corpus.dialogue import speeches
from penname.corpus.document import Drop, NoMatch, NotWriting, Part, Selection, Unreadable, listing, log
from penname.corpus.exchanges import Exchange, find_exchanges
from penname.corpus.export_folders import writing_files
from penname.corpus.formats.table import find_format
from penname.corpus.sources import Source, check_total, decompressed, find, in_memory, members
from penname.errors import SampleError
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
class Dropped:
    source: str
    text: str
    words: int
    reason: str


@dataclass(frozen=True)
class Corpus:
    """Paragraphs, stanzas and records, in order. Only verse has line breaks."""

    passages: tuple[str, ...]
    reports: tuple[FileReport, ...]
    dropped: tuple[Dropped, ...] = ()
    exchanges: tuple[Exchange, ...] = ()  # of mail and chat only


def read_sources(
    sources: Sequence[str | os.PathLike[str]],
    *,
    field: str | int | None = None,
    where: Where = None,
    sender: str | None = None,
    dialogue: bool = False,
) -> Corpus:
    """Read files, folders, "-" (stdin) and http(s) URLs.

    `field` is the text column of records, by name or by number from 1. `where` picks their rows, as
    {"speaker": "Todd"} or "speaker=Todd". `sender` picks an author, or several with commas, or "everyone".
    With `dialogue`, only quoted speech is taken, and `sender` picks its speaker.
    A bad file is an error if it was named, and is reported and skipped if it was found in a folder.
    """
    selection = _selection(field, where, sender, dialogue)
    groups = [(listing([os.fspath(source)]), find(source)) for source in sources]
    return _gather(groups, selection, listing(os.fspath(source) for source in sources))


def read_uploads(
    files: Sequence[tuple[str, bytes]],
    *,
    field: str | int | None = None,
    where: Where = None,
    sender: str | None = None,
    dialogue: bool = False,
) -> Corpus:
    """Read (name, content) pairs as if they were a folder. A name is never opened or fetched."""
    found = [in_memory(name, content, optional=len(files) > 1) for name, content in files]
    return _gather([("the upload", found)], _selection(field, where, sender, dialogue), "the upload")


def read_texts(texts: Iterable[str]) -> Corpus:
    """Split texts into passages. Headings and repeats stay, since a program chose them."""
    given: list[str] = []
    size = 0
    for text in [texts] if isinstance(texts, str) else texts:
        if not isinstance(text, str):
            raise SampleError(f"Text {len(given) + 1} is {type(text).__name__}, not str. Pass strings.")
        given.append(text)
        size += len(text)
        check_total(size)
    passages = tuple(passage for text in given for passage in clean_lightly(text))
    kept = sum(map(count_words, passages))
    return Corpus(passages, (FileReport("texts", kept, max(0, sum(map(count_words, given)) - kept)),))


def _selection(field: str | int | None, where: Where, sender: str | None, dialogue: bool) -> Selection:
    if not isinstance(sender, str | None):
        raise SampleError(f"Cannot use {sender!r:.80} as the sender. Pass names or addresses in one string.")
    if isinstance(where, Mapping):
        where = [f"{key}={value}" for key, values in where.items() for value in _each(values)]
    conditions: dict[str, list[str]] = {}
    for condition in _each(where or []):
        key, equals, value = condition.partition("=")
        if not (equals and key.strip()):
            raise SampleError(f"Cannot use --where {condition!r:.80}. Write COLUMN=VALUE, as in who=Todd.")
        conditions.setdefault(key.strip(), []).append(value)
    column = None if field in (None, "") else str(field)
    return Selection(column, conditions, (sender or "").strip() or None, bool(dialogue))


def _each(value: object) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(str, value))
    return [str(value)]


@dataclass
class _File:
    name: str
    found: str | list[Part] = ""  # as its format's reader gave it
    drop: Drop = field(default_factory=Drop)
    has_records: bool = False
    problem: Unreadable | None = None
    parts: list[Part] = field(default_factory=list)


def _read_all(place: str, sources: list[Source], selection: Selection, *, packed: bool) -> Iterator[_File]:
    """Archives within archives stay packed, since they could unpack without end."""
    skipped = {}
    for source in sources:
        try:
            document = source.load() if packed else decompressed(source.load())
            if not packed and (inside := members(document)) is not None:
                yield from _read_all(source.name, writing_files(inside), selection, packed=True)
            else:
                kind = find_format(document)
                found = kind.read(replace(document, selection=selection))
                yield _File(source.name, found, document.drop, kind.records)
        except Unreadable as error:
            if not (source.optional or isinstance(error, NoMatch)):
                raise SampleError(f"Cannot read {source.name}: {error}") from error
            skipped[source.name] = error
            yield _File(source.name, has_records=isinstance(error, NoMatch), problem=error)
    _check_most_was_read(place, [source.name for source in sources if source.name not in skipped], skipped)


def _check_most_was_read(place: str, read: list[str], skipped: dict[str, Unreadable]) -> None:
    """Pictures and empty notes do not count against a folder, unless all that is left is its README."""
    failed = [name for name, problem in skipped.items() if not isinstance(problem, NotWriting | NoMatch)]
    unmatched = sum(isinstance(problem, NoMatch) for problem in skipped.values())
    only_readme = all(os.path.basename(name).lower().startswith("readme") for name in read)
    if read and skipped and (only_readme or len(failed) > len(read) + unmatched):
        first = next(iter(failed or skipped))
        raise SampleError(
            f"Most of {place} cannot be read: {len(skipped):,} of its files were skipped. "
            f"Name the files to learn from, or mend the others. Cannot read {first}: {skipped[first]}"
        )


def _clean(files: list[_File], *, dialogue: bool) -> None:
    """All at once, since a footer shows by recurring in other files' mails."""
    recurring = find_recurring(part for file in files if isinstance(file.found, list) for part in file.found)
    for file in (file for file in files if not file.problem):
        if isinstance(file.found, str):
            parts = clean_prose(file.found, file.drop)
        else:
            parts = clean_records((without_footers(p, recurring, file.drop) for p in file.found), file.drop)
        file.parts = speeches(parts, file.drop) if dialogue else parts
        if not parts:
            file.problem = NoMatch("no writing is left once it is cleaned. Pass a file of your own writing.")
        elif not file.parts:
            file.problem = NoMatch("it has no speech in quotation marks. Leave out --dialogue.")


def _gather(groups: list[tuple[str, list[Source]]], selection: Selection, place: str) -> Corpus:
    groups = [(name, writing_files(sources)) for name, sources in groups]
    check_total(sum(source.size for _, sources in groups for source in sources))
    files, size = [], 0
    for file in (file for group in groups for file in _read_all(*group, selection, packed=False)):
        files.append(file)
        size += len(file.found) if isinstance(file.found, str) else sum(len(p.text) for p in file.found)
        check_total(size)
    _clean(files, dialogue=selection.dialogue)
    parts = [part for file in files for part in file.parts]
    if not parts:
        raise SampleError(_why_nothing(files, place))
    with_records = [file for file in files if file.has_records]
    if selection.where and not any(file.parts for file in with_records):
        unused = f"Cannot use --where: {place} has no JSON, CSV or TSV records. Leave it out, or pass --from."
        raise SampleError(_why_nothing(with_records, place) if with_records else unused)
    if selection.field and not with_records:
        log.warning(f"--field had no effect on {place}: it has no JSON, CSV or TSV records.")
    return _corpus(files, choose_authors(parts, selection, place))


def _corpus(files: list[_File], authors: set[str | None] | None) -> Corpus:
    """The first copy of each passage of those authors."""
    passages: dict[str, None] = {}
    reports, dropped = [], []
    for file in files:
        kept = 0
        for part in file.parts:
            if authors is not None and part.author not in authors:
                file.drop(part.text, "another's words" if part.author else "words of no named author")
            elif part.text in passages:
                file.drop(part.text, "a repeat")
            else:
                passages[part.text] = None
                kept += count_words(part.text)
        lost = [Dropped(file.name, text, count_words(text), reason) for text, reason in file.drop]
        skipped = str(file.problem) if file.problem else None
        reports.append(FileReport(file.name, kept, sum(piece.words for piece in lost), skipped))
        dropped += lost
    exchanges = find_exchanges([part for file in files for part in file.parts if part.message], authors)
    return Corpus(tuple(passages), tuple(reports), tuple(dropped), exchanges)


def _why_nothing(files: list[_File], place: str) -> str:
    if not files:
        problem = f"There are no files to read in {place}" if place else "No sample was given"
        return f"{problem}. Pass text, Markdown, HTML, Word, EPUB, PDF, mail, JSON or CSV files."
    first = f"Cannot read {files[0].name}: {files[0].problem}"
    return first if len(files) == 1 else f"None of the {len(files)} files in {place} can be used. {first}"
