"""A spelling rule that carries over to words the author never wrote, such as -ing → -in'."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix

Change = tuple[int, int, str]  # replace word[start:end] with this text

_PATTERN = re.compile(r"([-*]?)((?:[^\W\d_]|')*)([-*]?)")
_VOWEL = re.compile("[aeiouy]")


@dataclass(frozen=True)
class Rule:
    """`old` becomes `new`, `rate` of the time.

    A leading "-" stands for at least a syllable, so "-ing" fits "going" but not "string". A trailing "-"
    stands for at least a letter, and "*" for anything or nothing. With no mark, the word begins or ends.
    """

    old: str
    new: str
    rate: float = 1.0

    def __post_init__(self) -> None:
        old, new = _PATTERN.fullmatch(self.old), _PATTERN.fullmatch(self.new)
        if not (old and new and old[2] and (old[1] or old[3]) and self.old != self.new):
            raise ValueError(f"{self.old!r} to {self.new!r} is not a rule like -ing to -in' or th- to d-")
        if (old[1], old[3]) != (new[1], new[3]):
            raise ValueError(f"{self.old!r} and {self.new!r} need the same - or * marks at their ends")

    def __str__(self) -> str:
        return f"{self.old} → {self.new} ({self.rate:.0%})"

    @cached_property
    def letters(self) -> str:
        return self.old.strip("-*")

    @cached_property
    def _edit(self) -> Change:
        """The part of `letters` that changes; the rest is only context."""
        old, new = self.letters, self.new.strip("-*")
        head = len(commonprefix([old, new]))
        tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
        return head, len(old) - tail, new[head : len(new) - tail]

    def changes(self, word: str) -> list[Change]:
        """What the rule would do to a lower-case word."""
        found = []
        at = word.find(self.letters)
        while at >= 0:
            if self._fits(word[:at], word[at + len(self.letters) :]):
                start, end, text = self._edit
                found.append((at + start, at + end, text))
            at = word.find(self.letters, at + len(self.letters))
        return found

    def _fits(self, before: str, after: str) -> bool:
        left, right = self.old[0], self.old[-1]
        if not (left == "*" or (_VOWEL.search(before) if left == "-" else not before)):
            return False
        return right == "*" or bool(after) == (right == "-")


def apply_changes(word: str, changes: Iterable[Change]) -> str:
    """Make the changes; of two that overlap, the first listed wins. A word never vanishes."""
    chosen: list[Change] = []
    for change in changes:
        start, end, _ = change
        if not any(start == other[0] or (start < other[1] and other[0] < end) for other in chosen):
            chosen.append(change)
    written = word
    for start, end, text in sorted(chosen, reverse=True):
        written = written[:start] + text + written[end:]
    return written if written.strip("'") else word


def apply_rules(word: str, rules: Iterable[Rule]) -> str:
    """The word with every rule applied, whatever its rate."""
    changes = [change for rule in rules if rule.letters in word for change in rule.changes(word)]
    return apply_changes(word, changes) if changes else word
