"""Compare a take's words of substance with its brief's. It needs no model, and knows no synonyms."""

from collections.abc import Sequence

from penname.text.barring import Barred
from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.facts import missing_facts, stated_facts
from penname.text.letters import is_closing, is_greeting
from penname.text.subjects import rarity
from penname.text.words import spelled_words
from penname.writer.brief import Brief

_LIGHT = 5.9  # Zipf scale: a commoner word is no substance
_SAID = 0.6  # the share of a point's words of substance by which it has surely been said
_COURTESY = 4  # words; a sentence of no more is let stand
_NEW_NOUNS = 4  # make a sentence more than a turn of phrase, whatever else it says


def made_up(sentences: Sequence[str], brief: Brief) -> list[bool]:
    """For each sentence: it brings in several things, or it adds to a text that has said all its points."""
    given, points = Barred(spelled_words(brief.given)), Barred(_substance(" ".join(brief.points)))
    found = []
    for at, sentence in enumerate(sentences):
        new = [word for word in _substance(sentence) if not given.occur_in(word)]
        idle = len(spelled_words(sentence)) > _COURTESY and not points.occur_in(sentence)
        spare = idle and says_all(brief, "".join(sentences[:at]))
        framing = is_greeting(sentence.strip()) or is_closing(sentence.strip())
        found.append(not framing and (spare or len(dictionary().nouns.intersection(new)) >= _NEW_NOUNS))
    return found


def says_all(brief: Brief, text: str) -> bool:
    """Whether the text has surely made every point."""
    lost = missing_facts(stated_facts("; ".join(brief.points)), text)
    return not lost and all(_share_said(point, text) >= _SAID for point in brief.points)


def unsaid_points(brief: Brief, text: str) -> list[str]:
    """Those that name a thing, and of which no word is there."""
    things = [point for point in brief.points if dictionary().nouns.intersection(_substance(point))]
    return [point for point in things if not _share_said(point, text)]


def _share_said(point: str, text: str) -> float:
    words, said = _substance(point), Barred(spelled_words(text))
    words = words or [word for word in spelled_words(point) if word.lower() not in GRAMMAR]
    return sum(map(said.occur_in, words)) / len(words) if words else 1


def _substance(text: str) -> list[str]:
    words = dict.fromkeys(word.lower() for word in spelled_words(text))
    return [word for word in words if word not in GRAMMAR and "'" not in word and rarity(word) < _LIGHT]
