"""Find a sample's language from its commonest words."""

import re
from collections import Counter
from collections.abc import Sequence

from penname.text.letters import LETTERS

_READ = 30_000  # characters
_COMMON = 3_000  # a language is known by this many of its commonest words
_CLEARLY_ENGLISH = 0.55
_LEAST = 0.2  # the share of words that must be among those
_ENGLISH_EDGE = 1.25  # a dialect's "de" and "en" look foreign, so another language must win by this much
# These put no spaces between words, or too much into one, so their script tells them. Japanese also uses Han.
_SCRIPTS = (("ja", "[\u3040-\u30ff]", 0.1), ("ko", "[\uac00-\ud7af]", 0.3), ("zh", "[\u4e00-\u9fff]", 0.3))
_WORD = re.compile(rf"(?:{LETTERS}|[\u0900-\u0963\u0980-\u09e3\u0b80-\u0bd7])+")


def spread(passages: Sequence[str], characters: int) -> list[str]:
    """About that many characters of `passages`, taken evenly from start to end."""
    step = max(1, round(sum(map(len, passages)) / characters))
    taken, room = [], 2 * characters
    for passage in passages[::step]:
        if room > 0:
            taken.append(passage[:room])
        room -= len(passage)
    return taken


def detect_language(passages: Sequence[str]) -> str:
    """A wordfreq language code such as "en" or "de", or "und" if the text fits none."""
    import wordfreq

    text = " ".join(spread(passages, _READ)).casefold()
    letters = sum(map(str.isalpha, text))
    for language, script, share in _SCRIPTS:
        if len(re.findall(script, text)) > share * letters:
            return language
    words = Counter(_WORD.findall(text))
    english = _coverage(words, "en")
    if english >= _CLEARLY_ENGLISH:
        return "en"
    others = sorted(wordfreq.available_languages("small").keys() - {"en", "ja", "ko", "zh"})
    scores = {"en": english * _ENGLISH_EDGE} | {language: _coverage(words, language) for language in others}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _LEAST else "und"


def _coverage(words: Counter[str], language: str) -> float:
    """The share of `words` that are among the language's commonest."""
    import wordfreq

    common: set[str] = set()
    for band in wordfreq.read_cBpack(wordfreq.available_languages("small")[language]):
        common.update(band)
        if len(common) >= _COMMON:
            break
    return sum(count for word, count in words.items() if word in common) / max(1, words.total())
