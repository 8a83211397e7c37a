"""Assemble an engine's steps into text: whole characters, respelled words, and nothing past a stop string."""

import codecs
from bisect import bisect_left
from collections.abc import Sequence

from penname.engines.base import Job, Step
from penname.steering.ngrams import Vocabulary
from penname.writer.explanation import Trace
from penname.writer.plan import Plan
from penname.writer.prompt import own_openings

_LAST = 80  # characters: more than a barred phrase takes


class Take:
    """One attempt at a text, as it is written."""

    def __init__(self, plan: Plan, job: Job, vocabulary: Vocabulary, dictated: str = "") -> None:
        self.plan, self.job = plan, job
        self.dictated = dictated  # its words, if no model is to write them
        self.trace = Trace(job, vocabulary)
        self.text = ""  # all that is certain so far
        self.shown = 0  # characters of it that were given out, and cannot be taken back
        self.finish: str | None = None  # "stop", or "length" if the token limit cut it short
        self.echoed = False  # it was ended where it began to repeat penname's own words
        self._respeller = plan.respeller(plan.sampling.seed, before=plan.before)
        self._stops, self._echoes = _Stops(plan.request.stop or ()), _Stops(own_openings(plan))
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._opening = not plan.before  # a chat reply's leading space is the tokenizer's
        self._bars, self._last = [bar for bar in (plan.secret, plan.never) if bar], ""

    def add(self, step: Step) -> None:
        plain = self._decoder.decode(step.text, final=bool(step.finish))
        if self._opening:
            plain = plain.lstrip(" ")
            self._opening = not plain
        self.trace.steps.append((step, plain))
        plain, self.echoed = self._echoes.feed(plain, final=bool(step.finish))
        finish = "stop" if self.echoed else step.finish
        pieces = [*self._respeller.feed(plain), *(self._respeller.finish() if finish else ())]
        text, stopped = self._stops.feed("".join(map(self._spelled, pieces)), final=bool(finish))
        self.text += text
        self.finish = "stop" if stopped else finish
        if self.finish:
            self.job.cancelled = True

    def plain(self, start: int = 0, end: int | None = None) -> str:
        """`text[start:end]` as the model wrote it, before it was respelled."""
        end, at, parts = len(self.text) if end is None else end, 0, []
        for plain, written in self.trace.pieces:
            whole = start <= at and at + len(written) <= end
            parts.append(plain if whole else written[max(start - at, 0) : max(end - at, 0)])
            at += len(written)
        return "".join(parts)

    def respelled(self, text: str) -> list[tuple[str, str]]:
        """The (plain, written) pieces of a text that is to be put into this one."""
        respeller = self.plan.respeller(self.plan.sampling.seed)
        pieces = [*respeller.feed(text), *respeller.finish()]
        barred = any(bar.occur_in("".join(written for _, written in pieces)) for bar in self._bars)
        return [(text, text)] if barred else pieces

    def span_of(self, start: int, plain: tuple[int, int]) -> tuple[int, int]:
        """Where in `text` a span of `plain(start)` stands."""
        ends = range(start, len(self.text) + 1)
        first, last = (bisect_left(ends, at, key=lambda end: len(self.plain(start, end))) for at in plain)
        return start + first, start + last

    def _spelled(self, piece: tuple[str, str]) -> str:
        """A word keeps its plain spelling where the author's would be barred."""
        plain, written = piece
        if plain != written and any(bar.occur_in(self._last + written) for bar in self._bars):
            written = plain
        self.trace.pieces.append((plain, written))
        self._last = (self._last + written)[-_LAST:]
        return written


class _Stops:
    """Passes text on up to the first of some strings, and holds back what may be the start of one."""

    def __init__(self, stops: Sequence[str]) -> None:
        self._stops, self._held = stops, ""

    def feed(self, new: str, *, final: bool) -> tuple[str, bool]:
        """The text that is now certain, and whether it has stopped."""
        text = self._held + new
        if found := [(text.find(stop) + len(stop), text.find(stop)) for stop in self._stops if stop in text]:
            return text[: min(found)[1]], True
        end = len(text) - (0 if final else max((_overlap(text, stop) for stop in self._stops), default=0))
        self._held = text[end:]
        return text[:end], False


def _overlap(text: str, stop: str) -> int:
    """The length of the longest end of `text` that starts `stop`."""
    at = text.find(stop[0], max(len(text) - len(stop) + 1, 0))
    while at >= 0 and not stop.startswith(text[at:]):
        at = text.find(stop[0], at + 1)
    return 0 if at < 0 else len(text) - at
