"""Find the rules behind a sample's pairs, and keep those that hold for nearly every word they fit."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from penname.spelling.learning.edits import find_edits
from penname.spelling.rules import Rule, apply_rules, difference

_LEAST_WORDS = 3
_LEAST_UNCOMMON = 2  # "the", "they" and "them" alone say nothing about "theory"
_LEAST_REACH = 0.8
_LEAST_RATE = 0.2
_MISS_COST = 3  # a word that a rule would wrongly change outweighs this many that it gets right
_MOST_USES = 8  # one frequent word must not decide a rule
_MOST_RULES = 30
_ENDING = re.compile(r"(?<=...)(?:e?s|t?ed|t?ing|e|ly|ers?)$")
_LONGEST_EDIT = 5
_CONTEXT = 2  # letters on each side
# A rule reaches some share of the words that it fits, and changes those at some rate.
_REACH, _RATE = (grid.ravel() for grid in np.meshgrid(np.linspace(0.1, 1, 19), np.linspace(0.1, 1, 19)))
# Most habits hold for every use of a word, which decides the matter when each word is seen only once.
_PRIOR = 1.5 * (_RATE > 0.94)


@dataclass(frozen=True)
class Evidence:
    rule: Rule
    hits: frozenset[tuple[str, int]]  # the words it explains, and where
    exempt: frozenset[str]  # those that it fits, but that the author leaves alone


def induce_rules(uses: Mapping[str, Counter[str]], common: set[str]) -> list[Evidence]:
    """`uses` says how each plain word of the sample was written, the plain way included."""
    proposed: Counter[tuple[str, str]] = Counter()
    for plain, forms in uses.items():
        written = [form for form in forms if form != plain]
        changes = {
            (e.start, e.start + len(e.old), e.new) for form in written for e in find_edits(plain, form)
        }
        changes |= {difference(plain, form) for form in written}
        proposed.update({pattern for change in changes for pattern in _patterns(plain, *change)})
    holding = cache(lambda letters: [word for word in uses if letters in word])
    fitting: dict[str, list[str]] = {}
    tested = []
    for (old, new), shown in sorted(proposed.items()):
        if shown >= _LEAST_WORDS:
            rule = Rule(old, new)
            if old not in fitting:
                fitting[old] = list(filter(rule.changes, holding(rule.letters)))
            evidence = shown >= _LEAST_RATE * len(fitting[old]) and _test(rule, fitting[old], uses)
            if evidence and _is_general(evidence, common):
                tested.append(evidence)
    return _cover(tested, uses)


def _is_general(evidence: Evidence, common: set[str]) -> bool:
    """Many rules are tried, so some fit a few words by chance. "get", "gets" and "getting" are one word."""
    words = {word for word, _ in evidence.hits}
    stems = {_ENDING.sub("", word) for word in words}
    return len(stems) * evidence.rule.rate >= _LEAST_WORDS - 0.3 and len(words - common) >= _LEAST_UNCOMMON


def _patterns(plain: str, start: int, end: int, new: str) -> Iterator[tuple[str, str]]:
    """Every rule that would make this change, as (old, new)."""
    old = plain[start:end]
    befores = {plain[max(0, start - size) : start] for size in range(_CONTEXT + 1)}
    afters = {plain[end : end + size] for size in range(_CONTEXT + 1)}
    for before, after in product(befores, afters):
        openings = ("*", "" if len(before) == start else "-")
        closings = ("*", "" if end + len(after) == len(plain) else "-")
        for opening, closing in product(openings, closings):
            if (opening or closing) and (before or old or after) and len(old) <= _LONGEST_EDIT:
                left, right = opening + before, after + closing
                yield left + old + right, left + new + right


def _test(rule: Rule, words: list[str], uses: Mapping[str, Counter[str]]) -> Evidence | None:
    made = [_uses_showing(rule, word, uses[word]) for word in words]
    reach, rate, exempt = _fit([(count, uses[word].total()) for word, count in zip(words, made, strict=True)])
    if reach < _LEAST_REACH or reach * rate < _LEAST_RATE:
        return None
    changed = [word for word, count in zip(words, made, strict=True) if count]
    hits = {
        (w, at)
        for w in changed
        for start, end, _ in rule.changes(w)
        for at in range(start, max(end, start + 1))
    }
    left_alone = frozenset(word for word, alone in zip(words, exempt, strict=True) if alone)
    return Evidence(
        replace(rule, rate=round(rate if reach > 0.94 else reach * rate, 2)), frozenset(hits), left_alone
    )


def _uses_showing(rule: Rule, plain: str, forms: Counter[str]) -> int:
    """A form shows the rule if the rule's result lies on the way to it."""
    if len(forms) == 1 and plain in forms:
        return 0
    ruled = apply_rules(plain, [rule])
    step = distance(plain, ruled)
    return sum(
        count for form, count in forms.items() if distance(plain, form) == step + distance(ruled, form)
    )


def _fit(words: list[tuple[int, int]]) -> tuple[float, float, list[bool]]:
    """From each word's (changed uses, uses): the likeliest reach and rate, and which words are exempt."""
    likelihood = sum(n * _chances(*uses)[0] for uses, n in Counter(words).items())
    best = int(np.argmax(likelihood + _PRIOR))
    return float(_REACH[best]), float(_RATE[best]), [_chances(*uses)[1][best] for uses in words]


@lru_cache(maxsize=2_000)
def _chances(made: int, total: int) -> tuple[np.ndarray, np.ndarray]:
    """At each reach and rate: one word's log-likelihood, and whether it is exempt rather than unlucky."""
    scale, rate = min(1, _MOST_USES / total), np.minimum(_RATE, 0.99)
    reached = _REACH * rate ** (made * scale) * (1 - rate) ** ((total - made) * scale)
    exempt = (1.002 - _REACH) * (made == 0)
    return np.log(reached + exempt), exempt > reached


def _cover(tested: list[Evidence], uses: Mapping[str, Counter[str]]) -> list[Evidence]:
    """Take the rule that explains the most words, the narrowest of equals, and repeat with the rest."""
    chosen: list[Evidence] = []
    unexplained = {hit for evidence in tested for hit in evidence.hits}

    def words_left(evidence: Evidence) -> int:
        return len({word for word, _ in evidence.hits & unexplained})

    def worth(evidence: Evidence) -> tuple[float, int, int, int]:
        rule = evidence.rule
        gain = words_left(evidence) - _MISS_COST * len(evidence.exempt) + 5 * rule.rate
        return gain, len(evidence.hits & unexplained), -rule.old.count("*"), len(rule.letters)

    while len(chosen) < _MOST_RULES:
        tested = [
            evidence for evidence in tested if words_left(evidence) - len(evidence.exempt) >= _LEAST_WORDS
        ]
        if not tested:
            break
        chosen.append(max(tested, key=worth))
        rules = [evidence.rule for evidence in chosen]
        done = {word for word, _ in chosen[-1].hits if uses[word].keys() <= {word, apply_rules(word, rules)}}
        unexplained = {hit for hit in unexplained - chosen[-1].hits if hit[0] not in done}
    return chosen
