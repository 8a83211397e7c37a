"""Respell a text as it arrives, with the same result however it is cut up."""

from __future__ import annotations

import random
import re
from typing import TYPE_CHECKING

from penname.spelling.prose import (
    BREAK,
    CHUNK,
    FIRST_PERSON,
    TECHNICAL,
    TITLES,
    WORD,
    CodeTracker,
    capitalised,
    opens_as_data,
)
from penname.spelling.rules import apply_changes
from penname.spelling.typography import Typography

if TYPE_CHECKING:
    from penname.spelling.model import Spelling

Piece = tuple[str, str]  # (plain, written)

_RUN = re.compile(r'["“”—]|[^"“”—]+')
_TOKEN = re.compile(rf"({WORD})|-{{2,}}|.")
_ABBREVIATION = re.compile(rf"\W*(?:{'|'.join(TITLES)}|[A-HJ-Z]|(?:\w\.)+\w)\.")
_SPACED_DASHES = ("—", "–", "--", "-")
_BEFORE_OPENING_QUOTE = "([—-*_\"“'‘"
_CONTEXT = 20_000  # characters of `before` that are read


class Respeller:
    """Follows one text. `feed` and `finish` return (plain, written) pieces; a changed word is its own piece.

    Only the last, unfinished word is held back, with the spaces before it.
    """

    def __init__(self, spelling: Spelling, *, seed: int, rate: float, before: str) -> None:
        self._spelling = spelling
        self._rate = rate
        self._random = random.Random(int(seed))
        # One draw for the whole text, since half of a pair of quote marks would be a mistake.
        self._marks = spelling.typography if self._random.random() < rate else Typography()
        self._active = rate > 0 and bool(spelling.pairs or spelling.carried or self._marks != Typography())
        self._code = CodeTracker()
        self._held = ""
        self._pieces: list[Piece] = []
        self._names: set[str] = set()
        self._opening = True  # the next word starts a sentence
        self._after_name = self._after_dash = self._in_quote = self._begun = False
        self._previous = "\n"
        self._glued = False  # the first chunk goes on with a word or an address that `before` began
        if self._active and before:
            self._read(before[-_CONTEXT:])
            self._after_dash = False
            self._glued = before[-1].isalnum() or (
                not before[-1].isspace() and bool(TECHNICAL.search(self._previous))
            )

    def feed(self, text: str) -> list[Piece]:
        if self._active and not self._begun and text.strip():
            self._begun = True
            self._active = not opens_as_data(text)
        self._held += text
        if not self._active:
            return self.finish()
        if not BREAK.search(text):
            return []
        whole = self._held
        tail = BREAK.search(whole[::-1])
        ready = whole[: len(whole) - tail.start()].rstrip(" \t") if tail else ""
        self._held = whole[len(ready) :]
        return self._read(ready)

    def finish(self) -> list[Piece]:
        rest, self._held = self._held, ""
        if self._active:
            return self._read(rest)
        return [(rest, rest)] if rest else []

    def _read(self, text: str) -> list[Piece]:
        self._pieces = []
        for space, chunk in CHUNK.findall(text):
            if space or chunk:
                self._chunk(space, chunk)
        return self._pieces

    def _emit(self, plain: str, written: str) -> None:
        if plain:
            self._pieces.append((plain, written))

    def _chunk(self, space: str, chunk: str) -> None:
        glued, self._glued = self._glued and not space, False
        after_dash, self._after_dash = self._after_dash, False
        code = self._code.is_code(space, chunk)
        if not chunk or (chunk.isspace() and chunk != "\n"):
            self._emit(space + chunk, space + chunk)
        elif code or glued or chunk == "\n":
            self._emit(space + chunk, space + chunk)
            self._opening = chunk in ("\n", "``") or chunk.endswith((".", "!", "?"))
            self._after_name = False
        elif self._is_spaced_dash(space, chunk):
            self._emit(space + chunk, self._marks.dash.rstrip())
            self._after_dash = True
        else:
            self._emit(space, "" if after_dash and not self._marks.dash.endswith(" ") else space)
            if chunk.isalpha():
                self._emit(chunk, self._word(chunk))
            else:
                self._mixed(chunk)
        self._previous = chunk

    def _is_spaced_dash(self, space: str, chunk: str) -> bool:
        if not (self._marks.dash and space and chunk in _SPACED_DASHES):
            return False
        # Not a bullet, a range of numbers, or the minus in "x - y".
        last = self._previous.rstrip(",.!?\"”')*")
        return last[-1:].isalpha() and (len(last) > 1 or chunk == "—")

    def _mixed(self, chunk: str) -> None:
        """A chunk with punctuation or digits in it."""
        for run in _RUN.finditer(chunk):
            if TECHNICAL.search(run[0]):
                self._emit(run[0], run[0])
                self._opening = run[0].endswith((".", "!", "?", ":", "#"))
                self._after_name = False
                continue
            for token in _TOKEN.finditer(chunk, run.start(), run.end()):
                before, after = chunk[: token.start()][-1:], chunk[token.end() : token.end() + 1]
                if token[1]:
                    self._emit(token[0], self._word(token[0], clipped=after in ("'", "’")))
                else:
                    self._emit(token[0], self._mark(token[0], before, after))
        if chunk[-1] == "." and _ABBREVIATION.fullmatch(chunk):
            self._opening = False

    def _mark(self, mark: str, before: str, after: str) -> str:
        self._after_name = False
        if mark in ".!?:":
            self._opening = True
        elif mark in ",;":
            self._opening = False
        elif mark in '"“”':
            return self._double_quote(mark, before, after)
        elif mark in "'‘’":
            opens = mark != "’" and before in _BEFORE_OPENING_QUOTE and after.isalpha()
            self._opening = self._opening or opens
            if self._marks.apostrophe == "’":
                return "‘" if opens else "’"
            return self._marks.apostrophe or mark
        elif mark in ("—", "--") and self._marks.dash and before:
            return self._marks.dash if after.isalpha() else self._marks.dash.strip()
        return mark

    def _double_quote(self, mark: str, before: str, after: str) -> str:
        if before.isdigit() and not self._in_quote:  # inches
            return mark
        if before or after:
            self._in_quote = before in _BEFORE_OPENING_QUOTE and after not in ",;:!?)*"
        else:
            self._in_quote = not self._in_quote
        self._opening = self._opening or self._in_quote
        if not self._marks.quotes or (mark != '"' and self._marks.quotes == "“”"):
            return mark
        return self._marks.quotes[0 if self._in_quote else 1]

    def _word(self, word: str, *, clipped: bool = False) -> str:
        opening, after_name = self._opening, self._after_name
        self._opening = self._after_name = False
        key = word.lower().replace("’", "'")
        if word.islower():
            written = word if clipped else self._choose(key, by_rule=True) or word
        elif key in FIRST_PERSON:
            # After a name, as in "Elizabeth I", it may be a numeral.
            written = word if after_name and key == "i" else self._first_person(key, opening) or word
        elif opening and word == word.capitalize() and word not in self._names:
            written = self._opener(word, key, clipped)
        else:
            written = word
            self._after_name = True
            if len(word) > 4:  # shorter ones are mostly the "The" and "With" of titles
                self._names.add(word)
        if self._marks.capitals == "none":
            written = written.lower()
        if self._marks.apostrophe:
            written = written.replace("’", "'").replace("'", self._marks.apostrophe)
        return written

    def _opener(self, word: str, key: str, clipped: bool) -> str:
        """A sentence's first word may be a name, so rules touch it only if it is known to be ordinary."""
        ordinary = key in self._spelling.ordinary
        written = None if clipped else self._choose(key, by_rule=ordinary)
        if self._marks.capitals == "names" and (ordinary or key in self._spelling.pairs):
            return written or word.lower()
        return capitalised(written) if written else word

    def _first_person(self, key: str, opening: bool) -> str | None:
        written = self._choose(FIRST_PERSON[key], by_rule=False)
        if written and opening and written[0] != "i" and self._marks.capitals == "usual":
            return capitalised(written)
        return written

    def _choose(self, key: str, *, by_rule: bool) -> str | None:
        """Draw the author's spelling of a word; None leaves it as it is."""
        spelling = self._spelling
        if key in spelling.pairs:
            draw = self._random.random() / self._rate
            for written, rate in spelling.pairs[key].items():
                draw -= rate
                if draw < 0:
                    return written
        elif by_rule and key not in spelling.kept:
            changes = []
            for rule in spelling.carried:
                found = rule.letters in key and rule.changes(key)
                if found and self._random.random() < rule.rate * self._rate:
                    changes += found
            if changes:
                return apply_changes(key, changes)
        return None
