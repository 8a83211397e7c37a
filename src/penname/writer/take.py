"""Assemble an engine's steps into text: whole characters, respelled words, and nothing past a stop string."""

import codecs

from penname.engines.base import Job, Step
from penname.steering.ngrams import Vocabulary
from penname.writer.explanation import Trace
from penname.writer.plan import Plan

_LAST = 80  # characters: more than a barred phrase takes


class Take:
    """One attempt at a text, as it is written."""

    def __init__(self, plan: Plan, job: Job, vocabulary: Vocabulary) -> None:
        self.plan, self.job = plan, job
        self.trace = Trace(job, vocabulary)
        self.text = ""  # all that is certain so far
        self.shown = 0  # characters of it that were given out, and cannot be taken back
        self.finish: str | None = None  # "stop", or "length" if the token limit cut it short
        self._respeller = plan.respeller(plan.sampling.seed, before=plan.before)
        self._stops = plan.request.stop or ()
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._opening = not plan.before  # a chat reply's leading space is the tokenizer's
        self._bars, self._last = [bar for bar in (plan.secret, plan.never) if bar], ""
        self._held = ""  # may be the start of a stop string

    def add(self, step: Step) -> None:
        plain = self._decoder.decode(step.text, final=bool(step.finish))
        if self._opening:
            plain = plain.lstrip(" ")
            self._opening = not plain
        pieces = self._respeller.feed(plain)
        if step.finish:
            pieces = [*pieces, *self._respeller.finish()]
        self.trace.steps.append((step, plain))
        for before, after in pieces:  # a word keeps its plain spelling where the author's would be barred
            barred = before != after and any(bar.occur_in(self._last + after) for bar in self._bars)
            self.trace.pieces.append((before, before if barred else after))
            self._last = (self._last + self.trace.pieces[-1][1])[-_LAST:]
        pieces = self.trace.pieces[len(self.trace.pieces) - len(pieces) :]

        text, self.finish = self._held + "".join(written for _, written in pieces), step.finish
        end = len(text)
        if found := [(text.find(stop) + len(stop), text.find(stop)) for stop in self._stops if stop in text]:
            end, self.finish = min(found)[1], "stop"
        elif self._stops and not self.finish:
            end -= max(_overlap(text, stop) for stop in self._stops)
        self.text += text[:end]
        self._held = text[end:]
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


def _overlap(text: str, stop: str) -> int:
    """The length of the longest end of `text` that starts `stop`."""
    return next((n for n in range(min(len(stop) - 1, len(text)), 0, -1) if text.endswith(stop[:n])), 0)
