"""How much more one text uses a word than another does."""

import math

_LEAST_RATIO = 2.0
_LEAST_EVIDENCE = 6.6  # log-likelihood ratio: chance gives this much one time in a hundred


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
