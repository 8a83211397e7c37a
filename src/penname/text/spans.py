"""Stretches of a text, as (start, end) in characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

Span = tuple[int, int]


def merged(spans: Iterable[Span], *, touching: bool = True) -> list[Span]:
    """In order, with those that overlap, or with `touching` those that meet, made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1] + touching:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def split_at(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """Yield (part, whether it is one of the merged `spans`). The parts join to `text`."""
    at = 0
    for start, end in spans:
        if at < start:
            yield text[at:start], False
        yield text[start:end], True
        at = end
    if at < len(text):
        yield text[at:], False


def clipped(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """What `text[start:end]` holds of the merged `spans`, counted from `start`."""
    inside = spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]
    return [(max(a, start) - start, min(b, end) - start) for a, b in inside]


def covered(length: int, spans: Iterable[Span]) -> bytearray:
    """For each character of a text, 1 if a span holds it."""
    flags = bytearray(length)
    for start, end in spans:
        flags[start:end] = b"\1" * (end - start)
    return flags
