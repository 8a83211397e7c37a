"""OpenDocument text, without comments, notes, frames, deleted text or contents."""

from typing import Any

from lxml import etree

from penname.corpus.archive import open_zip
from penname.corpus.cleaning import clean_prose, join_paragraphs
from penname.corpus.document import Document, Part, Selection, Unreadable
from penname.errors import first_line

LEFT_OUT = ("annotation", "note", "frame", "tracked-changes", "table-of-content", "table", "bibliography")
SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
CODE, QUOTATIONS = {"Preformatted_20_Text"}, {"Quotations", "Quote"}


def read(document: Document, selection: Selection) -> list[Part]:
    return clean_prose(_text(document, quotations=False), document.drop)


def manuscript(document: Document) -> str:
    return _text(document, quotations=True)


def _text(document: Document, *, quotations: bool) -> str:
    try:
        content = open_zip(document.content).read("content.xml")
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except (KeyError, SyntaxError) as error:
        raise Unreadable(f"the file is damaged ({first_line(error)}). Open it, and save it again.") from error
    for table in root.iter("{*}table"):
        document.drop(" ".join(table.itertext()), "a table")
    etree.strip_elements(root, *(f"{{*}}{name}" for name in LEFT_OUT), with_tail=False)
    for space in root.iter(*(f"{{*}}{name}" for name in SPACES)):
        space.text = SPACES[etree.QName(space).localname]
    parents = {
        _attribute(style, "name"): _attribute(style, "parent-style-name") for style in root.iter("{*}style")
    }
    kept, unwanted = [], CODE if quotations else CODE | QUOTATIONS
    for paragraph in root.iter("{*}p", "{*}h"):
        text, style = "".join(paragraph.itertext()), _attribute(paragraph, "style-name")
        if unwanted.isdisjoint((style, parents.get(style))):
            kept.append(text)
        else:
            document.drop(text, "a block quotation or code")
    return join_paragraphs(kept)


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
