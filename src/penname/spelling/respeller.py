"""Respell a text as it arrives, with the same result however it is cut up."""

import random
import re
from collections.abc import Sequence

from penname.spelling.habits import SpellingHabits
from penname.spelling.prose import FIRST_PERSON, TECHNICAL, capitalised, opens_as_data
from penname.spelling.typography import Typography
from penname.text.exact import exact_spans, settled_length
from penname.text.quotations import quoted_spans
from penname.text.sentences import TITLES
from penname.text.spans import covered
from penname.text.words import UNSPACED, WORD

Piece = tuple[str, str]  # (plain, written)

# The spaces before a chunk, and the chunk: all up to the next break, or one break.
_CHUNK = re.compile(rf"([ \t]*)([^\s{UNSPACED}]+|[^ \t]|\Z)")
_BREAK = re.compile(rf"[\s{UNSPACED}]")
_RUN = re.compile(r'["“”—]|[^"“”—]+')
_TOKEN = re.compile(rf"({WORD})|-{{2,}}|.")
_ABBREVIATION = re.compile(rf"\W*(?:{'|'.join(TITLES)}|[A-HJ-Z]|(?:\w\.)+\w)\.")
_SPACED_DASHES = ("—", "–", "--", "-")
_BEFORE_OPENING_QUOTE = "([—-*_\"“'‘"
_CONTEXT = 20_000  # characters of `before` that are read


class Respeller:
    """Follows one text. `feed` and `finish` return (plain, written) pieces; a changed word is its own piece.

    A word or two are held back, and more where they may turn out to be code. `speech` spells what is inside
    quotation marks; the marks themselves, like all typography but capitals, are the narration's.
    """

    def __init__(
        self,
        narration: SpellingHabits,
        speech: SpellingHabits,
        *,
        seed: int,
        rate: float,
        before: str,
        given: Sequence[str],
    ) -> None:
        self._voices = narration, speech
        self._voice = narration
        self._rate, self._given = rate, given
        self._random = random.Random(int(seed))
        # One draw for the whole text, since half of a pair of quote marks would be a mistake.
        self._typeset = self._random.random() < rate
        self._marks = narration.typography if self._typeset else Typography()
        self._active = rate > 0 and any(
            voice.pairs or voice.carried or (self._typeset and voice.typography != Typography())
            for voice in self._voices
        )
        self._text, self._done = "", 0  # the paragraph so far, and how much of it has been returned
        self._exact = self._quoted = bytearray()  # for each of its characters
        self._pieces: list[Piece] = []
        self._names: set[str] = set()
        self._opening = True  # the next word starts a sentence
        self._after_name = self._after_dash = self._in_quote = self._begun = False
        self._previous = "\n"
        self._glued = False  # the first chunk goes on with a word or an address that `before` began
        if self._active and before:
            self._text = before[-_CONTEXT:]
            self._read(len(self._text))
            self._after_dash = False
            self._glued = before[-1].isalnum() or (
                not before[-1].isspace() and bool(TECHNICAL.search(self._previous))
            )

    def feed(self, text: str) -> list[Piece]:
        self._take(text)
        if not self._active:
            return self.finish()
        if not _BREAK.search(text):
            return []
        return self._read(settled_length(self._text, given=self._given), whole=False)

    def finish(self, text: str = "") -> list[Piece]:
        """Take the last `text`, and return all that is left."""
        self._take(text)
        if self._active:
            return self._read(len(self._text))
        rest, self._text, self._done = self._text[self._done :], "", 0
        return [(rest, rest)] if rest else []

    def _take(self, text: str) -> None:
        if self._active and not self._begun and text.strip():
            self._begun = True
            self._active = not opens_as_data(text)
        self._text += text

    def _read(self, end: int, *, whole: bool = True) -> list[Piece]:
        """Respell the chunks that end by `end`. Unless the text is `whole`, its last may still grow."""
        text, self._pieces = self._text, []
        if end <= self._done:
            return []
        self._exact = covered(len(text), exact_spans(text, given=self._given))
        apart = self._voices[0] is not self._voices[1]
        self._quoted = covered(len(text), quoted_spans(text, unfinished=True) if apart else ())
        for found in _CHUNK.finditer(text, self._done):
            growing = not whole and found.end() == len(text) and not _BREAK.match(found[2])
            if found.end() > end or growing or not found[0]:
                break
            self._chunk(found[1], found[2], found.start(2))
            self._done = found.end()
        # A blank line outside all that is exact leaves nothing open, so what precedes it can be forgotten.
        blank = text.rfind("\n\n", 0, self._done)
        if blank > 0 and not any(self._exact[blank : blank + 2]):
            self._text, self._done = text[blank:], self._done - blank
        return self._pieces

    def _emit(self, plain: str, written: str) -> None:
        if plain:
            self._pieces.append((plain, written))

    def _chunk(self, space: str, chunk: str, at: int) -> None:
        glued, self._glued = self._glued and not space, False
        after_dash, self._after_dash = self._after_dash, False
        code = all(self._exact[at : at + len(chunk)])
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
                self._emit(chunk, self._word(chunk, at))
            else:
                self._mixed(chunk, at)
        self._previous = chunk

    def _is_spaced_dash(self, space: str, chunk: str) -> bool:
        if not (self._marks.dash and space and chunk in _SPACED_DASHES):
            return False
        # Not a bullet, a range of numbers, or the minus in "x - y".
        last = self._previous.rstrip(",.!?\"”')*")
        return last[-1:].isalpha() and (len(last) > 1 or chunk == "—")

    def _mixed(self, chunk: str, at: int) -> None:
        """A chunk with punctuation or digits in it."""
        for run in _RUN.finditer(chunk):
            if TECHNICAL.search(run[0]):
                self._emit(run[0], run[0])
                self._opening = run[0].endswith((".", "!", "?", ":", "#"))
                self._after_name = False
                continue
            for token in _TOKEN.finditer(chunk, run.start(), run.end()):
                before, after = chunk[: token.start()][-1:], chunk[token.end() : token.end() + 1]
                if any(self._exact[at + token.start() : at + token.end()]):
                    self._emit(token[0], token[0])
                    self._opening = False
                elif token[1]:
                    self._emit(
                        token[0], self._word(token[0], at + token.start(), clipped=after in ("'", "’"))
                    )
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

    def _word(self, word: str, at: int, *, clipped: bool = False) -> str:
        self._voice = self._voices[self._quoted[at]]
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
        if self._capitals == "none" and word[1:] == word[1:].lower():  # "PATH" and "myList" stay
            written = written.lower()
        if self._marks.apostrophe:
            written = written.replace("’", "'").replace("'", self._marks.apostrophe)
        return written

    def _opener(self, word: str, key: str, clipped: bool) -> str:
        """A sentence's first word may be a name, so rules touch it only if it is known to be ordinary."""
        ordinary = key in self._voice.ordinary
        written = None if clipped else self._choose(key, by_rule=ordinary)
        if self._capitals == "names" and (ordinary or key in self._voice.pairs):
            return written or word.lower()
        return capitalised(written) if written else word

    def _first_person(self, key: str, opening: bool) -> str | None:
        written = self._choose(FIRST_PERSON[key], by_rule=False)
        if written and opening and written[0] != "i" and self._capitals == "usual":
            return capitalised(written)
        return written

    def _choose(self, key: str, *, by_rule: bool) -> str | None:
        return self._voice.draw(key, self._random, rate=self._rate, by_rule=by_rule)

    @property
    def _capitals(self) -> str:
        return self._voice.typography.capitals if self._typeset else "usual"
