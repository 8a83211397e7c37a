"""Text to clean passages. Every format ends here, so that the same text gives the same passages."""

import re
from collections.abc import Iterable
from itertools import compress

from penname.corpus.cleaning import boilerplate, gutenberg
from penname.corpus.cleaning.hyphens import mend_hyphens
from penname.corpus.cleaning.line_breaks import split_passages
from penname.corpus.cleaning.page_breaks import join_pages
from penname.corpus.document import Drop, Part, cut, normalise

TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
# Control codes, soft hyphens, zero-width spaces, direction overrides and halves of surrogate pairs.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)
LINE_SEPARATORS = {"\v": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n", "\u00ad\n": "-\n"}
CODE_FENCE = re.compile(r"^ {0,3}```.*\n(?:(?! {0,3}```).*\n)* {0,3}```+[ \t]*$", re.MULTILINE)
EDITORS_NOTE = re.compile(
    r"[\[{](?:Illustration|Footnote|Sidenote|Transcriber|Pg ?\d|Page \d)"
    r"(?:[^\[\]{}]|\[[^\[\]]{0,80}\]){0,3000}[\]}]"
    r"|<<THIS ELECTRONIC VERSION[^>]{0,1000}>>"
)
RULE = re.compile(r"\n[ \t]*(?:[-=*_~#][ \t]*){3,}+(?=\n)")
# The tail of a contents line: a row of dots or a tab, and a page number.
LEADER = re.compile(r"(?:\.{4}|(?: \.){3}|…{2}|\t) *\d{1,4}$")
ITALICS = re.compile(r"(?<![^\s\"'“‘„»«(\[—–-])_([^\s_](?:[^_]{0,2000}[^\s_])?)_(?!\w)")
LONE_UNDERSCORE = re.compile(r"(?<!_)_(?!_)")
FOOTNOTE_MARK = re.compile(r"\[\d{1,3}\]|\*\d\b")
BULLET = re.compile(r"[*•◦▪‣] ")


def clean_prose(text: str, drop: Drop) -> list[Part]:
    """A document, which may have pages, chapters, speakers and a Gutenberg wrapper."""
    text = visible(normalise(text))
    books = gutenberg.unwrap(text, drop)
    if books is None:
        return boilerplate.drop_apparatus(_passages(text, drop), drop)
    found = ([_without_gutenberg_marks(part) for part in _passages(book, drop)] for book in books)
    return [part for book in found for part in boilerplate.drop_apparatus(book, drop, gutenberg=True)]


def clean_records(records: Iterable[Part], drop: Drop) -> list[Part]:
    """Rows, messages or mails. They have no pages or chapters, and an author's are judged together."""
    by_author: dict[Part, list[str]] = {}
    for record in records:
        text = _without_markup(visible(normalise(record.text)), drop)
        by_author.setdefault(record._replace(text=""), []).append(text)
    parts = [
        author._replace(text=part.text)
        for author, texts in by_author.items()
        for part in _finish(split_passages("\n\n".join(texts), records=True))
    ]
    return boilerplate.drop_notices(parts, drop)


def clean_lightly(text: str) -> list[str]:
    """A text that a program chose: find its passages, and drop nothing but a Gutenberg wrapper."""
    text = visible(normalise(text))
    if gutenberg.unwrap(text, unreported) is not None:
        return [part.text for part in clean_prose(text, unreported)]
    return mend_hyphens([_single_spaced(part.text) for part in split_passages(text)])


def unreported(text: str, reason: str) -> None:
    pass


def join_paragraphs(paragraphs: list[str]) -> str:
    """A word processor's paragraphs as plain text.

    Poets press Enter after each line and twice after a stanza. Where the paragraphs look like that, they
    are lines; otherwise each is a block of its own.
    """
    filled = [paragraph for paragraph in paragraphs if paragraph.strip()]
    short = sum(len(paragraph) <= 80 and "\n" not in paragraph for paragraph in filled)
    lines = short >= 0.95 * len(filled) and len(paragraphs) - len(filled) >= len(filled) / 20
    return "\n".join(paragraphs) if lines else "\n\n".join(filled)


def _passages(text: str, drop: Drop) -> list[Part]:
    return _finish(split_passages(_without_leaders(join_pages(_without_markup(text, drop), drop), drop)))


def visible(text: str) -> str:
    for separator, replacement in LINE_SEPARATORS.items():
        text = text.replace(separator, replacement)
    return INVISIBLE.sub("", TERMINAL_CODE.sub("", text))


def _without_markup(text: str, drop: Drop) -> str:
    if "```" in text:
        text = cut(CODE_FENCE, text, "code", drop)
    return RULE.sub("\n", cut(EDITORS_NOTE, text, "an editor's note", drop))


def _without_leaders(text: str, drop: Drop) -> str:
    if not any(leader in text for leader in ("....", " . . .", "……", "\t")):
        return text
    lines = text.split("\n")
    entries = [
        line[-1:].isdigit() and len(line.replace(".", "").split()) < 20 and bool(LEADER.search(line[-16:]))
        for line in lines
    ]
    if sum(entries) > len(lines) / 2:  # a list with a number after each line, not a book with contents
        return text
    drop("\n".join(compress(lines, entries)), "a contents list")
    return "\n".join("" if entry else line for line, entry in zip(lines, entries, strict=True))


def _finish(parts: list[Part]) -> list[Part]:
    texts = mend_hyphens([_single_spaced(part.text) for part in parts])
    texts = [text[2:] if BULLET.match(text) else text for text in texts]
    texts = [ITALICS.sub(r"\1", text) if "_" in text else text for text in texts]
    return [part._replace(text=text) for part, text in zip(parts, texts, strict=True)]


def _without_gutenberg_marks(part: Part) -> Part:
    if not any(mark in part.text for mark in "_[*"):
        return part
    return part._replace(
        text=_single_spaced(FOOTNOTE_MARK.sub("", LONE_UNDERSCORE.sub("", part.text))).strip()
    )


def _single_spaced(passage: str) -> str:
    if passage.isprintable() and "  " not in passage:  # every space but the plain one is unprintable
        return passage.strip()
    return "\n".join(" ".join(line.split()) for line in passage.split("\n"))
