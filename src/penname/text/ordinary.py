"""Sort a text's words by whether they are known to be ordinary language. Case plays no part."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from penname.text.dictionary import dictionary
from penname.text.numbers import NUMBER_WORDS
from penname.text.plain_voice import shipped_voice
from penname.text.words import spelled_words

_HABIT = 3  # uses from which a rare verb or adjective is the author's way of putting things
_LIGHT = 2.5e-4  # a frequency, from which a word that is no noun says little
_OVERUSE = 5  # times its usual rate, from which a word that is also a name is taken for the name
_DIALECT = 0.06  # with this share of unknown words, those one letter from an everyday word are spellings
_TOO_COMMON_FOR_A_NAME = 2e-4  # a frequency: "little" and "long" are above it, and "mark" is below
_EVERYDAY = 8e-6  # a frequency, for a language that has no dictionary here
_PART = 4  # the fewest letters in each half of a compound
_REMEMBERED = 100_000  # words
_NUMBERS_READ = ("de", "es", "fr", "it", "nl", "pt")  # by text2num
_NO_LOOKUP = ("ja", "ko", "zh")  # their lists need a word segmenter


class Unusual(NamedTuple):
    unknown: set[str]  # names, numbers and non-words
    rare: set[str]


def unusual_words(uses: Counter[str], language: str, *, cased: bool) -> Unusual:
    """`uses` counts the words of a whole text, in lower case. cased: that text gives its names capitals."""
    return (
        _in_english(uses) if language == "en" else _by_frequency(uses, language, "best" if cased else "small")
    )


@cache
def frequencies(language: str) -> dict[str, float]:
    """Of a language's common words, in folded case. It is empty if there is no list."""
    from wordfreq import available_languages, get_frequency_dict

    return get_frequency_dict(language, "small") if language in available_languages() else {}


@lru_cache(_REMEMBERED)
def is_ordinary(word: str) -> bool:
    """Whether an English word in lower case is one that anyone might write, on any day."""
    return any(
        is_light(each) or plain_voice_uses()[each] >= _HABIT
        for each in {word, dictionary().entry(word) or word}
    )


@lru_cache(_REMEMBERED)
def is_light(word: str) -> bool:
    """Whether an English word in lower case says next to nothing: "which", "quite", "think", "lol"."""
    stem, english = re.sub(r"n['’]?t$|['’].*", "", word), dictionary()
    if len(stem) < 3 or word.endswith("ly") or not english.manner.isdisjoint([word, stem]):
        return True
    return frequencies("en").get(word, 0) >= _LIGHT and word not in english.nouns


def is_common(word: str, language: str) -> bool:
    """`is_ordinary`, in any language. One that has no dictionary here is held to its commonest words."""
    return is_ordinary(word) if language == "en" else frequencies(language).get(word.casefold(), 0) >= _LIGHT


def is_common_phrase(phrase: str) -> bool:
    """Whether the shipped plain voice has these words in a row."""
    return f" {' '.join(spelled_words(phrase)).lower()} " in _plain_line()


@cache
def plain_voice_uses() -> Counter[str]:
    """How often the shipped plain voice writes each word in lower case."""
    return Counter(filter(str.islower, spelled_words(" ".join(shipped_voice().passages))))


@cache
def _plain_line() -> str:
    return " ".join(spelled_words(" ".join(shipped_voice().passages).lower()))


def _in_english(uses: Counter[str]) -> Unusual:
    english, plain, size = dictionary(), plain_voice_uses(), uses.total()
    unknown, rare = set(), set()
    for word, count in uses.items():
        entry = english.entry(word)
        everyday = entry in english.everyday or plain[word] >= _HABIT or len(word) == 1
        if entry in english.names and len(word) > 1:
            usual = frequencies("en").get(entry, 0)
            overused = usual < _TOO_COMMON_FOR_A_NAME and count >= max(_HABIT, _OVERUSE * size * usual)
            if overused or not (everyday or plain[word]):
                unknown.add(word)
        elif not (entry or everyday):
            unknown.add(word)
        elif not (everyday or word.endswith("ly")) and (entry in english.nouns or count < _HABIT):
            rare.add(word)
    spellings = {word for word in unknown if word not in english.names and not word.endswith("'s")}
    if sum(uses[word] for word in spellings) > _DIALECT * size:
        near = {short for word in english.everyday for short in _shortened(word)}
        unknown -= {word for word in spellings if not near.isdisjoint(_shortened(word.replace("'", "")))}
    return Unusual(unknown | NUMBER_WORDS, rare)


def _shortened(word: str) -> Iterable[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(min(len(word), 20)))]


def _by_frequency(uses: Counter[str], language: str, size: str) -> Unusual:
    from wordfreq import word_frequency

    if language in _NO_LOOKUP or not (listed := frequencies(language)):
        return Unusual(set(), set())
    names, unknown, rare = dictionary().names, set(), set()
    for word, count in uses.items():
        usual, folded = word_frequency(word, language, size), word.casefold()
        halves = ((folded[:at], folded[at:]) for at in range(_PART, min(len(folded), 40) - _PART + 1))
        known = usual or any(one in listed and other in listed for one, other in halves)
        if not known or (word in names and usual < _TOO_COMMON_FOR_A_NAME) or _is_number(word, language):
            unknown.add(word)
        elif usual < _EVERYDAY and count < _HABIT:
            rare.add(word)
    return Unusual(unknown, rare)


def _is_number(word: str, language: str) -> bool:
    """But for the word for one, which is also an article."""
    from text_to_num import alpha2digit

    return language in _NUMBERS_READ and alpha2digit(word, language, threshold=2) != word
