"""Take a whole draft through the stages: cut it up, reword, respell, and put it together again."""

import logging
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from penname import writing
from penname.engines.base import Engine
from penname.errors import SettingError
from penname.methods import Contrast, as_method
from penname.rewriting import editing
from penname.rewriting.attempts import Piece, Reworder
from penname.rewriting.checks import ECHO
from penname.rewriting.figures import numbers
from penname.rewriting.result import Paragraph
from penname.rewriting.structure import Block, split_draft
from penname.rewriting.words import Lexicon
from penname.sentences import split_sentences
from penname.spelling import Spelling
from penname.steering import guards
from penname.style import count_words, leading
from penname.writing import Request, Span
from penname.writing.priming import PRIMED_SHARE

TEMPERATURE = 0.4
MAX_TOKENS = 1000  # for a piece; its length usually sets a far lower limit
MAX_CHARACTERS = 20_000_000

_FEWEST_WORDS = 4  # a shorter line is only respelled
_PIECE_WORDS = 14  # sentences are reworded together only up to this length; given more, a small model strays
_QUOTED_WORDS = 45  # the same inside a quotation, which a model would close if it were cut
_LONGEST_PIECE = 1500  # characters; a longer sentence is only respelled
_PRIMED_CONTEXT = 1024  # tokens; a shorter context has no room for the sample's passages
_SEEDS = 100  # set aside for each piece's tries

log = logging.getLogger("penname")


def rewrite(engine: Engine, request: Request) -> Iterator[Paragraph]:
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
    # A trial request checks the settings, and finds the strength if none was given.
    steering = writing.prepare(engine, replace(request, prompt="Rewrite.", raw=True)).job.steering
    if steering is None:
        return iter([Paragraph(draft, "kept", [Span(draft)])])
    blocks = split_draft(draft.encode(errors="replace").decode())
    if not any(block.prose for block in blocks):
        log.warning(
            "The draft has no prose to rewrite. Headings, code, tables and HTML are kept as they are."
        )
    return _Job(engine, replace(request, strength=steering.strength)).run(blocks)


class _Job:
    def __init__(self, engine: Engine, request: Request) -> None:
        method, strength = as_method(request.method), request.strength or 0
        lead = leading(request.style, strength)
        self._spelling, primed = Spelling(), False
        self._rate = guards.ramp(strength)
        if isinstance(method, Contrast):
            self._spelling = lead._spelling if lead and method.spelling else self._spelling
            primed = not engine.remote if method.priming is None else method.priming
            # Spelling comes after the checks, and the prompt has priming of its own.
            method = replace(method, spelling=False, priming=False)
            strength = PRIMED_SHARE * guards.level(strength)
        self._request = replace(request, method=method, strength=strength)
        self._lexicon = Lexicon.of(lead)
        self._reworder = Reworder(engine, lead, primed=primed and engine.context_length >= _PRIMED_CONTEXT)
        self._seed = int(request.sampling.seed)
        self._line = 1

    def run(self, blocks: list[Block]) -> Iterator[Paragraph]:
        """Each batch holds the pieces that need another try, and is filled up with new ones."""
        unread = deque(blocks)
        started: deque[tuple[Block, list[Piece]]] = deque()
        pending: list[Piece] = []
        while unread or started:
            while unread and len(pending) < writing.BATCH_SIZE:
                block = unread.popleft()
                started.append((block, pieces := self._pieces(block)))
                pending += [piece for piece in pieces if piece.rounds_left]
            if pending:
                self._reworder.attempt(pending[: writing.BATCH_SIZE])
                pending = [piece for piece in pending if piece.rounds_left]
            while started and not any(piece.rounds_left for piece in started[0][1]):
                yield self._paragraph(*started.popleft())

    def _pieces(self, block: Block) -> list[Piece]:
        if count_words([block.prose]) < _FEWEST_WORDS:
            return []
        pieces = []
        for text in _sentence_groups(block.prose):
            sampling = replace(self._request.sampling, seed=self._next_seed())
            piece = Piece(text, block.prose, replace(self._request, sampling=sampling))
            if len(text) > _LONGEST_PIECE:
                piece.rounds_left, piece.problem = 0, "a sentence is too long to reword"
            elif count_words([text]) < _FEWEST_WORDS:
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
        respeller = self._spelling.respeller(seed=self._next_seed(), rate=self._rate)
        pieces = respeller.feed(editing.written(spans)) + respeller.finish()
        return editing.respelled(
            spans,
            [(plain, plain if plain in names or plain.lower() in counts else text) for plain, text in pieces],
        )


def _sentence_groups(paragraph: str) -> list[str]:
    groups = [""]
    for sentence in split_sentences(paragraph):
        quoting = len(re.findall('["“”„«»]', groups[-1])) % 2
        if groups[-1] and count_words([groups[-1], sentence]) > (_QUOTED_WORDS if quoting else _PIECE_WORDS):
            groups.append("")
        groups[-1] += sentence
    return [group.strip() for group in groups]
