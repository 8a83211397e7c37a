"""Change a text that is held as spans, so that they still join to it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from penname.spelling import Respeller
from penname.writer.explanation import Span
from penname.writer.rewriting.structure import Block

Edit = tuple[int, int, list[Span]]  # put these in place of [start:end]


class Exact(Span):
    """Text that was set aside and put back."""


def written(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def edited(spans: list[Span], edits: Iterable[Edit]) -> list[Span]:
    """The edits are in order and do not overlap."""
    old, new, at = _characters(spans), [], 0
    for start, end, others in edits:
        new += old[at:start] + _characters(others)
        at = end
    runs = (list(run) for _, run in groupby(new + old[at:], key=lambda each: id(each[0])))
    return [replace(run[0][0], text="".join(character for _, character in run)) for run in runs]


def substituted(spans: list[Span], pattern: str, new: str) -> list[Span]:
    matches = re.finditer(pattern, written(spans))
    return edited(spans, [(*found.span(), [Span(found.expand(new))]) for found in matches])


def respelled(spans: list[Span], respeller: Respeller, spared: bytearray) -> list[Span]:
    """A changed word becomes one span, as it does in `write`. What `spared` flags does not change."""
    characters, edits, end = _characters(spans), [], 0
    for plain, text in respeller.finish(written(spans)):
        start, end = end, end + len(plain)
        if plain != text and not any(spared[start:end]):
            owners = (span for span, _ in characters[start:end])
            strongest = max(owners, key=lambda span: abs(span.push), default=Span(""))
            edits.append((start, end, [replace(strongest, text=text, plain=plain)]))
    return edited(spans, edits)


def wrapped(spans: list[Span], block: Block) -> list[Span]:
    """Break the lines as the draft's were, but never inside what is exact."""
    text = "".join(span.text.replace(" ", "x") if isinstance(span, Exact) else span.text for span in spans)
    breaks, column = [], block.column
    for word in re.finditer(r"( *)([^ ]+)", text if block.width else ""):
        lines = word[2].split("\n")
        column += len(word[1]) + len(lines[0])
        # A dash or a number that opened a line would start a list.
        if column > block.width and word[1] and not re.fullmatch(r"[-*+>#=]+|\d+[.)]", word[2]):
            breaks.append((*word.span(1), [Span(block.newline)]))
            column = len(block.newline.lstrip("\r\n")) + len(lines[0])
        column = len(lines[-1]) if len(lines) > 1 else column
    return edited(spans, breaks)


def _characters(spans: list[Span]) -> list[tuple[Span, str]]:
    return [(span, character) for span in spans for character in span.text]
