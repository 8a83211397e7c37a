"""Take a whole draft through the stages: cut it up, reword, respell, and put it together again."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, islice

from penname.errors import SettingError
from penname.text.exact import exact_spans
from penname.text.facts import fact_spans
from penname.text.language import language_of
from penname.text.quotations import quoted_spans
from penname.text.sentences import split_sentences
from penname.text.spans import Span as Place
from penname.text.spans import clipped, covered, merged, split_at
from penname.text.terms import read_terms
from penname.text.words import count_words
from penname.writer.explanation import Span
from penname.writer.request import Request
from penname.writer.rewriting import editing, marks
from penname.writer.rewriting.pairs import Writes
from penname.writer.rewriting.result import Kept, Paragraph
from penname.writer.rewriting.structure import Block, split_draft
from penname.writer.rewriting.voice import Piece, Voice

SAMPLING = {"temperature": 0.4, "max_tokens": 1000}  # for a piece, whose length usually sets a lower limit
MAX_CHARACTERS = 20_000_000

_FEWEST_WORDS = 4  # a shorter line is only respelled
_PIECE_WORDS = 80  # since the judge reads only so much
_LONGEST_PIECE = 1200  # characters; a longer sentence is only respelled
_BATCH, _PARAGRAPH = 10, 500  # paragraphs at a time; each counts once more for so many characters
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+[\r\n][\s>]*")
_BYTE_ORDER_MARK = "\ufeff"
_QUOTATION_MARKS = "\"'`“”„‘’‚«»‹›「」『』"

log = logging.getLogger("penname")


def rewrite(writer: Writes, request: Request) -> Iterator[Paragraph]:
    """Rewrite `request.prompt`. The parts come in order, and their texts join to the whole result.

    Bad input is refused at the call, before any part.
    """
    draft = request.prompt
    if not isinstance(draft, str):
        raise SettingError(f"Cannot rewrite {draft!r:.80}. Pass the draft's text, as a string.")
    if not draft.strip():
        raise SettingError("The draft is empty. Give some text to rewrite.")
    if len(draft) > MAX_CHARACTERS:
        raise SettingError(
            f"Cannot rewrite a draft of {len(draft):,} characters: the limit is {MAX_CHARACTERS:,}. Split it."
        )
    text = draft.removeprefix(_BYTE_ORDER_MARK).encode(errors="replace").decode()
    mark = [Paragraph.untouched(_BYTE_ORDER_MARK)] * draft.startswith(_BYTE_ORDER_MARK)
    return chain(mark, _Draft(writer, request, text).paragraphs())


class _Draft:
    def __init__(self, writer: Writes, request: Request, text: str) -> None:
        self._text, self._exact, self._quoted = text, exact_spans(text), quoted_spans(text)
        language = language_of(" ".join(part for part, exact in split_at(text, self._exact) if not exact))
        self._narrator = Voice(writer, replace(request, speech=None), language)
        self._speaker = Voice(writer, replace(request, style=request.speech, speech=None), language)
        self._held = merged(self._exact + self._quoted)
        self._seeds = count(int(request.sampling.seed))
        self._line = 1

    def paragraphs(self) -> Iterator[Paragraph]:
        if not (self._narrator.level or self._speaker.level):
            yield Paragraph.untouched(self._text)
            return
        blocks = split_draft(self._text, self._exact)
        if not any(block.prose for block in blocks):
            log.warning(
                "The draft has no prose to rewrite. Headings, code, tables and HTML are kept as they are."
            )
        for batch in self._batches(blocks):
            pieces = [piece for _, pieces in batch for piece in pieces]
            for voice, own in (self._narrator, pieces), (self._speaker, _speeches(pieces)):
                voice.reword([piece for piece in own if voice.level and _is_due(piece)])
            for block, pieces in batch:
                yield self._paragraph(block, pieces)

    def _batches(self, blocks: list[Block]) -> Iterator[list[tuple[Block, list[Piece]]]]:
        batch, size = list[tuple[Block, list[Piece]]](), 0
        for block in blocks:
            pieces = (
                self._pieces(block.start, block.start + len(block.text), self._held) if block.prose else []
            )
            batch.append((block, pieces))
            if (size := size + block.prose * (1 + len(block.text) // _PARAGRAPH)) >= _BATCH:
                yield batch
                batch, size = [], 0
        yield batch

    def _pieces(self, start: int, end: int, held: list[Place]) -> list[Piece]:
        """Cut between sentences, and never inside what is `held`.

        A small model runs sentences together and loses their logic, so only an endpoint gets several at once.
        But one that is very short, or mostly stock, goes with its neighbour.
        """
        text = self._text[start:end]
        inside, cuts, at = covered(len(text) + 1, clipped(held, start, end)), [start], 0
        for sentence in split_sentences(text):
            if at and not inside[at - 1]:
                last, rest = self._text[cuts[-1] : start + at], text[at : at + _LONGEST_PIECE]
                long = count_words(last, sentence) > _PIECE_WORDS
                if long or (not self._narrator.plan.remote and self._says(last) and self._says(rest)):
                    cuts.append(start + at)
            at += len(sentence)
        return [self._piece(a, b, held) for a, b in zip(cuts, [*cuts[1:], end], strict=True)]

    def _says(self, text: str) -> bool:
        said = (t for t in read_terms(text, self._narrator.language) if t.is_word and not t.stock)
        return len(list(islice(said, _FEWEST_WORDS))) == _FEWEST_WORDS

    def _piece(self, start: int, end: int, held: list[Place]) -> Piece:
        places = clipped(held, start, end)
        draft, aside = marks.set_aside(self._text[start:end], places)
        prose = _LINE_BREAK.sub(" ", draft).strip()
        piece = Piece(draft, aside, prose, next(self._seeds))
        if len(prose) > _LONGEST_PIECE:
            piece.kept = [Kept(prose, "", "a sentence is too long to reword")]
        if self._speaker.level and held is self._held:
            for mark, (a, b) in zip(aside, places, strict=True):
                if (
                    clipped(self._quoted, start + a, start + b)
                    == [(0, b - a)]
                    != clipped(self._exact, start + a, start + b)
                ):
                    first, last = _words_of(aside[mark])
                    piece.speeches[mark] = self._pieces(start + a + first, start + a + last, self._exact)
        return piece

    def _paragraph(self, block: Block, pieces: list[Piece]) -> Paragraph:
        line, self._line = self._line, self._line + block.text.count("\n")
        if not pieces:
            return Paragraph.untouched(block.text)
        every = pieces + _speeches(pieces)
        kept = [marks.filled(each, piece.held) for piece in every for each in piece.kept]
        own = " ".join(editing.written(piece.spans or [Span(piece.prose)]) for piece in pieces)
        for phrase in self._narrator.banned(own):
            kept.append(Kept(phrase, "", "the style never writes it, but nothing passed in its place"))
            log.warning(f"Line {line}: {kept[-1]}")
        spans = self._assembled(pieces, self._narrator, unwrap=any(piece.spans for piece in pieces))
        if any(piece.spans for piece in pieces):
            spans = editing.wrapped(spans, block)
        outcome = "rewritten" if any(piece.spans for piece in every) else "fallback" if kept else "short"
        paragraph = Paragraph(block.text, outcome, spans, max(piece.attempts for piece in every), kept)
        if paragraph.problem:
            what = "part of the paragraph" if outcome == "rewritten" else "the paragraph"
            log.warning(f"Line {line}: {what} keeps the draft's words ({paragraph.problem}).")
        return paragraph

    def _assembled(self, pieces: list[Piece], voice: Voice, *, unwrap: bool) -> list[Span]:
        whole = []
        for piece in pieces:
            spans = [Span(piece.draft)]
            if piece.spans is not None:
                spans = [*piece.spans, Span(_LINE_BREAK.sub(" ", piece.draft[len(piece.draft.rstrip()) :]))]
            elif unwrap:
                spans = [Span(_LINE_BREAK.sub(" ", piece.draft))]
            if voice.level:
                respeller = voice.plan.respeller(piece.seed, before='"' if voice is self._speaker else "")
                spans = editing.respelled(spans, respeller, _spared(editing.written(spans)))
            whole += marks.put_back(
                spans, piece.held, {mark: self._filling(piece, mark) for mark in piece.held}
            )
        return whole

    def _filling(self, piece: Piece, mark: str) -> list[Span]:
        text = piece.held[mark]
        if mark not in piece.speeches:
            return [editing.Exact(text)]
        first, last = _words_of(text)
        said = self._assembled(piece.speeches[mark], self._speaker, unwrap=False)
        return [editing.Exact(text[:first]), *said, editing.Exact(text[last:])]


def _is_due(piece: Piece) -> bool:
    words = count_words(marks.MARK.sub("", piece.draft))
    return words >= _FEWEST_WORDS and not piece.kept


def _speeches(pieces: list[Piece]) -> list[Piece]:
    return [each for piece in pieces for speech in piece.speeches.values() for each in speech]


def _words_of(quotation: str) -> Place:
    """Where its text stands, between its marks."""
    first = len(quotation) - len(quotation.lstrip(_QUOTATION_MARKS + " "))
    return first, max(first, len(quotation.rstrip(_QUOTATION_MARKS + " ")))


def _spared(text: str) -> bytearray:
    """Flags marks, names and numbers, any of which may look like a word that the author respells."""
    return covered(len(text), [*fact_spans(text), *(mark.span() for mark in marks.MARK.finditer(text))])
