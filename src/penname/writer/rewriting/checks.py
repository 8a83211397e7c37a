"""Find what a rewrite dropped, invented or turned around. Texts are compared in plain spelling."""

import logging
import re
from collections.abc import Callable

from penname.errors import ModelError
from penname.text import embeddings as meaning
from penname.text.sentences import split_sentences
from penname.writer.rewriting.numbers import numbers
from penname.writer.rewriting.words import LITERAL, WORD, Lexicon, has_word

ECHO = "the model only repeated it"

_SHORTEST, _LONGEST = 0.65, 1.4  # of a rewrite, as shares of its draft's length
_SLACK = 10  # characters more, which matter only to a short sentence
_CLOSE = 0.8  # cosine of the two meanings
_SHARED = 0.3  # of each sentence's content words, the share that the other text must have
_MORE_CONTENT = 2  # words that a short sentence may gain; one more for each 100 characters
_SHARED_ALONE = 0.5  # _SHARED, where no encoder compares the meanings

_NEGATION = re.compile(
    r"\b(?:not|no|never|none|nothing|nobody|nowhere|neither|without|cannot|unable"
    r"|nicht|nichts|kein\w*|nie|pas|jamais|nunca|non|não|niet|не)\b|n['’]t\b",
    re.IGNORECASE,
)
_PERSONS = {
    "I": "I me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself ye thou thee thy",
    "he": "he him his himself",
    "she": "she her hers herself",
}

log = logging.getLogger("penname")


class Checker:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._encoder = lexicon.language == "en"

    def problem(self, draft: str, text: str, paragraph: str) -> str | None:
        """What is wrong with `text` as a rewrite of `draft`, in words for the user; None if nothing is.

        `draft` is part of `paragraph`.
        """
        if WORD.findall(draft.casefold()) == WORD.findall(text.casefold()):
            return ECHO
        return self._facts(draft, text, paragraph) or _shape(draft, text) or self._meaning(draft, text)

    def _facts(self, draft: str, text: str, paragraph: str) -> str | None:
        lost = [name for name in self.lexicon.names(draft) if not has_word(text, name)]
        added = [name for name in self.lexicon.sure_names(text) if not has_word(draft, name)]
        for find in (numbers, LITERAL.findall):
            lost += _missing(find, draft, text)
            added += _missing(find, text, draft)
        if self.lexicon.language == "en":
            lost += _missing(_persons, draft, text)
            added += _missing(_persons, text, paragraph)
        if lost or added:
            return f'it lost "{lost[0]}"' if lost else f'it added "{added[0]}"'
        if len(_NEGATION.findall(draft)) != len(_NEGATION.findall(text)):
            return "it added or lost a negation"
        return None

    def _meaning(self, draft: str, text: str) -> str | None:
        if self._encoder:
            try:
                if meaning.similarity([draft], [text])[0] < _CLOSE:
                    return "its meaning drifted"
            except ModelError as error:
                self._encoder = False
                log.warning(f"{error} Meanings are compared by shared words instead.")
        least = _SHARED if self._encoder else _SHARED_ALONE
        if self._least_shared(draft, text) < least:
            return "it left something out"
        grown = len(self.lexicon.content(text)) - len(self.lexicon.content(draft))
        invented = grown > _MORE_CONTENT + len(draft) // 100 or self._least_shared(text, draft) < least
        return "it made something up" if invented else None

    def _least_shared(self, text: str, other: str) -> float:
        """Over the statements of `text`, the lowest share of content words that `other` has too."""
        theirs = self.lexicon.content(other)
        statements = (part for sentence in split_sentences(text) for part in sentence.split(";"))
        contents = [words for words in map(self.lexicon.content, statements) if len(words) > 1]
        return min((len(words & theirs) / len(words) for words in contents), default=1.0)


def _shape(draft: str, text: str) -> str | None:
    if len(text) < _SHORTEST * len(draft):
        return "it was much shorter"
    if len(text) > _LONGEST * len(draft) + _SLACK:
        return "it was much longer"
    if any(bool(re.search(mark, draft)) != bool(re.search(mark, text)) for mark in ('["“”„«»]', r"[?？]")):
        return "it added or lost a quotation or a question"
    if any(draft.count(mark) != text.count(mark) for mark in "*_[]#|"):
        return "it changed the markup"
    return None


def _missing(find: Callable[[str], list[str]], text: str, other: str) -> list[str]:
    theirs = find(other)
    return [each for each in find(text) if each not in theirs]


def _persons(text: str) -> list[str]:
    return [
        person for person, forms in _PERSONS.items() if any(has_word(text, form) for form in forms.split())
    ]
