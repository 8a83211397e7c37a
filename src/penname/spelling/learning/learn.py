"""Learn a `Spelling` from a sample."""

from collections.abc import Sequence

from penname.spelling.model import Spelling
from penname.spelling.typography import learn_typography
from penname.text.words import spread

_READ = 100_000  # characters, which is plenty for typography


def learn_spelling(passages: Sequence[str], *, language: str, plain: Sequence[str]) -> Spelling:
    """Learn typography and, for English, spellings. `plain` is ordinary English, to show words in use."""
    typography = learn_typography(spread(passages, _READ))
    if language != "en":
        return Spelling(typography=typography)
    # Imported here, because using a learned spelling needs no frequency list.
    from penname.spelling.learning.search import search_english

    return search_english(passages, plain, typography)
