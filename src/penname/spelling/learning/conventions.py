"""Count the habits that need no search: British spelling, dropped apostrophes and a lower-case "i"."""

import re
from dataclasses import dataclass, field

from penname.spelling.english import AMBIGUOUS_CONTRACTIONS, BRITISH, CONTRACTIONS
from penname.spelling.learning.lexicon import Lexicon
from penname.spelling.learning.sample import Sample
from penname.spelling.rules import Rule, apply_rules

_LEAST_USES = 3
_LEAST_RATE = 0.3  # below this it is a slip, or a quotation from someone else
_NEARLY_ALWAYS = 0.9
# What follows the pronoun, and not the "i" of a list or a formula.
_AFTER_I = r"(?:'[a-z]+| (?:am|was|ha[dv]e?|do|did|don'?t|can|will|[cw]ould|think|know|just|[a-z]+ed))\b"


@dataclass
class Conventions:
    pairs: dict[str, dict[str, float]] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    settled: set[str] = field(default_factory=set)  # written forms that need no other explanation
    small_i: float = 0.0


def count_conventions(sample: Sample, lexicon: Lexicon) -> Conventions:
    habits = Conventions()
    _british(habits, sample, lexicon)
    _dropped_apostrophes(habits, sample)
    habits.small_i = _rate(*(len(re.findall(rf" {i}{_AFTER_I}", sample.text)) for i in "iI"))
    return habits


def _british(habits: Conventions, sample: Sample, lexicon: Lexicon) -> None:
    families = []
    for old, new, pattern in BRITISH:
        rule, fits = Rule(old, new), re.compile(pattern).fullmatch
        forms = {w: apply_rules(w, [rule]) for w in lexicon.targets if rule.letters in w and fits(w)}
        habits.settled.update(forms.values())
        # "analyses" is an American word too.
        made = sum(sample.lower[form] for form in forms.values() if not form.endswith("yses"))
        families.append((rule, forms, made, sum(sample.lower[word] for word in forms)))
    overall = _rate(sum(family[2] for family in families), sum(family[3] for family in families))
    for rule, forms, made, missed in families if overall > 0.5 else ():
        # With little to go by, a family follows the others. But many who write "colour" also write "realize".
        follows = overall >= _NEARLY_ALWAYS and not missed and (made or "z" not in rule.letters)
        rate = overall if follows and made < _LEAST_USES else _rate(made, missed)
        if rate:
            # One who wavers shows no rule for other words.
            if rate >= _NEARLY_ALWAYS or "z" not in rule.letters:
                habits.rules.append(Rule(rule.old, rule.new, rate, frozenset(forms)))
            for word, form in forms.items():
                if sample.lower[form]:
                    habits.pairs[word] = {form: shrunk(sample.lower[form], sample.lower[word], rate)}


def _dropped_apostrophes(habits: Conventions, sample: Sample) -> None:
    counts = sample.counts
    bare = {word: word.replace("'", "") for word in (*CONTRACTIONS, *AMBIGUOUS_CONTRACTIONS)}
    habits.settled.update(bare.values())
    rate = _rate(sum(counts[bare[word]] for word in CONTRACTIONS), sum(counts[word] for word in CONTRACTIONS))
    for word, form in bare.items() if rate else ():
        if word in CONTRACTIONS or word.endswith("n't"):
            habits.pairs[word] = {form: shrunk(counts[form], counts[word], rate)}
        elif rate >= _NEARLY_ALWAYS and not counts[word]:
            habits.pairs[word] = {form: rate}


def _rate(made: int, missed: int) -> float:
    rate = made / max(1, made + missed)
    return round(rate, 3) if made >= _LEAST_USES and rate >= _LEAST_RATE else 0.0


def shrunk(made: float, missed: float, usual: float) -> float:
    """A word's rate, drawn towards the `usual` one when the word is seldom seen."""
    return round((made + 2 * usual) / (made + missed + 2), 3)
