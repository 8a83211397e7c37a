"""Work out a style's settings from its sample."""

import logging
import re
from collections.abc import Sequence

from penname.errors import SampleError
from penname.spelling import Spelling
from penname.style.file import Fields
from penname.text.language import detect_language
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words

MIN_WORDS = 50
ENOUGH_WORDS = 2000
MOST_CHARACTERS = 6_000_000  # about a million words: no more of a text is studied
_PIECE = re.compile(r"(?s).{1,20000}(?:\Z| )|.{20000}")  # a passage, or a part of a very long one

log = logging.getLogger("penname")


def learn_fields(passages: Sequence[str], source: str, spelling: bool) -> Fields:
    studied = studied_part(passages)
    _check_size(studied, source)
    language = detect_language(studied)
    learned = Spelling()
    if spelling:
        from penname.spelling.learning.learn import learn_spelling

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
    for piece in (piece.rstrip() for passage in passages for piece in _PIECE.findall(passage)):
        if taken * total <= passed * MOST_CHARACTERS:
            part.append(piece)
            taken += len(piece)
        passed += len(piece)
    return tuple(part)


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
