"""Split a sample into a part to learn from and a part to judge by."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from penname.errors import SampleError, SettingError
from penname.style import MIN_WORDS, Blend, Style, leading
from penname.text.words import count_words

LEARNING_SHARE = 0.6
LEAST_SAMPLE = 2 * MIN_WORDS  # so that the learning part is still a style
_SLACK = 0.02  # a passage stays whole if that moves the split by less than this share of the sample


def author_of(style: Style | Blend) -> Style:
    """The style that texts are scored against: of a blend, the heaviest."""
    author = leading(style)
    if author is None:
        raise SettingError("There is no style to score against. Give one, with a weight above 0.")
    if author.is_shareable:
        raise SampleError("Cannot score against a shareable style: it holds no sample. Use the full style.")
    if (words := count_words(*author.passages)) < LEAST_SAMPLE:
        raise SampleError(
            f"Cannot score a sample of {words} words: part is held out, so the least is {LEAST_SAMPLE}. "
            "Add more text."
        )
    return author


def split_passages(passages: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The first 60% of the words, and the rest. Each is contiguous, so they share few scenes."""
    starts = [0, *accumulate(count_words(passage) for passage in passages)]
    if not starts[-1]:
        return tuple(passages), ()
    target = LEARNING_SHARE * starts[-1]
    index = bisect_right(starts, target) - 1
    nearest = min(index, index + 1, key=lambda each: abs(starts[each] - target))
    if abs(starts[nearest] - target) <= _SLACK * starts[-1]:
        return tuple(passages[:nearest]), tuple(passages[nearest:])
    head, tail = _cut(passages[index], (target - starts[index]) / (starts[index + 1] - starts[index]))
    return tuple(filter(None, [*passages[:index], head])), tuple(filter(None, [tail, *passages[index + 1 :]]))


def _cut(passage: str, share: float) -> tuple[str, str]:
    """Cut between words, or between characters in a script that has no spaces."""
    if count_words(passage) == len(passage.split()):
        ends = [word.end() for word in re.finditer(r"\S+", passage)]
        at = ends[max(round(share * len(ends)) - 1, 0)]
    else:
        at = round(share * len(passage))
    return passage[:at].rstrip(), passage[at:].lstrip()
