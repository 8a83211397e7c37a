"""HTML to blocks of plain text, each marked if it is something other than the author's writing."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from lxml import etree

from penname.corpus.cleaning.line_breaks import LONGEST_VERSE_LINE
from penname.corpus.document import Document
from penname.text.sentences import ends_sentence
from penname.text.words import count_words

BLOCKS = {
    *("address", "article", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul", "nav", "aside", "footer"),
}
NOT_SHOWN = {"script", "style", "template", "title", "svg", "noscript", "iframe", "rt", "rp", "xml", "math"}
NOT_WRITING = {"nav", "aside", "footer", "button", "select", "textarea", "label", "dialog", "menu"}
WHOLE_TEXT = {"html", "body", "main", "article"}  # their classes say what they have, not what they are
# Classes, ids and roles: what books, mail programs, Ghost and Substack put within the text.
FURNITURE = re.compile(
    r"(?:doc-)?(?:toc|pagebreak|noteref)|landmarks|copyright-page|colophon|imprint|titlepage|pagenum|pageno"
    r"|fnanchor|footnote-(?:ref|anchor)|headerlink|sr-only|screen-reader-text|comments|comment-list"
    r"|gmail_signature|moz-signature|kg-(?:signup|bookmark|button|cta|embed|file|product)-card"
    r"|subscription-widget.*|(?:captioned-)?button-wrap(?:per)?|embedded-p.*|digest-post-embed|tweet|pullquote"
)
INVISIBLE = re.compile(r"display *: *none|visibility *: *hidden", re.IGNORECASE)
QUOTED_MAIL = {"gmail_quote", "yahoo_quoted"}
CODE_SIGN = re.compile(r"[{}=<>$\\|#/]|\w[(_.]\w|\(\)| --?\w")
SHORTEST_CELL = 4  # words: less is data or a label
QUOTATION, HIDDEN = "a block quotation", "hidden"


@dataclass(frozen=True)
class Block:
    text: str
    why: str | None = None  # the reason to drop it
    parent: int = 0  # the number of the element around it
    is_line: bool = False  # it may be a line of verse


def html_to_text(markup: str, document: Document) -> str:
    """The writing of a chapter or a post, with a blank line between blocks."""
    return join_blocks(html_blocks(markup), document)


def join_blocks(blocks: list[Block], document: Document) -> str:
    kept = []
    for block in blocks:
        if block.why is None or (block.why == QUOTATION and document.selection.quotations):
            kept.append(block.text)
        else:
            document.drop(block.text, block.why)
    return "\n\n".join(kept)


def html_blocks(markup: str) -> list[Block]:
    # Events and not a tree: tags that are never closed nest deeper than a tree may.
    parser = etree.HTMLParser(target=_Reader(), encoding="utf-8", huge_tree=True)
    found = etree.fromstring(markup.encode(errors="ignore") + b" <p>", parser)
    blocks = []
    for (parent, is_line, why), group in groupby(found, attrgetter("parent", "is_line", "why")):
        lines = [block.text for block in group]
        verse = is_line and sum(map(ends_sentence, lines)) <= 0.75 * len(lines)
        blocks += [Block(text, why, parent) for text in (["\n".join(lines)] if verse else lines) if text]
    return blocks


@dataclass(frozen=True)
class _Element:
    """What the text within an element inherits."""

    number: int = 0
    block: str = ""
    why: str | None = None
    parent: int = 0
    is_line: bool = False
    linked: bool = False
    raised: bool = False


class _Reader:
    """The target of lxml's parser."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.open = [(_Element(), True)]  # each with whether it is a block
        self.pieces: list[str] = []
        self.unlinked = False
        self.count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        outer = self.open[-1][0]
        self.count += 1
        names = " ".join(attributes.get(name, "") for name in ("class", "id", "role", "epub:type")).split()
        is_block = tag in BLOCKS or "line" in names
        why = _why(tag, names, attributes)
        if (tag == "a" and outer.raised) or (why and not is_block):  # a footnote's mark, a button
            why = HIDDEN
        if tag == "code" and outer.block == "pre":
            is_block, why = True, "code"
        inner = replace(
            outer,
            number=self.count,
            why=HIDDEN if why == HIDDEN else outer.why or why,
            linked=outer.linked or (tag == "a" and "href" in attributes),
            raised=tag == "sup",
        )
        if is_block:
            self._flush()
            is_line = tag == "div" or not {"line", "verse-line", "l"}.isdisjoint(names)
            inner = replace(inner, block=tag, parent=outer.number, is_line=is_line)
        elif tag == "br":
            self.pieces.append("\n")
        self.open.append((inner, is_block))

    def end(self, tag: str) -> None:
        if self.open[-1][1]:
            self._flush()
        del self.open[max(1, len(self.open) - 1) :]

    def data(self, text: str) -> None:
        element = self.open[-1][0]
        if element.why != HIDDEN:
            self.pieces.append(text if element.block == "pre" else re.sub(r"[ \t\r\n\f]+", " ", text))
            self.unlinked = self.unlinked or (not element.linked and any(map(str.isalnum, text)))

    def close(self) -> list[Block]:
        self._flush()
        return self.blocks

    def _flush(self) -> None:
        element, raw = self.open[-1][0], "".join(self.pieces)
        text = re.sub(r" ?\n ?", "\n", re.sub(" +", " ", raw.strip()))
        why = element.why
        if element.block == "pre" and _is_code(text):
            why = why or "code"
        if element.block in ("td", "th") and count_words(text) < SHORTEST_CELL:
            why = why or "a table's cell"
        if not self.unlinked and len(text) <= 200:
            why = why or "only links or marks"
        if text or (element.is_line and "\n" in raw):  # an empty line ends a stanza
            is_line = element.is_line and 0 < len(text) <= LONGEST_VERSE_LINE
            self.blocks.append(Block(text, why, element.parent, is_line))
        self.pieces, self.unlinked = [], False


def _why(tag: str, names: list[str], attributes: dict[str, str]) -> str | None:
    hidden = "hidden" in attributes or INVISIBLE.search(attributes.get("style", ""))
    if tag in NOT_SHOWN or (hidden and tag not in WHOLE_TEXT):
        return HIDDEN
    if tag == "blockquote" or not QUOTED_MAIL.isdisjoint(names):
        return QUOTATION
    if tag in NOT_WRITING or (tag not in WHOLE_TEXT and any(map(FURNITURE.fullmatch, names))):
        return "not the main text"
    return None


def _is_code(text: str) -> bool:
    """Preformatted text is code, unless it is long enough and plain enough to be verse or a letter."""
    words = count_words(text)
    return words < 8 or len(CODE_SIGN.findall(text)) > words / 20
