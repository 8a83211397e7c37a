"""Read a text that is to be carried on. Unlike a sample, it keeps its quotations, headings and repeats."""

import os

from penname.corpus.cleaning import gutenberg, unreported, visible
from penname.corpus.collect import read_text_file
from penname.corpus.document import Unreadable, normalise
from penname.corpus.formats.table import BY_SUFFIX, find_format
from penname.corpus.sources import find_file
from penname.errors import SampleError


def read_manuscript(path: str) -> str:
    """A text file as it is, or the body of a Word, ODT, RTF, EPUB, HTML or PDF file as plain text."""
    named = BY_SUFFIX.get(os.path.splitext(path)[1].lower())
    if not (named and named.typeset):
        return read_text_file(path)
    source = find_file(path)
    try:
        document = source.load()
        text = visible(normalise(find_format(document).manuscript(document)))
    except Unreadable as error:
        raise SampleError(f"Cannot read {source.name}: {error}") from error
    return "\n\n".join(gutenberg.unwrap(text, unreported) or [text])
