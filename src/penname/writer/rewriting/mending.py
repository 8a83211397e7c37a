"""Put the draft's words back wherever a take fails the check, and keep the rest of the take."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from penname.text.terms import Term, read_terms
from penname.text.words import bare_words
from penname.writer.explanation import Span
from penname.writer.rewriting import checks, editing, marks
from penname.writer.rewriting.alignment import Alignment, Match
from penname.writer.rewriting.result import ECHO, Kept


class Mending(NamedTuple):
    edits: list[editing.Edit]  # of the take
    kept: list[Kept]
    reworded: float  # the share of the draft that is in sentences which differ from it, once they are mended


def refused(draft: str, take: str, reason: str) -> Mending:
    return Mending([], [Kept(draft, take, reason)], 0)


def mended(draft: str, take: str, held: dict[str, str], language: str) -> Mending:
    """`held` is what the draft's marks stand for."""
    if not bare_words(take):
        return refused(draft, take, "the model wrote nothing")
    texts = Alignment([*read_terms(draft, language)], [*read_terms(take, language, draft)])
    faults = checks.faults(texts, language)
    edits, kept, reworded = list[editing.Edit](), list[Kept](), 0
    for sentence in texts.sentences:
        gone, old = texts.gone(sentence), _text(draft, texts.draft, sentence.old)
        parts = dict(each for clause in texts.clauses(sentence) for each in _failed(texts, clause, faults))
        new = texts.spliced(sentence, parts)
        # Words that were put back can say something else beside the take's.
        if parts and _plain(new) != _plain(gone) and checks.strays(gone, new, language):
            parts = {sentence: next(iter(parts.values()))}
        parts = {_less_stock(texts, part): reason for part, reason in parts.items()}
        for part, reason in parts.items():
            back = draft[slice(*_place(draft, texts.draft, part.old))]
            start, end = _place(take, texts.take, part.new)
            if part.new.start == sentence.new.start:
                opening = back.lstrip()[:1]
                back = f" {opening.upper() if take[0].isupper() else opening}{back.lstrip()[1:]}"
            edits.append((start, end, [Span(back + " " * (part.new.stop == sentence.new.stop))]))
            kept.append(Kept(back.strip(), take[start:end].strip(), reason))
        respelled = not parts and bare_words(old) != bare_words(_text(take, texts.take, sentence.new))
        if respelled or _plain(texts.spliced(sentence, parts)) != _plain(gone):
            reworded += len(old)
        elif not parts:
            kept.append(Kept(old, old, ECHO))
    if not marks.fits(editing.written(editing.edited([Span(take)], edits)), held, draft):
        return refused(draft, take, "it lost or moved something that must stay exact")
    return Mending(edits, kept, reworded / len(draft))


def _failed(texts: Alignment, clause: Match, faults: dict[Match, str]) -> Iterator[tuple[Match, str]]:
    """A clause's failed changes if its grammar cannot hang on them, and else all of it."""
    changes = texts.changes(clause)
    failed = [change for change in changes if change in faults]
    # Words that only came or only went may be half of a construction, as in "it was ... that".
    dangling = any(not all(each) for each in changes if each not in failed)
    if failed and (dangling or not all(_is_loose(texts, change) for change in failed)):
        yield clause, faults[failed[0]]
        return
    for change in failed:
        # The next word comes too, if it has gained or lost a capital.
        more = change.old.start == clause.old.start and not all(change) and change != clause
        yield Match(*(range(side.start, side.stop + more) for side in change)), faults[change]


def _is_loose(texts: Alignment, change: Match) -> bool:
    """Whether it is a word for a word, or a phrase that only went or only came."""
    sides = texts.gone(change), texts.come(change)
    if any(term.end - term.start != len(term.plain) for side in sides for term in side):
        return False  # a part of a contraction
    single = all(sum(term.plain not in ("a", "an", "the") for term in side) <= 1 for side in sides)
    return single or (not all(sides) and any(term.stem for side in sides for term in side))


def _less_stock(texts: Alignment, part: Match) -> Match:
    """The stock that opens a part stays out if the take did without it, unless the draft has nothing else."""
    if any(term.stock for term in texts.come(part)) or all(term.stock for term in texts.draft):
        return part
    return Match(part.old[len(list(takewhile(lambda term: term.stock, texts.gone(part)))) :], part.new)


def _plain(terms: list[Term]) -> list[str]:
    return [term.plain for term in terms]


def _place(text: str, terms: list[Term], part: range) -> tuple[int, int]:
    """The characters of `part`, with the spaces on either side."""
    start = terms[part.start - 1].end if part.start else 0
    return start, terms[part.stop].start if part.stop < len(terms) else len(text)


def _text(text: str, terms: list[Term], part: range) -> str:
    return text[slice(*_place(text, terms, part))].strip()
