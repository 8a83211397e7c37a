"""Reword pieces of a draft in one voice: write several tries, and keep the best that passes the checks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from rapidfuzz.distance import Prefix

from penname.engines.base import Job
from penname.spelling import Spelling
from penname.steering.guidance import Guidance
from penname.style import parts_of
from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.entailment import judge_for
from penname.text.facts import stated_facts
from penname.text.words import bare_words, spelled_words
from penname.writer.pipeline import BATCH_SIZE, Pipeline
from penname.writer.reply import Reply
from penname.writer.request import Request
from penname.writer.rewriting import checks, editing, marks, pairs
from penname.writer.spans import Span

# The share of the strength that each try gets. At all of it, as in `write`, a model strays from the draft.
_WHOLE = (0.5, 0.3)
_SENTENCE_ROUNDS = ((0.8, 0.55, 0.35), (0.3, 0.15, 0.05))
_FLOOR = 0.03  # a token under this share of the likeliest is not written
_CHANGED = 0.7  # the share of its words that a try should change, at strength 1
# Nats for the draft's own tokens: its facts, nouns and other words of substance, and all in a light edit.
_FACT, _NOUN, _SUBSTANCE, _LIGHT = 3.0, 2.5, 1.0, 3.0
_RECITED = 8  # words of a passage in a row
_ECHO = "the model only repeated it"


@dataclass(eq=False)
class Piece:
    """A paragraph, a part of one, or a quotation; and how rewording it is going."""

    draft: str  # with marks in place of what is set aside
    held: dict[str, str]
    prose: str  # `draft` on one line
    seed: int
    spans: list[Span] | None = None  # of the rewording that passed
    problem: str | None = None  # with the last try
    attempts: int = 0
    speeches: dict[str, list["Piece"]] = field(default_factory=dict)  # quotations to reword, by their mark


class Voice:
    def __init__(self, pipeline: Pipeline, request: Request, language: str) -> None:
        self.plan = pipeline.plan(request)
        self.active = bool(self.plan.strength and parts_of(request.style))
        self._pipeline, self._request, self._language = pipeline, request, language
        self._due_change = min(_CHANGED * abs(self.plan.strength), 1)

    def reword(self, pieces: Sequence[Piece]) -> None:
        """Give each piece its `spans`, a `problem`, or both if only some of its sentences pass.

        One slip fails a whole try, so a piece that no try gets right is mended a sentence at a time.
        """
        self._attempt(pieces, _WHOLE, least_change=self._due_change / 2)
        failed = {
            piece: [replace(piece, draft=each, prose=each) for each in pairs.sentences(piece.prose, 4)]
            for piece in pieces
            if piece.spans is None
        }
        for shares in _SENTENCE_ROUNDS:
            self._attempt([each for parts in failed.values() for each in parts if not each.spans], shares)
        for piece, parts in failed.items():
            piece.attempts = max(each.attempts for each in parts)
            piece.problem = next((each.problem for each in parts if each.problem not in (None, _ECHO)), None)
            if any(each.spans for each in parts):
                space = Span(" " if " " in piece.prose else "")
                piece.spans = [s for each in parts for s in (space, *(each.spans or [Span(each.prose)]))][1:]
            else:
                piece.problem = piece.problem or _ECHO

    def _attempt(self, pieces: Sequence[Piece], shares: Sequence[float], least_change: float = 0) -> None:
        size = BATCH_SIZE // len(shares)
        for start in range(0, len(pieces), size):
            judge = judge_for(self._language)
            tries = {piece: self._replies(piece, shares) for piece in pieces[start : start + size]}
            batch = [reply for replies in tries.values() for reply in replies]
            for _ in self._pipeline.run(batch) if batch else ():
                pass
            for piece, replies in tries.items():
                piece.attempts += len(replies)
                piece.problem = "it was cut short" if replies else "the model has no room for it"
                for text, spans in self._best_first(piece, replies):
                    piece.problem = self._misfit(piece, text, least_change) or checks.problem(
                        piece.prose, text, judge, self._language
                    )
                    if not piece.problem:
                        piece.spans = spans
                        break

    @cached_property
    def _pairs(self) -> list[pairs.Pair]:
        lead = self.plan.lead
        shows = lead and lead.language == self._language and self.plan.method.stages.priming is not False
        own = pairs.worked_pairs(self._pipeline, self._pipeline.passages(self.plan, lead if shows else None))
        return own or (pairs.PLAIN_PAIRS if self._language == "en" else [])

    def _replies(self, piece: Piece, shares: Sequence[float]) -> list[Reply]:
        engine, sampling = self._pipeline.engine, self._request.sampling
        draft = piece.prose
        most = min(sampling.max_tokens, len(engine.vocabulary.encode([draft])[0]) * 7 // 4 + 12)
        for skipped in range(len(self._pairs) + 1):
            ask = partial(
                pairs.prompt, self._pairs[skipped:], chat=engine.chat and (engine.remote or not self._pairs)
            )
            if len(tokens := engine.encode(ask(draft))) + most <= engine.context_length:
                break
        else:
            return []
        primed = Prefix.similarity(engine.encode(ask("a")), engine.encode(ask("b")))
        held = {} if engine.remote else self._held_tokens(draft)  # not every endpoint takes a bias
        sampling = replace(sampling, max_tokens=most, logit_bias=held | dict(sampling.logit_bias))
        steer = partial(self._pipeline.compiler.steer, self._request.style, method=self.plan.method)
        jobs = [
            Job(
                ask(draft),
                tokens,
                replace(sampling, seed=piece.seed + piece.attempts + number),
                steer(strength=self.plan.strength * share),
                guidance=Guidance(weight=0, floor=_FLOOR),
                primed=primed,
            )
            for number, share in enumerate(shares)
        ]
        return [Reply(job, engine.vocabulary, Spelling().respeller(), ["\n"]) for job in jobs]

    def _held_tokens(self, draft: str) -> dict[int, float]:
        """A style pushes down the words that its author never needed, and these carry the draft's meaning."""
        words = [word for word in spelled_words(draft) if word.lower() not in GRAMMAR]
        nouns = [word for word in words if word.lower() in dictionary().nouns]
        facts = [*stated_facts(draft), *(mark[0] for mark in marks.MARK.finditer(draft))]
        light = _LIGHT * max(1 - abs(self.plan.strength), 0)
        held: dict[int, float] = {}
        kinds = ([draft], light), (words, light + _SUBSTANCE), (nouns, light + _NOUN), (facts, _FACT)
        for texts, nats in kinds:
            [tokens] = self._pipeline.engine.vocabulary.encode(["".join(f" {text}" for text in texts)])
            held |= dict.fromkeys(map(int, tokens), nats)
        return held

    def _best_first(self, piece: Piece, replies: list[Reply]) -> list[tuple[str, list[Span]]]:
        """The best changes as much as the strength asks."""
        outputs = [each.output for each in replies if each.output and each.output.finish_reason == "stop"]
        tries = {editing.written(spans): spans for spans in (_tidied(o.spans, piece.prose) for o in outputs)}
        faults = {t: abs(checks.change(piece.prose, t) - self._due_change) for t in tries}
        return sorted(tries.items(), key=lambda each: faults[each[0]])

    def _misfit(self, piece: Piece, text: str, least_change: float) -> str | None:
        if checks.change(piece.prose, text) <= least_change:
            return _ECHO
        if not marks.fits(text, piece.held, piece.prose):
            return "it lost or moved something that must stay exact"
        shown = {run for _, passage in self._pairs for run in _runs(passage)}
        return "it repeated a passage of the style" if shown & (_runs(text) - _runs(piece.prose)) else None


def _runs(text: str) -> set[tuple[str, ...]]:
    words = bare_words(text)
    return {tuple(words[at : at + _RECITED]) for at in range(len(words) - _RECITED + 1)}


def _tidied(spans: list[Span], draft: str) -> list[Span]:
    """Undo what models add: spaces, quotation marks around a mark, and an ending that is not the draft's."""
    added = r"""\A\s+|\s+\Z|["“](?=\[[A-Z]+\])|(?:(?<=\])|(?<=\][.,;:!?]))["”]"""
    spans = editing.substituted(spans, added, "")
    if draft[-1].isalnum() or draft[-1] in "],;:":
        return editing.substituted(spans, r"\.\Z", draft[-1] if draft[-1] in ",;:" else "")
    return editing.substituted(spans, r"[,;:]\Z|(?<=\w)\Z", ".") if draft[-1] == "." else spans
