"""A PDF's text layer as plain text, with form feeds between pages and blank lines between paragraphs."""

import io
import logging
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, product

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError

from penname.corpus.cleaning.line_breaks import runs_on
from penname.corpus.document import Document, Unreadable, check_size, log, parsing
from penname.text.sentences import ends_sentence

LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# A word with a glyph for which the font names no letter.
GAPPED = re.compile(r"(?<![^\W\d_])(?<![\0\ufffd])(?=[^\W\d_]*+[\0\ufffd])(?:[^\W\d_]|[\0\ufffd]){2,}")
PARAGRAPH_GAP = 1.25  # times the usual distance between lines
LEAST_INDENT, MOST_INDENT = 6, 60  # points

# pypdf logs each flaw that it works around, and with no handler Python would print them all.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


@dataclass
class Line:
    text: str
    x: float
    y: float


def read(document: Document) -> str:
    pages = _read_pages(document.content)
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise Unreadable("the PDF has no text layer, as with a scan. Run OCR on it, or pass a text file.")
    if blank > len(pages) / 4:
        log.warning("%d pages of %s have no text. If they are scans, run OCR.", blank, document.name)
    gaps = Counter(round(abs(a.y - b.y)) for page in pages for a, b in pairwise(page))
    # The smallest distance that is common: in dialogue, most lines are whole paragraphs.
    leading = min((gap for gap, count in gaps.items() if gap and count >= gaps.total() / 5), default=0)
    # Lines that carry on a sentence begin at a margin: there is one for each column and inset quotation.
    margins = [{round(line.x) for line in page if runs_on(line.text)} for page in pages]
    anywhere = set().union(*margins)
    text = "\f".join(_page_text(page, leading, margins[at] or anywhere) for at, page in enumerate(pages))
    return _with_lost_ligatures(text.translate(LIGATURES))


def _with_lost_ligatures(text: str) -> str:
    """Such glyphs are nearly always ligatures. The one that makes the commonest English word is put back."""
    gapped = {word for word in GAPPED.findall(text) if word.strip("\0\ufffd")}
    mended = {word: whole for word in gapped if (whole := _filled(word))}
    if len(gapped) - len(mended) > max(1, len(gapped) / 5):
        raise Unreadable("the PDF's fonts do not name all their letters, so words would have gaps. Run OCR.")
    return GAPPED.sub(lambda word: mended.get(word[0], ""), text)


def _filled(word: str) -> str:
    from wordfreq import zipf_frequency

    pieces = re.split("[\0\ufffd]", word, maxsplit=2)
    fills = product(("fi", "fl", "ff", "ffi", "ffl", "ft", "ti", "tt"), repeat=len(pieces) - 1)
    options = ("".join(map(str.__add__, pieces, (*fill, ""))) for fill in fills)
    frequency, best = max((zipf_frequency(option, "en"), option) for option in options)
    return best if frequency else ""


def _read_pages(content: bytes) -> list[list[Line]]:
    pages = []
    size = 0
    with parsing("the PDF", "Export it again, or pass a text file."):
        try:
            for page in pypdf.PdfReader(io.BytesIO(content)).pages:
                pages.append(_lines(page))
                size += sum(len(line.text) for line in pages[-1])
                check_size(size, "its text is")
        except (FileNotDecryptedError, DependencyError) as error:  # pypdf needs a package even to try AES
            raise Unreadable("the PDF is encrypted. Save a copy without the password.") from error
    return pages


def _lines(page: pypdf.PageObject) -> list[Line]:
    lines = [Line("", 0, 0)]

    def note(text: str, user: list[float], matrix: list[float], *_: object) -> None:
        x, y = pypdf.mult(matrix, user)[4:]
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append(Line("", x, y))
            if not lines[-1].text.strip():
                lines[-1].x, lines[-1].y = x, y
            lines[-1].text += piece

    whole = page.extract_text(visitor_text=note)
    lines = [line for line in lines if line.text.strip()]
    if "".join(whole.split()) != "".join("".join(line.text for line in lines).split()):
        # pypdf reports the text of embedded forms twice. Do without positions then.
        return [Line(text, 0, 0) for text in whole.split("\n") if text.strip()]
    return lines


def _page_text(lines: list[Line], leading: float, margins: set[int]) -> str:
    texts: list[str] = []
    for above, line in zip([*lines[:1], *lines], lines, strict=False):
        offsets = [line.x - margin for margin in margins if line.x - margin > -LEAST_INDENT]
        indented = LEAST_INDENT < min(offsets, default=0) < MOST_INDENT
        gap = leading and abs(above.y - line.y) > PARAGRAPH_GAP * leading
        closed = ends_sentence(above.text.rstrip())
        if (indented and closed) or (gap and (closed or not runs_on(line.text))):
            texts.append("")
        texts.append(" " * indented + line.text.strip())
    return "\n".join(texts)
