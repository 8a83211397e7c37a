"""Have the model put what is to be told into plain sentences, and believe only what the user bears out."""

import re
from collections.abc import Generator

from penname.text.barring import Barred
from penname.text.copying import Copies
from penname.text.facts import missing_facts, stated_facts
from penname.text.letters import parts_of_letter
from penname.text.sentences import split_sentences
from penname.text.terms import read_terms, stems_of
from penname.text.words import bare_words
from penname.writer.brief import ANSWER, POST
from penname.writer.claims import BOUNDS, loses
from penname.writer.reader import PASTED, POINTS, Notes, Question

_COPIED = 0.8  # the share of a point's words, in a row
_ADDRESSED = re.compile(r"To (?:all|([^:,\n]+)[^:\n]*):")
_CLOSING = 24  # characters before a signature, where a name may stand too
_SHORT_PART, _MADE_UP = 4, 6  # words of substance
IN_ANSWER = "Tell the sender that: "


def spoken(notes: Notes, turn: str, theirs: str | None, secret: Barred) -> Generator[Question, str, Notes]:
    """The notes as plain sentences to their reader. If those lose a part, the user's own words stand."""
    own, pasted = (turn, "") if theirs or notes.kind == POST else (yield from _unpasted(turn))
    parts = [part for each in (own.splitlines() if pasted else notes.say) if (part := secret.cut_from(each))]
    asked = "Post: " * (notes.kind == POST) + ". ".join(parts) if secret.occur_in(own) else own
    theirs = theirs or pasted
    context = theirs and f'Their message: "{secret.dropped_from(theirs)}"\n'
    if not parts:
        return notes._replace(say=[])
    question, to, first = context + IN_ANSWER * bool(theirs) + asked, "", True
    while question:
        answer = (yield Question(POINTS, question)).strip()
        # Given only a subject, as in "a post about my bucket list", the model makes up the points.
        made_up = stems_of(answer) - stems_of(asked)
        if len(made_up) > _MADE_UP and notes.kind == POST and len(parts) == 1:
            return notes._replace(kind=ANSWER)
        named = _ADDRESSED.match(answer)
        to = to or (named and named[1]) or ""
        points = sentences_of(answer[named.end() :] if named else "" if made_up else answer)
        points = [p for p in points if is_borne_out(p, context + asked) and not _is_theirs(p, theirs, own)]
        if first and (sender := _sender_if_not(to, theirs)):
            question, to = f"{context}Tell {sender} that: {asked}", sender
        elif points and all(_is_kept(each, " ".join([to, *points])) for each in parts):
            return notes._replace(to=to, say=points, spoken=True)
        else:  # their message can draw the model off the notes, so it is asked once without
            question = f"Tell {to or 'the sender'}: {asked}" if first and theirs else ""
        first = False
    return notes._replace(to=to or notes.to, say=parts)


def _sender_if_not(to: str, theirs: str) -> str:
    """Who signed their message, where `to` is only someone whom it speaks of."""
    signature = parts_of_letter(theirs).signature
    return "" if to in theirs[-len(signature) - _CLOSING :] else signature


def sentences_of(answer: str) -> list[str]:
    return [each.strip() for each in split_sentences(" ".join(answer.split()))]


def _unpasted(turn: str) -> Generator[Question, str, tuple[str, str]]:
    """The user's own lines, and those of any message that they pasted in."""
    lines = [line for line in turn.splitlines() if line.strip()]
    repeated = Copies([(yield Question(PASTED, "\n".join(lines))) if len(lines) > 1 else turn])
    own = [line for line in lines if 2 * repeated.longest(line) >= len(bare_words(line))]
    pasted = [line for line in lines if line not in own]
    return ("\n".join(own), "\n".join(pasted)) if own and pasted else (turn, "")


def _is_kept(part: str, points: str) -> bool:
    """A short part with no "I", such as "decline politely", may rightly leave none of its words."""
    terms, stems = [*read_terms(part, "en")], stems_of(part)
    if loses(BOUNDS, terms, read_terms(points, "en")) or not is_borne_out(part, points):
        return False
    order = len(stems) < _SHORT_PART and not any(term.plain == "i" for term in terms)
    return order or not stems or not stems.isdisjoint(stems_of(points))


def is_borne_out(point: str, sources: str) -> bool:
    return not missing_facts(stated_facts(point), sources)


def _is_theirs(point: str, theirs: str | None, turn: str) -> bool:
    """Whether it only repeats their message, which would have the user say it."""
    in_theirs, in_turn = (Copies([text]).longest(point) for text in (theirs or "", turn))
    return in_theirs >= max(_COPIED * len(bare_words(point)), in_turn + 1)
