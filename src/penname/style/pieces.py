"""Choose short, whole pieces that show how the author writes a message or a post."""

import re
import statistics
from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

from penname.corpus import Exchange
from penname.spelling import Spelling
from penname.style.excerpts import COUNT, choose, context_of, without_private
from penname.text.disguise import NAMES, disguised
from penname.text.letters import is_closing, is_greeting, parts_of_letter
from penname.text.terms import stems_of
from penname.text.words import count_words

_MOST_LETTERS = 6
_LONGEST = (20, 50)  # words: the limits of a piece's length, which follows the author's own
_SHORTEST = (18, 10, 4, 1)


class Piece(NamedTuple):
    body: str
    to: str = ""
    greeting: str = ""
    closing: str = ""
    answered: str = ""  # a little of the other person's message
    notes: str = ""  # what it was written from, if that is known

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.greeting, self.body, self.closing]))


def choose_pieces(sample: Sequence[str], exchanges: Sequence[Exchange], spelling: Spelling) -> list[Piece]:
    """The best first: the user's latest edits, then whole messages, then paragraphs."""
    edits = [each for each in reversed(exchanges) if each.edited]
    pieces = [_edited(each, sample, spelling) for each in edits[:COUNT]]
    sent = [each for each in exchanges if not each.edited] or [Exchange(text) for text in _letters_in(sample)]

    bodies = [parts_of_letter(each.text).body for each in sent]
    usual = statistics.median(map(count_words, bodies or sample or [""]))
    longest = min(max(round(1.5 * usual), _LONGEST[0]), _LONGEST[1])
    if bodies and (room := _MOST_LETTERS - len(pieces)) > 0:
        whole = choose(bodies, spelling, shortest=_SHORTEST[:-1], longest=longest, whole=True)
        named = zip(whole[:room], cycle(NAMES))
        pieces += [_sent(sent[index], body, name, sample) for (index, body), name in named]
    rest = [
        Piece(text) for _, text in choose(sample, spelling, shortest=_SHORTEST, longest=longest, spoken=True)
    ]
    return [*pieces, *(each for each in rest if not any(each.body in own.body for own in pieces))][:COUNT]


def _sent(sent: Exchange, body: str, name: str, sample: Sequence[str]) -> Piece:
    letter = parts_of_letter(sent.text)
    greeting, answered = letter.greeting_to(name), without_private(sent.answered, sample)
    return Piece(body, name if name in greeting else "", greeting, letter.closing, answered)


def _edited(edit: Exchange, sample: Sequence[str], spelling: Spelling) -> Piece:
    """The user chose it as an example, and nearly each sentence of a message has a name or a number."""
    text, notes = disguised([edit.text, _told(edit)], context_of(sample))
    letter = parts_of_letter(text)
    to = next((name for name in NAMES if name in letter.greeting), "")
    answered = without_private(edit.answered, sample)
    return Piece(spelling.to_plain(letter.body), to, letter.greeting, letter.closing, answered, notes)


def _told(edit: Exchange) -> str:
    """The clauses of its notes that it took up. Another may name what was to stay out."""
    said = stems_of(edit.text)
    clauses = ((each, stems_of(each)) for each in re.split(r"(?<=[.,;:!?] )|(?<=\n)|(?= \()", edit.notes))
    return "".join(each for each, stems in clauses if not stems or stems & said).strip()


def _letters_in(sample: Sequence[str]) -> list[str]:
    """Where mail was saved as running text, a greeting and the paragraph under it stand for a message."""
    # "Hi all," looks like a closing too, but a paragraph follows it.
    closings = (each for each, after in pairwise(sample) if is_closing(each) and count_words(after) == 1)
    closing = next((each for each in closings if not is_greeting(each)), "")
    pairs = (pair for pair in pairwise(sample) if is_greeting(pair[0]) and not is_closing(pair[1]))
    return ["\n\n".join([*pair, closing]) for pair in pairs]
