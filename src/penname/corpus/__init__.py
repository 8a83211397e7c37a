"""Files, folders, pages and mail in; the author's clean passages out."""

from penname.corpus.collect import (
    Corpus,
    FileReport,
    Where,
    read_sources,
    read_text_file,
    read_texts,
    read_uploads,
)

__all__ = ["Corpus", "FileReport", "Where", "read_sources", "read_text_file", "read_texts", "read_uploads"]
