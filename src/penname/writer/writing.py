"""The one loop: plan a take at each request, write them as a batch, check each, and try again."""

from collections.abc import Callable, Iterator, Sequence

from penname.engines.base import Engine
from penname.errors import SettingError
from penname.steering.strength import TAKE_SHARES
from penname.writer.brief import Brief, unread
from penname.writer.check import Verdict, certain_length, check
from penname.writer.explanation import Explainer, Span
from penname.writer.output import Output
from penname.writer.request import Request, checked
from penname.writer.take import Take

BATCH_SIZE = 32

NewTake = Callable[[Request, Brief, int], Take]


class Writing:
    """Some requests as they are written. Making it refuses bad ones, and iterating over it does the work.

    It yields (a request's index, its new text) at every step of the model. The text is often empty, since
    none is given out that a check might take back. `outputs[index]` is set before a request's last text.
    """

    def __init__(
        self, engine: Engine, new_take: NewTake, requests: Sequence[Request], batch_size: int
    ) -> None:
        if not isinstance(batch_size, int) or batch_size < 1:
            raise SettingError(f"Cannot use {batch_size!r} as batch_size. Pass a whole number from 1 up.")
        self.requests = [checked(request, engine) for request in requests]
        self.outputs: list[Output | None] = [None] * len(requests)
        self._engine, self._new_take, self._batch_size = engine, new_take, batch_size
        self._takes: dict[int, Take] = {}  # each request's latest
        self._given = [0] * len(requests)  # characters
        self._explainers: dict[int, Explainer] = {}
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
        output = self.outputs[index]
        trace = output.trace if output else self._takes[index].trace
        return self._explainers.setdefault(index, Explainer(trace)).take(len(text))

    def _batch(self, indexes: Sequence[int]) -> Iterator[tuple[int, str]]:
        briefs = {index: self._brief(self.requests[index]) for index in indexes}
        best: dict[int, Verdict] = {}
        for number in range(len(TAKE_SHARES)):
            due = [index for index in indexes if not self.outputs[index]]
            self._takes = {
                index: self._new_take(self.requests[index], briefs[index], number) for index in due
            }
            if self._cancelled or not due:
                return
            for step in self._engine.generate([take.job for take in self._takes.values()]):
                index = due[step.job]
                if (take := self._takes[index]).job.cancelled:
                    continue
                take.add(step)
                if take.finish:
                    verdict = check(take)
                    best[index] = min(best.get(index, verdict), verdict, key=lambda each: each.faults)
                    # A take that ran out of tokens is not tried again, since another would too.
                    last = number + 1 == len(TAKE_SHARES) or take.finish == "length" or self._given[index]
                    if last or not verdict.faults:
                        self.outputs[index] = best[index].output
                yield index, self._new_text(index, take, first=not number)

    def _brief(self, request: Request) -> Brief:
        return (
            Brief() if request.draft or getattr(request.method, "published", False) else unread(request.chat)
        )

    def _new_text(self, index: int, take: Take, *, first: bool) -> str:
        given, output = self._given[index], self.outputs[index]
        if output:
            text = output.text
        else:
            text = take.text[: len(take.text) if given else certain_length(take) * first * (not take.finish)]
        self._given[index] = len(text)
        return text[given:]
