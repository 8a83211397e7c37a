"""A Word file's body as plain text. Headers, footers, comments and deleted text are left out."""

import re

from docx.oxml import parse_xml

from penname.corpus.archive import unzip
from penname.corpus.cleaning import join_paragraphs
from penname.corpus.document import Document, Unreadable, parsing
from penname.corpus.formats.html_blocks import SHORTEST_CELL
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
LEFT_OUT = " or ".join(f"ancestor::w:{name}" for name in ("del", "moveFrom", "txbxContent", "rt"))
RUNS = f".//w:r[not({LEFT_OUT} or w:rPr/w:vanish)]"
DROP_CAP = "w:pPr/w:framePr[@w:dropCap != 'none']"


def read(document: Document) -> str:
    archive = unzip(document.content)
    main = next(filter(MAIN_PART.fullmatch, archive), None)
    if main is None:
        raise Unreadable("it is an archive, but not a Word file. Unpack it, or give it its own suffix.")
    with parsing("the Word file"):
        body = parse_xml(archive[main].replace(STRICT, TRANSITIONAL))
        paragraphs = body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
    kept, initial = [], ""
    for paragraph in paragraphs:
        text, style = "".join(run.text for run in paragraph.xpath(RUNS)), paragraph.style or ""
        is_data = paragraph.getparent().tag.endswith("}tc") and count_words(text) < SHORTEST_CELL
        is_quoted = QUOTATION.match(style) and not document.selection.quotations
        if is_data or is_quoted or NOT_WRITING.match(style):
            document.drop(text, "a quotation, code, contents or a table's cell")
        elif paragraph.xpath(DROP_CAP):
            initial = text
        else:
            kept.append(initial + text)
            initial = ""
    return join_paragraphs(kept)
