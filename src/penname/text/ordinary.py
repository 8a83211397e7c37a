"""Sort a text's words by whether they are known to be ordinary language. Case plays no part."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from penname.text.dictionary import dictionary
from penname.text.plain_voice import shipped_voice
from penname.text.words import spelled_words

_HABIT = 3  # uses from which a rare verb or adjective is the author's way of putting things
_OVERUSE = 5  # times its usual rate, from which a word that is also a name is taken for the name
_DIALECT = 0.06  # with this share of unknown words, those one letter from an everyday word are spellings
_TOO_COMMON_FOR_A_NAME = 2e-4  # a frequency: "little" and "long" are above it, and "mark" is below
_KNOWN, _EVERYDAY = 1e-6, 8e-6  # frequencies, for a language that has no dictionary here
_NO_LOOKUP = ("ja", "ko", "zh")  # their lists need a word segmenter


class Unusual(NamedTuple):
    unknown: set[str]  # names and non-words
    rare: set[str]


def unusual_words(uses: Counter[str], language: str) -> Unusual:
    """`uses` counts the words of a whole text, in lower case."""
    return _in_english(uses) if language == "en" else _by_frequency(uses, language)


@cache
def plain_voice_uses() -> Counter[str]:
    """How often the shipped plain voice writes each word in lower case."""
    return Counter(word for word in spelled_words(" ".join(shipped_voice().passages)) if word.islower())


def _in_english(uses: Counter[str]) -> Unusual:
    from wordfreq import get_frequency_dict

    english, plain, size = dictionary(), plain_voice_uses(), uses.total()
    frequencies = get_frequency_dict("en", "small")
    unknown, rare = set(), set()
    for word, count in uses.items():
        entry = english.entry(word)
        everyday = entry in english.everyday or plain[word] >= _HABIT or len(word) == 1
        if entry in english.names and len(word) > 1:
            usual = frequencies.get(entry, 0)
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
    return Unusual(unknown, rare)


def _shortened(word: str) -> Iterable[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(min(len(word), 20)))]


def _by_frequency(uses: Counter[str], language: str) -> Unusual:
    from wordfreq import available_languages, word_frequency

    if language in _NO_LOOKUP or language not in available_languages():
        return Unusual(set(), set())
    names = dictionary().names
    frequencies = {word: word_frequency(word, language, "small") for word in uses}
    return Unusual(
        {w for w, each in frequencies.items() if each < (_TOO_COMMON_FOR_A_NAME if w in names else _KNOWN)},
        {word for word, each in frequencies.items() if each < _EVERYDAY and uses[word] < _HABIT},
    )
