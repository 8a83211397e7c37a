"""Markdown to plain text, by way of HTML."""

import html
import re

from markdown_it import MarkdownIt

from penname.corpus.clean import without_front_matter
from penname.corpus.webpage import html_to_text

# What blog engines and note takers add to Markdown.
EXTENSIONS = re.compile(
    r"\{%-? *highlight(?:(?!\{%).){0,20000}\{%-? *endhighlight *-?%\}"
    r"|\{%[^{}]{0,500}%\}|\{\{[<%][^{}]{0,500}\}\}"
    r"|\[\^[\w-]{1,40}\]:?|^\$\$[^$]{1,2000}\$\$|\{[#:][^{}\n]{1,80}\}$|^:::[^\n]*|\[![A-Za-z]{1,12}\]"
    r"|!\[\[[^\[\]\n]{1,200}\]\]|(?<=^[-*] )\[[ xX]\] ",
    re.MULTILINE | re.DOTALL,
)
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]|\n]{1,200})\]\]")


def markdown_to_text(source: str) -> str:
    source = WIKI_LINK.sub(r"\1", EXTENSIONS.sub("", without_front_matter(source)))
    # Line breaks are kept, to be judged like those of plain text: they may be verse.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    # So may an indented block, which without <code> is judged by what it holds.
    parser.add_render_rule(
        "code_block", lambda _, tokens, at, *__: f"<pre>{html.escape(tokens[at].content)}</pre>"
    )
    return html_to_text(parser.render(source))[0]
