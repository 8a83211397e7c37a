"""A web page. trafilatura says which blocks are its main text, and they keep their own lines and marks."""

import re
import warnings
from collections import Counter
from itertools import compress, pairwise

from penname.corpus.document import Document, Unreadable
from penname.corpus.formats.html_blocks import QUOTATION, Block, html_blocks, join_blocks
from penname.text.sentences import ends_sentence
from penname.text.words import bare_words

SITE = re.compile(r"<(?:body|html|head)\b", re.IGNORECASE)
LINK = re.compile(r"<a\s[^<>]{0,500}?href=[\"']?[^#\"']", re.IGNORECASE)
# The pages that Telegram, DiscordChatExporter, ChatGPT and Meta export.
CHAT = re.compile(
    r'<div class="(?:from_name|chatlog__message|[^"]{0,40}_a6-p)[" ]|<title>ChatGPT Data Export'
)


def read(document: Document) -> str:
    markup = document.with_declared_charset().text()
    if CHAT.search(markup):
        raise Unreadable("it is a chat in HTML, whose authors cannot be told apart. Export it as JSON.")
    blocks = html_blocks(markup)
    if all(block.why for block in blocks):  # old pages indent the whole text with <blockquote>
        blocks = [Block(block.text) if block.why == QUOTATION else block for block in blocks]
    # A bare post, a manuscript with no link to another page, and a Gutenberg book have no site around them.
    if SITE.search(markup) and LINK.search(markup) and "START OF THE PROJECT GUTENBERG" not in markup:
        blocks = _main_text(markup, blocks)
    return join_blocks(blocks, document)


def _main_text(markup: str, blocks: list[Block]) -> list[Block]:
    with warnings.catch_warnings(action="ignore"):  # of a proxy package that only its downloader would use
        import trafilatura
    main = trafilatura.extract(markup, include_comments=False)
    if not main:
        return blocks
    pairs = {pair for line in main.split("\n") for pair in _word_pairs(line)}

    def is_main(block: Block) -> bool:
        own = [pair for line in block.text.split("\n") for pair in _word_pairs(line)]
        return sum(pair in pairs for pair in own) >= 0.6 * len(own)

    verdicts = [not block.why and is_main(block) for block in blocks]
    # trafilatura loses a paragraph now and then. Sentences among those that it kept are main text too.
    among = Counter(block.parent for block in compress(blocks, verdicts) if ends_sentence(block.text))
    return [
        block
        if block.why or kept or (among[block.parent] > 1 and ends_sentence(block.text))
        else Block(block.text, "not the main text")
        for block, kept in zip(blocks, verdicts, strict=True)
    ]


def _word_pairs(line: str) -> list[tuple[str, str]]:
    """Without numbers, since trafilatura keeps the marks of footnotes."""
    return list(pairwise(["", *(word for word in bare_words(line) if not word.isdigit()), ""]))
