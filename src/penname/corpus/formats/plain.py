"""Plain text."""

from penname.corpus.cleaning import extract_prose
from penname.corpus.document import Document, Extract, Selection
from penname.text.words import count_words


def read(document: Document, selection: Selection) -> Extract:
    text = document.text()
    return extract_prose(text, count_words(text))
