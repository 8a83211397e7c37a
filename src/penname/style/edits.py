"""What a user's change to a model's text says of the user."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from penname.corpus import Exchange
from penname.errors import SettingError
from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.sentences import split_sentences
from penname.text.words import WORD, bare_words, spelled_words, words_and_marks

_LONGEST = 50_000  # characters
_MOST_ALIKE = 0.8  # a text that is more like the model's than this is still the model's
_LONGEST_OFFER = 8  # words
_WEIGHED, _OFFERS = 100, 5  # phrases
_CLAUSE = re.compile(rf"{WORD}(?:[ -]{WORD})*")


class Edit(NamedTuple):
    before: str  # what the model wrote
    after: str  # what the user made of it
    passage: str  # the sentences of `after` that are the user's own, if any are
    answered: str = ""
    notes: str = ""

    @classmethod
    def of(cls, *texts: str) -> "Edit":
        """From every field but `passage`."""
        before, after, answered, notes = (checked_text(each, "a text in an edit", _LONGEST) for each in texts)
        if not (before and after) or before.split() == after.split():
            problem = "the two texts are the same" if before and after else "one of its texts is empty"
            raise SettingError(f"Cannot learn from that edit: {problem}. Pass the model's text, then yours.")
        written = list(map(bare_words, _sentences(before)))
        own = [each for each in _sentences(after) if not _is_like(bare_words(each), written)]
        return cls(before, after, " ".join(own), answered, notes)

    @property
    def exchange(self) -> Exchange | None:
        """The whole message, if so much was changed or cut that it stands as the user's."""
        slight = _is_like(words_and_marks(self.after), [words_and_marks(self.before)])
        return None if slight else Exchange(self.after, self.answered, self.notes, edited=True)


def checked_text(text: str, what: str, longest: int) -> str:
    """Without the space round it, and with plain line ends."""
    if not isinstance(text, str) or len(text) > longest or re.search("[\0\ud800-\udfff]", text):
        raise SettingError(f"Cannot use {text!r:.60} as {what}. Pass a text of up to {longest:,} characters.")
    return text.replace("\r\n", "\n").strip()


def struck_phrases(edits: Sequence[Edit], own: Sequence[str], never: Sequence[str]) -> list[str]:
    """What was struck out of two edits, or a lone word of three, and is in none of the `own` texts."""
    struck = Counter(phrase for edit in edits for phrase in _phrases(edit.before) - _phrases(edit.after))
    often = [phrase for phrase, times in struck.items() if times >= (2 if " " in phrase else 3)]
    kept = _line(" ".join([*own, *(edit.after for edit in edits)])) if often else ""
    found: list[str] = []
    for phrase in sorted(often, key=lambda each: (-struck[each] * len(each.split()), each)):
        # A phrase of grammar and nouns alone is a subject, which a later request may need.
        subject = all(word in GRAMMAR or word in dictionary().nouns for word in phrase.split())
        if len(found) < _WEIGHED and not (subject or _overlaps(phrase, found) or _line(phrase) in kept):
            found.append(phrase)
    return [phrase for phrase in found if not _overlaps(phrase, never)][:_OFFERS]


def _overlaps(phrase: str, others: Sequence[str]) -> bool:
    line = _line(phrase)
    return any(line in other or other in line for other in map(_line, others) if other.strip())


def _sentences(text: str) -> list[str]:
    return [each.strip() for line in text.splitlines() for each in split_sentences(line) if bare_words(each)]


def _is_like(words: list[str], others: list[list[str]]) -> bool:
    from rapidfuzz.distance import Indel

    return any(Indel.normalized_similarity(words, other) > _MOST_ALIKE for other in others)


def _phrases(text: str) -> set[str]:
    """The runs of words in a clause, in lower case. A name ends one."""
    unnamed = re.sub(r"(?<=[\w,] )(?!I\b)[A-Z]\w*", ".", text.replace("’", "'"))
    clauses = [clause.split() for clause in _CLAUSE.findall(unnamed.lower())]
    sizes = range(1, _LONGEST_OFFER + 1)
    return {
        " ".join(words[at : at + size]) for words in clauses for at in range(len(words)) for size in sizes
    }


def _line(text: str) -> str:
    return f" {' '.join(spelled_words(text)).lower()} "
