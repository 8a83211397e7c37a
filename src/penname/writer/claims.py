"""Compare what a take claims with its brief's points, both ways: by their terms, and by the judge."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from penname.errors import PennameError
from penname.text.dictionary import dictionary
from penname.text.entailment import Judge, judge_for
from penname.text.facts import missing_facts
from penname.text.language import language_of
from penname.text.letters import is_closing, is_greeting
from penname.text.names import name_spans
from penname.text.numbers import numbers
from penname.text.spans import Span
from penname.text.subjects import rarity
from penname.text.terms import PAST, PRESENT, Term, kinds_in, read_terms, stems_after, stems_of
from penname.text.words import bare_words, count_words
from penname.writer.brief import Brief

_FOLLOWS, _SURE = 0.9, 0.8  # chances of entailment: of a sentence, and of a point in other words
_COURTESY = 4  # words; a sentence of no more is let stand
_MOST_WORDS, _THEIR_WORDS = 200, 100  # that the judge can read at once
_LIGHT = 5.9  # Zipf scale: a commoner word is no substance
_SAID = 0.6  # the share of a point's words of substance by which it has surely been made
# The kinds of logic that the judge lets go, and that no courtesy brings or takes.
_LIMITS = {"by_then", "before", "after", "until", "within", "at_least", "at_most", "over", "under", "about"}
BOUNDS = _LIMITS | {"only", "except", "almost"}  # these must not go,
_KEPT = BOUNDS | {"maybe", "likely", "again", "if", "question"}  # nor these, once a point has them
_NOT_NEW = _LIMITS | {"because", "seems", "maybe"}  # and these must not come
# Where a sentence can end and still be one.
_JOINT = re.compile(r"\s*[—–;]\s*|\s-\s|, (?=(?:and|but|so|which|since|as) )|,? (?=because )")
_LAST_MARK = re.compile(r"[.!?…]*\s*\Z")

log = logging.getLogger("penname")


def points_for(text: str, brief: Brief, theirs: str) -> "Points | None":
    """None if the text is too long for the judge, or that cannot be loaded."""
    judge = _judge(language := language_of(text))
    if not judge or max(count_words(text), count_words(*brief.points)) > _MOST_WORDS:
        return None
    return Points(brief, theirs, judge, language)


def says_all(brief: Brief, text: str) -> bool:
    """Whether the text has surely made every point, by its words alone."""
    stems = stems_of(text)
    due = (_substance(point, "en") for point in brief.points)
    return not missing_facts(brief.facts, text) and all(len(own & stems) >= _SAID * len(own) for own in due)


class Points:
    """A brief's points, as something to hold a text or a sentence against."""

    def __init__(self, brief: Brief, theirs: str, judge: Judge, language: str) -> None:
        self.brief, self._judge, self._language = brief, judge, language
        said = brief.said
        exchange = f'You wrote: "{" ".join(theirs.split()[:_THEIR_WORDS])}" ' * bool(theirs)
        exchange += f'I wrote to {brief.to or "you"}: "{said}"'
        # Their message explains a reply's "it", but can also make the judge doubt a point's very words.
        self._sources = [exchange, f"{brief.to}, " * bool(brief.to) + said]
        given = self._terms(f"{theirs}\n{brief.to}\n{said}")
        self._kinds = kinds_in(given)
        self._persons = {"", "I", "you", "they", *(each.person for each in given)}
        if name_spans("; ".join(["so", *brief.points])) or re.search(r"(?i)\bmy ", said):  # a third person
            self._persons |= {"he", "she"}
        own = self._terms(said)
        self._acts = any(each.plain in ("i", "we") for each in own)
        self._denials, self._days = self._denies(said), _numbers_after("the", own)
        self._points = {each: self._terms(each) for each in brief.points}
        self._reasons = any("because" in each.logic or each.plain == "so" for each in given)
        self._substance, self._stems = _substance(said, language), {term.stem for term in given}

    def made_in(self, text: str) -> set[str]:
        """A point that keeps its words is not put to the judge, since `bear_out` finds one that is turned."""
        terms, denies_enough = self._terms(text), self._denies(text) >= self._denials
        turned = _turned([*self._points.values()], terms)
        days = _numbers_after("the", terms) - self._days
        whole = [
            each
            for each, own in self._points.items()
            if _keeps_logic(own, terms) and not any(term.stem in turned for term in own)
            if not _numbers_after("at", own) & days
        ]
        sure = {each for each in whole if self._share(each, text) == 1 and denies_enough}
        open_points = [each for each in whole if each not in sure]
        chances = self._judge.chances([(" ".join(text.split()), each) for each in open_points])
        return sure | {each for each, chance in zip(open_points, chances, strict=True) if chance > _SURE}

    def places_in(self, sentences: list[str]) -> dict[int, list[str]]:
        """The points, by the sentence that has most of each. One that none has goes with the one before."""
        places, place = defaultdict(list), next((at for at, each in enumerate(sentences) if each.strip()), 0)
        for point in self.brief.points:
            order = [*range(place, len(sentences)), *range(place)]
            place = max(order, key=lambda at: self._share(point, sentences[at]))
            places[place].append(point)
        return places

    def words_in(self, text: str) -> tuple[set[str], list[str]]:
        """Which of their words the text has, and which facts it lacks."""
        return stems_of(text, self._language) & self._substance, missing_facts(self.brief.facts, text)

    def bear_out(self, sentence: str) -> bool:
        """Clause by clause, since a false one slips by in a long sentence."""
        # The judge takes a "he" or a "we" from nowhere for whoever the points are about.
        terms = self._terms(sentence)
        if any(term.person not in self._persons or term.logic & _NOT_NEW - self._kinds for term in terms):
            return False
        if (_promises(terms) and not self._acts) or (_concludes(terms) and not self._reasons):
            return False
        if any(_doubts(sentence, point) for point in self.brief.points):
            return False
        clauses = [each.strip() for each in sentence.split(";") if count_words(each) > _COURTESY]
        claims = [each for each in clauses if not (is_greeting(each) or is_closing(each))]
        return all(map(self._follows, claims))

    def endings(self, sentence: str) -> list[Span]:
        """What could be cut, the least first: from a joint or a point's last word on, and then all."""
        last = len(_LAST_MARK.sub("", sentence, count=1))
        places = {each.start() for each in _JOINT.finditer(sentence, 0, last)}
        terms = self._terms(sentence)
        for point in self.brief.points:
            ends = [each.end for each in terms if each.stem and [each.plain] == bare_words(point)[-1:]]
            places |= {end for end in ends if self._share(point, sentence[:end]) >= _SAID}
        places = {at for at in places if at < last and count_words(sentence[:at]) >= _COURTESY}
        return [*((at, last) for at in sorted(places, reverse=True)), (0, len(sentence))]

    def _follows(self, claim: str) -> bool:
        """The judge does not mind a thing from nowhere, as in "late for the party"."""
        if any(map(self._is_new_thing, self._terms(claim))):
            return False
        return any(self._judge.chances([(source, claim)])[0] > _FOLLOWS for source in self._sources)

    def _is_new_thing(self, term: Term) -> bool:
        """A rare noun is more often the author's word for something that was given."""
        word, english = term.plain, dictionary()
        return word in english.nouns and word in english.everyday and term.stem not in self._stems

    def _denies(self, text: str) -> int:
        return sum("not" in term.logic for term in self._terms(text))

    def _share(self, point: str, text: str) -> float:
        """How much of a point's substance the text has."""
        own = _substance(point, self._language)
        return len(own & stems_of(text, self._language)) / max(len(own), 1)

    def _terms(self, text: str) -> list[Term]:
        return list(read_terms(text, self._language))


