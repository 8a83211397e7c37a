"""What was learned about an author's spelling, and its stored form."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from penname.spelling.corrections import apply_corrections
from penname.spelling.prose import CLIPPED_WORD, opens_as_data, split_code
from penname.spelling.respeller import Respeller
from penname.spelling.rules import Rule, apply_rules
from penname.spelling.typography import Typography
from penname.spelling.undo import Undoer

_WRITTEN = re.compile(r"[\w'-]+(?: [\w'-]+)*")


@dataclass(frozen=True)
class Spelling:
    """An author's spellings and typography. `Spelling()` changes nothing.

    Words are in lower case with straight apostrophes, except "I" and its contractions.
    """

    pairs: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # plain → written → rate
    carried: tuple[Rule, ...] = ()  # for words that `pairs` lacks
    kept: frozenset[str] = frozenset()  # words that the rules must leave alone
    ordinary: frozenset[str] = frozenset()  # words known not to be names, of those that may change
    ambiguous: frozenset[str] = frozenset()  # written forms with another reading too, such as "thin"
    unread: frozenset[str] = frozenset()  # written forms that mostly mean themselves, such as "me" for "my"
    typography: Typography = field(default_factory=Typography)

    @property
    def words(self) -> dict[str, list[str]]:
        """{"the": ["th'"]}, commonest first."""
        return {plain: list(forms) for plain, forms in self.pairs.items()}

    @property
    def rules(self) -> list[str]:
        """The rules for unseen words, such as "-ing → -in' (96%)"."""
        return [str(rule) for rule in self.carried]

    def respell(self, text: str, *, seed: int = 0, rate: float = 1.0) -> str:
        """Write plain `text` as the author would. `rate` scales every rate; 0 changes nothing."""
        respeller = self.respeller(seed=seed, rate=rate)
        return "".join(written for _, written in respeller.feed(text) + respeller.finish())

    def respeller(self, *, seed: int = 0, rate: float = 1.0, before: str = "") -> Respeller:
        """`respell` for a stream. `before` is the text that precedes it, read only as context."""
        return Respeller(self, seed=seed, rate=rate, before=before)

    def to_plain(self, text: str, *, unambiguous: bool = False) -> str:
        """Put the author's text into plain spelling and typography; code stays as it is.

        With `unambiguous`, a word that has two readings stays too, and so does a reply that is JSON.
        """
        if unambiguous and opens_as_data(text):
            return text
        undo = self._undo_surely if unambiguous else self._undo
        parts: list[str] = []
        for part, is_code in split_code(text):
            if not is_code:
                lead = "-" if parts else ""  # what follows code does not open a sentence
                part = self.typography.plain_capitals(lead + undo(self.typography.plain_marks(part)))
                part = part[len(lead) :]
            parts.append(part)
        return "".join(parts)

    def corrected(self, text: str, *, source: str) -> Spelling:
        """A copy with a user's corrections applied. `source` names their file in errors."""
        return apply_corrections(self, text, source)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form. Pairs are rows, because their order matters and JSON keys may get sorted."""
        return {
            "pairs": [
                [plain, *form] for plain, forms in self.pairs.items() for form in map(list, forms.items())
            ],
            "rules": [[rule.old, rule.new, rule.rate] for rule in self.carried],
            "only": {rule.old: sorted(rule.only) for rule in self.carried if rule.only},
            "kept": sorted(self.kept),
            "ordinary": sorted(self.ordinary),
            "ambiguous": sorted(self.ambiguous),
            "unread": sorted(self.unread),
            "typography": asdict(self.typography),
        }

    @classmethod
    def from_dict(cls, data: Any) -> Spelling:
        """The inverse of `to_dict`. Raises ValueError if `data` is malformed."""
        try:
            pairs: dict[str, dict[str, float]] = {}
            for plain, written, rate in _rows(data["pairs"]):
                if not (re.fullmatch(CLIPPED_WORD, plain) and _WRITTEN.fullmatch(written)):
                    raise ValueError(f"{plain!r} to {written!r} is not a pair of words")
                pairs.setdefault(plain, {})[written] = rate
            only = dict(data.get("only", {}))
            return cls(
                pairs=pairs,
                carried=tuple(Rule(*row, _word_set(only.get(row[0], []))) for row in _rows(data["rules"])),
                kept=_word_set(data["kept"]),
                ordinary=_word_set(data["ordinary"]),
                ambiguous=_word_set(data["ambiguous"]),
                unread=_word_set(data["unread"]),
                typography=Typography(**data["typography"]),
            )
        except (AttributeError, KeyError, TypeError, IndexError) as error:
            raise ValueError(f"the spellings are malformed ({error!r})") from error

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies leave the caches behind."""
        return Spelling.from_dict, (self.to_dict(),)

    def __hash__(self) -> int:
        return hash((tuple(sorted(self.pairs)), self.carried, self.typography))

    @cached_property
    def _undo(self) -> Undoer:
        return Undoer(self._readings(without=self.unread), self.carried)

    @cached_property
    def _undo_surely(self) -> Undoer:
        return Undoer(self._readings(without=self.unread | self.ambiguous), self.carried)

    def _readings(self, *, without: frozenset[str]) -> dict[str, str]:
        """Written form → its commonest plain word."""
        readings = {written: plain for plain in reversed(list(self.pairs)) for written in self.pairs[plain]}
        for plain in sorted(self.ordinary - self.kept - self.pairs.keys()):
            written = apply_rules(plain, self.carried)
            if written not in self.ordinary:
                readings.setdefault(written, plain)
        if self.typography.capitals == "none":
            readings.setdefault("i", "I")
        return {written: plain for written, plain in readings.items() if written not in without}


def _rows(rows: Any) -> list[tuple[str, str, float]]:
    if not isinstance(rows, list):
        raise ValueError("pairs and rules must be lists")
    for old, new, rate in rows:
        if not (isinstance(old, str) and isinstance(new, str) and 0 <= rate <= 1):
            raise ValueError("a spelling needs two words and a rate from 0 to 1")
    return [(old, new, float(rate)) for old, new, rate in rows]


def _word_set(words: Any) -> frozenset[str]:
    if not (isinstance(words, list) and all(isinstance(word, str) and word for word in words)):
        raise ValueError("a word list holds something else")
    return frozenset(words)
