"""Line a take up with its draft: sentence with sentence, clause with clause, and then word with word."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from penname.text.terms import Term

# Words that tie two clauses together, so that one cannot be put back without the other.
_TIES = {"but", "though", "although", "yet", "however", "while", "whereas", "despite"}
_MOST_CUTS = 200  # to try; a long list is left in one piece
_SLACK = 3  # words that a cut may leave over, unless it gives a part of the draft up for lost
_PARTICLES = {"up", "down", "off", "out", "back", "away"}  # these belong to a verb further back


class Match(NamedTuple):
    """A stretch of the draft's terms, and the take's for it. Either may be empty."""

    old: range
    new: range


class Alignment:
    def __init__(self, draft: list[Term], take: list[Term]) -> None:
        self.draft, self.take = draft, take
        self.sentences = self._split(Match(range(len(draft)), range(len(take))), "sentence")

    def gone(self, match: Match) -> list[Term]:
        return self.draft[match.old.start : match.old.stop]

    def come(self, match: Match) -> list[Term]:
        return self.take[match.new.start : match.new.stop]

    def spliced(self, sentence: Match, parts: Iterable[Match]) -> list[Term]:
        """The take's sentence, with the draft's terms in those parts."""
        terms, at = list[Term](), sentence.new.start
        for part in parts:
            terms, at = terms + self.take[at : part.new.start] + self.gone(part), part.new.stop
        return terms + self.take[at : sentence.new.stop]

    def clauses(self, sentence: Match) -> list[Match]:
        return self._split(sentence, "clause")

    def changes(self, clause: Match) -> list[Match]:
        """Two are one where nothing of substance parts them, or where a word moved from one to the other."""
        old, new = ([(t.plain, t.logic) for t in side] for side in (self.gone(clause), self.come(clause)))
        changes: list[Match] = []
        for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if kind != "equal":
                change = Match(clause.old[a:b], clause.new[c:d])
                first = next((at for at, each in enumerate(changes) if self._linked(each, change)), None)
                if first is not None:
                    change, changes = _joined(changes[first], change), changes[:first]
                changes.append(change)
        return changes

    def _linked(self, first: Match, second: Match) -> bool:
        parted = any(term.stem for term in self.draft[first.old.stop : second.old.start])
        moved = self._shared(Match(first.old, second.new)) or self._shared(Match(second.old, first.new))
        particle = any(side[0].plain in _PARTICLES for side in (self.gone(second), self.come(second)) if side)
        return bool(moved) or particle or not parted

    def _split(self, whole: Match, edge: str) -> list[Match]:
        """Cut both where an `edge` closes, as finely as can be done with no shared word crossing a cut."""
        shared = self._shared(whole)
        cuts = [
            (left, right)
            for left, right in self._cuts(whole, edge)
            if self._shared(left) + self._shared(right) == shared and self._stand_alone(left, right, edge)
        ]
        best = min(cuts, key=lambda halves: sum(map(self._misfit, halves)), default=None)
        if best is None or sum(map(self._misfit, best)) > self._misfit(whole) + _SLACK * all(
            h.new for h in best
        ):
            return [whole]
        return [each for half in best for each in self._split(half, edge)]

    def _cuts(self, whole: Match, edge: str) -> Iterator[tuple[Match, Match]]:
        old, new = (
            {0, len(side), *(at for at, term in enumerate(side, 1) if term.closes == edge)}
            for side in (self.gone(whole), self.come(whole))
        )
        for a, b in sorted(product(old, new)) if len(old) * len(new) <= _MOST_CUTS else ():
            halves = Match(whole.old[:a], whole.new[:b]), Match(whole.old[a:], whole.new[b:])
            if all(map(any, halves)):
                yield halves

    def _stand_alone(self, left: Match, right: Match, edge: str) -> bool:
        """A sentence may have gone or come whole, but of clauses only an opening stock one."""
        if edge == "sentence":
            return True
        dropped = not left.new and all(term.stock for term in self.gone(left))
        return all(right) and (dropped or (all(left) and bool(self._shared(left) and self._shared(right))))

    def _shared(self, match: Match) -> int:
        gone, come = self.gone(match), self.come(match)
        kinds = frozenset().union(*(term.logic for term in gone + come))
        return (_keys(gone, kinds) & _keys(come, kinds)).total()

    def _misfit(self, match: Match) -> int:
        """How many words are left over, once each is paired with the same one or else with any."""
        gone, come = self.gone(match), self.come(match)
        same = (Counter(term.plain for term in gone) & Counter(term.plain for term in come)).total()
        return max(sum(not term.stock for term in gone), len(come), same) - same


def _keys(terms: list[Term], kinds: frozenset[str]) -> Counter[str]:
    """What makes a term the same as one of the other text."""
    return Counter(
        key
        for term in terms
        for key in (
            term.stem,
            term.person,
            " tie" * (term.plain in _TIES),
            *(f" {k}" for k in term.stands_for & kinds),
        )
        if key
    )


def _joined(first: Match, last: Match) -> Match:
    return Match(range(first.old.start, last.old.stop), range(first.new.start, last.new.stop))
