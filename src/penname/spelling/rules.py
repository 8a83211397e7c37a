"""A spelling rule that carries over to words the author never wrote, such as -ing → -in'."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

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
    only: frozenset[str] = frozenset()  # if not empty, the rule holds for just these words

    def __post_init__(self) -> None:
        old = _PATTERN.fullmatch(self.old)
        if not (
            old and old[2] and (old[1] or old[3]) and _PATTERN.fullmatch(self.new) and self.old != self.new
        ):
            raise ValueError(f"{self.old!r} to {self.new!r} is not a rule like -ing to -in' or th- to d-")
        if self.new != old[1] + self.new.strip("-*") + old[3]:
            raise ValueError(f"{self.old!r} and {self.new!r} need the same - or * marks at their ends")

    def __str__(self) -> str:
        scope = f", in {len(self.only)} known word{'s' * (len(self.only) > 1)}" if self.only else ""
        return f"{self.old} → {self.new} ({self.rate:.0%}{scope})"

    @cached_property
    def letters(self) -> str:
        return self.old.strip("-*")

    @cached_property
    def _edit(self) -> Change:
        """The part of `letters` that changes; the rest is only context."""
        return difference(self.letters, self.new.strip("-*"))

    @cached_property
    def _clips_ending(self) -> bool:
        """As "-ing*" to "-in'*" does. It holds for "evenings", and never inside "nightingale"."""
        return self.letters.endswith("ng") and self.new.rstrip("*'").endswith("n")

    def changes(self, word: str) -> list[Change]:
        """What the rule would do to a lower-case word."""
        if self.only and word not in self.only:
            return []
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
        if right == "*" and self._clips_ending:
            return after in ("", "s")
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


def difference(old: str, new: str) -> Change:
    """All that differs, as one change: "tio" to "shu" in "nashun"."""
    head = len(shared_start(old, new))
    tail = len(shared_start(old[head:][::-1], new[head:][::-1]))
    return head, len(old) - tail, new[head : len(new) - tail]


def shared_start(first: str, second: str) -> str:
    size = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), len(second))
    return first[:size]
