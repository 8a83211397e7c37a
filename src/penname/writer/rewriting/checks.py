"""Find what a rewording dropped, invented or turned around. Each problem is in words for the user."""

import re

from rapidfuzz.distance import Indel

from penname.text.entailment import Judge
from penname.text.facts import missing_facts, stated_facts
from penname.text.sentences import split_sentences
from penname.text.words import bare_words
from penname.writer.rewriting.marks import MARK

_SHORTEST, _LONGEST = 0.4, 1.8  # of a rewording, as shares of its draft's length
_SURE = 0.9  # the least probability of entailment that counts
_SLACK = 20  # characters more, which matter only to a short draft
_MARKUP = '*_[]{}#|`<>\\~"“”«»'

_PERSONS = [
    re.compile(rf"(?i)\b(?:{forms})\b")
    for forms in (
        "I|me|my|mine|myself",
        "we|us|our|ours|ourselves",
        "he|him|his|himself",
        "she|her|hers|herself",
    )
]


def problem(draft: str, text: str, judge: Judge, language: str = "en") -> str | None:
    """What is wrong with `text` as a rewording of `draft`; None if nothing is. Cheap checks come first."""
    if not _SHORTEST * len(draft) <= len(text) <= _LONGEST * len(draft) + _SLACK:
        return "it was much shorter or longer"
    if any(draft.count(mark) != text.count(mark) for mark in _MARKUP):
        return "it changed the markup, or added a quotation"
    if re.search("[?？]", draft) and not re.search("[?？]", text):
        return "it lost a question"
    if lost := missing_facts(_facts(draft, language), text):
        return f'it lost "{lost[0]}"'
    if missing_facts(_facts(text, language), draft):
        return "it added a name or a number"  # which is not shown, since it may be the sample's
    if language == "en" and not same_persons(draft, text):
        return "it changed who is meant"
    if not _follows(text, draft, judge):
        return "it said something that the draft does not"
    return None if _follows(draft, text, judge) else "it left something out"


def _follows(text: str, source: str, judge: Judge) -> bool:
    pairs = [(source, each.strip()) for each in split_sentences(text)]
    return all(each.entailment >= _SURE for each in judge.chances(pairs))


def change(draft: str, text: str) -> float:
    """The share of their words that the two do not have in common."""
    return Indel.normalized_distance(bare_words(draft), bare_words(text))


def same_persons(draft: str, text: str) -> bool:
    """Whether `text` still speaks of each of I, we, he and she that the draft does."""
    return all(person.search(text) for person in _PERSONS if person.search(draft))


def _facts(text: str, language: str) -> list[str]:
    """Each word of a name counts. In other languages a capital may mark any noun, so only figures do."""
    facts = stated_facts(MARK.sub("…", text))
    if language != "en":
        return [fact for fact in facts if any(map(str.isdigit, fact))]
    return [part for fact in facts for part in (fact.split() if fact.istitle() else [fact])]
