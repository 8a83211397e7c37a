"""The one loop: plan a take at each request, write them as a batch, check each, and try again."""

import logging
from collections.abc import Callable, Iterator, Sequence

from penname.engines.base import Engine, Step
from penname.errors import KeepOutError, SettingError
from penname.steering.strength import TAKE_SHARES
from penname.writer.brief import Brief
from penname.writer.briefing import briefs_for
from penname.writer.check import Verdict, certain_length, check
from penname.writer.explanation import Explainer, Span
from penname.writer.output import Output
from penname.writer.reader import Paused, Reader
from penname.writer.request import Request, checked
from penname.writer.take import Take

BATCH_SIZE = 32

log = logging.getLogger("penname")

NewTake = Callable[[Request, Brief, int], Take]


class Writing:
    """Some requests as they are written. Making it refuses bad ones, and iterating over it does the work.

    It yields (a request's index, its new text) at every step of the model. The text is often empty, since
    none is given out that a check might take back. `outputs[index]` is set before a request's last text.
    """

    def __init__(
        self, engine: Engine, reader: Reader, new_take: NewTake, requests: Sequence[Request], batch_size: int
    ) -> None:
        if not isinstance(batch_size, int) or batch_size < 1:
            raise SettingError(f"Cannot use {batch_size!r} as batch_size. Pass a whole number from 1 up.")
        self.requests = [checked(request, engine) for request in requests]
        self.outputs: list[Output | None] = [None] * len(requests)
        self._engine, self._reader, self._new_take, self._batch_size = engine, reader, new_take, batch_size
        self._takes: dict[int, Take] = {}  # each request's latest
        self._explainers: dict[int, Explainer] = {}
        self.stage = "reading"  # then "writing", and "retrying" if a take fails its check
        self._cancelled = False

    def __iter__(self) -> Iterator[tuple[int, str]]:
        indexes = range(len(self.requests))
        try:
            for start in indexes[:: self._batch_size]:
                yield from self._batch(indexes[start : start + self._batch_size])
        finally:
            self.cancel()

    def finish(self) -> list[Output]:
        """Write them all."""
        for _ in self:
            pass
        return [output for output in self.outputs if output]

    def cancel(self) -> None:
        """Give up; safe from any thread. The engine drops the jobs at its next step."""
        self._cancelled = True
        for take in list(self._takes.values()):
            take.job.cancelled = True

    def spans(self, index: int, text: str) -> list[Span]:
        """What steered a request's text that was just yielded. Ask for each piece of it, or for none."""
        if not (output := self.outputs[index]):
            return self._explainers.setdefault(index, Explainer(self._takes[index].trace)).take(len(text))
        explainer = Explainer(output.trace)
        explainer.take(len(output.text) - len(text))
        return explainer.take(len(text))

    def _batch(self, indexes: Sequence[int]) -> Iterator[tuple[int, str]]:
        self.stage = "reading"
        reading = Paused(briefs_for([self.requests[index] for index in indexes], self._reader, self._engine))
        for _ in reading:
            if self._cancelled:
                return
            yield indexes[0], ""
        briefs = reading.result
        best: dict[int, Verdict] = {}
        for number in range(len(TAKE_SHARES)):
            due = {
                index: brief for index, brief in zip(indexes, briefs, strict=True) if not self.outputs[index]
            }
            self._takes = {index: self._new_take(self.requests[index], due[index], number) for index in due}
            if self._cancelled or not due:
                return
            takes, self.stage = list(self._takes.items()), "retrying" if number else "writing"
            for step in self._steps([take for _, take in takes]):
                index, take = takes[step.job]
                if take.job.cancelled:
                    continue
                take.add(step)
                if take.finish:
                    self.outputs[index] = _settled(take, best, index, last=number + 1 == len(TAKE_SHARES))
                yield index, _new_text(take, self.outputs[index], first=not number)

    def _steps(self, takes: Sequence[Take]) -> Iterator[Step]:
        vocabulary, written = self._engine.vocabulary, [at for at, t in enumerate(takes) if not t.dictated]
        for step in self._engine.generate([takes[at].job for at in written]) if written else ():
            yield step._replace(job=written[step.job])
        for at in (at for at, take in enumerate(takes) if take.dictated):
            log.warning("No take in the voice said just what you meant, so this one is in plain words.")
            (tokens,) = vocabulary.encode([takes[at].dictated])
            yield from (Step(at, vocabulary.piece(token), token, push=0.0) for token in map(int, tokens))
            yield Step(at, b"", None, "stop")


def _settled(take: Take, best: dict[int, Verdict], index: int, *, last: bool) -> Output | None:
    """A request's output once this take has ended, or None if another is due."""
    verdict = check(take)
    chosen = best[index] = min(
        best.get(index, verdict), verdict, key=lambda each: (each.lets_out, each.faults)
    )
    if chosen.lets_out and last:
        raise KeepOutError(
            f"No text is given, since each of {len(TAKE_SHARES)} tries let out what was to stay out. "
            "Leave that out of the request itself, or choose a larger model."
        )
    # A take that ran out of tokens is not tried again for what it lacks, since another would run out too.
    final = last or take.shown or (take.finish == "length" and not take.plan.most_tokens)
    return chosen.output if not chosen.lets_out and (final or not chosen.faults) else None


def _new_text(take: Take, output: Output | None, *, first: bool) -> str:
    """A later take is shown only whole, since an earlier one may be the better."""
    start = take.shown
    if output:
        return output.text[start:]
    take.shown = certain_length(take) if first and not take.finish else start
    return take.text[start : take.shown]
