"""Markdown to plain text, by way of HTML."""

import html
import re

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from penname.corpus.cleaning import extract_prose
from penname.corpus.document import Document, Extract, Selection
from penname.corpus.formats.webpage import html_to_text
from penname.text.words import count_words

# What blog engines and note takers add to Markdown.
EXTENSIONS = re.compile(
    r"\{%-? *highlight(?:(?!\{%).){0,20000}\{%-? *endhighlight *-?%\}"
    r"|\{%[^{}]{0,500}%\}|\{\{[<%][^{}]{0,500}\}\}"
    r"|\[\^[\w-]{1,40}\]:?|^\$\$[^$]{1,2000}\$\$|\{[#:][^{}\n]{1,80}\}$|^:::[^\n]*|\[![A-Za-z]{1,12}\]"
    r"|!\[\[[^\[\]\n]{1,200}\]\]|(?<=^[-*] )\[[ xX]\] ",
    re.MULTILINE | re.DOTALL,
)
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]|\n]{1,200})\]\]")


def read(document: Document, selection: Selection) -> Extract:
    # A rule with a blank line below it opens no front matter, and TOML's fences are read as YAML's.
    source = re.sub(
        r"(?s)\A\+{3}(\n.*?\n)\+{3}", r"---\1---", document.text().lstrip("\n").removeprefix("---\n\n")
    )
    source = WIKI_LINK.sub(r"\1", EXTENSIONS.sub("", source))
    # Line breaks are kept, to be judged like those of plain text: they may be verse.
    parser = (
        MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).use(front_matter_plugin)
    )
    # So may an indented block, which without <code> is judged by what it holds.
    parser.add_render_rule(
        "code_block", lambda _, tokens, at, *__: f"<pre>{html.escape(tokens[at].content)}</pre>"
    )
    return extract_prose(html_to_text(parser.render(source))[0], count_words(source))
