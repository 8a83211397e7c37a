"""Change a text that is held as spans, so that they still join to it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from penname.writer.rewriting.structure import Block
from penname.writer.spans import Span

Edit = tuple[int, int, str]  # put this text in place of [start:end]


def written(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def edited(spans: list[Span], edits: Iterable[Edit]) -> list[Span]:
    """The new text goes to the span where its edit starts. Edits do not overlap."""
    characters = list(written(spans))
    for start, end, text in edits:
        characters[start:end] = [text, *[""] * (end - start - 1)]
    changed, start = [], 0
    for span in spans:
        changed.append(replace(span, text="".join(characters[start : start + len(span.text)])))
        start += len(span.text)
    return [span for span in changed if span.text]


def stripped(spans: list[Span]) -> list[Span]:
    return edited(spans, [(*space.span(), "") for space in re.finditer(r"\A\s+|\s+\Z", written(spans))])


def respelled(spans: list[Span], pieces: Iterable[tuple[str, str]]) -> list[Span]:
    """Apply a respeller's (plain, written) pieces. A changed word becomes one span, as it does in `write`."""
    owners = [index for index, span in enumerate(spans) for _ in span.text]
    changed, start = [], 0
    for same, group in groupby(pieces, key=lambda piece: piece[0] == piece[1]):
        for plain, text in [("".join(each for each, _ in group), "")] if same else group:
            mine = owners[start : start + len(plain)]
            start += len(plain)
            if not same:
                strongest = max((spans[index] for index in mine), key=lambda span: abs(span.push))
                changed.append(replace(strongest, text=text, plain=plain))
                continue
            for index, run in groupby(zip(mine, plain, strict=True), key=itemgetter(0)):
                changed.append(replace(spans[index], text="".join(character for _, character in run)))
    return [span for span in changed if span.text]


def wrapped(spans: list[Span], block: Block) -> list[Span]:
    """Break the lines as the draft's were."""
    if not block.width:
        return spans
    breaks, column = [], block.column
    margin = len(block.newline.lstrip("\r\n"))
    for word in re.finditer(r"( *)(\S+)", written(spans)):
        column += len(word[0])
        # A dash or a number that opened a line would start a list.
        if column > block.width and word[1] and not re.fullmatch(r"[-*+>#]+|\d+[.)]", word[2]):
            breaks.append((*word.span(1), block.newline))
            column = margin + len(word[2])
    return edited(spans, breaks)
