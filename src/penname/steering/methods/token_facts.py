"""What compiling needs to know about one tokenizer, worked out once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from penname.steering.methods.topics import WordKinds, word_kinds
from penname.steering.ngrams import BREAK, Vocabulary
from penname.text.names import private_spans
from penname.text.plain_voice import Voice


class TokenFacts:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._voice: tuple[Voice, np.ndarray] | None = None

    @cached_property
    def kinds(self) -> WordKinds:
        return word_kinds(self.vocabulary)

    def voice_stream(self, voice: Voice) -> np.ndarray:
        if self._voice is None or self._voice[0] is not voice:
            self._voice = voice, self.without_private(self.paragraphs(voice.passages))
        return self._voice[1]

    def paragraphs(self, passages: Sequence[str]) -> np.ndarray:
        """Tokenize each passage between line breaks, so that how it opens and ends is counted too."""
        # A blank line is cut differently when text follows it, hence the letter that is dropped.
        return self.vocabulary.stream([f"\n{passage}\n\nA" for passage in passages], drop_last=True)

    def without_private(self, stream: np.ndarray) -> np.ndarray:
        """The stream with a BREAK for each token of a private span."""
        pieces = [*self.vocabulary.pieces, b"\0"]  # BREAK is -1, so it indexes the NUL
        characters = np.append(self._characters, 1)[stream]
        ends = np.cumsum(characters)
        text = b"".join(map(pieces.__getitem__, stream.tolist())).decode(errors="replace")
        spans = np.array(private_spans(text), dtype=np.int64).reshape(-1, 2)
        # The space before a span can be a token by itself.
        spans[:, 0] -= np.array([text[start - 1] == " " for start in spans[:, 0].tolist()], dtype=bool)
        first = ends.searchsorted(spans[:, 0], side="right")
        past = (ends - characters).searchsorted(spans[:, 1])
        depth = np.bincount(first, minlength=len(stream) + 1) - np.bincount(past, minlength=len(stream) + 1)
        return np.where(np.cumsum(depth)[: len(stream)] > 0, BREAK, stream)

    @cached_property
    def _characters(self) -> np.ndarray:
        """How many characters start in each token."""
        continuation = bytes(range(0x80, 0xC0))
        return np.array([len(piece.translate(None, continuation)) for piece in self.vocabulary.pieces])
