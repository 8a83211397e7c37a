"""Reword pieces of a draft in one voice: a take at each, mended where it fails the check."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from penname.engines.base import Held
from penname.steering.methods import Contrast
from penname.style import parts_of
from penname.text.barring import Barred
from penname.text.entailment import judge_for
from penname.text.sentences import split_sentences
from penname.text.terms import read_terms
from penname.writer.explanation import Span
from penname.writer.holding import holding_draft
from penname.writer.request import Example, Request
from penname.writer.rewriting import editing, pairs
from penname.writer.rewriting.mending import Mending, mended, refused
from penname.writer.rewriting.pairs import Writes
from penname.writer.rewriting.result import Kept

_SHARE = 0.65  # of the strength. At all of it, as in `write`, a model strays from the draft.
_FULL = 0.7  # the share of a draft's length in which a take may have said it all


@dataclass(eq=False)
class Piece:
    """What one take rewords: a sentence or a few, of a paragraph or a quotation. And what came of it."""

    draft: str  # with marks in place of what is set aside
    held: dict[str, str]
    prose: str  # `draft` on one line
    seed: int
    spans: list[Span] | None = None  # None unless some of it was reworded
    kept: list[Kept] = field(default_factory=list)
    attempts: int = 0
    speeches: dict[str, list["Piece"]] = field(default_factory=dict)  # quotations to reword, by their mark


class Voice:
    def __init__(self, writer: Writes, request: Request, language: str) -> None:
        self.plan, self.language = writer.plan(request), language
        self.level = min(abs(self.plan.strength) * sum(abs(w) for _, w in parts_of(request.style)), 1)
        self.vocabulary, self._writer, self._request = writer.engine.vocabulary, writer, request

    def reword(self, pieces: Sequence[Piece]) -> None:
        """Give each piece its `spans`, what it `kept`, or both."""
        drafts = [_Draft(piece, self) for piece in pieces]
        for draft, output in zip(drafts, self._writer.write_all([*map(self._take_at, drafts)]), strict=True):
            piece, take = draft.piece, _tidied(output.spans, draft.piece.prose)
            edits, piece.kept, reworded = draft.mending(take)
            # A take that ran on is of use if its unfinished end is taken out anyway.
            if output.finish_reason != "stop" and not (edits and edits[-1][1] == len(editing.written(take))):
                edits, piece.kept, reworded = refused(piece.prose, output.text, "it was cut short")
            if reworded:
                piece.spans = editing.substituted(editing.edited(take, edits), r"\A +|(?<= ) +| +\Z", "")

    def banned(self, text: str) -> list[str]:
        """The phrases in `text` that the style never writes."""
        never = [phrase for style in self.plan.voices for phrase in style.never]
        found = self.plan.never.occur_in(text)
        return [each for each in never if found and Barred([each], inflected=False).occur_in(text)]

    @cached_property
    def examples(self) -> list[Example]:
        judge_for(self.language)  # if it cannot be loaded, say so before any work
        lead = self.plan.lead
        shows = lead and lead.language == self.language and self.plan.method.stages.priming is not False
        passages = self._writer.passages(self.plan, lead) if lead and shows else ()
        return pairs.examples(self._writer, passages, self.language)

    def _take_at(self, draft: "_Draft") -> Request:
        sampling, method = self._request.sampling, self.plan.method
        prose = draft.piece.prose
        most = min(sampling.max_tokens, 2 * len(self.vocabulary.encode([prose])[0]) + 16)
        return replace(
            self._request,
            prompt=prose,
            draft=draft,
            method=replace(method, spelling=False) if isinstance(method, Contrast) else method,
            strength=self.plan.strength * _SHARE,
            sampling=replace(sampling, seed=draft.piece.seed, max_tokens=most),
            stop="\n",
        )


class _Draft:
    """A piece as the writer's loop sees it."""

    def __init__(self, piece: Piece, voice: Voice) -> None:
        self.piece, self.examples, self._voice = piece, voice.examples, voice
        self._checked: dict[str, Mending] = {}

    @cached_property
    def held(self) -> dict[int, Held]:
        voice = self._voice
        return holding_draft(self.piece.prose, voice.language, voice.level, voice.vocabulary)

    def refuses(self, text: str) -> bool:
        """The first word of a sentence more than the draft has, once there was room to say it all."""
        more = split_sentences(text.rstrip("\n") + "A")[len(split_sentences(self.piece.prose)) :]
        return len(text) > _FULL * len(self.piece.prose) and len("".join(more[-1:]).split()) == 1

    def faults(self, text: str) -> int:
        """A second take is written only where the first leaves all of a piece that has stock in it."""
        self.piece.attempts += 1
        prose = self.piece.prose
        terms = read_terms(prose, self._voice.language)
        if self.piece.attempts > 1 or not any(term.stock or term.inflated for term in terms):
            return 0
        return not self.mending(_tidied([Span(text)], prose)).reworded

    def mending(self, take: list[Span]) -> Mending:
        text, piece = editing.written(take), self.piece
        if banned := self._voice.banned(text):
            return refused(piece.prose, text, f'it had "{banned[0]}", which the style never writes')
        if text not in self._checked:
            self._checked[text] = mended(piece.prose, text, piece.held, self._voice.language)
        return self._checked[text]


def _tidied(spans: list[Span], draft: str) -> list[Span]:
    """Undo what models add: spaces, quotation marks around a mark, and an ending that is not the draft's."""
    added = r"""\A\s+|\s+\Z|["“](?=\[[A-Z]+\])|(?:(?<=\])|(?<=\][.,;:!?]))["”]"""
    spans = editing.substituted(spans, added, "")
    if draft[-1].isalnum() or draft[-1] in "],;:":
        return editing.substituted(spans, r"\.\Z", draft[-1] if draft[-1] in ",;:" else "")
    return editing.substituted(spans, r"[,;:]\Z|(?<=\w)\Z", ".") if draft[-1] == "." else spans
