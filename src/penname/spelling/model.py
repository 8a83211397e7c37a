"""What was learned about an author's spelling, and its stored form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from penname.spelling.corrections import apply_corrections
from penname.spelling.habits import SpellingHabits
from penname.spelling.prose import opens_as_data
from penname.spelling.respeller import Respeller
from penname.spelling.rules import Rule
from penname.spelling.typography import Typography
from penname.spelling.undo import Undoer
from penname.text.exact import exact_spans
from penname.text.quotations import quoted_spans
from penname.text.spans import split_at
from penname.text.words import CLIPPED_WORD

_WRITTEN = re.compile(r"[\w'-]+(?: [\w'-]+)*")


@dataclass(frozen=True)
class Spelling(SpellingHabits):
    """An author's spellings and typography. `Spelling()` changes nothing."""

    speech: Spelling | None = None  # for what is inside quotation marks, where that is spelled another way

    @property
    def words(self) -> dict[str, list[str]]:
        """{"the": ["th'"]}, commonest first."""
        own = {plain: list(forms) for plain, forms in self.pairs.items()}
        return self.speech.words | own if self.speech else own

    @property
    def rules(self) -> list[str]:
        """The rules for unseen words, such as "-ing → -in' (96%)"."""
        spoken = self.speech.rules if self.speech else []
        return [*map(str, self.carried), *(f"{rule} in speech" for rule in spoken)]

    def respell(self, text: str, *, seed: int = 0, rate: float = 1.0) -> str:
        """Write plain `text` as the author would."""
        return "".join(written for _, written in self.respeller(seed=seed, rate=rate).finish(text))

    def respeller(
        self,
        *,
        seed: int = 0,
        rate: float = 1.0,
        before: str = "",
        given: Sequence[str] = (),
        speech: Spelling | None = None,
    ) -> Respeller:
        """`respell` for a stream.

        rate: scales every rate; 0 changes nothing.
        before: the text that precedes the stream, read only as context.
        given: strings that must come through unchanged.
        speech: the spelling for what is inside quotation marks, and for nothing else.
        """
        speaker = speech or self
        return Respeller(self, speaker.speech or speaker, seed=seed, rate=rate, before=before, given=given)

    def to_plain(self, text: str, *, unambiguous: bool = False) -> str:
        """Put the author's text into plain spelling and typography; what is exact stays as it is.

        With `unambiguous`, a word that has two readings stays too, and so does a reply that is JSON.
        """
        if (unambiguous and opens_as_data(text)) or self == _PLAIN:
            return text
        plain = self._plain_part(text, unambiguous)
        # Most passages of most authors have nothing to undo, and are spared the search.
        if plain == text or not (exact := exact_spans(text)):
            return plain
        parts: list[str] = []
        for part, is_exact in split_at(text, exact):
            lead = "- " if parts else ""  # what follows code does not open a sentence
            parts.append(part if is_exact else self._plain_part(lead + part, unambiguous)[len(lead) :])
        return "".join(parts)

    def _plain_part(self, text: str, unambiguous: bool) -> str:
        text = self.typography.plain_marks(text)
        parts = []
        for part, quoted in split_at(text, quoted_spans(text) if self.speech else ()):
            voice = self.speech if quoted and self.speech else self
            parts.append((voice._undo_surely if unambiguous else voice._undo)(part))  # noqa: SLF001
        return self.typography.plain_capitals("".join(parts))

    def corrected(self, text: str, *, source: str) -> Spelling:
        """A copy with a user's corrections applied. `source` names their file in errors."""
        if self.speech is None:
            return apply_corrections(self, text, source)
        only_spoken = _changed(self.speech) - _changed(self)
        narration = apply_corrections(self, text, source, skip=only_spoken)
        return replace(narration, speech=self.speech.corrected(text, source=source))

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
            "speech": self.speech and self.speech.to_dict(),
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
                speech=cls.from_dict(data["speech"] | {"speech": None}) if data.get("speech") else None,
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
        return Undoer(self.readings(without=self.unread), self.carried)

    @cached_property
    def _undo_surely(self) -> Undoer:
        return Undoer(self.readings(without=self.unread | self.ambiguous), self.carried)


_PLAIN = Spelling()


def _changed(spelling: Spelling) -> set[str]:
    return {*map(str.lower, spelling.pairs), *(rule.old for rule in spelling.carried)}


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
