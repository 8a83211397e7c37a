"""Assemble an engine's steps into text: whole characters, respelled words, and nothing past a stop string."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from penname.engines.base import Job, Step
from penname.spelling import Respeller
from penname.steering.ngrams import Vocabulary
from penname.text.facts import missing_facts
from penname.writer.request import Request
from penname.writer.spans import Span, Trace, explain


@dataclass(frozen=True)
class Output:
    """What the writer wrote. `finish_reason` is "stop", or "length" if the token limit cut it short."""

    text: str
    finish_reason: str
    prompt_tokens: int
    completion_tokens: int
    trace: Trace = field(repr=False, compare=False)
    missing: list[str] = field(default_factory=list)  # the request's names, numbers and dates that it lacks

    @cached_property
    def spans(self) -> list[Span]:
        """What steered each piece of the text. Their texts join to `text`."""
        return explain(self.trace, len(self.text))

    def __str__(self) -> str:
        return self.text


class Reply:
    """One text as it is written. `output` is None until it ends."""

    def __init__(
        self,
        job: Job,
        vocabulary: Vocabulary,
        respeller: Respeller,
        stops: Sequence[str],
        *,
        request: Request | None = None,
        facts: Sequence[str] = (),
    ) -> None:
        self.job = job
        self.request = request
        self.facts = facts
        self.output: Output | None = None
        self._respeller = respeller
        self._stops = stops
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self.trace = Trace(job, vocabulary)
        self._opening = not isinstance(job.prompt, str)  # a chat reply's leading space is the tokenizer's
        self._sent: list[str] = []
        self._held = ""  # may be the start of a stop string

    @property
    def text(self) -> str:
        """All that is certain so far."""
        return "".join(self._sent)

    def lacks(self) -> list[str]:
        """The facts that `text` has not. They are sought in its plain spelling."""
        room, plain = len(self.text), []
        for before, written in self.trace.pieces if self.facts else ():
            plain.append(before if len(written) <= room else written[: max(room, 0)])
            room -= len(written)
        return missing_facts(self.facts, "".join(plain)) if self.facts else []

    def cancel(self) -> None:
        """Give up; safe from any thread. The engine drops the job at its next step."""
        self.job.cancelled = True

    def take(self, step: Step) -> str:
        """Add a step, and return the text that is now certain."""
        plain = self._decoder.decode(step.text, final=bool(step.finish))
        if self._opening:
            plain = plain.lstrip(" ")
            self._opening = not plain
        pieces = self._respeller.feed(plain)
        if step.finish:
            pieces = [*pieces, *self._respeller.finish()]
        self.trace.steps.append((step, plain))
        self.trace.pieces += pieces

        text, finish = self._held + "".join(written for _, written in pieces), step.finish
        end = len(text)
        if found := [(text.find(stop) + len(stop), text.find(stop)) for stop in self._stops if stop in text]:
            end, finish = min(found)[1], "stop"
        elif self._stops and not finish:
            end -= max(_overlap(text, stop) for stop in self._stops)
        self._sent.append(text[:end])
        self._held = text[end:]
        if finish:
            self.cancel()
            prompt_tokens, steps = step.usage or (len(self.job.prompt_tokens), len(self.trace.steps))
            self.output = Output(self.text, finish, prompt_tokens, steps, self.trace, self.lacks())
        return self._sent[-1]


def _overlap(text: str, stop: str) -> int:
    """The length of the longest end of `text` that starts `stop`."""
    return next((n for n in range(min(len(stop) - 1, len(text)), 0, -1) if text.endswith(stop[:n])), 0)
