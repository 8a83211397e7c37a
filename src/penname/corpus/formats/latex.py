"""LaTeX: the running text, without the preamble, comments, headings, citations, floats or displayed maths."""

import re

from pylatexenc.latex2text import LatexNodes2Text

from penname.corpus.document import Document, cut, parsing

COMMENT = re.compile(r"^[ \t]*%.*\n?|(?<!\\)%.*", re.MULTILINE)
OUTSIDE = re.compile(r"\A.*?\\begin\{document\}|\\end\{document\}.*", re.DOTALL)
SET_APART = re.compile(
    r"\\begin\{((?:equation|align|alignat|gather|multline|eqnarray|displaymath|figure|wrapfigure|table|tabular\w*"
    r"|longtable|tikzpicture|algorithm\w*|[vV]erbatim|lstlisting|minted|comment|thebibliography|titlepage"
    r"|quote|quotation|displayquote)\*?)\}(?:(?!\\begin\{\1\}).)*?\\end\{\1\}\n?"
    r"|(?<!\\)\\\[(?:(?!\\\[).)*?\\\]\n?|\$\$[^$]*\$\$\n?|\\iffalse\b(?:(?!\\iffalse).)*?\\fi\b",
    re.DOTALL,
)
ARGUMENT = r"(?:\[[^\[\]]*\]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})"
DIVIDER = re.compile(
    rf"\\(?:part|chapter|(?:sub)*section|(?:sub)?paragraph)\*?{ARGUMENT}+|\\item\b(?:\[[^\[\]]*\])?"
    r"|\\(?:begin|end)\{(?:itemize|enumerate|description|verse|abstract|center)\}"
)
COMMAND = re.compile(
    r"(?:[~ ]?\\(?:\w*cite\w*|(?:eq|page|auto|[cCv])?ref|label|footnote|index|url|todo|marginpar|thanks)"
    r"|\\(?:title|author|date|input|include\w*|bibliography\w*|usepackage|documentclass|epigraph|blockquote"
    rf"|(?:re)?newcommand|set(?:length|counter)|[vh]space|keywords))\*?{ARGUMENT}+"
    r"|\\(?:href|textcolor)\{[^{}]*\}|\\(?:maketitle|tableofcontents)\b"
)


def read(document: Document) -> str:
    source = cut(COMMENT, document.text(), "a comment", document.drop)
    source = cut(OUTSIDE, source, "the preamble", document.drop)
    source = cut(SET_APART, source, "maths, code, a float or a quotation", document.drop)
    source = COMMAND.sub("", DIVIDER.sub("\n\n", source))
    converter = LatexNodes2Text(strict_latex_spaces=True)
    with parsing("the LaTeX", "Pass the PDF."):
        # A paragraph at a time, so that a brace or a dollar left open spoils no other.
        texts = [converter.latex_to_text(" ".join(each.split())) for each in re.split(r"\n\s*\n", source)]
    return "\n\n".join(text.strip() for text in texts)
