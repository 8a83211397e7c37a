"""Search an English sample for its spellings: a glance first, and a longer look if it is a dialect."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from penname.spelling.learning.assemble import assemble
from penname.spelling.learning.homographs import add_second_readings
from penname.spelling.learning.induce import Evidence, induce_rules
from penname.spelling.learning.lexicon import COMMON, Lexicon
from penname.spelling.learning.pairs import PairFinder, Uses
from penname.spelling.learning.sample import Sample
from penname.spelling.model import Spelling
from penname.spelling.prose import FIRST_PERSON
from penname.spelling.typography import Typography
from penname.text.words import spread

# How many characters are read, and how many odd words are weighed.
_GLANCE, _GLANCE_WORDS = 120_000, 200
_LONG_LOOK, _LONG_LOOK_WORDS = 500_000, 2_500
_PLAIN_CHARACTERS = 400_000
_DIALECT_SHARE = 0.004  # of all words, respelled
_RULE_SHARE = 0.001  # with fewer, no rule is carried over to other words
_SURE_ALONE = 8.0  # the evidence that a pair needs from an author who otherwise spells plainly


def search_english(passages: Sequence[str], plain: Sequence[str], typography: Typography) -> Spelling:
    reference, lexicon = _read_plain(tuple(plain))
    finder = PairFinder(Sample(spread(passages, _GLANCE)), reference, lexicon, most=_GLANCE_WORDS)
    finder.refine()
    respelled = sum(finder.sample.counts[written] for written in finder.found)
    if respelled < _DIALECT_SHARE * finder.sample.size and not _rules(finder, finder.uses()):
        return assemble(finder, _lone_habits(finder), [], typography)

    finder = PairFinder(Sample(spread(passages, _LONG_LOOK)), reference, lexicon, most=_LONG_LOOK_WORDS)
    finder.candidates.add_near_in_sound()
    finder.refine()
    uses = finder.uses()
    add_second_readings(finder, uses)
    # "musick" and "traffick" in a whole Bible say nothing about "plastic".
    habitual = sum(forms.total() for forms in uses.values()) >= _RULE_SHARE * finder.sample.size
    return assemble(finder, uses, _rules(finder, uses) if habitual else [], typography)


@lru_cache(maxsize=1)  # it is the same for every style, and a novel is searched twice
def _read_plain(plain: tuple[str, ...]) -> tuple[Sample, Lexicon]:
    reference = Sample(spread(plain, _PLAIN_CHARACTERS))
    return reference, Lexicon(reference.lower)


def _lone_habits(finder: PairFinder) -> Uses:
    """A plain speller's few fixed oddities, such as "chuse"; never a slip, and never another word."""
    counts = finder.sample.counts
    return {
        pair.plain: Counter({written: counts[written]})
        for written, pair in finder.found.items()
        if pair.score > _SURE_ALONE and counts[written] >= max(3, counts[pair.plain])
    }


def _rules(finder: PairFinder, uses: Uses) -> list[Evidence]:
    sample, frequency = finder.sample, finder.lexicon.frequency
    known = set(finder.lexicon.targets)
    written_otherwise = {form for forms in uses.values() for form in forms} & finder.found.keys()
    every = {
        w: Counter({w: sample.counts[w]}) for w in sample.lower if w in known and w not in written_otherwise
    }
    for plain, forms in uses.items():
        every[plain] = every.get(plain, Counter()) + forms
    every = {word: forms for word, forms in every.items() if forms.total() and word not in FIRST_PERSON}
    return induce_rules(every, common={word for word in every if frequency(word) > COMMON})
