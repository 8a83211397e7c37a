"""Rich Text Format, in which Scrivener also keeps its scenes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from striprtf.striprtf import rtf_to_text

from penname.corpus.cleaning import join_paragraphs
from penname.corpus.document import Document, cut, parsing

# Scrivener's marks for styles and footnotes, and the address that striprtf puts after a link.
MARKS = re.compile(r'<!?\$Scr\w*(?:::\d+)?>|\{\\Scrv_fn[^{]*?\\end_Scrv_fn\}|\("[a-z-]+:[^"\s]*"\)')
BYTES = re.compile(rb"(?<!\\)\\bin(\d{1,10}) ?")  # that many bytes of a picture or an object follow
NOTE = re.compile(r"\{\\Scrv_annot(?:(?!\\Scrv_annot).)*?\\end_Scrv_annot\}", re.DOTALL)


def read(document: Document) -> str:
    source = replace(document, content=b"".join(_without_bytes(document.content))).text()
    # striprtf loses what follows a \pict group if "\bin" occurs anywhere, but skips other groups rightly.
    source = source.replace("\\\\", "\\'5c").replace("\\pict", "\\objdata")
    source = re.sub(r"\\line\b ?", r"{\\uc0\\u8232}", source)
    with parsing("the RTF"):
        text = rtf_to_text(source, errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # RTF spells an emoji in halves
    text = MARKS.sub("", cut(NOTE, text, "a comment", document.drop))
    return join_paragraphs([paragraph.replace("\u2028", "\n") for paragraph in text.strip().split("\n")])


def _without_bytes(content: bytes) -> Iterator[bytes]:
    position = 0
    while found := BYTES.search(content, position):
        yield content[position : found.start()]
        position = found.end() + int(found[1])
    yield content[position:]
