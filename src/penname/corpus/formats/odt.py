"""OpenDocument text, without comments, notes, frames, deleted text or contents."""

from lxml import etree

from penname.corpus.archive import unzip
from penname.corpus.cleaning import join_paragraphs
from penname.corpus.document import Document, parsing

LEFT_OUT = "annotation note frame ruby-text tracked-changes table-of-content table bibliography"
SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
NAMED = "string(@*[local-name() = $name])"  # an attribute, in any namespace
CODE, QUOTATIONS = {"Preformatted_20_Text"}, {"Quotations", "Quote"}


def read(document: Document) -> str:
    with parsing("the file"):
        content = unzip(document.content)["content.xml"]
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    for table in root.iter("{*}table"):
        document.drop(" ".join(table.itertext()), "a table")
    etree.strip_elements(root, *(f"{{*}}{name}" for name in LEFT_OUT.split()), with_tail=False)
    for space in root.iter(*(f"{{*}}{name}" for name in SPACES)):
        space.text = SPACES[etree.QName(space).localname]
    parents = {
        style.xpath(NAMED, name="name"): style.xpath(NAMED, name="parent-style-name")
        for style in root.iter("{*}style")
    }
    kept, unwanted = [], CODE if document.selection.quotations else CODE | QUOTATIONS
    for paragraph in root.iter("{*}p", "{*}h"):
        text, style = "".join(paragraph.itertext()), paragraph.xpath(NAMED, name="style-name")
        if unwanted.isdisjoint((style, parents.get(style))):
            kept.append(text)
        else:
            document.drop(text, "a block quotation or code")
    return join_paragraphs(kept)
