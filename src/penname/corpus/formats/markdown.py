"""Markdown, also as blog engines, Obsidian and Notion write it. It is read by way of HTML."""

import html
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from penname.corpus.cleaning import visible
from penname.corpus.document import Document, cut
from penname.corpus.formats.html_blocks import html_to_text
from penname.corpus.formats.table import FRONT_MATTER

EXTENSIONS = re.compile(
    r"\{%-? *highlight(?:(?!\{%).){0,20000}\{%-? *endhighlight *-?%\}"
    r"|\{%[^{}]{0,500}%\}|\{\{[<%][^{}]{0,500}\}\}|^import [^\n]{1,200} from ['\"][^\n]*"
    r"|\[\^[\w-]{1,40}\]:?|^\$\$[^$]{1,2000}\$\$|\{[#:][^{}\n]{1,80}\}$|^:::[^\n]*"
    r"|!\[\[[^\[\]\n]{1,200}\]\]|(?<=^[-*] )\[[ xX]\] | ?(?<!\S)\^[a-zA-Z\d-]{4,40} *$",
    re.MULTILINE | re.DOTALL,
)
COMMENT = re.compile(r"%%(?:[^%\n]|%(?!%))*+%%|^%%(?:[^%]|%(?!%))*+%%[ \t]*$", re.MULTILINE)
KEY = r"[*_]{0,2}\w[\w /.-]{0,40}[*_]{0,2}::[*_]{0,2}"
# Dataview's and Logseq's fields, a line of tags, and the title and properties that open a page of Notion's.
PROPERTIES = re.compile(
    rf"^[ \t]*+(?:[-*+] )?{KEY}(?: .*|$)| ?\({KEY} [^()\n]*\)| ?\[{KEY} (?:[^\[\]\n]|\[\[[^\[\]\n]*\]\])*\]"
    r"|^[ \t]*+:LOGBOOK:\n(?:.*CLOCK:.*\n)*.*:END:|^(?:#[^\W\d][\w/-]*+ *)+$"
    r"|\A# .*\n\n(?=(?:.+\n){0,20}(?:Created|Last edited|Tags|Status|Date|Owner)[\w ]{0,10}: )"
    r"(?:\w[\w /-]{0,30}: .{0,200}\n)++$",
    re.MULTILINE,
)
MARKED = re.compile(
    r"\[\[(?:[^\[\]|\n]{1,200}\|)?#?([^\[\]|#\n]{1,200})(?:#[^\[\]|\n]{0,200})?\]\]|==(\S[^=\n]{0,500})=="
)
CALLOUT = re.compile(r"^> ?\[!(?!quote|cite)[\w-]+\].*((?:\n>.*)*)", re.MULTILINE | re.IGNORECASE)
ASIDE = re.compile(r"<aside>\s*(?:[^\w\s<\"'“‘(*\[]{1,8}\s+)?|</aside>")
TAG = re.compile(r"<(?:!--|([a-zA-Z][\w-]*)(?=[\s/>])([^<>]{0,500}>)?( [a-z]+ [a-z]+ )?)")
NEVER_CLOSED = {"br", "hr", "img", "input", "meta", "link", "source", "wbr", "p", "li", "td", "tr"}
LESS_THAN = "\ufdd0"  # stands in for a "<" that opens no tag


def read(document: Document) -> str:
    source = document.text()
    if re.match(FRONT_MATTER, source):
        source = re.sub(r"(?s)\A\s*(---|\+\+\+).*?\n(?:\1|\.\.\.) *(?:\n|\Z)", "", source)
    return markdown_to_text(source, document)


def markdown_to_text(source: str, document: Document) -> str:
    source = cut(COMMENT, visible(source), "a comment", document.drop)
    source = cut(PROPERTIES, source, "properties or tags", document.drop)
    source = CALLOUT.sub(lambda callout: re.sub(r"\n> ?", "\n", callout[1]), ASIDE.sub("\n", source))
    source = MARKED.sub(r"\1\2", EXTENSIONS.sub("", source))
    return html_to_text(PARSER.render(_without_false_tags(source)).replace(LESS_THAN, "&lt;"), document)


def _without_false_tags(source: str) -> str:
    """A tag that is never closed, or reads as a sentence, is text. As HTML it could hide what follows."""
    closed = {name.lower() for name in re.findall(r"</([\w-]+)", source)} | NEVER_CLOSED
    last_comment = source.rfind("-->")

    def judge(tag: re.Match[str]) -> str:
        name, rest = (tag[1] or "").lower(), tag[2] or ""
        sentence = (rest.count(" ") > 2 and "=" not in rest) or (name in ("script", "style") and tag[3])
        sound = rest and not sentence and (name in closed or rest.endswith("/>"))
        return tag[0] if (sound if name else tag.start() < last_comment) else LESS_THAN + tag[0][1:]

    return TAG.sub(judge, source)


def _preformatted(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    """A closed fence is code. An indented block may be verse, and a fence left open may hold anything."""
    token = tokens[at]
    first, last = token.map or (0, 0)
    if token.type == "fence" and last - first > len(token.content.splitlines()) + 1:
        return f"<pre><code>{html.escape(token.content)}</code></pre>"
    pieces = token.content.split("\n\n") if token.type == "fence" else [token.content]
    return "".join(f"<pre>{html.escape(piece)}</pre>" for piece in pieces)


# Line breaks are kept, to be judged like those of plain text: they may be verse.
PARSER = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
PARSER.add_render_rule("code_block", _preformatted)
PARSER.add_render_rule("fence", _preformatted)