@cache
def _judge(language: str) -> Judge | None:
    try:
        return judge_for(language)
    except PennameError as error:
        log.warning(f"Only a reply's names, numbers and dates are checked. {error}")
        return None


def loses(kinds: set[str], point: Iterable[Term], text: Iterable[Term]) -> bool:
    """Whether the point has one of these kinds of logic, and the text nothing that does for it."""
    there = kinds_in(text)
    return any(term.logic & kinds - there for term in point)


def _keeps_logic(point: list[Term], text: list[Term]) -> bool:
    """Whether the text has the point's limits and hedges, and has made no "was due" into "is due"."""
    lost = loses(_KEPT, point, text)
    was, now = (stems_after(PAST, terms) - stems_after(PRESENT, terms) for terms in (point, text))
    return not (lost or (was - now) & stems_after(PRESENT, text))


def _numbers_after(word: str, terms: list[Term]) -> set[str]:
    """By which "at 6" is told from "on the sixth"."""
    return {
        each.value for first, term in pairwise(terms) if first.plain == word for each in numbers(term.plain)
    }


def _turned(points: list[list[Term]], text: list[Term]) -> set[str]:
    """The words that the text gives to a person whom no point gives them to."""
    meant, said = [*map(_roles, points)], _roles(text)
    whose = {stem: set().union(*(each.get(stem, ()) for each in meant)) for stem in said}
    return {stem for stem, persons in whose.items() if persons and said[stem] - persons}


def _roles(terms: list[Term]) -> dict[str, set[str]]:
    """Who does or owns each word of substance, where a person stands just before it or it is an order."""
    roles, who = defaultdict(set), "you" * (terms[0].plain in ("please", "do") if terms else 0)
    for term in terms:
        if term.stem and who:
            roles[term.stem].add(who)
        who = term.person or ("" if term.stem or term.closes or term.plain in ("that", "and") else who)
    return roles


def _doubts(sentence: str, point: str) -> bool:
    """Whether it puts a question mark on what the user says of themselves, which the judge does not mind."""
    own, asks = bare_words(point), sentence.rstrip().endswith("?") and not point.endswith("?")
    return asks and bool(re.match(r"(?:I|We)\b", point)) and bare_words(sentence)[-len(own) :] == own


def _promises(terms: list[Term]) -> bool:
    return any(who.plain == "i" and verb.plain in ("will", "shall") for who, verb in pairwise(terms))


def _concludes(terms: list[Term]) -> bool:
    """Whether a "so" makes one clause the reason for the next, which the judge does not mind."""
    return any(mark.closes == "clause" and word.plain == "so" for mark, word in pairwise(terms))


def _substance(text: str, language: str) -> set[str]:
    words = [term for term in read_terms(text, language) if term.stem]
    return {term.stem for term in [each for each in words if rarity(each.plain) < _LIGHT] or words}
