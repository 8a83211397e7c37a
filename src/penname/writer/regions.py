"""Follow a reply as it is written, to say when it is in a speech or in something that must be exact."""

from collections.abc import Sequence

from penname.engines.base import Region
from penname.steering.ngrams import Vocabulary
from penname.text.exact import ends_in_exact
from penname.text.quotations import ends_in_quotation

_BEFORE = 4000  # characters of a raw prompt are read
_SETTLED = 60  # characters, after which a line of prose does not turn into code by one more word


class Regions:
    """Called with the reply's tokens before each new one."""

    def __init__(self, vocabulary: Vocabulary, *, before: str, given: Sequence[str], speech: bool) -> None:
        self._vocabulary, self._given, self._speech = vocabulary, given, speech
        self._written, self._tokens = bytearray(before[-_BEFORE:].encode()), 0
        self._region: Region | None = None

    def __call__(self, tokens: Sequence[int]) -> Region:
        new = b"".join(map(self._vocabulary.piece, tokens[self._tokens :]))
        self._written += new
        self._tokens = len(tokens)
        if self._region is None or self._region is Region.EXACT or not self._goes_on(new):
            text = self._written.decode(errors="replace")
            if ends_in_exact(text, given=self._given):
                self._region = Region.EXACT
            else:
                self._region = Region.SPEECH if self._speech and ends_in_quotation(text) else Region.PROSE
        return self._region

    def _goes_on(self, new: bytes) -> bool:
        """Whether `new` plainly changes nothing, which saves reading the text at most steps."""
        word = new.strip().rstrip(b",")
        settled = len(self._written) - self._written.rfind(b"\n") > _SETTLED
        return settled and not self._given and (not word or (word.isalpha() and word.islower()))
