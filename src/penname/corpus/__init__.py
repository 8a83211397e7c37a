"""Files, folders, pages and mail in; the author's clean passages out."""

from penname.corpus.authors import EVERYONE
from penname.corpus.collect import Corpus, Dropped, FileReport, Where, read_sources, read_texts, read_uploads
from penname.corpus.exchanges import Exchange
from penname.corpus.manuscript import read_manuscript, read_text_exactly, read_text_file

__all__ = [
    "EVERYONE",
    "Corpus",
    "Dropped",
    "Exchange",
    "FileReport",
    "Where",
    "read_manuscript",
    "read_sources",
    "read_text_exactly",
    "read_text_file",
    "read_texts",
    "read_uploads",
]
