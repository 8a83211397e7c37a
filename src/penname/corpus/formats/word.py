"""A Word file's body as plain text. Headers, footers, comments and deleted text are left out."""

import io
import re

import docx
from docx.oxml.text.paragraph import CT_P

from penname.corpus.archive import open_zip
from penname.corpus.cleaning import extract_prose, join_paragraphs
from penname.corpus.document import Document, Extract, Selection, Unreadable
from penname.corpus.formats.webpage import SHORTEST_CELL
from penname.errors import first_line
from penname.text.words import count_words

NOT_WRITING = re.compile(
    r"(?i:toc|tableof|header|footer|(?:.*[-_]|source)?code|htmlpre|macro|index\d)|.*Code"
)
# python-docx's own `paragraph.text` leaves out tracked insertions and content controls.
RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent or w:rPr/w:vanish)]"


def read(document: Document, selection: Selection) -> Extract:
    open_zip(document.content)
    try:
        body = docx.Document(io.BytesIO(document.content)).element.body
        paragraphs = body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
    except (KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise Unreadable(
            f"the Word file is damaged ({first_line(error)}). Open it, and save it again as .docx."
        ) from error
    texts = ["".join(run.text for run in paragraph.xpath(RUNS)) for paragraph in paragraphs]
    kept = [text for paragraph, text in zip(paragraphs, texts, strict=True) if _is_writing(paragraph, text)]
    return extract_prose(join_paragraphs(kept), count_words(*texts))


def _is_writing(paragraph: CT_P, text: str) -> bool:
    in_table = paragraph.getparent().tag.endswith("}tc")
    return not (NOT_WRITING.match(paragraph.style or "") or (in_table and count_words(text) < SHORTEST_CELL))
