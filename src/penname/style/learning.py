"""Work out a style's settings from its sample."""

import logging
from collections.abc import Iterator, Sequence

from penname.errors import SampleError
from penname.spelling import Spelling, learn_spelling
from penname.style.file import Fields
from penname.text.language import detect_language
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words

MIN_WORDS = 50
ENOUGH_WORDS = 2000
MOST_CHARACTERS = 6_000_000  # about a million words: no more of a text is studied
_LONGEST_PIECE = 20_000  # characters

log = logging.getLogger("penname")


def learn_fields(passages: Sequence[str], source: str, spelling: bool) -> Fields:
    studied = studied_part(passages)
    _check_size(studied, source)
    language = detect_language(studied)
    learned = Spelling()
    if spelling:
        plain = shipped_voice().passages if language == "en" else ()
        learned = learn_spelling(studied, language=language, plain=plain)
    return {
        "passages": tuple(passages),
        "spelling": learned,
        "language": language,
        "against": None if language == "en" else (),
        "learns_spelling": spelling,
    }


def studied_part(passages: Sequence[str]) -> tuple[str, ...]:
    """All of a text, or about MOST_CHARACTERS of a larger one, taken evenly from start to end."""
    total = sum(map(len, passages))
    if total <= MOST_CHARACTERS:
        return tuple(passages)
    part, passed, taken = [], 0, 0
    for piece in _pieces(passages):
        if taken * total <= passed * MOST_CHARACTERS:
            part.append(piece)
            taken += len(piece)
        passed += len(piece)
    return tuple(part)


def _pieces(passages: Sequence[str]) -> Iterator[str]:
    """The passages, with a very long one cut at spaces."""
    for passage in passages:
        start = 0
        while len(passage) - start > _LONGEST_PIECE:
            end = passage.rfind(" ", start, start + _LONGEST_PIECE) + 1 or start + _LONGEST_PIECE
            yield passage[start:end].rstrip()
            start = end
        yield passage[start:]


def _check_size(passages: Sequence[str], source: str) -> None:
    words = count_words(*passages)
    if words < MIN_WORDS:
        raise SampleError(
            f"Cannot learn from {source}: it has {words} word{'s' * (words != 1)}, "
            f"and the least is {MIN_WORDS}. Add more text; {ENOUGH_WORDS:,} words or more work well."
        )
    if words < ENOUGH_WORDS:
        log.warning(
            f"The sample has only {words:,} words, so the style will be faint. {ENOUGH_WORDS:,} work well."
        )
