"""Pick what one text uses much more, or much less, than another."""

from dataclasses import dataclass
from itertools import pairwise

from penname.style.profile.tally import Counts
from penname.text.keyness import keyness, ratio

PER = 10_000  # rates are for this many words
_MOST = 25


@dataclass(frozen=True)
class Mark:
    text: str
    count: int  # in the part of the sample that was read
    rate: float  # for each 10,000 words of the sample
    usual: float | None  # the same in the comparison; None if that has no things of this kind
    ratio: float | None  # rate / usual, drawn toward 1 where the counts are small


def favoured(own: Counts, usual: Counts) -> list[Mark]:
    return [_mark(key, own.shown, own, usual) for key in _telling(own, usual)]


def avoided(own: Counts, usual: Counts) -> list[Mark]:
    return [_mark(key, usual.shown, own, usual) for key in _telling(usual, own) if own.size]


def punctuation(own: Counts, usual: Counts) -> list[Mark]:
    """Every mark that either text uses, the most favoured first."""
    used = [key for key in own.every if own.size and (own.every[key] or usual.every[key])]
    return sorted((_mark(key, {}, own, usual) for key in used), key=lambda mark: -(mark.ratio or mark.rate))


def _telling(more: Counts, less: Counts) -> list[str]:
    """What `more` has more of, the most telling first. With nothing to compare, what it has most of."""
    scores = {
        key: keyness(uses, more.size, less.every[key], less.size) * len(key.split())
        for key, uses in more.public.items()
        if not (less.listed and "-" in key)
    }
    chosen: list[str] = []
    for key in sorted(scores, key=lambda key: (-scores[key], key)):
        if len(chosen) == _MOST or not scores[key]:
            break
        if not any(_overlap(key, other) for other in chosen):
            chosen.append(key)
    return chosen


def _overlap(phrase: str, other: str) -> bool:
    """Whether two phrases share a pair of words, and so tell the same thing twice."""
    words = phrase.split()
    return any(f" {first} {second} " in f" {other} " for first, second in pairwise(words))


def _mark(key: str, shown: dict[str, str], own: Counts, usual: Counts) -> Mark:
    uses, usual_uses = own.every[key], usual.every[key]
    return Mark(
        text=" ".join(shown.get(word, word) for word in key.split()),
        count=uses,
        rate=round(PER * uses / own.size, 2),
        usual=round(PER * usual_uses / usual.size, 2) if usual.size else None,
        ratio=float(f"{ratio(uses, own.size, usual_uses, usual.size):.3g}") if usual.size else None,
    )
