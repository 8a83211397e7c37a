"""Turn what was found in a sample into a `Spelling`: rates, exceptions, and what can be read back."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from penname.spelling.learning.conventions import shrunk
from penname.spelling.learning.induce import Evidence
from penname.spelling.learning.lexicon import COMMON
from penname.spelling.learning.pairs import PairFinder, Uses
from penname.spelling.learning.sample import Sample
from penname.spelling.model import Spelling
from penname.spelling.prose import FIRST_PERSON
from penname.spelling.rules import Rule, apply_rules
from penname.spelling.typography import Typography

_LEAST_RATE = 0.03
_OTHER_READING = 0.03  # a spelling is ambiguous if it is a word of its own this often


def assemble(finder: PairFinder, uses: Uses, found: list[Evidence], typography: Typography) -> Spelling:
    sample, lexicon, conventions = finder.sample, finder.lexicon, finder.conventions
    rules = (*conventions.rules, *(evidence.rule for evidence in found))
    pairs = _rates(finder, uses, rules)
    for plain, forms in conventions.pairs.items():
        pairs.setdefault(plain, forms)
    _spell_first_person(pairs, conventions.small_i, sample)

    def weight(plain: str) -> tuple[float, float]:
        made = uses[plain].total() if plain in uses else sum(sample.counts[form] for form in pairs[plain])
        return made, lexicon.frequency(plain)

    pairs = {
        FIRST_PERSON.get(plain, plain): pairs[plain] for plain in sorted(pairs, key=weight, reverse=True)
    }
    ruled = {word: apply_rules(word, rules) for word in lexicon.targets} if found else {}
    # A rule must not turn one word into another.
    kept = {word for word, form in ruled.items() if form != word and lexicon.is_standard(form)}
    kept = kept.union(*(evidence.exempt for evidence in found)) - pairs.keys()
    ordinary = {*lexicon.plain_words, *sample.lower} - finder.found.keys()
    if typography.capitals != "names":
        ordinary = {word for word in ordinary if ruled.get(word, word) != word}
    ordinary = ordinary.union(*(rule.only for rule in rules))
    ambiguous, unread = _other_readings(finder, pairs)
    return Spelling(pairs, rules, frozenset(kept), frozenset(ordinary), ambiguous, unread, typography)


def _rates(finder: PairFinder, uses: Uses, rules: Sequence[Rule]) -> dict[str, dict[str, float]]:
    plainly = {word: finder.sample.counts[word] * (word not in finder.found) for word in uses}
    shares = [
        forms.total() / (forms.total() + plainly[word]) for word, forms in uses.items() if forms.total() >= 5
    ]
    typical = median(shares or [1.0])
    pairs = {}
    for plain, forms in uses.items():
        made = forms.total()
        by_rule = [rule.rate for rule in rules if rule.changes(plain)]
        usual = (
            max(by_rule)
            if apply_rules(plain, rules) in forms
            else min(typical, made / (made + plainly[plain]))
        )
        rate = shrunk(made, plainly[plain], usual)
        kept = [(form, count) for form, count in forms.most_common() if rate * count / made >= _LEAST_RATE]
        if kept:
            total = sum(count for _, count in kept)
            pairs[plain] = {form: round(rate * count / total, 3) for form, count in kept}
    return pairs


def _spell_first_person(pairs: dict[str, dict[str, float]], small: float, sample: Sample) -> None:
    """The forms of "I" are stored with the capital, or the lack of one, that the author gives them."""
    for word in FIRST_PERSON:
        forms = {
            form.capitalize()
            if sample.name[form] > sample.lower[form] or (form[0] == "i" and not small)
            else form: rate
            for form, rate in pairs.pop(word, {}).items()
        }
        if rest := round(small * max(0.0, 1 - sum(forms.values())), 3):
            forms[word] = rest
        if forms:
            pairs[word] = forms


def _other_readings(
    finder: PairFinder, pairs: dict[str, dict[str, float]]
) -> tuple[frozenset[str], frozenset[str]]:
    """The written forms that may mean something else, and those that mostly do."""
    lexicon = finder.lexicon
    readings = Counter(form for forms in pairs.values() for form in forms)
    ambiguous, unread = set(), set()
    for plain, forms in pairs.items():
        for form in forms.keys() - FIRST_PERSON.keys():
            standard = lexicon.is_standard(form) and len(form) > 2
            own_share = lexicon.frequency(form) / lexicon.frequency(plain.lower())
            if (
                form not in finder.found
                and lexicon.frequency(form) > COMMON / 5
                and (standard or own_share > 0.3)
            ):
                unread.add(form)
            elif readings[form] > 1 or standard or (form in finder.found and own_share > _OTHER_READING):
                ambiguous.add(form)
    return frozenset(ambiguous), frozenset(unread)
