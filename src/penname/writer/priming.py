"""Choose the examples that show a model the voice: passages, each with a request that it answers.

A style has two sets, so that each is read once and cached. For a message or a post, short pieces stand as
answers to notes of their own, which shows this author saying the notes and no more. For all else, longer
passages stand under their subjects.
"""

import json
import logging
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from penname.engines.base import Engine
from penname.style import Style
from penname.style.pieces import Piece
from penname.support.files import cache_path, cached
from penname.text.subjects import rarest_words
from penname.writer.brief import MESSAGE, POST, Brief
from penname.writer.plan import Plan
from penname.writer.points import sentences_of
from penname.writer.prompt import notes_turn
from penname.writer.reader import PASSAGE, Paused, Question, Reader, kept_reading
from penname.writer.request import Example

_SPEECHES = 3  # passages of a style for speech

Passages = Callable[[Plan, Style], Sequence[str]]

log = logging.getLogger("penname")


def examples_for(plan: Plan, passages: Passages, reader: Reader, engine: Engine) -> list[Example]:
    """The best first. A blend's styles share the places by their weights."""
    if plan.request.draft:
        return list(plan.request.draft.examples)
    if not plan.primed:
        return []
    total, shares = sum(plan.voices.values()), []
    for style, weight in sorted(plan.voices.items(), key=lambda voice: -voice[1]):
        if plan.brief.closed:
            pieces = _pieces_of(style, plan) if plan.shows_sample else [*map(Piece, passages(plan, style))]
            own = _under_notes(pieces, reader, engine)
        else:  # a request that fits its passage shows that replies keep to their requests
            own = [Example(f"Write about {_about(each)}.", each) for each in passages(plan, style)]
        shares.append(own[: round(len(own) * weight / total)])
    examples = [each for row in zip_longest(*shares) for each in row if each]
    speeches = passages(plan, plan.speaker)[:_SPEECHES] if plan.speaker else ()
    return examples + [Example(f"Write what a character says about {_about(s)}.", f'"{s}"') for s in speeches]


def excerpts_of(style: Style) -> list[str]:
    return _cached(lambda: style.excerpts, cache_path("excerpts", style.digest))


def _pieces_of(style: Style, plan: Plan) -> list[Piece]:
    """Other people's words never leave the machine, nor reach a client that might ask for them."""
    path = cache_path("pieces", style.digest, repr(style.exchanges))
    pieces = [Piece(*each) for each in _cached(lambda: style.pieces, path)]
    return [each._replace(answered="") for each in pieces] if plan.remote or plan.private else pieces


def _under_notes(pieces: Sequence[Piece], reader: Reader, engine: Engine) -> list[Example]:
    sources = [each.notes or each.body for each in pieces]

    def read() -> list[list[str]]:
        log.warning("Making notes of this style's passages, which is done once.")
        asked = [Question(PASSAGE, " ".join(each.split())) for each in sources]
        answers = Paused(reader.read(asked, engine)).finish()
        return [*map(sentences_of, answers)]

    examples = []
    notes = _cached(read, kept_reading(PASSAGE, engine, *sources)) if pieces else []
    for piece, points in zip(pieces, notes, strict=True):
        kind = MESSAGE if piece.greeting or piece.answered else POST
        turn = notes_turn(Brief(kind=kind, to=piece.to, points=points), piece.answered)
        examples += [Example(turn, piece.text, piece.answered, bool(piece.to))] if points else []
    return examples


def _about(passage: str) -> str:
    return " and ".join(rarest_words(passage)[:2]) or "anything"


def _cached(make: Callable[[], Any], path: Path) -> Any:
    return json.loads(cached(path, lambda: json.dumps(make()).encode()))
