"""Prepare the two token streams that `Contrast` compares."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from penname.methods.private import private_spans
from penname.ngrams import BREAK, Vocabulary
from penname.style import Style
from penname.voice import Voice, plain_voice

_LISTED_WORDS = 30_000  # taken from a frequency list
_LISTED_SIZE = 1e6  # that list counts as a text of this many words


def paragraphs(passages: Sequence[str], vocabulary: Vocabulary) -> np.ndarray:
    """Tokenize each passage between line breaks, so that how it opens and when it ends are counted too."""
    # Tokenizers cut a blank line differently when text follows it, hence the letter that is dropped again.
    return vocabulary.stream([f"\n{passage}\n\nA" for passage in passages], drop_last=True)


def without_private(stream: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """The stream with a BREAK for each token of a name, a number or an address."""
    pieces = [*vocabulary.pieces, b"\0"]  # BREAK is -1, so it indexes the NUL
    characters = np.append(_characters(vocabulary), 1)[stream]
    ends = np.cumsum(characters)
    text = b"".join(map(pieces.__getitem__, stream.tolist())).decode(errors="replace")
    spans = np.array(private_spans(text), dtype=np.int64).reshape(-1, 2)
    spans[:, 0] -= [
        text[start - 1] == " " for start in spans[:, 0].tolist()
    ] or 0  # it can be a token by itself
    first = ends.searchsorted(spans[:, 0], side="right")
    past = (ends - characters).searchsorted(spans[:, 1])
    depth = np.bincount(first, minlength=len(stream) + 1) - np.bincount(past, minlength=len(stream) + 1)
    return np.where(np.cumsum(depth)[: len(stream)] > 0, BREAK, stream)


def comparison(style: Style, vocabulary: Vocabulary) -> np.ndarray | None:
    """The text that the style is compared with, or None if it is compared with word frequencies."""
    if style._against is None:
        return _voice_stream(plain_voice(), vocabulary)
    if not style._against:
        return None
    # The rest of a novel holds the character's own lines too, unless they are taken out.
    own = set(style.passages)
    others = [style._spelling.to_plain(text) for text in style._against if text not in own]
    return without_private(paragraphs(others or style._plain, vocabulary), vocabulary)


def listed_counts(language: str, own: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """Token counts for a large plain text of the language, from its word frequencies.

    The list has neither capitals nor punctuation, so all but lower-case words keep their `own` rate.
    """
    import wordfreq

    known = wordfreq.available_languages()
    frequencies = wordfreq.get_frequency_dict(language) if language in known else {}
    if not frequencies:
        return own
    words = [piece.decode(errors="replace") for piece in vocabulary.pieces]
    spaced = np.array([word[:1] == " " and word[1:2].isalpha() for word in words])
    lower = spaced & np.array([word.islower() for word in words])
    listed = [word for word in wordfreq.top_n_list(language, _LISTED_WORDS) if word[0].isalpha()]
    openers = [ids[0] for ids in vocabulary.encode([f" {word}" for word in listed])]
    weights = [frequencies[word] * _LISTED_SIZE for word in listed]
    counts = np.bincount(openers, weights=weights, minlength=vocabulary.size) * lower
    # Words that the sample capitalises, such as German nouns, are not ones that it avoids.
    capitals = [ids[0] for ids in vocabulary.encode([f" {word.capitalize()}" for word in listed])]
    lower[np.array(openers)[own[capitals] > own[openers]]] = False
    scale = counts[lower].sum() / max(own[lower].sum(), 1)
    return np.where(lower, counts, own * scale)


@lru_cache(maxsize=4)
def _voice_stream(voice: Voice, vocabulary: Vocabulary) -> np.ndarray:
    return without_private(paragraphs(voice.passages, vocabulary), vocabulary)


@lru_cache(maxsize=4)
def _characters(vocabulary: Vocabulary) -> np.ndarray:
    """How many characters start in each token."""
    continuation = bytes(range(0x80, 0xC0))
    return np.array([len(piece.translate(None, continuation)) for piece in vocabulary.pieces])
