"""Read one text whole. Unlike a sample, it keeps its quotations, headings and repeats."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from penname.corpus.cleaning import clean_prose, gutenberg, visible
from penname.corpus.document import Document, Selection, Unreadable, normalise
from penname.corpus.formats.table import BY_SUFFIX, find_format
from penname.corpus.sources import find_file
from penname.errors import SampleError


def read_text_exactly(path: str | os.PathLike[str]) -> tuple[str, str]:
    """One text file, or "-" for stdin, and its encoding. The text keeps its line ends and byte order mark."""
    with _opened(path) as document:
        if document.content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf")):
            raise Unreadable("it is not plain text. Save it as a .txt or Markdown file.")
        return document.decode()


def read_text_file(path: str | os.PathLike[str]) -> str:
    """One text file, or "-" for stdin, in any encoding: in NFC with plain newlines, and not cleaned."""
    return normalise(read_text_exactly(path)[0])


def read_manuscript(path: str) -> str:
    """A text file as it is, or the body of a Word, ODT, RTF, EPUB, HTML or PDF file as plain text."""
    named = BY_SUFFIX.get(os.path.splitext(path)[1].lower())
    if not (named and named.typeset):
        return read_text_file(path)
    with _opened(path) as document:
        kind = find_format(document)
        text = visible(normalise(str(kind.read(replace(document, selection=Selection(quotations=True))))))
    if kind.module == "pdf":  # only cleaning can find its paragraphs among the lines and running heads
        return "\n\n".join(part.text for part in clean_prose(text, document.drop))
    return "\n\n".join(gutenberg.unwrap(text, document.drop) or [text])


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[Document]:
    source = find_file(os.fspath(path))
    try:
        yield source.load()
    except Unreadable as error:
        raise SampleError(f"Cannot read {source.name}: {error}") from error
