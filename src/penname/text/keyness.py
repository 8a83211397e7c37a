"""How much more one text uses a word than another does."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from penname.text.dictionary import dictionary
from penname.text.names import private_spans
from penname.text.plain_voice import shipped_voice
from penname.text.spans import split_at
from penname.text.words import ENOUGH_CHARACTERS, spread, words_and_marks

_LEAST_RATIO = 2.0
_LEAST_EVIDENCE = 6.6  # log-likelihood ratio: chance gives this much one time in a hundred
_HABITS = 20


def ratio(uses: float, size: float, other_uses: float, other_size: float) -> float:
    """One rate over the other, as `Contrast` does it: scale both counts to the smaller text, and add one."""
    smaller = min(size, other_size)
    return (uses * smaller / size + 1) / (other_uses * smaller / other_size + 1)


def keyness(uses: float, size: float, other_uses: float, other_size: float) -> float:
    """How well a word marks the first text; 0 for a gap that is small or may be chance."""
    if not other_size:
        return math.sqrt(uses)
    times, pooled = ratio(uses, size, other_uses, other_size), (uses + other_uses) / (size + other_size)
    sides = ((uses, size), (other_uses, other_size))
    evidence = 2 * sum(n * math.log(n / (pooled * total)) for n, total in sides if n)  # Dunning's
    # By evidence alone the commonest words would win, and by ratio alone the sample's subject.
    return math.sqrt(uses) * math.log(times) if times >= _LEAST_RATIO and evidence >= _LEAST_EVIDENCE else 0


@lru_cache(maxsize=1)
def commonest_habits(passages: Sequence[str]) -> list[str]:
    """The words that most set `passages` apart from the plain voice, other than names and subjects."""
    text = "\n".join(spread(passages, ENOUGH_CHARACTERS))
    public = " ".join(part for part, private in split_at(text, private_spans(text)) if not private)
    own, plain = (Counter(words_and_marks(each)) for each in (public, " ".join(shipped_voice().passages)))
    sizes = own.total(), plain.total()
    words = [word for word in own if any(map(str.isalpha, word)) and word not in dictionary().nouns]
    return sorted(words, key=lambda word: -keyness(own[word], sizes[0], plain[word], sizes[1]))[:_HABITS]
