"""Reword sentences in one batch, and keep the tries that pass the checks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from penname.style import Style
from penname.writer.pipeline import Pipeline
from penname.writer.reply import Output
from penname.writer.request import Request
from penname.writer.rewriting import editing, prompt
from penname.writer.rewriting.checks import ECHO, Checker
from penname.writer.rewriting.numbers import numbers, spelled_out
from penname.writer.rewriting.words import WORD, Lexicon
from penname.writer.spans import Span

_ROUNDS = 3
_CHEAP_ROWS = 12  # so many take little longer than one row, so a few pieces get several tries each
_MOST_TRIES = 4  # for one piece in one round
_COOLING = 0.7  # after a try that strayed, strength is multiplied by this
_WARMING = 1.5  # after one that only repeated the draft, temperature is, up to 1
_ALL_SAID = 0.75  # of the draft's length; a shorter start of a try cannot have said it all
_HANGS = re.compile(r"\b(?:(?:al)?though|when|while|if|since|because)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;,:.!]\s|\s?(?:—|--)")


@dataclass(eq=False)
class Piece:
    """A sentence, or a few short ones, and how rewording them is going."""

    draft: str
    paragraph: str
    request: Request  # the settings for its next try
    rounds_left: int = _ROUNDS
    attempts: int = 0
    spans: list[Span] | None = None  # of the rewording that passed
    problem: str | None = None  # with the last try


class Reworder:
    def __init__(self, pipeline: Pipeline, lead: Style | None, *, primed: bool) -> None:
        self._pipeline = pipeline
        self._opening = prompt.opening(lead, primed=primed)
        self._lexicon = Lexicon.of(lead)
        self._checker = Checker(self._lexicon)

    def attempt(self, pieces: Sequence[Piece]) -> None:
        """One round for each piece. It ends with `spans`, or with a `problem` and settings for another."""
        tries = min(max(_CHEAP_ROWS // len(pieces), 1), _MOST_TRIES)
        if not pieces[0].request.sampling.temperature:
            tries = 1
        requests = [self._ask(piece, piece.attempts + number) for piece in pieces for number in range(tries)]
        outputs = self._pipeline.write_all(requests)
        for index, piece in enumerate(pieces):
            self._choose(piece, outputs[index * tries : (index + 1) * tries])

    def _ask(self, piece: Piece, attempt: int) -> Request:
        sampling = piece.request.sampling
        [tokens] = self._pipeline.engine.vocabulary.encode([piece.draft])
        longest = len(tokens) * 3 // 2 + 8  # more would fail the checks anyway
        return replace(
            piece.request,
            prompt=[*self._opening, prompt.ask(piece.draft)],
            sampling=replace(
                sampling, max_tokens=min(sampling.max_tokens, longest), seed=sampling.seed + attempt
            ),
            stop="\n",
            # A style pushes down the words that its author never needed, and these carry the draft's content.
            keep=[*self._lexicon.sure_names(piece.draft), *self._lexicon.content_words(piece.draft)],
        )

    def _choose(self, piece: Piece, outputs: list[Output]) -> None:
        """Of the tries that pass, take the one that the style pushed for most."""
        tries = [self._checked(piece, output) for output in outputs]
        piece.attempts += len(tries)
        if passed := [spans for spans, problem in tries if not problem]:
            piece.spans = max(passed, key=lambda spans: sum(span.push for span in spans) / len(spans))
            piece.problem, piece.rounds_left = None, 0
            return
        repeated, piece.problem = piece.problem == ECHO, tries[-1][1]
        piece.rounds_left -= 1
        request, heat = piece.request, piece.request.sampling.temperature
        if piece.problem == ECHO:
            piece.rounds_left = min(piece.rounds_left, int(not repeated))  # twice: it has no other wording
            warmer = replace(request.sampling, temperature=max(heat, min(heat * _WARMING, 1)))
            piece.request = replace(request, sampling=warmer)
        else:
            piece.request = replace(request, strength=(request.strength or 0) * _COOLING)

    def _checked(self, piece: Piece, output: Output) -> tuple[list[Span], str | None]:
        spans = editing.stripped(output.spans)
        spans = editing.edited(spans, spelled_out(piece.draft, editing.written(spans)))
        spans = editing.edited(spans, _bare_ending(piece.draft, editing.written(spans)))
        if cut := self._afterthought(piece.draft, editing.written(spans)):
            spans = editing.edited(spans, [cut])
        elif output.finish_reason != "stop":
            return spans, "it was cut short at the token limit"
        return spans, self._checker.problem(piece.draft, editing.written(spans), piece.paragraph)

    def _afterthought(self, draft: str, text: str) -> editing.Edit | None:
        """Steered toward long sentences, a model may say all of the draft and then go on. Cut that off."""
        due = self._lexicon.content(draft) & self._lexicon.content(text)
        last = WORD.findall(draft)[-1:]
        if not last or draft[-1] not in ".!":
            return None
        for end in _CLAUSE_END.finditer(text):
            said, rest = text[: end.start()], text[end.end() :]
            whole = due <= self._lexicon.content(said) and len(said) > _ALL_SAID * len(draft)
            # It must end as the draft does, and not hang on a new "though", or half a sentence is left.
            hanging = len(_HANGS.findall(said)) > len(_HANGS.findall(draft))
            ended = WORD.findall(said)[-1:] == last and not hanging
            if whole and ended and len(rest.split()) > 3 and not numbers(rest):
                return end.start(), len(text), draft[-1]
        return None


def _bare_ending(draft: str, text: str) -> list[editing.Edit]:
    """A list item or a line of verse may end without a full stop, and a model adds one."""
    if text.endswith(".") and (draft[-1].isalnum() or draft[-1] in ",;:"):
        return [(len(text) - 1, len(text), "" if draft[-1].isalnum() else draft[-1])]
    return []
