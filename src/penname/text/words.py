"""Cut text into words and marks, the same way for every score, whatever its case and typography."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from penname.text.language import spread
from penname.text.plain_voice import shipped_voice

ENOUGH_CHARACTERS = 1_000_000  # more of a sample would not change the shares of its commonest words

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": "--", "–": "--", "…": "..."})
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han: each character counts as a word
_LETTERS = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])+"
_TOKEN = re.compile(rf"'?{_LETTERS}(?:'{_LETTERS})*'?|\d+|-{{2,}}|\.{{3,}}|\S")
_HABITS = 20
# Who a text is about, and whether they talk, is subject too.
CAST = {"he", "she", "him", "her", "his", "herself", "himself", "said", "cried", "replied", '"', "'"}


def words_and_marks(text: str) -> list[str]:
    """In lower case. An apostrophe belongs to its word, as in "th'" and "'em"."""
    return _TOKEN.findall(text.translate(_TYPOGRAPHY).lower())


def bare_words(text: str) -> list[str]:
    """Words and numbers in lower case, with no punctuation at all."""
    return [token.replace("'", "") for token in words_and_marks(text) if token.lstrip("'")[:1].isalnum()]


def count_words(*texts: str) -> int:
    """Words between spaces; in scripts that have none, each two characters count as a word."""
    return sum(len(text.split()) if text.isascii() else _unspaced_words(text) for text in texts)


def _unspaced_words(text: str) -> int:
    spaced = len(text.split())
    return spaced if len(text) < 20 * spaced else len(text) // 2


def word_line(text: str) -> str:
    """The `bare_words`, each after a space, so that `in` finds a run whatever its case and punctuation."""
    return " " + " ".join(bare_words(text))


def capitalised_words(text: str) -> set[str]:
    """The `bare_words` that `text` writes with a capital, as it would a name or an acronym."""
    tokens = _TOKEN.findall(text.translate(_TYPOGRAPHY))
    return {token.lower().replace("'", "") for token in tokens if token != token.lower()}


@lru_cache(maxsize=1)
def commonest_habits(passages: Sequence[str]) -> list[str]:
    """The words that most set `passages` apart from the plain voice. Names are left out."""
    text = " ".join(spread(passages, ENOUGH_CHARACTERS))
    own, plain = Counter(words_and_marks(text)), Counter(words_and_marks(" ".join(shipped_voice().passages)))
    scale = own.total() / plain.total()
    in_lower_case = set(_TOKEN.findall(text.translate(_TYPOGRAPHY)))
    gain = {
        word: count * math.log(count / (scale * (plain[word] + 1)))
        for word, count in own.items()
        if word in in_lower_case and any(map(str.isalpha, word))
    }
    return sorted(gain, key=gain.__getitem__, reverse=True)[:_HABITS]
