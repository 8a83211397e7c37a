"""Find the names, numbers and dates that a text in English gives, and tell which of them a reply lacks."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.numbers import Number, numbers
from penname.text.ordinary import plain_voice_uses
from penname.text.spans import Span

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_SHORT = "jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun"
CALENDAR = {name[:3]: name for name in f"{_MONTHS}|{_DAYS}".split("|")}
_MONTH = rf"(?:(?!may [a-z])(?i:{_MONTHS}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec))\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?(?![\w:%]|[.,]\d)"
_SOME_DAYS = rf"{_DAY}(?:(?: (?:to|and|or|till|until) (?:the )?| ?[-–] ?){_DAY})?"
_DATE = re.compile(
    rf"(?<![\w$£€:])(?:(?:{_SOME_DAYS} (?:of )?(?:may\b|{_MONTH})|{_MONTH}\.? {_SOME_DAYS})(?:,? \d{{4}}\b)?"
    rf"|\d{{4}}-\d\d-\d\d|(?!ma[yr])(?i:{_DAYS}|{_MONTHS})\b)"
)
_NO_DAY = re.compile(r"[- ](?:minute|hour|day|night|week(?:end)?|month|year|o['’]clock)s?\b(?! of [A-Z])")
_CAPITALISED = re.compile(r"(?<![\w'’-])[^\W\d_a-z]\w*+(?!['’]t\b)(?:(?:-|['’](?=[A-Z]))\w+)*")
_NO_NAME = re.compile(r"(?i:i|o|a|ok|mrs?|ms|dr|prof|[ap]m|ps|asap|fyi|btw|rsvp|tl|usd|eur|gbp)")


def stated_facts(text: str) -> list[str]:
    """Every name, number and date of a text, as it is written, once and in order."""
    return list(dict.fromkeys(text[start:end] for start, end in fact_spans(text)))


def fact_spans(text: str) -> list[Span]:
    found = [date.span() for date in _DATE.finditer(text)]
    rest = _DATE.sub(lambda date: "…" * len(date[0]), text)
    found += [(each.start, each.end) for each in numbers(rest) if not each.vague]
    found += _names(rest)
    return sorted(found)


def missing_facts(facts: Sequence[str], reply_text: str) -> list[str]:
    """Those that the reply lacks or alters. A number may be in words, and a name in any case or shortened."""
    reply = re.sub(r"(?i)\bhalf past (\w+)|\b(\w+)[- ]thirty\b", _half_past, reply_text)
    counted = list(numbers(reply))
    days = [each for each in counted if not each.unit and not _NO_DAY.match(reply, each.end)]
    words = set(_words(reply))
    if not re.search(
        r"May\b|MAY|(?:\d|\dth|\d[snr][td]|\b(?:of|in|until|by)) may\b|\bmay (?:the )?\d", reply
    ):
        words.discard("may")
    return [fact for fact in facts if not _is_kept(fact, words, days if _DATE.fullmatch(fact) else counted)]


def _is_kept(fact: str, words: Collection[str], counted: Sequence[Number]) -> bool:
    own = _words(fact)
    due = (
        []
        if fact[0].isupper() and not _DATE.fullmatch(fact) and not _is_number(fact)
        else list(numbers(fact))
    )
    if iso := re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])-(\d\d)", fact):
        named = _MONTHS.split("|")[int(iso[1]) - 1] in words
        due = due[2:] if named else due
    if not all(any(_is_same(number, each) for each in counted) for number in due):
        return False
    if due:
        return all(word in words for word in own if word in CALENDAR.values())
    # "Maria" will do for "Maria Lopez", but "new" will not for "New York".
    return all(word in words for word in own) or any(word in words and not _is_ordinary(word) for word in own)


def _is_number(fact: str) -> bool:
    return any(each.end - each.start == len(fact) for each in numbers(fact))


def _is_same(given: Number, written: Number) -> bool:
    return given.value == written.value and given.unit in ("", written.unit)


def _half_past(found: re.Match[str]) -> str:
    hour = next(numbers(found[1] or found[2]), None)
    return f"{found[0]} ({hour.value}:30)" if hour else found[0]


def _words(text: str) -> list[str]:
    """In lower case and without accents, with the names of days and months in full."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    words = re.findall(r"[^\W_]+", bare)
    short = {word for word in words if re.fullmatch(_SHORT, word.lower())}
    short -= {"sat", "sun", "wed", "mar"}
    return [CALENDAR[word.lower()[:3]] if word in short else word.casefold() for word in words]


def _names(text: str) -> Iterator[Span]:
    """Each run of capitalised words. Where any word would have a capital, an ordinary one does not count."""
    start = end = -2
    for found in _CAPITALISED.finditer(text):
        word, before = found[0], text[max(found.start() - 8, 0) : found.start()].rstrip(" ")
        opens = not before or before[-1] in ".!?:\n\"“‘'(-–—*•>…"
        if not word[0].isupper() or _NO_NAME.fullmatch(word):
            continue
        if re.search(r"\b(?:Mrs?|Ms|Dr|St|Prof)\.$", before):
            opens = False
        if (opens or word.isupper()) and _is_ordinary(word.lower().partition("-")[0]):
            continue
        if text[max(end, 0) : found.start()] != " " or end < 0:
            yield from [(start, end)] * (end > 0)
            start = found.start()
        end = found.end()
    yield from [(start, end)] * (end > 0)


def _is_ordinary(word: str) -> bool:
    """Whether a word in lower case is more likely everyday English than a name."""
    english = dictionary()
    if word in english.names:
        return word in GRAMMAR or (word in english.everyday and plain_voice_uses()[word] > 1)
    return bool(english.entry(word))
