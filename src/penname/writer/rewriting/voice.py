"""Reword pieces of a draft in one voice: write several tries, and keep the best that passes the checks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from penname.steering.methods import Contrast
from penname.style import parts_of
from penname.text.copying import Copies
from penname.text.dictionary import GRAMMAR, dictionary
from penname.text.entailment import judge_for
from penname.text.facts import stated_facts
from penname.text.words import spelled_words
from penname.writer.explanation import Span
from penname.writer.output import Output
from penname.writer.request import Example, Request
from penname.writer.rewriting import checks, editing, marks, pairs
from penname.writer.rewriting.pairs import Writes
from penname.writer.writing import BATCH_SIZE

# The share of the strength that each try gets. At all of it, as in `write`, a model strays from the draft.
_WHOLE = (0.5, 0.3)
_SENTENCE_ROUNDS = ((0.8, 0.55, 0.35), (0.3, 0.15, 0.05))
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


@dataclass(frozen=True)
class _Draft:
    examples: Sequence[Example]

    def refuses(self, text: str) -> bool:
        return False

    def faults(self, text: str) -> int:
        return 0


class Voice:
    def __init__(self, writer: Writes, request: Request, language: str) -> None:
        self.plan = writer.plan(request)
        self.active = bool(self.plan.strength and parts_of(request.style))
        self._writer, self._request, self._language = writer, request, language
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
            tries = {piece: self._requests(piece, shares) for piece in pieces[start : start + size]}
            outputs = iter(self._writer.write_all([each for own in tries.values() for each in own]))
            for piece, requests in tries.items():
                replies = [next(outputs) for _ in requests]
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
        own = pairs.worked_pairs(
            self._writer, self._writer.passages(self.plan, lead) if lead and shows else ()
        )
        return own or (pairs.PLAIN_PAIRS if self._language == "en" else [])

    def _requests(self, piece: Piece, shares: Sequence[float]) -> list[Request]:
        engine, sampling, method = self._writer.engine, self._request.sampling, self.plan.method
        draft = piece.prose
        most = min(sampling.max_tokens, len(engine.vocabulary.encode([draft])[0]) * 7 // 4 + 12)
        held = {} if engine.remote else self._held_tokens(draft)  # not every endpoint takes a bias
        sampling = replace(sampling, max_tokens=most, logit_bias=held | dict(sampling.logit_bias))
        return [
            replace(
                self._request,
                prompt=draft,
                draft=_Draft([Example(*pair) for pair in reversed(self._pairs)]),
                method=replace(method, spelling=False) if isinstance(method, Contrast) else method,
                strength=self.plan.strength * share,
                sampling=replace(sampling, seed=piece.seed + piece.attempts + number),
                stop="\n",
            )
            for number, share in enumerate(shares)
        ]

    def _held_tokens(self, draft: str) -> dict[int, float]:
        """A style pushes down the words that its author never needed, and these carry the draft's meaning."""
        words = [word for word in spelled_words(draft) if word.lower() not in GRAMMAR]
        nouns = [word for word in words if word.lower() in dictionary().nouns]
        facts = [*stated_facts(draft), *(mark[0] for mark in marks.MARK.finditer(draft))]
        light = _LIGHT * max(1 - abs(self.plan.strength), 0)
        held: dict[int, float] = {}
        kinds = ([draft], light), (words, light + _SUBSTANCE), (nouns, light + _NOUN), (facts, _FACT)
        for texts, nats in kinds:
            [tokens] = self._writer.engine.vocabulary.encode(["".join(f" {text}" for text in texts)])
            held |= dict.fromkeys(map(int, tokens), nats)
        return held

    def _best_first(self, piece: Piece, replies: list[Output]) -> list[tuple[str, list[Span]]]:
        """The best changes as much as the strength asks."""
        outputs = [each for each in replies if each.finish_reason == "stop"]
        tries = {editing.written(spans): spans for spans in (_tidied(o.spans, piece.prose) for o in outputs)}
        faults = {t: abs(checks.change(piece.prose, t) - self._due_change) for t in tries}
        return sorted(tries.items(), key=lambda each: faults[each[0]])

    def _misfit(self, piece: Piece, text: str, least_change: float) -> str | None:
        if checks.change(piece.prose, text) <= least_change:
            return _ECHO
        if not marks.fits(text, piece.held, piece.prose):
            return "it lost or moved something that must stay exact"
        shown = Copies([passage for _, passage in self._pairs])
        recited = shown.longest(text) >= _RECITED > shown.longest(piece.prose)
        return "it repeated a passage of the style" if recited else None


def _tidied(spans: list[Span], draft: str) -> list[Span]:
    """Undo what models add: spaces, quotation marks around a mark, and an ending that is not the draft's."""
    added = r"""\A\s+|\s+\Z|["“](?=\[[A-Z]+\])|(?:(?<=\])|(?<=\][.,;:!?]))["”]"""
    spans = editing.substituted(spans, added, "")
    if draft[-1].isalnum() or draft[-1] in "],;:":
        return editing.substituted(spans, r"\.\Z", draft[-1] if draft[-1] in ",;:" else "")
    return editing.substituted(spans, r"[,;:]\Z|(?<=\w)\Z", ".") if draft[-1] == "." else spans
