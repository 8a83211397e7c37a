"""Learn a `Spelling` from a sample."""

import re
from collections import Counter
from collections.abc import Sequence

from penname.spelling.language import spread
from penname.spelling.model import Spelling
from penname.spelling.prose import CLIPPED_WORD
from penname.spelling.rules import Rule
from penname.spelling.typography import learn_typography


def learn_spelling(passages: Sequence[str], *, language: str, plain: Sequence[str]) -> Spelling:
    """Learn typography and, for English, clipped words."""
    passages = spread(passages, 300_000)
    typography = learn_typography(passages)
    if language != "en":
        return Spelling(typography=typography)
    counts = Counter(re.findall(CLIPPED_WORD, " ".join(passages).lower().replace("’", "'")))
    clipped = {"the": "th'", "and": "an'", "of": "o'"}
    pairs = {
        word: {form: counts[form] / (counts[form] + counts[word])}
        for word, form in clipped.items()
        if counts[form] > max(3, counts[word] / 10)
    }
    short, full = (sum(n for word, n in counts.items() if word.endswith(end)) for end in ("in'", "ing"))
    rules = (Rule("-ing", "-in'", short / (short + full)),) if short > max(5, full / 5) else ()
    return Spelling(pairs=pairs, carried=rules, typography=typography)
