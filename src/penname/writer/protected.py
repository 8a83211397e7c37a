"""Follow a take as it is written, to say when it is in code, data or a list's form, or in a speech."""

import re
from collections.abc import Sequence

from penname.engines.base import Region
from penname.steering.ngrams import Vocabulary
from penname.text.exact import ends_in_exact
from penname.text.quotations import ends_in_quotation
from penname.writer.brief import DATA, Brief
from penname.writer.claims import says_all

_BEFORE = 4000  # characters of a raw prompt are read
_SETTLED = 60  # characters, after which a line of prose does not turn into code by one more word
# A line with its next token: the opening of an item, a block or a table, or the end of a lead-in or an item.
_FORM = re.compile(rb"[ \t]*(?:\d\d?[.)]?|[-*+]|(?:``|[{\[|]).*|(?:.*:|(?:\d+[.)]|[-*+]) .*)\s*\n\s*)")


def opens_a_form(text: str) -> bool:
    """Whether a text has begun a list, a table, a block of code or data."""
    return bool(re.search(r"(?m)^[ \t]*(?:(?:1[.)]|[-*+]) |``|[{\[|])", text))


class Protected:
    """Called before each new token, with the reply's tokens and the one that the plain model would add.

    form: the plain model decides where a list or a block of code opens and where its lines end, and it writes
        the first line of data. It also ends the sentence in which a closed brief's last point is made.
    """

    def __init__(
        self, vocabulary: Vocabulary, before: str, brief: Brief, *, speech: bool, form: bool
    ) -> None:
        self._vocabulary, self._given, self._speech, self._form = vocabulary, brief.exact, speech, form
        self._brief = brief
        self._written, self._tokens = bytearray(before[-_BEFORE:].encode()), 0
        self._region: Region | None = None

    def __call__(self, tokens: Sequence[int], plain_choice: int) -> Region:
        new = b"".join(map(self._vocabulary.piece, tokens[self._tokens :]))
        self._written += new
        self._tokens = len(tokens)
        line = self._written[self._written.rfind(b"\n") + 1 :]
        if self._region is None or self._region is Region.EXACT or not self._goes_on(line, new):
            text = self._written.decode(errors="replace")
            if ends_in_exact(text, given=self._given):
                self._region = Region.EXACT
            else:
                self._region = Region.SPEECH if self._speech and ends_in_quotation(text) else Region.PROSE
        choice = self._vocabulary.piece(plain_choice)
        leads_in = self._brief.kind == DATA and b"\n" not in self._written
        if self._form and (leads_in or _FORM.fullmatch(line + choice) or self._is_done(choice)):
            return Region.EXACT
        return self._region

    def _is_done(self, choice: bytes) -> bool:
        ends = self._brief.closed and choice.strip() in (b".", b"?", b"!")
        return ends and says_all(self._brief, self._written.decode(errors="replace"))

    def _goes_on(self, line: bytearray, new: bytes) -> bool:
        """Whether `new` plainly changes nothing, which saves reading the text at most steps."""
        word = new.strip().rstrip(b",")
        return len(line) > _SETTLED and not self._given and (not word or (word.isalpha() and word.islower()))
