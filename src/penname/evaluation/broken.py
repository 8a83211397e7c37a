"""Tell whether a text has fallen apart: into a loop, or into a run of non-words."""

import re
from collections.abc import Sequence

from penname.text.words import ENOUGH_CHARACTERS, bare_words, capitalised_words, spread

# A loop says the same thing on end: one word 4 times, or a phrase of up to 30 words 3 times.
_WORD_REPEATS, _PHRASE_REPEATS, _LONGEST_PHRASE = 4, 3, 30
# Or it circles with small changes: of 40 runs of 4 words in a row, under 24 are different.
_CIRCLE_RUN, _CIRCLE_WINDOW, _CIRCLE_DIFFERENT = 4, 40, 24
# Or it stutters inside a word, or in marks. Rules and tables, which repeat these marks, are sound.
_STUTTER = re.compile(r"(?![-=_*#.~|\d\s])(\S{1,4}?)\1{7,}|(?:[^\w\s|*_=~#.-] ){8,}")
_NON_WORDS, _AMONG = 4, 6
_RAREST = 1e-7  # below one word in ten million, frequency lists hold mostly slips and scraps
_SHORT, _RAREST_SHORT = 3, 3e-6  # nearly every string of up to three letters is someone's abbreviation


class Breakage:
    """Judges texts in an author's language. Whatever the sample holds is a word, dialect and all."""

    def __init__(self, passages: Sequence[str], language: str) -> None:
        import wordfreq

        listed = language in wordfreq.available_languages()
        self._lists = [wordfreq.get_frequency_dict(each) for each in {language, "en"}] if listed else []
        self._own = set(bare_words(" ".join(spread(passages, ENOUGH_CHARACTERS))))

    def fault(self, text: str) -> str | None:
        """What is wrong: "empty", "loop" or "non-words". None if the text is sound."""
        words = bare_words(text)
        if not words:
            return "empty"
        if _STUTTER.search(text) or _repeats_on_end(words) or _circles(words):
            return "loop"
        names = capitalised_words(text)
        odd = [not self._is_word(word, names) for word in words]
        if any(sum(odd[start : start + _AMONG]) >= _NON_WORDS for start in range(len(odd))):
            return "non-words"
        return None

    def _is_word(self, word: str, names: set[str]) -> bool:
        if len(word) == 1 and word.isascii() and word.isalpha():
            return word in "aioy"  # any other lone letter is a word being spelled out
        if word in self._own or word in names or word.isdigit() or len(word) == 1 or not self._lists:
            return True
        least = _RAREST_SHORT if len(word) <= _SHORT else _RAREST
        return any(frequencies.get(word, 0) >= least for frequencies in self._lists)


def _repeats_on_end(words: list[str]) -> bool:
    for period in range(1, _LONGEST_PHRASE + 1):
        needed = _WORD_REPEATS - 1 if period == 1 else period * (_PHRASE_REPEATS - 1)
        if b"\1" * needed in bytes(a == b for a, b in zip(words, words[period:], strict=False)):
            return True
    return False


def _circles(words: list[str]) -> bool:
    runs = list(zip(*(words[offset:] for offset in range(_CIRCLE_RUN)), strict=False))
    windows = (runs[start : start + _CIRCLE_WINDOW] for start in range(len(runs) - _CIRCLE_WINDOW + 1))
    return any(len(set(window)) < _CIRCLE_DIFFERENT for window in windows)
