"""How a written word differs from a plain one, and how surprising that is, in nats."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_VOWELS = frozenset("aeiouy")
_VOWEL_SOUND = re.compile("[aeiouy]{1,2}[rhw]?|[rhw]")  # "to" and "ter", "never" and "nevah"
# Consonants that one accent or another, or spelling by ear, puts for each other.
_ALIKE = [
    group.split()
    for group in (
        "th d t f v dd tt ff vv z s",
        "v b w f bb ph",
        "c k ck q kk ch",
        "s z c ss zz sh",
        "g j dg",
        "x ks cks",
        "r l ll w",
    )
]
_SOUND_ALIKE_COST = 5.5
_STEM = 4  # letters
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("'", ""),
        ("ough$|ph|v", "f"),
        ("(?<=[aeiou])gh|(?<=ou)l(?=d)|(?<=a)l(?=[kf])|^k(?=n)|^w(?=r)|(?<=w)h|(?<=m)b$", ""),
        ("[ts]i(?=o)|ci(?=[ao])|t?ch|sh", "S"),
        ("c(?=[eiy])|z", "s"),
        ("x", "ks"),
        ("[cq]", "k"),
        ("^[aeiou]", "A"),
        ("(?<=.)[aeiouy]+w?", ""),
        (r"(.)\1+", r"\1"),
    )
]


class Edit(NamedTuple):
    """`old` becomes `new` at `start`, between the letters `left` and `right` ("^" and "$" at the ends)."""

    start: int
    left: str
    old: str
    new: str
    right: str


@lru_cache(maxsize=50_000)
def sound_key(word: str) -> str:
    """A word's consonant sounds, roughly: "was" and "wuz" get the same key."""
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


def find_edits(plain: str, written: str) -> list[Edit]:
    """One edit for each stretch in which the two differ."""
    edits, padded, at, written_at = [], f"^{plain}$", 0, 0
    for start, written_start, size in Levenshtein.editops(plain, written).as_matching_blocks():
        if start > at or written_start > written_at:
            new = written[written_at:written_start]
            edits.append(Edit(at, padded[at], plain[at:start], new, padded[start + 1]))
        at, written_at = start + size, written_start + size
    return edits


@cache
def _surprise(left: str, old: str, new: str, right: str) -> float:
    """What an edit costs before the author is known to make it."""
    if new == "'":
        return 1.5 + 0.7 * len(old) if old else 12.0
    if "'" in new:
        return 1.5 + _surprise(left, old, new.replace("'", ""), right)
    if old and new and _VOWELS.issuperset(old + new):
        return 3.0 + 0.3 * len(old + new)
    if old and new and left in _VOWELS and _VOWELS.issuperset((old + new).replace("w", "")):
        return 4.0  # "now" and "noo"
    if _VOWEL_SOUND.fullmatch(old) and _VOWEL_SOUND.fullmatch(new):
        return 6.0
    if not (old and new):
        letters = old + new
        if letters in (left, right, "'", "h") or _VOWELS.issuperset(letters):
            return 3.0 + len(letters)
        return (3.0 if old else 5.0) + 2.0 * len(letters)
    if any(old in group and new in group for group in _ALIKE):
        return 4.5
    return 4.5 + 2.5 * max(len(old), len(new))


class EditHabits:
    """How often the author makes each edit, out of the words that give the chance."""

    def __init__(self, made: Iterable[tuple[str, Sequence[Edit]]], vocabulary: Iterable[str]) -> None:
        """`made` holds (plain word, its edits). Words that begin alike count as one."""
        self._made: dict[tuple[str, str, str, str], set[str]] = {}
        for plain, edits in made:
            for key in (key for edit in edits for key in _keys(edit)):
                self._made.setdefault(key, set()).add(plain[:_STEM])
        self._chances = cache("".join(f"^{word}$" for word in vocabulary).count)

    def cost(self, plain: str, edits: Sequence[Edit], *, sounds_alike: bool, novelty: float) -> float:
        """Only other words are evidence of a habit. `novelty` is paid once if some edit is not one."""
        habits = [self._habit(edit, plain[:_STEM]) for edit in edits]
        fresh = sum(min(habit, _surprise(*edit[1:])) for habit, edit in zip(habits, edits, strict=True))
        if sounds_alike:
            fresh = min(fresh, _SOUND_ALIKE_COST + 0.5 * len(edits))
        return min(sum(habits), novelty + fresh)

    def _habit(self, edit: Edit, stem: str) -> float:
        rate = 1e-30
        for key in _keys(edit):
            stems = self._made.get(key, ())
            made = len(stems) - (stem in stems)
            if made > 0:
                left, old, _, right = key
                rate = max(rate, (made - 0.9) / (max(made, self._chances(left + old + right)) + 2))
        return -log(rate)


def _keys(edit: Edit) -> list[tuple[str, str, str, str]]:
    """The edit with and without the letter on each side."""
    _, left, old, new, right = edit
    return [("", old, new, ""), (left, old, new, ""), ("", old, new, right), (left, old, new, right)]
