"""Read a text as terms: words, marks and phrases of logic, each with what it carries.

The classes are in data/terms.toml, and are English. In another language every word is taken for substance.
"""

import re
import tomllib
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.sentences import split_sentences
from penname.text.words import LETTERS, bare_words

PAST, PRESENT = frozenset({"was", "were"}), frozenset({"am", "is", "are"})

_DATA = tomllib.loads((Path(__file__).parents[1] / "data" / "terms.toml").read_text("utf-8"))
_LOGIC = _DATA["logic"]
_SPELLINGS = {each: plain for plain, others in _DATA["spellings"].items() for each in others.split()}
PERSONS = {each: person for person, forms in _DATA["persons"].items() for each in forms.split()}
_GRAMMAR = GRAMMAR | set(_DATA["grammar"].split())
_STOCK_WORDS = set(_DATA["stock"]["words"].split())
_TIES = {"and", "as", "so", "since", "because"}
_CLITIC = r"(?:n't|'(?:s|m|re|ve|ll|d))\b"
_TOKEN = re.compile(
    rf"(?i)\[[A-Z]+\]|[$£€¥]?\d(?:\w|[.,:]\d)*%?|(?:ca|wo|ai|sha)n't|[a-z]+(?={_CLITIC})|{_CLITIC}|'?{LETTERS}(?:'{LETTERS})*'?|--+|\S"
)
_PAUSE = re.compile(r"[,;:—–，；]|--+")
_STEM = 6  # letters
_ENDING = re.compile(r"(?:(?<=..)(.)(?:(?<![lsf])\1)?(?:ed|ing|(?<=....)er)|(?<=...)(?:ly|ie[sd]|y|e?s|e))$")


@dataclass(frozen=True)
class Term:
    start: int
    end: int
    text: str  # in standard spelling, with any space before it
    stem: str = ""  # only a word of substance has one
    logic: frozenset[str] = frozenset()  # the kinds that it carries
    stands_for: frozenset[str] = frozenset()  # those, and the kinds that it will do for
    stock: bool = False  # it says nothing, and may go
    inflated: bool = False
    closes: str = ""  # "clause" or "sentence"

    @property
    def plain(self) -> str:
        return self.text.strip().lower()

    @property
    def person(self) -> str:
        return PERSONS.get(self.plain, "")

    @property
    def is_word(self) -> bool:
        return any(map(str.isalnum, self.text))


def spelled(terms: Iterable[Term]) -> str:
    """In standard spelling and with no asides, for the judge to read."""
    text = "".join(term.text for term in terms if "aside" not in term.stands_for)
    for pattern, standard in _DATA["standard"].items():
        text = re.sub(pattern, standard, text)
    return text.strip(", ")


def kinds_in(terms: Iterable[Term]) -> frozenset[str]:
    """The kinds of logic that they carry, or will do for."""
    return frozenset().union(*(term.stands_for for term in terms))


def stems_of(text: str, language: str = "en") -> set[str]:
    return {term.stem for term in read_terms(text, language)} - {""}


def stems_after(verbs: Container[str], terms: list[Term], ending: str = "") -> set[str]:
    """Those of the words that follow one of `verbs`, and end so."""
    return {t.stem for verb, t in pairwise(terms) if verb.plain in verbs and t.plain.endswith(ending)} - {""}


def read_terms(text: str, language: str, draft: str = "") -> Iterator[Term]:
    """An unknown word that is spelled much like an everyday one of `draft` is read as that one."""
    near = [word for word in bare_words(draft) if word in dictionary().everyday]
    start = 0
    for sentence in split_sentences(text.replace("’", "'")):
        words = list(_words(sentence, start, near, english=language == "en"))
        words = _english(words) if language == "en" else words
        yield from [*words[:-1], *(replace(last, closes="sentence") for last in words[-1:])]
        start += len(sentence)


def _english(words: list[Term]) -> list[Term]:
    stock, terms = list(_stock(words)), _with_logic(words)
    inflated = {word.start for a, b in _found(_DATA["stock"]["inflated"], words) for word in words[a:b]}
    for at, term in enumerate(terms):
        if clause := next((each for each in stock if term.start in each), None):
            closes = term.closes or "clause" * (term.plain == "that" and term.end + 1 == clause.stop)
            terms[at] = replace(term, logic=frozenset(), stock=True, closes=closes)
        elif term.start in inflated:
            terms[at] = replace(term, inflated=True)
    return terms


