"""Cut text into words and marks, the same way for every score, whatever its case and typography."""

import re
from collections.abc import Sequence

ENOUGH_CHARACTERS = 1_000_000  # more of a sample would not change the shares of its commonest words

# Scripts that put no space between words: Thai, Lao, Burmese, Khmer, kana and Han. Each character is a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uff00-\uffef"
# Python's \w leaves out accents that stand apart, and the vowel signs of Indic scripts.
LETTERS = rf"(?:[^\W\d_{UNSPACED}]+|[\u0300-\u036f\u0900-\u0963\u0971-\u0dff])++"
WORD = rf"{LETTERS}(?:['’]{LETTERS})*"
# A word with the apostrophes at its edges, which may stand for dropped letters or be quotation marks.
CLIPPED_WORD = rf"'?{LETTERS}(?:'{LETTERS})*'?"

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": "--", "–": "--", "…": "..."})
_UNSPACED = re.compile(f"[{UNSPACED}]")
_TOKEN = re.compile(rf"{CLIPPED_WORD}|\d+|-{{2,}}|\.{{3,}}|\S")
# Who a text is about, and whether they talk, is subject too.
CAST = {"he", "she", "him", "her", "his", "herself", "himself", "said", "cried", "replied", '"', "'"}


def words_and_marks(text: str) -> list[str]:
    """In lower case. An apostrophe belongs to its word, as in "th'" and "'em"."""
    return _TOKEN.findall(text.translate(_TYPOGRAPHY).lower())


def spelled_words(text: str) -> list[str]:
    """Each `WORD` in its own case, with straight apostrophes."""
    return re.findall(WORD, text.replace("’", "'"))


def bare_words(text: str) -> list[str]:
    """Words and numbers in lower case, with no punctuation at all."""
    return [token.replace("'", "") for token in words_and_marks(text) if token.lstrip("'")[:1].isalnum()]


def count_words(*texts: str) -> int:
    """Words between spaces; in scripts that have none, each two characters count as a word."""
    return sum(len(text.split()) if text.isascii() else _unspaced_words(text) for text in texts)


def _unspaced_words(text: str) -> int:
    spaced, unspaced = _UNSPACED.subn(" ", text)
    return len(spaced.split()) + (max(1, round(unspaced / 2)) if unspaced else 0)


def capitalised_words(text: str) -> set[str]:
    """The `bare_words` that `text` writes with a capital, as it would a name or an acronym."""
    tokens = _TOKEN.findall(text.translate(_TYPOGRAPHY))
    return {token.lower().replace("'", "") for token in tokens if token != token.lower()}


def stride(passages: Sequence[str], characters: int) -> int:
    return max(1, round(sum(map(len, passages)) / characters))


def spread(passages: Sequence[str], characters: int) -> list[str]:
    """About that many characters of `passages`, taken evenly from start to end."""
    taken, room = [], 2 * characters
    for passage in passages[:: stride(passages, characters)]:
        if room > 0:
            taken.append(passage[:room])
        room -= len(passage)
    return taken
