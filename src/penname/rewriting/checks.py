"""Find what a rewrite dropped, invented or turned around."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from penname.sentences import split_sentences
from penname.style import Style
from penname.voice import shipped_voice

_LENGTHS = (0.7, 1.6)  # of a rewrite, as a share of its draft's
_EVERYDAY = 5.2  # Zipf scale: a word this common that opens a sentence is not taken for a name
_FUNCTION_WORD = 5.5

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# Code, links, addresses and citations must come through to the letter.
_LITERAL = re.compile(
    r"`[^`]+`|(?<=\])\([^()\s]+\)|\[\^?\w{1,12}\](?!\()|</?\w[^<>]*>|(?:https?://|www\.)\S*[\w/]|\b[\w.+-]+@[\w.-]*\w"
)
_NUMBER = re.compile(r"(?:(?<![\w-])[-−])?[$£€¥]?\d+(?:[.,:/]\d+)*(?:%| ?per ?cent\b)?")
_NUMBER_WORD = re.compile(
    r"""(?ix)\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty|fifty
    |(?:thir|four|fif|six|seven|eigh|nine)teen|(?:six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen
    |half|twice|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|(?<=ty-)one)\b"""
)
_NEGATION = re.compile(
    r"(?i)\b(?:not|no|never|none|nothing|nobody|nowhere|neither|without|cannot|unable|nicht|kein\w*|nie)\b|n['’]t\b"
)
_PERSONS = {
    "I": re.compile(r"(?i)\b(?:I|me|my|mine|myself)\b"),
    "we": re.compile(r"\b(?:[Ww]e|us|[Oo]urs?|ourselves)\b"),
    "you": re.compile(r"(?i)\b(?:you|yours?|yourself|ye|thou|thee|thy)\b"),
    "he": re.compile(r"(?i)\b(?:he|him|his|himself)\b"),
    "she": re.compile(r"(?i)\b(?:she|hers?|herself)\b"),
}
_CONNECTIVES = re.compile(r"(?i)\w{4,}ly|afterwards?|although|besides|despite|meanwhile|moreover|therefore")


@dataclass(frozen=True)
class Checker:
    """Compares plainly spelled texts."""

    language: str
    ordinary: Collection[str]  # words known to be written in lower case

    @staticmethod
    @lru_cache(maxsize=4)
    def of(style: Style | None) -> "Checker":
        passages = (*shipped_voice().passages, *(style._plain[:_SAMPLE] if style else ()))
        words = {word for word in _WORD.findall(" ".join(passages)) if word.islower()}
        return Checker(style.language if style else "en", words)

    def problem(self, draft: str, text: str) -> str | None:
        """What is wrong with `text` as a rewrite of `draft`, in words for the user; None if nothing is."""
        for kind, find in (("", _literals), ("the number ", numbers), ("the word ", _persons)):
            before, after = find(draft), find(text)
            if lost := [each for each in before if each not in after]:
                return f'it lost {kind}"{lost[0]}"'
            if added := [each for each in after if each not in before]:
                return f'it added {kind}"{added[0]}"'
        if lost := [name for name in self.names(draft) if not _has(text, name)]:
            return f'it lost "{lost[0]}"'
        if added := [name for name in self._new_names(text) if not _has(draft, name)]:
            return f'it added "{added[0]}"'
        if len(_NEGATION.findall(draft)) != len(_NEGATION.findall(text)):
            return "it added or lost a negation"
        if not _LENGTHS[0] * len(draft) - _SLACK <= len(text) <= _LENGTHS[1] * len(draft) + _SLACK:
            return "it was much shorter" if len(text) < len(draft) else "it was much longer"
        return None

    def names(self, text: str) -> list[str]:
        """Each run of capitalised words. One that opens a sentence counts unless it is an everyday word."""
        names: list[str] = []
        for sentence in split_sentences(_LITERAL.sub(" ", text)):
            end = -2
            for word, start, opening in _capitalised(sentence):
                if opening and self._is_everyday(word):
                    continue
                if start == end + 1 and sentence[end] == " ":
                    names[-1] += f" {word}"
                else:
                    names.append(word)
                end = start + len(word)
        return list(dict.fromkeys(names))

    def content_words(self, text: str) -> list[str]:
        return [word for word in _WORD.findall(text) if self._zipf(word) < _FUNCTION_WORD]

    def _new_names(self, text: str) -> list[str]:
        """The benefit of the doubt goes the other way here: a rewrite may open with any ordinary word."""
        return [
            word
            for sentence in split_sentences(_LITERAL.sub(" ", text))
            for word, _, opening in _capitalised(sentence)
            if not (opening and (word.lower() in self.ordinary or self._is_everyday(word)))
        ]

    def _is_everyday(self, word: str) -> bool:
        known = word.lower() in self.ordinary
        if known and _CONNECTIVES.fullmatch(word):
            return True
        return (known or self.language != "en") and self._zipf(word) >= _EVERYDAY

    def _zipf(self, word: str) -> float:
        return _frequencies(self.language).get(word.casefold().replace("’", "'"), 0.0)


_SAMPLE = 5000  # passages of a style that are read for its ordinary words
_SLACK = 10  # characters, which matter only to a short sentence


def numbers(text: str) -> list[str]:
    figures = [re.sub(r" ?per ?cent", "%", number) for number in _NUMBER.findall(text)]
    return figures + [word.lower() for word in _NUMBER_WORD.findall(text)]


def _literals(text: str) -> list[str]:
    return _LITERAL.findall(text)


def _persons(text: str) -> list[str]:
    return [person for person, pattern in _PERSONS.items() if pattern.search(text)]


def _capitalised(sentence: str) -> list[tuple[str, int, bool]]:
    """Each (word, start, whether its place explains the capital), without a possessive ending."""
    found = []
    for index, match in enumerate(_WORD.finditer(sentence)):
        word = re.sub(r"['’](?:s|d|ll|m|re|ve)$", "", match[0])
        if word != "I" and any(map(str.isupper, word)):
            before = sentence[: match.start()].rstrip(" ")
            opening = (index == 0 or before[-1] in ":\"“‘'(") and word[1:] == word[1:].lower()
            found.append((word, match.start(), opening))
    return found


def _has(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![^\W\d_]){re.escape(name)}(?![^\W\d_])", text, re.IGNORECASE))


@lru_cache(maxsize=2)
def _frequencies(language: str) -> dict[str, float]:
    """The Zipf value of each common word. The lists are read directly, since some tokenizers are extras."""
    import wordfreq

    if language not in wordfreq.available_languages("small"):
        return {}
    listed = wordfreq.get_frequency_dict(language, "small")
    return {word: wordfreq.freq_to_zipf(share) for word, share in listed.items()}
