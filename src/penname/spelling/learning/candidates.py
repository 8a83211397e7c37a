"""List a sample's odd words, and the plain words that each might stand for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from penname.spelling.english import (
    LOOK_ALIKES,
    SHORT_FORMS,
    are_relatives,
    is_old_grammar,
    keeps_ye_for_subjects,
)
from penname.spelling.learning.edits import Edit, find_edits, sound_key
from penname.spelling.learning.lexicon import COMMON, Lexicon
from penname.spelling.learning.neighbours import Neighbours
from penname.spelling.learning.sample import Sample
from penname.spelling.prose import FIRST_PERSON
from penname.spelling.rules import shared_start

_ODD = 5  # times its expected count, from which a word is looked into
_LONGEST_WORD = 24
_NEAREST = 5
_BATCH = 500  # odd words whose distances are held in memory at once
_TARGETS_PER_ODD_WORD = 40  # a quick search also looks among fewer plain words
_GRAMMAR_WORDS = 150  # a frequent odd word may stand for one of these, however it is spelled


@dataclass
class Candidate:
    """The guess that `written` stands for `plain`. Evidence and cost are in nats."""

    written: str
    plain: str
    edits: list[Edit]
    sounds_alike: bool
    counts: float  # the evidence from counts
    fit: float = 0.0  # the evidence from neighbours
    cost: float = 0.0

    @property
    def score(self) -> float:
        return self.counts + self.fit - self.cost

    @property
    def is_recognisable(self) -> bool:
        """Most of the plain word is still there."""
        changed = sum(len(edit.old) for edit in self.edits)
        return len(self.edits) <= 2 and len(self.plain) - changed >= max(3, changed)


class Candidates:
    """The guesses so far about the `most` oddest words, leaving out those in `skip`."""

    def __init__(self, sample: Sample, lexicon: Lexicon, *, skip: set[str], most: int) -> None:
        self._sample, self._lexicon = sample, lexicon
        self._pairs: dict[tuple[str, str], Candidate] = {}
        self._ye_is_a_case = keeps_ye_for_subjects(sample.text)
        self.odd = [word for word in self._odd_words() if word not in skip][:most]
        self.add(self._near_in_letters(lexicon.targets[: _TARGETS_PER_ODD_WORD * most]))
        self.add((written, plain) for written in self.odd for plain in SHORT_FORMS.get(written, ()))

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self._pairs.values())

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Take in (written, plain) pairs, if their counts speak for them."""
        fresh = [pair for pair in dict.fromkeys(pairs) if pair not in self._pairs]
        counts = {pair: self.count_evidence(*pair) for pair in fresh}
        for written, plain in (pair for pair in fresh if counts[pair] > 0 and self._allowed(*pair)):
            by_ear = len(written) <= len(plain) + 2 and written.count("'") <= plain.count("'")
            alike = by_ear and sound_key(written) == sound_key(plain)
            edits = find_edits(plain, written)
            self._pairs[written, plain] = Candidate(written, plain, edits, alike, counts[written, plain])

    def add_near_in_sound(self) -> None:
        by_sound = self._lexicon.by_sound
        self.add((word, plain) for word in self.odd for plain in by_sound.get(sound_key(word), [])[:3])

    def add_near_in_use(self, neighbours: Neighbours) -> None:
        least = max(4, self._sample.size / 2000)
        frequent = [word for word in self.odd if self._sample.counts[word] >= least]
        best = neighbours.best_fits(frequent, self._lexicon.targets[:_GRAMMAR_WORDS], top=3)
        self.add((written, plain) for written, words in zip(frequent, best, strict=True) for plain in words)

    def expected(self, word: str) -> float:
        """How often plain English would use `word` in a text as long as the sample."""
        return self._sample.size * self._lexicon.frequency(word, quoted_share=self._sample.quoted_share)

    def count_evidence(self, written: str, plain: str, others: int = 0) -> float:
        """One word spelled two ways, against two words. `others` are uses of `plain` already found."""
        chance, counts = self._lexicon.log_chance, self._sample.counts
        odd, usual, expected = counts[written], counts[plain] + others, self.expected(plain)
        # Half of all habits are kept without fail; the rest have any rate.
        split = log(0.5 * (usual == 0) + 0.5 / (odd + usual + 1))
        apart = chance(plain, usual, expected) + chance(written, odd, self.expected(written))
        return chance(plain, odd + usual, expected) + split - apart

    def differ_in_grammar(self, written: str, plain: str) -> bool:
        return is_old_grammar(plain, written) or (written == "ye" and self._ye_is_a_case)

    def _odd_words(self) -> list[str]:
        """Words used far more than plain English would, the most surprising first."""
        surprise = {}
        for word, count in self._sample.counts.items():
            if word[0] == "<" or not 0 < len(word.strip("'.,")) <= _LONGEST_WORD:
                continue
            ratio = count / self.expected(word)
            least = 2 if word in SHORT_FORMS else _ODD if count > 2 else 10 * _ODD
            if ratio > least and (self._sample.lower[word] or count > 2):
                surprise[word] = count**0.5 * log(ratio) + 10 * (word in SHORT_FORMS)
        return sorted(surprise, key=surprise.__getitem__, reverse=True)

    def _near_in_letters(self, targets: list[str]) -> Iterator[tuple[str, str]]:
        rarity = np.log(np.arange(len(targets)) + 10)
        for start in range(0, len(self.odd), _BATCH):
            batch = self.odd[start : start + _BATCH]
            distances = cdist(batch, targets, scorer=Levenshtein.distance, dtype=np.uint8)
            for written, row in zip(batch, distances, strict=True):
                near = np.flatnonzero(row <= min(4, max(2, len(written) // 2)))
                order = np.argsort(rarity[near] + 3.0 * row[near], kind="stable")
                common = near[near < _GRAMMAR_WORDS] if self._sample.counts[written] > 2 else near[:0]
                yield from ((written, targets[n]) for n in (*near[order[:_NEAREST]], *common))

    def _allowed(self, written: str, plain: str) -> bool:
        """Not a name, a quoted word, an old word of its own, or another form of the same word."""
        sample, frequency = self._sample, self._lexicon.frequency
        if frequency(plain) <= frequency(written) or plain == written.strip("'") or plain in LOOK_ALIKES:
            return False
        if self.differ_in_grammar(written, plain):
            return False
        if sample.lower[written] <= sample.name[written] and plain not in FIRST_PERSON:
            return False
        if written in LOOK_ALIKES:  # unless it has all but driven out a very common word
            return sample.counts[written] >= 10 * (1 + sample.counts[plain]) and frequency(plain) > 4 * COMMON
        stem = shared_start(plain, written)
        is_word = len(stem) >= 3 and max(frequency(stem), frequency(stem + "e")) > 1e-6
        return not are_relatives(plain, written, stem_is_word=is_word)