def _words(sentence: str, offset: int, near: list[str], *, english: bool) -> Iterator[Term]:
    for found in _TOKEN.finditer(sentence):
        start, end = found.span()
        standard = _standard(found[0], near) if english else found[0]
        spaced = not start or sentence[start - 1].isspace() or standard != found[0]
        for word in standard.split():
            substance = any(map(str.isalnum, word)) and not (english and word.lower() in _GRAMMAR)
            stem = _ENDING.sub(r"\1", word.lower())[:_STEM] * substance
            closes = "clause" * bool(_PAUSE.fullmatch(word))
            yield Term(offset + start, offset + end, " " * spaced + word, stem, closes=closes)


def _standard(word: str, near: list[str]) -> str:
    lower, known = word.lower(), dictionary().everyday
    if word != lower and lower in dictionary().names:
        return word
    guesses = [re.sub(r"in'?$", "ing", lower), re.sub(r"(.)\1{2,}", r"\1", lower)]  # goin', sooo
    if word.isalpha() and word.islower() and not dictionary().entry(word):
        guesses += [each for each in near if each[0] == word[0] and Levenshtein.distance(each, word) <= 2]
    return _SPELLINGS.get(lower) or next((g for g in guesses if g in known and lower not in known), word)


def _with_logic(words: list[Term]) -> list[Term]:
    """Each phrase of logic becomes one term."""
    own = [(*place, kind) for kind, each in _LOGIC.items() for place in _found(each["words"], words)]
    also = [(a, kind) for kind, each in _LOGIC.items() for a, _ in _found(each.get("also", ""), words)]
    terms, at = [], 0
    while at < len(words):
        end = max((b for a, b, _ in own if a == at), default=at + 1)
        logic = frozenset(kind for a, b, kind in own if (a, b) == (at, end))
        term = replace(words[at], stands_for=logic | {kind for a, kind in also if a == at})
        if logic:
            text = "".join(word.text for word in words[at:end])
            term = replace(term, end=words[end - 1].end, text=text, stem="", logic=logic - {"idiom", "aside"})
        terms.append(term)
        at = end
    return terms


def _stock(words: list[Term]) -> Iterator[range]:
    """The characters of each stock clause. A clause runs to a mark, or to "that" if it only leads in."""
    marks = [at for at, word in enumerate(words) if word.closes or word.plain in ".!?"]
    for start, end in pairwise([-1, *marks, len(words)]):
        that = [at + 1 for at in range(start + 1, end) if words[at].plain == "that"]
        for clause in (words[start + 1 : last] for last in [end, *that[:1]]):
            cued = {at for a, b in _found(_DATA["stock"]["cues"], clause) for at in range(a, b)}
            if cued and all(at in cued or word.plain in _STOCK_WORDS for at, word in enumerate(clause)):
                # The word that ties the next clause on goes with it.
                tie = [
                    word
                    for word in words[end + 1 : end + 2]
                    if word.plain in _TIES and clause[-1] is words[end - 1]
                ]
                yield range(clause[0].start, (tie or clause)[-1].end + 1)
                break


def _found(phrases: str, words: list[Term]) -> Iterator[tuple[int, int]]:
    """Which of the words each match of a list of phrases covers."""
    line = " ".join(word.plain for word in words)
    for pattern in _patterns(phrases):
        for found in pattern.finditer(line):
            yield line.count(" ", 0, found.start()), line.count(" ", 0, found.end()) + 1


@cache
def _patterns(phrases: str) -> list[re.Pattern[str]]:
    parts = {name: re.sub(r"\n\s*", "", part) for name, part in _DATA["parts"].items()}
    whole = re.sub(r"\{([a-z]+)\}", lambda name: parts[name[1]], phrases)
    return [re.compile(rf"(?<![^ ])(?:{each})(?![^ ])") for each in re.split(r",\s+", whole) if each]


def words_of_logic(*, but: frozenset[str]) -> list[str]:
    """The single words that always carry logic, and of a kind other than those."""
    own = (re.split(r",\s+", each["words"]) for kind, each in _LOGIC.items() if kind not in but)
    return [word for words in own for word in words if word.isalpha()]
