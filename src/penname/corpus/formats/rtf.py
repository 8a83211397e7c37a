"""Rich Text Format, in which Scrivener also keeps its scenes."""

import re

from striprtf.striprtf import rtf_to_text

from penname.corpus.cleaning import join_paragraphs
from penname.corpus.document import Document, cut, parsing

# Scrivener's marks for styles and footnotes, and the address that striprtf puts after a link.
MARKS = re.compile(r'<!?\$Scr\w*(?:::\d+)?>|\{\\Scrv_fn[^{]*?\\end_Scrv_fn\}|\("[a-z-]+:[^"\s]*"\)')
NOTE = re.compile(r"\{\\Scrv_annot(?:(?!\\Scrv_annot).)*?\\end_Scrv_annot\}", re.DOTALL)


def read(document: Document) -> str:
    source = re.sub(r"(?<!\\)\\line\b ?", r"{\\uc0\\u8232}", document.text())
    with parsing("the RTF"):
        text = rtf_to_text(source, errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # RTF spells an emoji in halves
    text = MARKS.sub("", cut(NOTE, text, "a comment", document.drop))
    return join_paragraphs([paragraph.replace("\u2028", "\n") for paragraph in text.strip().split("\n")])
