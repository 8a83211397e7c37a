"""Compare what a take claims with its brief's points, both ways, by the judge of entailment."""

import logging
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from penname.errors import PennameError
from penname.text.barring import Barred
from penname.text.dictionary import GRAMMAR
from penname.text.entailment import Judge, judge_for
from penname.text.facts import missing_facts, stated_facts
from penname.text.language import detect_language, is_english
from penname.text.letters import is_closing, is_greeting
from penname.text.names import name_spans
from penname.text.spans import Span
from penname.text.subjects import rarity
from penname.text.words import count_words, spelled_words
from penname.writer.brief import Brief

_FOLLOWS, _DOUBTED = 0.5, 0.15  # chances of entailment
_CONTRADICTED = 0.3
_COURTESY = 4  # words; a sentence of no more is let stand
_MOST_WORDS, _THEIR_WORDS = 200, 100  # that the judge can read at once
_LIGHT = 5.9  # Zipf scale: a commoner word is no substance
_SAID = 0.6  # the share of a point's words of substance by which it has surely been made
# Where a sentence can end and still be one.
_JOINT = re.compile(r"\s*[—–;]\s*|\s-\s|,? (?=(?:and|but|so|because|which|since|as|to) )")
_SOMEONE = re.compile(r"(?i)\b(?:s?he|him|his|her|my \w+)\b")
_LAST_MARK = re.compile(r"[.!?…]*\s*\Z")

log = logging.getLogger("penname")


class Claims(NamedTuple):
    cuts: dict[int, Span]  # by a sentence's place, the part of it that nobody gave and no point needs
    added: list[int]  # the sentences that still say what nobody gave
    unsaid: list[str]  # points


def compare(sentences: Sequence[str], brief: Brief, theirs: str) -> Claims:
    """Nothing is found in a text that is too long for the judge, or where it cannot be loaded."""
    text = "".join(sentences)
    points = " ".join(re.sub(r"(?<![.!?])\Z", ".", each[:1].upper() + each[1:]) for each in brief.points)
    judge = _judge("en" if is_english(text) else detect_language([text]))
    if not judge or max(count_words(text), count_words(points)) > _MOST_WORDS:
        return Claims({}, [], [])
    source = f'You wrote: "{" ".join(theirs.split()[:_THEIR_WORDS])}" ' * bool(theirs)
    source += f'I wrote to {brief.to or "you"}: "{points}"'

    def made(parts: Sequence[str]) -> set[str]:
        chances = judge.chances([(" ".join("".join(parts).split()), point) for point in brief.points])
        return {
            point for point, each in zip(brief.points, chances, strict=True) if each.entailment > _DOUBTED
        }

    kept, said, cuts, added = list(sentences), made(sentences), {}, []
    for at in reversed(range(len(sentences))):
        if not _has_stranger(sentences[at], brief) and _follows(sentences[at], source, judge, _DOUBTED):
            continue
        for start, end in _endings(sentences[at]):
            rest = sentences[at][:start] + sentences[at][end:]
            shorter = [*kept[:at], rest, *kept[at + 1 :]]
            sound = _follows(rest, source, judge, _FOLLOWS) if rest else len(kept) > 1
            if (
                sound
                and not _has_stranger(rest, brief)
                and _keeps_words(shorter, kept, brief)
                and made(shorter) >= said
            ):
                kept, cuts[at] = shorter, (start, end)
                break
        else:
            added.append(at)
    return Claims(cuts, added[::-1], [point for point in brief.points if point not in said])


def says_all(brief: Brief, text: str) -> bool:
    """Whether the text has surely made every point, by its words alone."""
    lost = missing_facts(stated_facts("; ".join(brief.points)), text)
    return not lost and all(_share_said(point, text) >= _SAID for point in brief.points)


@cache
def _judge(language: str) -> Judge | None:
    try:
        return judge_for(language)
    except PennameError as error:
        log.warning(f"Only a reply's names, numbers and dates are checked. {error}")
        return None


def _follows(sentence: str, source: str, judge: Judge, least: float) -> bool:
    """Clause by clause, since a false one slips by in a long sentence."""
    clauses = [each.strip() for each in sentence.split(";") if count_words(each) > _COURTESY]
    claims = [each for each in clauses if not (is_greeting(each) or is_closing(each))]
    chances = judge.chances([(source, each) for each in claims])
    return all(each.entailment > least and each.contradiction < _CONTRADICTED for each in chances)


def _has_stranger(sentence: str, brief: Brief) -> bool:
    """A "he" or "she" where the brief speaks of nobody else. The judge takes one for the notes' subject."""
    nobody = not _SOMEONE.search(brief.given) and not name_spans("; ".join(["so", *brief.points]))
    return nobody and bool(re.search(r"(?i)\bs?he\b", sentence))


def _endings(sentence: str) -> list[Span]:
    """What could be cut from a sentence, the least first: from each joint to its last mark, and then all."""
    last = len(_LAST_MARK.sub("", sentence, count=1))
    joints = [each.start() for each in _JOINT.finditer(sentence, 0, last)]
    joints = [at for at in joints if count_words(sentence[:at]) >= _COURTESY]
    return [*((at, last) for at in reversed(joints)), (0, len(sentence))]


def _keeps_words(shorter: Sequence[str], longer: Sequence[str], brief: Brief) -> bool:
    """Whether it has all of the brief's own words that the longer text has."""
    one, other = "".join(shorter), "".join(longer)
    facts = missing_facts(brief.facts, one) == missing_facts(brief.facts, other)
    return facts and all(_share_said(point, one) >= _share_said(point, other) for point in brief.points)


def _share_said(point: str, text: str) -> float:
    words = _substance(point) or [word for word in spelled_words(point) if word.lower() not in GRAMMAR]
    return sum(map(Barred(spelled_words(text)).occur_in, words)) / len(words) if words else 1


def _substance(text: str) -> list[str]:
    words = dict.fromkeys(word.lower() for word in spelled_words(text))
    return [word for word in words if word not in GRAMMAR and "'" not in word and rarity(word) < _LIGHT]
