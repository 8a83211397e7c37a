"""Apply a user's corrections: lines such as `the -> th' 80%`, `-ing -> -in'` and `string -> string`."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

from penname.errors import SettingError
from penname.spelling.habits import SpellingHabits
from penname.spelling.prose import FIRST_PERSON
from penname.spelling.rules import Rule
from penname.text.words import WORD

Habits = TypeVar("Habits", bound=SpellingHabits)

_LINE = re.compile(r"(\S+?)\s*(?:->|→|=>|=|:|\s)\s*([^\s>=]+)(?:\s+\(?([-+]?[\d.]+)\s*(%?)\)?)?")
_WRITTEN = re.compile(r"[\w'-]*[^\W\d_][\w'-]*|\d+")
_LONGEST_LINE = 200
_COMMON_WORD = 1e-5  # a frequency
_RIVAL_SHARE = 0.3  # of the plain word's frequency
_HELP = "Write a line like `the -> th'`, `the -> th' 80%`, `-ing -> -in'`, or `the -> the` to remove one."


def apply_corrections(spelling: Habits, text: str, source: str, *, skip: Collection[str] = ()) -> Habits:
    """Lines about the words and rules in `skip` are passed over."""
    named: dict[str, dict[str, float]] = {}
    dropped: set[str] = set()
    new_rules: list[Rule] = []
    for number, raw in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        line = raw.partition("#")[0].strip().replace("’", "'").replace("‘", "'")
        if not line:
            continue
        try:
            plain, written, rate = _parse(line)
            if plain in skip:
                continue
            if plain[0] in "-*" or plain[-1] in "-*":
                dropped.add(plain)
                if written != plain and rate > 0:
                    new_rules.append(Rule(plain, written.lower(), rate))
            else:
                _add_pair(named, plain, written, rate)
        except ValueError as error:
            raise SettingError(f"Cannot use {source}, line {number}: {error}. {_HELP}") from error
    # The user's pairs go first, so that they also win when a written form is read back.
    pairs = named | {plain: dict(forms) for plain, forms in spelling.pairs.items() if plain not in named}
    removed = {plain for plain, forms in named.items() if not forms}
    return replace(
        spelling,
        pairs={plain: forms for plain, forms in pairs.items() if forms},
        carried=(*new_rules, *(rule for rule in spelling.carried if rule.old not in dropped)),
        kept=spelling.kept | removed,
        unread=spelling.unread | _words_of_their_own(named, spelling),
    )


def merge_corrections(earlier: str, later: str) -> str:
    """Two sound files as one. What the later says of a word replaces what the earlier said."""

    def word(raw: str) -> str | None:
        found = _LINE.fullmatch(raw.partition("#")[0].strip().replace("’", "'").replace("‘", "'"))
        return found[1].lower() if found else None

    replaced = set(map(word, later.splitlines()))
    kept = [line for line in earlier.splitlines() if word(line) and word(line) not in replaced]
    return "\n".join([*kept, later])


def _words_of_their_own(named: dict[str, dict[str, float]], spelling: SpellingHabits) -> set[str]:
    """The new spellings that mostly mean themselves: after `my -> me`, "tell me" is still not "tell my"."""
    learned = {form for forms in spelling.pairs.values() for form in forms}
    added = [(plain, form) for plain, forms in named.items() for form in forms if form not in learned]
    if not added:
        return set()
    from wordfreq import word_frequency

    return {
        form
        for plain, form in added
        if form.isalpha()
        and form != plain.lower()
        and word_frequency(form, "en") > max(_COMMON_WORD, _RIVAL_SHARE * word_frequency(plain, "en"))
    }


def _parse(line: str) -> tuple[str, str, float]:
    found = _LINE.fullmatch(line) if len(line) <= _LONGEST_LINE else None
    if not found:
        raise ValueError(f"{line[:40]!r} is not a word, an arrow and its spelling")
    plain, written, number, percent = found.groups()
    try:
        rate = float(number or 1) / (100 if percent else 1)
    except ValueError:
        rate = -1
    if not 0 <= rate <= 1:
        raise ValueError(f"the rate {number}{percent} is not from 0 to 1, or from 0% to 100%")
    return plain.lower(), written, rate


def _add_pair(named: dict[str, dict[str, float]], plain: str, written: str, rate: float) -> None:
    """The lines about a word replace all that was learned about it."""
    if not (re.fullmatch(WORD, plain) and _WRITTEN.fullmatch(written)):
        raise ValueError(f"{plain!r} and {written!r} must each be one word")
    if plain in FIRST_PERSON:
        plain = FIRST_PERSON[plain]
    else:
        written = written.lower()
    forms = named.setdefault(plain, {})
    forms[written] = rate
    if written == plain or rate == 0:
        del forms[written]
    if sum(forms.values()) > 1.001:
        raise ValueError(f"the rates for {plain!r} add up to more than 100%")
