"""Find which words of a sample are other spellings of plain words.

Each odd word is weighed against being a word of its own. The evidence, in nats, is how much better the counts
are explained, how well the neighbours fit, and what the edits cost. Edits that many words share become cheap.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf, log

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from penname.spelling.edits import Edit, EditHabits, find_edits, sound_keys
from penname.spelling.english import LOOK_ALIKES, SHORT_FORMS, are_relatives
from penname.spelling.lexicon import COMMON, Lexicon
from penname.spelling.neighbours import Neighbours
from penname.spelling.prose import FIRST_PERSON
from penname.spelling.rules import Rule, apply_to_all, shared_start
from penname.spelling.sample import Sample

_ODD = 5  # times its expected count, from which a word is looked into
_NEAREST = 5
_TARGETS_PER_ODD_WORD = 40  # a quick search also looks among fewer plain words
_GRAMMAR_WORDS = 150  # a frequent odd word may stand for one of these, however it is spelled
_MARGIN = 2.5
_REAL_WORD_MARGIN = 3.0  # more, for a word that exists, unless its edits are habits
_REAL_WORD = 5e-7
_HABIT = 2.0  # the most that edits may cost and be called habits
_LEAD = 1.0  # over the next best reading
_SURE = 12.0  # evidence, before the cost of novelty, that shows the author respells words
_SHORT_FORM_COST = 1.5
_CLEAR_FIT = 2.0
_HOPEFUL_COST = 5.0
_LONGEST_WORD = 24
_CLITICS = ("s", "d", "ll", "ve", "re", "m")
_UNKNOWN_TARGET_COST = 1.5  # the frequency list is full of names
_FAR = 9.5  # edits that cost more leave little of a word
_LEAST_FAR_USES = 8
_FAR_FIT = 3.0

Uses = dict[str, Counter[str]]  # plain word → how often it was written in each other way


@dataclass
class Candidate:
    written: str
    plain: str
    edits: list[Edit]
    sounds_alike: bool
    counts: float  # the evidence from counts
    overstated: float  # the part of it that any word could claim, because `plain` is missing
    fit: float = 0.0
    cost: float = 0.0

    @property
    def score(self) -> float:
        return self.counts + self.fit - self.cost

    @property
    def rank(self) -> float:
        """A missing "the" would draw every odd word to itself, so a contest leaves that out."""
        return self.score - self.overstated


class PairFinder:
    """Holds the best guess so far in `found` (written → candidate); each round improves it."""

    def __init__(self, sample: Sample, plain: Sample, lexicon: Lexicon, *, skip: set[str], most: int) -> None:
        self.sample, self.lexicon = sample, lexicon
        self.neighbours = Neighbours(plain, sample, lexicon.targets)
        self.found: dict[str, Candidate] = {}
        self.novelty = -1.0
        self._hopeful = True  # the first round is, so that words can vouch for each other in the next
        self.habits = EditHabits((), ())
        self._skip = skip
        self._odd = self._odd_words()[:most]
        self._candidates: dict[tuple[str, str], Candidate] = {}
        self._add(self._near_in_letters(most))
        self._add((written, plain) for written in self._odd for plain in SHORT_FORMS.get(written, ()))

    def refine(self, rounds: int) -> None:
        for _ in range(rounds):
            self._round()
            self._hopeful = False
            if not self.found:
                break

    def _round(self) -> None:
        self.neighbours.read_through({v: c.plain for v, c in self.found.items()}, self._odd)
        self._add(self._near_in_use())
        self._add((word, plain) for word in self._odd if "'" in word and (plain := self._contracted(word)))
        candidates = list(self._candidates.values())
        if candidates:
            fits = self.neighbours.fits([c.written for c in candidates], [c.plain for c in candidates])
            for candidate, fit in zip(candidates, fits.tolist(), strict=True):
                fit = candidate.fit = max(
                    fit, -1 - self.sample.counts[candidate.written] / 3
                )  # few uses say little
                candidate.cost = self._cost(candidate) if candidate.counts + fit > 0 else inf
        self.found = self._choose(candidates)
        vocabulary = {self.found[word].plain if word in self.found else word for word in self.sample.lower}
        self.habits = EditHabits(((c.plain, c.edits) for c in self.found.values()), vocabulary)
        sure = {
            c.plain for c in self.found.values() if c.score + self.novelty > _SURE or self._is_short_form(c)
        }
        common = sum(self.lexicon.frequency(word) > COMMON for word in sure)
        self.novelty = -log((common + 0.03) / 200)

    def widen(self, rules: Sequence[Rule]) -> None:
        """Also weigh words that sound alike, and what the rules make of each plain word, however far off."""
        odd, targets = set(self._odd), self.lexicon.targets
        made = zip(apply_to_all(targets, rules), targets, strict=True)
        self._add((written, plain) for written, plain in made if written in odd and written != plain)
        keys = zip(self._odd, sound_keys(self._odd), strict=True)
        self._add(
            (written, plain) for written, key in keys for plain in self.lexicon.by_sound.get(key, [])[:3]
        )

    def expected(self, word: str) -> float:
        return self.sample.size * self.lexicon.frequency(word, quoted_share=self.sample.quoted_share)

    def _odd_words(self) -> list[str]:
        """Words used far more than plain English would, the most surprising first."""
        surprise = {}
        for word, count in self.sample.counts.items():
            if word[0] == "<" or not 0 < len(word.strip("'.,")) <= _LONGEST_WORD or word in self._skip:
                continue
            expected = self.expected(word)
            times = 2 if word in SHORT_FORMS else _ODD if count > 2 else 50
            if count > times * expected and (self.sample.lower[word] or count > 2):
                surprise[word] = count**0.5 * log(count / expected) + 10 * (word in SHORT_FORMS)
        return sorted(surprise, key=surprise.__getitem__, reverse=True)

    def _near_in_letters(self, most: int) -> Iterable[tuple[str, str]]:
        targets = self.lexicon.targets[: _TARGETS_PER_ODD_WORD * most]
        rarity = np.log(np.arange(len(targets)) + 10)
        for start in range(0, len(self._odd), 500):
            batch = self._odd[start : start + 500]
            distances = cdist(batch, targets, scorer=Levenshtein.distance, dtype=np.uint8)
            for written, row in zip(batch, distances, strict=True):
                near = np.flatnonzero(row <= min(4, max(2, len(written) // 2)))
                order = np.argsort(rarity[near] + 3.0 * row[near], kind="stable")
                common = near[near < _GRAMMAR_WORDS] if self.sample.counts[written] > 2 else []
                yield from ((written, targets[n]) for n in (*near[order[:_NEAREST]], *common))

    def _near_in_use(self) -> Iterable[tuple[str, str]]:
        least = max(4, self.sample.size / 2000)
        frequent = [word for word in self._odd if self.sample.counts[word] >= least]
        best = self.neighbours.best_fits(frequent, self.lexicon.targets[:_GRAMMAR_WORDS], top=3)
        return [(written, plain) for written, words in zip(frequent, best, strict=True) for plain in words]

    def _add(self, pairs: Iterable[tuple[str, str]]) -> None:
        fresh = [pair for pair in dict.fromkeys(pairs) if pair not in self._candidates]
        weighed = [(v, w, self._count_evidence(v, w)) for v, w in fresh]
        kept = [(v, w, counts) for v, w, counts in weighed if counts[0] > 0 and self._allowed(v, w)]
        written_keys, plain_keys = (sound_keys([row[side] for row in kept]) for side in (0, 1))
        for (written, plain, counts), key, plain_key in zip(kept, written_keys, plain_keys, strict=True):
            edits = find_edits(plain, written)
            alike = (
                key == plain_key and len(written) <= len(plain) + 2 and written.count("'") <= plain.count("'")
            )
            self._candidates[written, plain] = Candidate(written, plain, edits, alike, *counts)

    def _count_evidence(self, written: str, plain: str, others: int = 0) -> tuple[float, float]:
        """One word spelled two ways, against two words. `others` are uses of `plain` already found."""
        chance, counts = self.lexicon.log_chance, self.sample.counts
        odd, usual, expected = counts[written], counts[plain] + others, self.expected(plain)
        # Half of all habits are kept without fail; the rest have any rate.
        split = log(0.5 * (usual == 0) + 0.5 / (odd + usual + 1))
        alone = chance(plain, usual, expected)
        apart = alone + chance(written, odd, self.expected(written))
        missing = chance(plain, max(usual, int(expected)), expected) - alone
        return chance(plain, odd + usual, expected) + split - apart, max(0.0, missing - 2)

    def _allowed(self, written: str, plain: str) -> bool:
        sample, frequency = self.sample, self.lexicon.frequency
        if frequency(plain) <= frequency(written) or plain == written.strip("'") or plain in LOOK_ALIKES:
            return False
        if sample.lower[written] <= sample.name[written] and plain not in FIRST_PERSON:
            return False
        if written in LOOK_ALIKES:
            return sample.counts[written] >= 10 * (1 + sample.counts[plain]) and frequency(plain) > 4 * COMMON
        stem = shared_start(plain, written)
        is_word = len(stem) >= 3 and max(frequency(stem), frequency(stem + "e")) > 1e-6
        return not are_relatives(plain, written, stem_is_word=is_word)

    def _cost(self, candidate: Candidate) -> float:
        written, plain, lexicon = candidate.written, candidate.plain, self.lexicon
        if plain == self._contracted(written):
            return 0.0
        cost = self.habits.cost(
            plain,
            candidate.edits,
            sounds_alike=candidate.sounds_alike,
            novelty=self.novelty + (lexicon.frequency(plain) < COMMON),
        )
        if self._is_short_form(candidate):
            return min(cost, _SHORT_FORM_COST + self.novelty / 3)
        if cost > _HABIT and lexicon.frequency(written) > _REAL_WORD and not self._took_its_place(candidate):
            not_shown = candidate.fit < _CLEAR_FIT or self.sample.counts[written] < _LEAST_FAR_USES
            cost += _REAL_WORD_MARGIN * (not_shown + lexicon.is_standard(written))
        return cost + _UNKNOWN_TARGET_COST * (not lexicon.plain_words[plain] and not self.sample.lower[plain])

    @staticmethod
    def _is_recognisable(candidate: Candidate) -> bool:
        """Most of the plain word is still there."""
        changed = sum(len(edit.old) for edit in candidate.edits)
        return len(candidate.edits) <= 2 and len(candidate.plain) - changed >= max(3, changed)

    def _is_short_form(self, candidate: Candidate) -> bool:
        written = candidate.written
        if candidate.plain not in SHORT_FORMS.get(written, ()):
            return False
        if len(written) == 1 or self.lexicon.is_standard(written):  # it may be a variable, or itself
            return candidate.fit > 1
        return candidate.fit > -_MARGIN or self._took_its_place(candidate)

    def _contracted(self, written: str) -> str:
        """Once "ye" is known to be "you", "ye'd" is "you'd"."""
        word, _, ending = written.rpartition("'")
        return f"{self.found[word].plain}'{ending}" if word in self.found and ending in _CLITICS else ""

    def _took_its_place(self, candidate: Candidate) -> bool:
        """The plain word is gone, and the written one is about as common as it would have been."""
        counts, expected = self.sample.counts, self.expected(candidate.plain)
        gone = expected >= 2 and counts[candidate.plain] <= counts[candidate.written] / 20
        return gone and counts[candidate.written] >= max(3, expected / 4)

    def _choose(self, candidates: list[Candidate]) -> dict[str, Candidate]:
        """Take the best first. Once a missing word is accounted for, it is no evidence for other spellings."""
        queue = [(-c.rank, n, 0, c) for n, c in enumerate(candidates) if self._passes(c, _MARGIN - _LEAD)]
        heapq.heapify(queue)
        found: dict[str, Candidate] = {}
        taken: Counter[str] = Counter()
        unclear = set()
        while queue:
            _, n, others, candidate = heapq.heappop(queue)
            written, plain = candidate.written, candidate.plain
            if others != taken[plain]:
                counts, overstated = self._count_evidence(written, plain, taken[plain])
                candidate = replace(candidate, counts=counts, overstated=overstated)
                heapq.heappush(queue, (-candidate.rank, n, taken[plain], candidate))
            elif written in found:
                if candidate.rank + _LEAD > found[written].rank and found[written].score < _SURE / 2:
                    unclear.add(written)
            elif self._passes(candidate, _MARGIN) and self._fills_a_gap(candidate, others):
                found[written] = candidate
                taken[plain] += self.sample.counts[written]
        return {
            written: candidate
            for written, candidate in found.items()
            if written not in unclear
            and (candidate.plain not in found or self.lexicon.is_standard(candidate.plain))
        }

    def _passes(self, candidate: Candidate, margin: float) -> bool:
        if self._hopeful and _HOPEFUL_COST < candidate.cost < inf and self._is_recognisable(candidate):
            return candidate.counts + candidate.fit - _HOPEFUL_COST > margin
        return candidate.score > margin

    def _fills_a_gap(self, candidate: Candidate, others: int) -> bool:
        """A mistake about a common word would show in every text, so doubtful spellings must earn their place."""
        written, plain = candidate.written, candidate.plain
        count, expected = self.sample.counts[written], self.expected(plain)
        rest = self.sample.counts[plain] + others
        if candidate.cost <= _HABIT or candidate.sounds_alike or self._is_short_form(candidate):
            return True
        if candidate.cost < _FAR + self.novelty or self._is_recognisable(candidate):
            # A stray word must not become the only spelling of one that is missing for another reason.
            return count + rest > expected / 8 or (count > 2 and candidate.fit > 0)
        frequent = count >= max(_LEAST_FAR_USES, rest / 4, expected / 4) and count + rest > expected / 2
        return (
            frequent
            and candidate.fit > _FAR_FIT
            and len(written) <= len(plain) + 2
            and expected >= _LEAST_FAR_USES
        )

    def uses(self) -> Uses:
        uses: Uses = {}
        for written, candidate in self.found.items():
            uses.setdefault(candidate.plain, Counter())[written] = self.sample.counts[written]
        return uses
