"""Find the least change that makes a take say its points and no more: a cut, or a point in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from penname.text.facts import missing_facts
from penname.text.spans import Span
from penname.text.terms import stems_of
from penname.writer.claims import Points


class Repair(NamedTuple):
    """Sentences go by their places in the take."""

    cuts: Mapping[int, Span] = {}  # the part of each that nobody gave and no point needs
    swaps: Mapping[int, str] = {}  # the points that stand in for each
    added: Sequence[int] = ()  # those that still say what nobody gave
    unsaid: Sequence[str] = ()  # points that are still not made


def repair(sentences: Sequence[str], points: Points, *, swap: bool) -> Repair:
    """swap: the points may be sent as they stand."""
    cut = _with_cuts(sentences, points)
    at_fault = cut.added or cut.unsaid or missing_facts(points.brief.facts, "".join(sentences))
    return (_with_swaps(sentences, cut, points) if swap and at_fault else None) or cut


def _with_cuts(sentences: Sequence[str], points: Points) -> Repair:
    text, kept, cuts, added = "".join(sentences), list(sentences), {}, []
    said, words = points.made_in(text), points.words_in(text)
    for at in reversed(range(len(sentences))):
        if points.bear_out(sentences[at]):
            continue
        for start, end in points.endings(sentences[at]):
            rest = sentences[at][:start] + sentences[at][end:]
            shorter = "".join([*kept[:at], rest, *kept[at + 1 :]])
            if (
                shorter.strip()
                and points.words_in(shorter) == words
                and points.bear_out(rest)
                and points.made_in(shorter) >= said
            ):
                kept[at], cuts[at] = rest, (start, end)
                break
        else:
            added.append(at)
    return Repair(cuts, {}, added[::-1], [point for point in points.brief.points if point not in said])


def _with_swaps(sentences: Sequence[str], cut: Repair, points: Points) -> Repair | None:
    """Each sentence at fault gives way to the points that it was to make.

    None if those are most of the points, since another take may then keep more of the voice.
    """
    brief, kept = points.brief, list(sentences)
    for at, (start, end) in cut.cuts.items():
        kept[at] = kept[at][:start] + kept[at][end:]
    made, facts = points.places_in(kept), missing_facts(brief.facts, "".join(kept))
    unsaid = {*cut.unsaid, *(point for point in brief.points if any(fact in point for fact in facts))}
    lost = {at: replace(brief, points=own) for at, own in made.items() if at in cut.added or unsaid & {*own}}

    # A sentence that makes no point goes if it is at fault, or if it would repeat one that is put in.
    stems = stems_of(" ".join(part.said for part in lost.values()))
    gone = {at for at, each in enumerate(kept) if at in cut.added or stems & stems_of(each)} - made.keys()
    rest = "".join(each for at, each in enumerate(kept) if at not in gone | lost.keys())
    if brief.names_reader and missing_facts([brief.to], rest):
        lost[min(made)] = replace(brief, points=made[min(made)]).by_name()

    swaps = {at: part.said for at, part in lost.items()}
    whole = " ".join(swaps.get(at, each) for at, each in enumerate(kept) if at not in gone)
    most = 2 * sum(len(part.points) for part in lost.values()) > len(brief.points)
    if most or points.made_in(whole) != set(brief.points):
        return None
    cuts = {at: span for at, span in cut.cuts.items() if at not in swaps}
    return Repair(cuts | {at: (0, len(sentences[at])) for at in gone}, swaps)
