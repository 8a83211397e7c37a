"""HTML to plain text, without navigation, code or anything else that is not the page's writing."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, PreformattedString, Tag

from penname.corpus.cleaning import extract_prose
from penname.corpus.document import Document, Extract, Selection
from penname.text.words import count_words

BLOCKS = {
    *("address", "article", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
NOT_SHOWN = {"script", "style", "template", "title", "svg", "noscript", "iframe", "rt", "rp", "xml"}
NOT_WRITING = {"nav", "aside", "footer", "button", "select", "textarea", "label", "math", "dialog", "menu"}
WHOLE_PAGE = {"html", "body", "main"}  # their classes say what the page has, not what they are
ROLES = {
    *("navigation", "banner", "contentinfo", "complementary", "search", "doc-toc", "doc-pagebreak"),
    *("toc", "pagebreak", "noteref", "landmarks", "copyright-page", "colophon", "imprint", "titlepage"),
}
FURNITURE = re.compile(
    r"(?:(?:site|main|page|top|post|pg|mw)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|pagination|toc|pagenum|pageno|comments?"
    r"|cookies?|share|sharing|social|related|subscribe|newsletter|ads?|advert\w*|editsection|references?|reflist"
    r"|boilerplate|headerlink|fnanchor|footnote-ref|sr-only|screen-reader-text)"
    r"(?:[-_](?:bar|banner|notice|area|list|links|buttons|posts|section|container|wrapper))?",
    re.IGNORECASE,
)
QUOTED_MAIL = re.compile(
    r"gmail_(?:quote|signature|attr)|moz-(?:cite-prefix|signature)|yahoo_quoted|signature$", re.I
)
VERSE_LINE = {"line", "verse-line", "l"}
CODE_SIGN = re.compile(r"[{}=<>$\\|#/]|\w[(_.]\w|\(\)| --?\w")
# Word's <![if ...]> and XML's CDATA brackets. Python's parser gives up on a page with a broken one.
CONDITIONAL = re.compile(r"<!\[CDATA\[|\]\]>|<!\[[^<>\]]{0,100}\]>")
CHARSET = re.compile(rb"(?:charset|encoding)=[\"']?([\w-]+)", re.IGNORECASE)
DEEPEST_CHECK = 50  # judging a tag by what it holds takes quadratic time where tags are never closed
SHORTEST_CELL = 4  # words: less is data or a label


def read(document: Document, selection: Selection) -> Extract:
    if not document.charset and (declared := CHARSET.search(document.content[:8192])):
        document = replace(document, charset=declared[1].decode())
    return extract_prose(*html_to_text(document.text()))


def html_to_text(markup: str, *, mail: bool = False) -> tuple[str, int]:
    """The writing, with a blank line between blocks, and the number of words that the whole page shows."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about input that looks like XML, a URL or a file name
        page = BeautifulSoup(CONDITIONAL.sub("", markup).replace("<![", "&lt;!["), "html.parser")
    for tag in page.find_all(NOT_SHOWN):
        tag.extract()
    words = count_words(page.get_text(" "))
    main = page.find("main")
    root = main if isinstance(main, Tag) and count_words(main.get_text(" ")) > words / 10 else page
    return "\n\n".join(_blocks(root, words, mail)), words


def _blocks(root: Tag, words: int, mail: bool) -> Iterator[str]:
    pieces: list[str] = []
    unlinked = False
    # A stack and not recursion: tags that are never closed nest thousands deep. None marks a block's end.
    stack: list[tuple[PageElement | None, bool, int]] = [(None, False, 0), (root, False, 0)]
    while stack:
        node, linked, depth = stack.pop()
        if node is None:
            # A short block with nothing but links in it is navigation.
            if (text := "".join(pieces).strip()) and (unlinked or len(text) > 200):
                yield re.sub(r" ?\n ?", "\n", re.sub(" +", " ", text))
            pieces, unlinked = [], False
        elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            pieces.append(re.sub(r"[ \t\r\n\f]+", " ", node))
            unlinked = unlinked or (not linked and any(map(str.isalnum, node)))
        elif isinstance(node, Tag) and not _is_furniture(node, mail):
            if depth < DEEPEST_CHECK and _holds_furniture(node, words, mail):
                continue
            if node.name == "pre":
                pieces.append(f"\n\n{node.get_text()}\n\n")
                unlinked = True
                continue
            line = (mail and node.name == "div") or not VERSE_LINE.isdisjoint(_names(node, "class"))
            if node.name == "br" or (line and not _at_line_start(pieces)):
                pieces.append("\n")
            edge = [(None, False, 0)] if node.name in BLOCKS and not line else []
            linked = linked or (node.name == "a" and node.has_attr("href"))
            stack += [*edge, *((child, linked, depth + 1) for child in reversed(node.contents)), *edge]


def _at_line_start(pieces: list[str]) -> bool:
    return next((piece for piece in reversed(pieces) if piece != " "), "\n") == "\n"


def _names(tag: Tag, *attributes: str) -> list[str]:
    values = (value for name in attributes if tag.has_attr(name) for value in tag.get_attribute_list(name))
    return [name for value in values for name in (value or "").split()]


def _is_furniture(tag: Tag, mail: bool) -> bool:
    hidden = tag.has_attr("hidden") or "display:none" in "".join(_names(tag, "style")).lower()
    if hidden or tag.name in NOT_WRITING:
        return True
    return mail and (tag.name == "blockquote" or any(map(QUOTED_MAIL.match, _names(tag, "class", "id"))))


def _holds_furniture(tag: Tag, words: int, mail: bool) -> bool:
    names = [] if tag.name in WHOLE_PAGE else _names(tag, "class", "id")
    if tag.name == "pre":
        return not mail and (tag.find("code") is not None or _is_code(tag.get_text()))
    if tag.name == "sup":
        return tag.find("a") is not None  # a footnote's mark
    if tag.name in ("td", "th"):
        return len(list(islice(_words(tag), SHORTEST_CELL))) < SHORTEST_CELL
    suspect = (
        (tag.name == "header" and tag.find_parent(["article", "section"]) is None)
        or not ROLES.isdisjoint(_names(tag, "role", "epub:type"))
        or any(map(FURNITURE.fullmatch, names))
    )
    # Themes put such names on the wrapper of the whole page too.
    return suspect and ("comment" in "".join(names) or not _holds_the_page(tag, words))


def _words(tag: Tag) -> Iterator[str]:
    return (word for string in tag.stripped_strings for word in string.split())


def _holds_the_page(tag: Tag, words: int) -> bool:
    return not tag.has_attr("epub:type") and sum(1 for _ in _words(tag)) > 0.7 * words


def _is_code(text: str) -> bool:
    """Preformatted text is code, unless it is long enough and plain enough to be verse or a letter."""
    words = count_words(text)
    return words < 8 or len(CODE_SIGN.findall(text)) > words / 20
