"""Take a whole draft through the stages: cut it up, reword, respell, and put it together again."""

import logging
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from penname.errors import SettingError
from penname.style import parts_of
from penname.text.sentences import split_sentences
from penname.text.words import count_words
from penname.writer.pipeline import BATCH_SIZE, Pipeline
from penname.writer.plan import Plan
from penname.writer.request import Request
from penname.writer.rewriting import editing
from penname.writer.rewriting.attempts import Piece, Reworder
from penname.writer.rewriting.checks import ECHO
from penname.writer.rewriting.numbers import numbers
from penname.writer.rewriting.result import Paragraph
from penname.writer.rewriting.structure import Block, split_draft
from penname.writer.rewriting.words import Lexicon
from penname.writer.spans import Span

SAMPLING = {"temperature": 0.4, "max_tokens": 1000}  # for a piece, whose length usually sets a lower limit
MAX_CHARACTERS = 20_000_000

_FEWEST_WORDS = 4  # a shorter line is only respelled
_PIECE_WORDS = 14  # sentences are reworded together only up to this length; given more, a small model strays
_QUOTED_WORDS = 45  # the same inside a quotation, which a model would close if it were cut
_LONGEST_PIECE = 1500  # characters; a longer sentence is only respelled
_PRIMED_CONTEXT = 1024  # tokens; a shorter context has no room for the sample's passages
_SEEDS = 100  # set aside for each piece's tries

log = logging.getLogger("penname")


def rewrite(pipeline: Pipeline, request: Request) -> Iterator[Paragraph]:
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
    plan = pipeline.plan(request)
    if not plan.strength or not parts_of(request.style):
        return iter([Paragraph(draft, "kept", [Span(draft)])])
    blocks = split_draft(draft.encode(errors="replace").decode())
    if not any(block.prose for block in blocks):
        log.warning(
            "The draft has no prose to rewrite. Headings, code, tables and HTML are kept as they are."
        )
    return _Job(pipeline, request, plan).run(blocks)


class _Job:
    def __init__(self, pipeline: Pipeline, request: Request, plan: Plan) -> None:
        self._plan = plan
        # Spelling comes after the checks, and the prompt has priming of its own.
        self._request = replace(request, method=plan.method.wording_only(), strength=plan.rewording_strength)
        self._lexicon = Lexicon.of(plan.lead)
        primed = plan.priming and pipeline.engine.context_length >= _PRIMED_CONTEXT
        self._reworder = Reworder(pipeline, plan.lead, primed=primed)
        self._seed = int(request.sampling.seed)
        self._line = 1

    def run(self, blocks: list[Block]) -> Iterator[Paragraph]:
        """Each batch holds the pieces that need another try, and is filled up with new ones."""
        unread = deque(blocks)
        started: deque[tuple[Block, list[Piece]]] = deque()
        pending: list[Piece] = []
        while unread or started:
            while unread and len(pending) < BATCH_SIZE:
                block = unread.popleft()
                started.append((block, pieces := self._pieces(block)))
                pending += [piece for piece in pieces if piece.rounds_left]
            if pending:
                self._reworder.attempt(pending[:BATCH_SIZE])
                pending = [piece for piece in pending if piece.rounds_left]
            while started and not any(piece.rounds_left for piece in started[0][1]):
                yield self._paragraph(*started.popleft())

    def _pieces(self, block: Block) -> list[Piece]:
        if count_words(block.prose) < _FEWEST_WORDS:
            return []
        pieces = []
        for text in _sentence_groups(block.prose):
            sampling = replace(self._request.sampling, seed=self._next_seed())
            piece = Piece(text, block.prose, replace(self._request, sampling=sampling))
            if len(text) > _LONGEST_PIECE:
                piece.rounds_left, piece.problem = 0, "a sentence is too long to reword"
            elif count_words(text) < _FEWEST_WORDS:
                piece.rounds_left, piece.problem = 0, ECHO
            pieces.append(piece)
        return pieces

    def _next_seed(self) -> int:
        self._seed += _SEEDS
        return self._seed

    def _paragraph(self, block: Block, pieces: list[Piece]) -> Paragraph:
        line, self._line = self._line, self._line + block.text.count("\n")
        spans = [Span(block.text)]
        if not block.prose:
            return Paragraph(block.text, "kept", spans)
        if not pieces:
            return Paragraph(block.text, "short", self._respelled(spans, block))

        attempts = max(piece.attempts for piece in pieces)
        problem = next((piece.problem for piece in pieces if piece.problem not in (None, ECHO)), None)
        if not any(piece.spans for piece in pieces):
            problem = problem or ECHO
            log.warning(
                f"Line {line}: no rewrite passed the checks ({problem}), so only the spelling stage applies."
            )
            return Paragraph(block.text, "fallback", self._respelled(spans, block), attempts, problem)
        if problem:
            log.warning(f"Line {line}: part of the paragraph keeps the draft's wording ({problem}).")
        space = Span(" " if " " in block.prose else "")
        spans = [span for piece in pieces for span in [space, *(piece.spans or [Span(piece.draft)])]][1:]
        spans = editing.wrapped(self._respelled(spans, block), block)
        return Paragraph(block.text, "rewritten", spans, attempts, problem)

    def _respelled(self, spans: list[Span], block: Block) -> list[Span]:
        """A number, or a name that opens a sentence, may look like a word that the author respells."""
        names = {word for name in self._lexicon.names(block.prose) for word in name.split()}
        counts = {word for number in numbers(block.prose) for word in number.split("-")}
        respeller = self._plan.respeller(self._next_seed())
        pieces = respeller.feed(editing.written(spans)) + respeller.finish()
        return editing.respelled(
            spans,
            [(plain, plain if plain in names or plain.lower() in counts else text) for plain, text in pieces],
        )


def _sentence_groups(paragraph: str) -> list[str]:
    groups = [""]
    for sentence in split_sentences(paragraph):
        quoting = len(re.findall('["“”„«»]', groups[-1])) % 2
        if groups[-1] and count_words(groups[-1], sentence) > (_QUOTED_WORDS if quoting else _PIECE_WORDS):
            groups.append("")
        groups[-1] += sentence
    return [group.strip() for group in groups]
