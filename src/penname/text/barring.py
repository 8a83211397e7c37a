"""Find words and phrases that a text must not hold, whatever their case, accents or punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from penname.text.dictionary import GRAMMAR
from penname.text.facts import stated_facts
from penname.text.numbers import numbers
from penname.text.sentences import split_sentences
from penname.text.subjects import rarity
from penname.text.words import bare_words, spelled_words

_TELLS = 5.6  # Zipf scale: a commoner word gives nothing away by itself
_COMMON = 4.5  # a commoner word is not taken for the start of a longer one
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("d", ""), ("ing", ""), ("ing", "e"), ("ies", "y"))
_STEM = 6  # letters by which two long words are the same, as "pregnant" and "pregnancy" are
_TAIL = 200  # characters


def telling_words(secret: str) -> list[str]:
    """What would give a secret away: its numbers, names and less common words, or else all of it."""
    figures = [secret[each.start : each.end] for each in numbers(secret) if not each.vague]
    words = [word.removesuffix("'s") for word in spelled_words(secret)]
    words = [word for word in words if word.lower() not in GRAMMAR and len(word) > 1 and "'" not in word[2:]]
    telling = [*figures, *(word for word in words if rarity(word) < _TELLS)]
    return list(dict.fromkeys([*telling, secret] if telling or not words else [" ".join(words), secret]))


class Barred:
    """A phrase is barred whole. inflected: so are its last word's other forms, and a number however put."""

    def __init__(self, phrases: Iterable[str], *, inflected: bool = True) -> None:
        self._inflected = inflected
        self._before: dict[str, set[tuple[str, ...]]] = {}  # by a last word's form, the words before it
        self._begun: dict[str, set[tuple[str, ...]]] = {}  # the same by its first letters
        self._marks: list[str] = []  # phrases with no word in them
        self._values: set[str] = set()
        for phrase in filter(str.strip, phrases):
            if not (words := _words(phrase)):
                self._marks.append(phrase.strip())
                continue
            *before, last = words
            for form in self._forms(last):
                self._before.setdefault(form, set()).add(tuple(before))
            for size in range(3, len(last)):
                self._begun.setdefault(last[:size], set()).add(tuple(before))
            whole = [each for each in numbers(phrase) if each.end - each.start == len(phrase)]
            self._values |= {each.value for each in whole if inflected}

    def __bool__(self) -> bool:
        return bool(self._before or self._marks)

    def occur_in(self, text: str) -> bool:
        if not self:
            return False
        words = _words(text)
        counted = self._values and any(each.value in self._values for each in numbers(text) if not each.vague)
        marked = any(mark in text for mark in self._marks)
        return counted or marked or any(self._end_at(words, end) for end in range(1, len(words) + 1))

    def end(self, text: str, free: str = "") -> bool:
        """Whether an unfinished text has just completed one, or has begun its last word past turning back.

        A word that was refused at its last token would be left misspelled. `free` has words to let begin.
        """
        words = _words(text[-_TAIL:])
        if any(mark in text[-len(mark) - 4 :] for mark in self._marks):
            return True
        if not words or not text[-1].isalnum():
            return False
        begun = self._begun.get(words[-1], ())
        if begun and rarity(words[-1]) < _COMMON and words[-1] not in _words(free):
            return _ends_with(words, len(words) - 1, begun) or self._end_at(words, len(words))
        return self._end_at(words, len(words))

    def dropped_from(self, text: str) -> str:
        """The text without the sentences that hold one."""
        return "".join(each for each in _sentences(text) if not self.occur_in(each)).strip()

    def cut_from(self, text: str, *, least: bool = False) -> str:
        """The same, but a sentence that gives another fact loses only those words. With `least`, all do."""
        cuts = ((each, self._without_words(each)) for each in _sentences(text))
        return "".join(cut for each, cut in cuts if cut == each or least or stated_facts(cut)).strip()

    def _without_words(self, sentence: str) -> str:
        if not self.occur_in(sentence):
            return sentence
        kept: list[str] = []
        for word in re.findall(r"\S+\s*", sentence):
            kept += [] if self.occur_in(word) or self.occur_in("".join([*kept[-8:], word])) else [word]
        return "".join(kept)

    def _forms(self, word: str) -> frozenset[str]:
        return _forms(word) if self._inflected else frozenset([word])

    def _end_at(self, words: Sequence[str], end: int) -> bool:
        return any(
            _ends_with(words, end - 1, self._before.get(form, ())) for form in self._forms(words[end - 1])
        )


def _ends_with(words: Sequence[str], end: int, runs: Iterable[tuple[str, ...]]) -> bool:
    return any(len(run) <= end and tuple(words[end - len(run) : end]) == run for run in runs)


@lru_cache(maxsize=8192)
def _forms(word: str) -> frozenset[str]:
    """Two words are forms of one if they have one of these in common."""
    bases = {word.removesuffix(end) + added for end, added in _ENDINGS if word.endswith(end)}
    stem = [word[:_STEM] + "…"] if len(word) > _STEM + 1 and word.isalpha() else []
    return frozenset([word, *stem, *(base for base in bases if len(base) > 2 and base not in GRAMMAR)])


def _words(text: str) -> list[str]:
    return bare_words(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold())


def _sentences(text: str) -> Iterator[str]:
    return (each for line in text.splitlines(keepends=True) for each in split_sentences(line))
