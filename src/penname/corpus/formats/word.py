"""A Word file's body as plain text. Headers, footers, comments and deleted text are left out."""

import re

from docx.oxml import parse_xml
from docx.oxml.text.paragraph import CT_P
from lxml.etree import XPathError

from penname.corpus.archive import open_zip
from penname.corpus.cleaning import clean_prose, join_paragraphs
from penname.corpus.document import Document, Part, Selection, Unreadable
from penname.corpus.formats.html_blocks import SHORTEST_CELL
from penname.errors import first_line
from penname.text.words import count_words

MAIN_PART = re.compile(r"word/document\d*\.xml")
# Word's Strict format has the same elements under another name.
STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
TRANSITIONAL = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
QUOTATION = re.compile(r"(?i)(?:intense|block)?quot|blocktext|zitat")
NOT_WRITING = re.compile(
    r"(?i:toc|tableof|header|footer|(?:.*[-_]|source)?code|htmlpre|macro|index\d)|.*Code"
)
# python-docx's own `paragraph.text` leaves out tracked insertions and content controls.
RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent or w:rPr/w:vanish)]"


def read(document: Document, selection: Selection) -> list[Part]:
    return clean_prose(_text(document, quotations=False), document.drop)


def manuscript(document: Document) -> str:
    return _text(document, quotations=True)


def _text(document: Document, *, quotations: bool) -> str:
    archive = open_zip(document.content)
    main = next(filter(MAIN_PART.fullmatch, archive.namelist()), None)
    if main is None:
        raise Unreadable("it is an archive, but not a Word file. Unpack it, or give it its own suffix.")
    try:
        body = parse_xml(archive.read(main).replace(STRICT, TRANSITIONAL))
        paragraphs = body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
    except (ValueError, SyntaxError, XPathError) as error:
        raise Unreadable(
            f"the Word file is damaged ({first_line(error)}). Open it, and save it again as .docx."
        ) from error
    kept = []
    for paragraph in paragraphs:
        text = "".join(run.text for run in paragraph.xpath(RUNS))
        if _is_writing(paragraph, text) and (quotations or not QUOTATION.match(paragraph.style or "")):
            kept.append(text)
        else:
            document.drop(text, "a quotation, code, contents or a table's cell")
    return join_paragraphs(kept)


def _is_writing(paragraph: CT_P, text: str) -> bool:
    in_table = paragraph.getparent().tag.endswith("}tc")
    return not (NOT_WRITING.match(paragraph.style or "") or (in_table and count_words(text) < SHORTEST_CELL))
