"""Explain a finished text. The bias depends only on the history, so it is worked out again when asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from penname.engines.base import Job, Step
from penname.steering import Steering
from penname.steering.ngrams import Vocabulary


@dataclass(frozen=True)
class Span:
    """A piece of a text: a token, or a whole word if it was respelled."""

    text: str
    push: float = 0.0  # nats added to its logit; over several tokens, the largest
    order: int = 0  # the n-gram order that gave most of that; 0 if none did
    plain: str | None = None  # what the model wrote, if the spelling stage changed it
    preferred: str | None = None  # with explain=True: the unsteered model's first choice, if it was another


@dataclass
class Trace:
    """How a text came about."""

    job: Job
    vocabulary: Vocabulary
    steps: list[tuple[Step, str]] = field(default_factory=list)  # each with the characters that it completed
    pieces: list[tuple[str, str]] = field(default_factory=list)  # (plain, written)

    @property
    def tokens(self) -> list[int]:
        return [step.token for step, _ in self.steps if step.token is not None]

    @property
    def plain_text(self) -> str:
        return "".join(plain for _, plain in self.steps)


def explain(trace: Trace, length: int) -> list[Span]:
    """The spans of the first `length` characters that were written."""
    tokens = list(_token_spans(trace))
    owner = np.repeat(np.arange(len(tokens)), [len(span.text) for span in tokens])
    spans: list[Span] = []
    start, previous = 0, -1  # the token of the last span, while more of it can be joined on
    for plain, written in trace.pieces:
        owners = owner[start : start + len(plain)]
        start += len(plain)
        if plain != written:
            strongest = max((tokens[index] for index in owners), key=lambda s: abs(s.push), default=Span(""))
            spans.append(replace(strongest, text=written, plain=plain))
            previous = -1
            continue
        for index, first, size in zip(*np.unique(owners, return_index=True, return_counts=True), strict=True):
            joined = spans.pop().text if index == previous else ""
            spans.append(replace(tokens[index], text=joined + plain[first : first + size]))
            previous = index
    ends = np.cumsum([len(span.text) for span in spans])
    cut = (
        replace(s, text=s.text[: max(length - end + len(s.text), 0)])
        for s, end in zip(spans, ends, strict=True)
    )
    return [span for span in cut if span.text]


def _token_spans(trace: Trace) -> Iterator[Span]:
    history, steering = list(trace.job.prompt_tokens), trace.job.steering
    for step, plain in trace.steps:
        span = Span(plain)
        if step.token is not None:
            if steering and step.token < trace.vocabulary.size:
                push = float(steering.bias(history)[step.token])
                span = Span(plain, push, _order(steering, history, step.token, push))
            if step.preferred not in (None, step.token):
                span = replace(span, preferred=trace.vocabulary.text([step.preferred or 0]))
            history.append(step.token)
        yield span


def _order(steering: Steering, history: list[int], token: int, push: float) -> int:
    shares: dict[int, float] = {}
    for order, ids, values in steering.terms(steering.recent(history)):
        value = values[token] if ids is None else values[ids == token].sum()
        shares[order] = shares.get(order, 0) + value
    if steering.guarded:  # a habit's pull comes from the author's rate for the single token
        shares[1] += steering.rhythm(steering.recent(history))[steering.habits.ids == token].sum()
    order = max(shares, key=lambda each: abs(shares[each]))
    as_subject = token in steering.subject and push > 2 * sum(shares.values())
    return order if push and shares[order] and not as_subject else 0
