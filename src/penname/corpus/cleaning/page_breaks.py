"""Join the pages of a printed text, without their running heads, page numbers and line numbers."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from penname.corpus.cleaning.line_breaks import reach, runs_on
from penname.corpus.document import Drop
from penname.text.sentences import ends_sentence

PAGE_NUMBER = re.compile(
    r"[-–—\[( ]{0,4}(?:(?i:page|pg\.?|p\.|seite) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]{0,4}"
)
NUMBERED_HEAD = re.compile(r"\d{1,4} {2,}\S.*|.*\S {2,}\d{1,4}")
NUMBER = re.compile(r"\d{1,4}")
IN_MARGIN = re.compile(r"^\s*(?:\d{1,4}(?:  |\t)|\d{0,3}[05] )|(?:(?:  |\t)\d{1,4}| \d{0,3}[05])$")
EDGE = 2  # lines at the top and at the bottom of a page that may be furniture
LONGEST_HEAD = 100  # characters
SHORTEST_PAGE = 6  # lines
WIDTH_LINES = 30  # enough to hold a full line, even in dialogue


def join_pages(text: str, drop: Drop) -> str:
    """Pages end at form feeds or, lacking those, at lines that count upwards."""
    form_feed = "\f" in text
    pages = [page.split("\n") for page in text.split("\f")] if form_feed else _split_at_numbers(text)
    if len(pages) < 2:
        return text
    heads = _running_heads(pages)
    lines: list[str] = []
    for page in pages:
        body = _body(page, heads, drop)
        if lines and body and not _carries_over(lines, body[0], form_feed=form_feed):
            lines.append("")
        lines += body
    return "\n".join(lines)


def without_line_numbers(text: str) -> str:
    """Numbers in the margin count the lines between them, but for a heading or two."""
    lines = [line.rstrip() for line in text.split("\n")]
    filled = enumerate((index for index, line in enumerate(lines) if line), 1)
    edged = ((n, at) for n, at in filled if lines[at][-1].isdigit() or lines[at].lstrip()[0].isdigit())
    marks = [(count, int(found[0]), at) for count, at in edged if (found := IN_MARGIN.search(lines[at]))]
    gaps = (b[0] - a[0] - (b[1] - a[1]) for a, b in pairwise([(0, 0, 0), *marks]))
    steps = sum(0 <= gap <= 2 for gap in gaps)
    for *_, index in marks if steps >= len(marks) / 2 else ():
        lines[index] = IN_MARGIN.sub("", lines[index], count=1)
    return "\n".join(lines)


def _split_at_numbers(text: str) -> list[list[str]]:
    lines = text.split("\n")
    marks = [
        (index, int(number[0]))
        for index, line in enumerate(map(str.strip, lines))
        if (line[:1].isdigit() or line[-1:] in "0123456789-–—])")
        and 0 < len(line) < LONGEST_HEAD
        and (PAGE_NUMBER.fullmatch(line) or NUMBERED_HEAD.fullmatch(line))
        and (number := NUMBER.search(line))
    ]
    steps = [(here, there) for (here, page), (there, after) in pairwise(marks) if after == page + 1]
    if len(steps) < 2 or median(there - here for here, there in steps) < SHORTEST_PAGE:
        return []
    cuts = sorted({index for step in steps for index in step})
    return [lines[start + 1 : end] for start, end in pairwise([-1, *cuts, len(lines)])]


def _without_number(line: str) -> str:
    """Heads differ only in their page number. Sentences that differ in a number are different sentences."""
    return " ".join((line if ends_sentence(line.rstrip()) else NUMBER.sub("", line)).split())


def _running_heads(pages: list[list[str]]) -> set[str]:
    """Lines that come back at the edges of pages, and are rare in between."""
    edges: Counter[str] = Counter()
    middles: Counter[str] = Counter()
    # A page that is there twice does not make heads of its own first lines.
    for lines in {tuple(_without_number(line) for line in page if line.strip()) for page in pages}:
        edges.update({line for line in lines[:EDGE] + lines[-EDGE:] if len(line) < LONGEST_HEAD})
        middles.update(lines[EDGE:-EDGE])
    enough = 2 if len(pages) < 6 else 3
    heads = {line for line, count in edges.items() if count >= enough and count > 2 * middles[line]}
    return {line for line in heads if not ends_sentence(line) or edges[line] >= len(pages) / 3}


def _body(page: list[str], heads: set[str], drop: Drop) -> list[str]:
    filled = [index for index, line in enumerate(page) if line.strip()]
    for end in (0, -1) * EDGE:
        line = page[filled[end]].strip() if filled else ""
        if line and (_without_number(line) in heads or PAGE_NUMBER.fullmatch(line)):
            drop(page[filled.pop(end)], "a running head or a page number")
    return page[filled[0] : filled[-1] + 1] if filled else []


def _carries_over(lines: list[str], following: str, *, form_feed: bool) -> bool:
    """Whether the paragraph at the foot of one page goes on at the top of the next."""
    if runs_on(following):
        return True
    last = lines[-1].rstrip()
    fullness = reach(last, following) / max(map(len, lines[-WIDTH_LINES:]))
    if not ends_sentence(last):
        return fullness > 0.8
    # A sentence may end just as the page does. Lone numbers may be a chapter's, so they prove too little.
    return form_feed and fullness > 1 and len(last) < LONGEST_HEAD and not following.startswith(" ")
