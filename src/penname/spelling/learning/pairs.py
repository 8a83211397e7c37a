"""Decide which words of a sample are other spellings of plain words.

Each odd word is weighed against being a word of its own. The evidence, in nats, is how much better the counts
are explained, how well the neighbours fit, and what the edits cost. Edits that many words share become cheap.
"""

import heapq
from collections import Counter
from dataclasses import replace
from math import inf, log

from penname.spelling.english import SHORT_FORMS
from penname.spelling.learning.candidates import Candidate, Candidates
from penname.spelling.learning.conventions import count_conventions
from penname.spelling.learning.edits import EditHabits
from penname.spelling.learning.lexicon import COMMON, Lexicon
from penname.spelling.learning.neighbours import Neighbours
from penname.spelling.learning.sample import Sample

# Evidence.
_MARGIN = 2.5  # what a pair needs
_LOW_MARGIN = 1.0  # for a word that sounds like the plain one, in the first round or if it took its place
_LEAD = 1.0  # over the next best reading
_SURE = 12.0  # before the cost of novelty: this author does respell words
_CLEAR_FIT = 2.0
# Costs.
_HABIT = 2.0  # the most that edits may cost and be called habits
_HOPEFUL_COST = 5.0  # the most that they cost in the first round
_SHORT_FORM_COST = 1.5
_REAL_WORD_COST = 3.0  # for a word that exists, unless its edits are habits
_UNKNOWN_TARGET_COST = 1.5  # the frequency list is full of names

_ROUNDS = 3
_REAL_WORD = 5e-7  # frequency
_FREQUENT = 8  # uses

Uses = dict[str, Counter[str]]  # plain word → how often it was written in each other way


class PairFinder:
    """Holds the best guess so far in `found` (written → candidate); each round improves it.

    `novelty` is the surprise that this author respells a given word at all: about 9 nats for a plain
    speller and 2 for a heavy dialect. It is what keeps "mules" from being read as "miles".
    """

    def __init__(self, sample: Sample, plain: Sample, lexicon: Lexicon, *, most: int) -> None:
        self.sample, self.lexicon = sample, lexicon
        self.conventions = count_conventions(sample, lexicon)
        self.neighbours = Neighbours(plain, sample, lexicon.targets)
        self.candidates = Candidates(sample, lexicon, skip=self.conventions.settled, most=most)
        self.found: dict[str, Candidate] = {}
        self.habits = EditHabits((), ())
        # The first round is hopeful, so that words can vouch for each other in the next.
        self.novelty = -1.0
        self._hopeful = True

    def refine(self) -> None:
        for _ in range(_ROUNDS):
            self.found = self._choose(self._weigh())
            self._hopeful = False
            self._learn_habits()
            if not self.found:
                break

    def uses(self) -> Uses:
        uses: Uses = {}
        for written, candidate in self.found.items():
            uses.setdefault(candidate.plain, Counter())[written] = self.sample.counts[written]
        return uses

    def _weigh(self) -> list[Candidate]:
        readings = {written: candidate.plain for written, candidate in self.found.items()}
        self.neighbours.read_through(readings, self.candidates.odd)
        self.candidates.add_near_in_use(self.neighbours)
        candidates = list(self.candidates)
        if candidates:
            fits = self.neighbours.fits([c.written for c in candidates], [c.plain for c in candidates])
            for candidate, fit in zip(candidates, fits.tolist(), strict=True):
                # A few uses cannot say much against a word.
                candidate.fit = max(fit, -1 - self.sample.counts[candidate.written] / 3)
                candidate.cost = self._cost(candidate) if candidate.counts + candidate.fit > 0 else inf
        return candidates

    def _learn_habits(self) -> None:
        found = self.found.values()
        vocabulary = {self.found[word].plain if word in self.found else word for word in self.sample.lower}
        self.habits = EditHabits(((c.plain, c.edits) for c in found), vocabulary)
        sure = {c.plain for c in found if c.score + self.novelty > _SURE or self._is_short_form(c)}
        common = sum(self.lexicon.frequency(word) > COMMON for word in sure)
        self.novelty = -log((common + 0.03) / 200)  # the share of the commonest words that are respelled

    def _cost(self, candidate: Candidate) -> float:
        written, plain, lexicon = candidate.written, candidate.plain, self.lexicon
        novelty = self.novelty + (lexicon.frequency(plain) < COMMON)
        cost = self.habits.cost(plain, candidate.edits, sounds_alike=candidate.sounds_alike, novelty=novelty)
        if self._is_short_form(candidate):
            return min(cost, _SHORT_FORM_COST + self.novelty / 3)
        if cost > _HABIT and lexicon.frequency(written) > _REAL_WORD and not self._took_its_place(candidate):
            not_shown = candidate.fit < _CLEAR_FIT or self.sample.counts[written] < _FREQUENT
            cost += _REAL_WORD_COST * (not_shown + lexicon.is_standard(written))
        return cost + _UNKNOWN_TARGET_COST * (not lexicon.plain_words[plain] and not self.sample.lower[plain])

    def _is_short_form(self, candidate: Candidate) -> bool:
        written = candidate.written
        if candidate.plain not in SHORT_FORMS.get(written, ()):
            return False
        if len(written) == 1 or self.lexicon.is_standard(written):  # it may be a variable, or itself
            return candidate.fit > 1
        return candidate.fit > -_MARGIN or self._took_its_place(candidate)

    def _took_its_place(self, candidate: Candidate) -> bool:
        """The plain word is gone, and the written one is about as common as it would have been."""
        counts, expected = self.sample.counts, self.candidates.expected(candidate.plain)
        gone = expected >= 2 and counts[candidate.plain] <= counts[candidate.written] / 20
        return gone and counts[candidate.written] >= max(3, expected / 4)

    def _choose(self, candidates: list[Candidate]) -> dict[str, Candidate]:
        """Take the best first. A missing word, once accounted for, is no evidence for other spellings."""
        queue = [(-c.score, n, 0, c) for n, c in enumerate(candidates) if self._surplus(c) > -_LEAD]
        heapq.heapify(queue)
        found: dict[str, Candidate] = {}
        taken: Counter[str] = Counter()
        unclear = set()
        while queue:
            _, n, others, candidate = heapq.heappop(queue)
            written, plain = candidate.written, candidate.plain
            if others != taken[plain]:
                counts = self.candidates.count_evidence(written, plain, taken[plain])
                candidate = replace(candidate, counts=counts)
                heapq.heappush(queue, (-candidate.score, n, taken[plain], candidate))
            elif written in found:
                if candidate.score + _LEAD > found[written].score and found[written].score < _SURE / 2:
                    unclear.add(written)
            elif self._surplus(candidate) > 0:
                found[written] = candidate
                taken[plain] += self.sample.counts[written]
        not_plain = {written for written in found if not self.lexicon.is_standard(written)}
        return {
            written: c for written, c in found.items() if written not in unclear and c.plain not in not_plain
        }

    def _surplus(self, candidate: Candidate) -> float:
        """The evidence beyond what is needed."""
        cost = candidate.cost
        if self._hopeful and cost < inf and candidate.is_recognisable:
            cost = min(cost, _HOPEFUL_COST)
        likely = candidate.sounds_alike and (self._hopeful or self._took_its_place(candidate))
        margin = _LOW_MARGIN if likely else _MARGIN
        return candidate.counts + candidate.fit - cost - margin
