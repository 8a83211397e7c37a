"""Give a message made-up names and numbers, so that it can be shown whole."""

import re
from collections.abc import Sequence
from itertools import cycle

from penname.text.facts import CALENDAR
from penname.text.names import identifying_spans
from penname.text.numbers import NUMBER_WORDS
from penname.text.spans import split_at

NAMES = ("Alex", "Jordan", "Robin", "Casey", "Morgan", "Jamie")

_SMALL = re.compile(r"\D?\d\d?(?:st|nd|rd|th|[ap]m|%)?")  # a day, an hour or a count, which tells of nobody


def disguised(texts: Sequence[str], context: Sequence[str]) -> list[str]:
    """Whatever is identifying gets one stand-in in all the texts. `context` helps to tell what is a name."""
    whole, names, chosen = "\0".join([*texts, *context]), cycle(NAMES), dict[str, str]()

    def stand_in(own: str) -> str:
        word = re.sub(r"['’]s\Z", "", own)
        if word.lower() not in chosen:
            chosen[word.lower()] = _number(word) or next(names)
        return chosen[word.lower()] + own[len(word) :]

    parts = split_at(whole, identifying_spans(whole))
    shown = (stand_in(part) if private and not _tells_nothing(part) else part for part, private in parts)
    return "".join(shown).split("\0")[: len(texts)]


def _tells_nothing(word: str) -> bool:
    return bool(_SMALL.fullmatch(word)) or word.lower() in CALENDAR.values()


def _number(word: str) -> str:
    """The stand-in for a number, or nothing if it is none."""
    return "two" if word.lower() in NUMBER_WORDS else "20" * any(map(str.isdigit, word))
