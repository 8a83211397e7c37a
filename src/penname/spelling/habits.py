"""The spellings and typography of one voice, as data."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from penname.spelling.rules import Rule, apply_changes, apply_rules
from penname.spelling.typography import Typography


@dataclass(frozen=True)
class SpellingHabits:
    """Words are in lower case with straight apostrophes, except "I" and its contractions."""

    pairs: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # plain → written → rate
    carried: tuple[Rule, ...] = ()  # for words that `pairs` lacks
    kept: frozenset[str] = frozenset()  # words that the rules must leave alone
    ordinary: frozenset[str] = frozenset()  # words known not to be names, of those that may change
    ambiguous: frozenset[str] = frozenset()  # written forms with another reading too, such as "thin"
    unread: frozenset[str] = frozenset()  # written forms that mostly mean themselves, such as "me" for "my"
    typography: Typography = field(default_factory=Typography)

    def draw(self, word: str, chance: random.Random, *, rate: float, by_rule: bool) -> str | None:
        """The author's spelling of one use of a word, with every rate scaled; None leaves it as it is."""
        if word in self.pairs:
            draw = chance.random() / rate
            for written, share in self.pairs[word].items():
                draw -= share
                if draw < 0:
                    return written
        elif by_rule and word not in self.kept:
            changes = []
            for rule in self.carried:
                found = rule.letters in word and rule.changes(word)
                if found and chance.random() < rule.rate * rate:
                    changes += found
            if changes:
                return apply_changes(word, changes)
        return None

    def readings(self, *, without: frozenset[str]) -> dict[str, str]:
        """Written form → its commonest plain word."""
        readings = {written: plain for plain in reversed(list(self.pairs)) for written in self.pairs[plain]}
        for plain in sorted(self.ordinary - self.kept - self.pairs.keys()):
            written = apply_rules(plain, self.carried)
            if written not in self.ordinary:
                readings.setdefault(written, plain)
        if self.typography.capitals == "none":
            readings.setdefault("i", "I")
        return {written: plain for written, plain in readings.items() if written not in without}
