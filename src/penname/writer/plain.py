"""Give the points what they can have of a voice with no model, and so with no risk to their meaning."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from penname.text.letters import parts_of_letter
from penname.writer.brief import Brief
from penname.writer.request import Example

_LEAST_WORDS = 100  # of examples, to tell that their author writes no contractions
_CONTRACTED = re.compile(r"(?i)n['’]t\b|['’](?:m|re|ve|ll|d)\b|\b(?:it|that|there)['’]s\b")
# A "'d", or an "'s" before a participle, may stand for either of two words, and a question would need a new
# order. Those stay.
_IN_FULL = {
    r"\b([Cc]an)['’]t\b": r"\1not",
    r"\b([Ww])on['’]t\b": r"\1ill not",
    r"(?<!\bai)(?<!\bsha)n['’]t\b": " not",
    r"['’]m\b": " am",
    r"['’]re\b": " are",
    r"['’]ve\b": " have",
    r"['’]ll\b": " will",
    r"(?i)\b(it|that|there)['’]s(?= (?:an?|the|my|your|our|no|\W?\d+)\b)": r"\1 is",
}


def in_their_forms(brief: Brief, examples: Sequence[Example]) -> Brief:
    """With no contractions, if the author writes none. A take copies those of its points."""
    shown = " ".join(each.passage for each in examples)
    if not brief.closed or len(shown.split()) < _LEAST_WORDS or _CONTRACTED.search(shown):
        return brief
    points = [each if each.endswith("?") or '"' in each else _in_full(each) for each in brief.points]
    return replace(brief, points=points)


def in_plain_words(brief: Brief, examples: Sequence[Example]) -> str:
    """The points as they stand, in the author's usual greeting and closing if the reader has a name."""
    letters = [parts_of_letter(each.passage) for each in examples if each.greets]
    if not (letters and brief.names_reader):
        return brief.by_name().said
    greeting, closing = map(mode, zip(*((e.greeting_to(brief.to), e.closing) for e in letters), strict=True))
    return "\n\n".join(filter(None, [greeting, brief.said, closing]))


def _in_full(text: str) -> str:
    for pattern, full in _IN_FULL.items():
        text = re.sub(pattern, full, text)
    return text
