"""Text to clean passages. Every format ends here, so that the same text gives the same passages."""

import re
from collections.abc import Iterable

from penname.corpus.cleaning import boilerplate, gutenberg
from penname.corpus.cleaning.hyphens import mend_hyphens
from penname.corpus.cleaning.line_breaks import split_passages, without_double_spacing
from penname.corpus.cleaning.page_breaks import join_pages, without_line_numbers
from penname.corpus.cleaning.speakers import find_log, find_script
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
    r"|《(?<=[一-鿿々]《)[ぁ-ヿ]{1,20}》|｜(?=[^《\n]{1,20}《[ぁ-ヿ])"  # furigana in plain text
)
RULE = re.compile(r"\n[ \t]*(?:[-=*_~#][ \t]*){3,}+(?=\n)")
CONTENTS_LINE = re.compile(r"^.{1,160}(?:\.{4}|(?: \.){3}|…{2}) *\d{1,4}$", re.MULTILINE)
ITALICS = re.compile(r"(?<![^\s\"'“‘„»«(\[—–-])_([^\s_](?:[^_]{0,2000}[^\s_])?)_(?!\w)")
GUTENBERG_MARK = re.compile(r"(?<!_)_(?!_)|\[\d{1,3}\]|\*\d\b")  # of italics or a footnote
# A large first letter has a paragraph to itself. "I", "V" and "X" may number a poem, and "A" is a word.
DROP_CAP = re.compile(r"^([\"“‘«]?(?![AIVX]\n+\S)[A-ZÀ-Þ])\n\n?(?= ?[a-zß-ÿ])", re.MULTILINE)
BULLET = re.compile(r"[*•◦▪‣] ")


def clean_prose(text: str, drop: Drop) -> list[Part]:
    """A document, which may have pages, chapters, speakers and a Gutenberg wrapper."""
    text = visible(normalise(text))
    books = gutenberg.unwrap(text, drop)
    parts = []
    for book in [text] if books is None else books:
        if turns := find_log(book, drop):
            parts += clean_records(turns, drop)
            continue
        book = join_pages(without_line_numbers(_without_markup(book, drop)), drop)
        if any(leader in book for leader in ("....", " . . .", "……")):
            book = cut(CONTENTS_LINE, book, "a contents list", drop)
        passages = _finish(split_passages(find_script(without_double_spacing(book))), gutenberg=bool(books))
        parts += boilerplate.drop_apparatus(passages, drop, gutenberg=bool(books))
    return parts


def clean_records(records: Iterable[Part], drop: Drop) -> list[Part]:
    """Rows, messages or mails. They have no pages or chapters, and an author's are judged together."""
    by_author: dict[str | None, list[Part]] = {}
    for record in records:
        text = _without_markup(visible(normalise(record.text)), drop)
        by_author.setdefault(record.author, []).append(record._replace(text=text))
    parts = [part for texts in by_author.values() for part in _finish(split_passages(texts, records=True))]
    return boilerplate.drop_notices(parts, drop)


def clean_lightly(text: str) -> list[str]:
    """A text that a program chose: find its passages, and drop nothing but a Gutenberg wrapper."""
    text = visible(normalise(text))
    if gutenberg.unwrap(text, Drop()) is not None:
        return [part.text for part in clean_prose(text, Drop())]
    parts = split_passages(find_script(without_double_spacing(text)))
    return mend_hyphens([_single_spaced(part.text) for part in parts])


def join_paragraphs(paragraphs: list[str]) -> str:
    """A word processor's paragraphs as plain text.

    Poets press Enter after each line and twice after a stanza. Where the paragraphs look like that, they
    are lines; otherwise each is a block of its own.
    """
    filled = [paragraph for paragraph in paragraphs if paragraph.strip()]
    short = sum(len(paragraph) <= 80 and "\n" not in paragraph for paragraph in filled)
    lines = short >= 0.95 * len(filled) and len(paragraphs) - len(filled) >= len(filled) / 20
    return DROP_CAP.sub(r"\1", "\n".join(paragraphs) if lines else "\n\n".join(filled))


def visible(text: str) -> str:
    for separator, replacement in LINE_SEPARATORS.items():
        text = text.replace(separator, replacement)
    return INVISIBLE.sub("", TERMINAL_CODE.sub("", text))


def _without_markup(text: str, drop: Drop) -> str:
    if "```" in text:
        text = cut(CODE_FENCE, text, "code", drop)
    return RULE.sub("\n", cut(EDITORS_NOTE, text, "an editor's note", drop))


def _finish(parts: list[Part], *, gutenberg: bool = False) -> list[Part]:
    texts = mend_hyphens([_single_spaced(part.text) for part in parts])
    texts = [text[2:] if BULLET.match(text) else text for text in texts]
    texts = [ITALICS.sub(r"\1", text) if "_" in text else text for text in texts]
    texts = [_single_spaced(GUTENBERG_MARK.sub("", text)).strip() for text in texts] if gutenberg else texts
    return [part._replace(text=text) for part, text in zip(parts, texts, strict=True)]


def _single_spaced(passage: str) -> str:
    if passage.isprintable() and "  " not in passage:  # every space but the plain one is unprintable
        return passage.strip()
    return "\n".join(" ".join(line.split()) for line in passage.split("\n"))
