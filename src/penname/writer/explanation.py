"""Explain a finished text. The bias depends only on the history, so it is worked out again when asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, islice

from penname.engines.base import Job, Step
from penname.steering import Steering
from penname.steering.ngrams import Vocabulary

Part = tuple[int, int] | list[tuple[str, str]]  # a stretch of a take, or (plain, written) pieces put into it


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
    edited: list[Part] | None = None  # what stands in the text, once it is checked

    @property
    def tokens(self) -> list[int]:
        return [step.token for step, _ in self.steps if step.token is not None]


class Explainer:
    """Gives a text's spans from its start. It reads no further than it is asked, so the trace may grow."""

    def __init__(self, trace: Trace) -> None:
        self._parts = _parts(trace) if trace.edited is None else _edited_parts(trace, trace.edited)
        self._rest: tuple[int | None, Span] | None = None

    def take(self, length: int) -> list[Span]:
        """The spans of the next `length` characters that were written."""
        spans: list[Span] = []
        previous = None
        while length > 0 and (part := self._rest or next(self._parts, None)):
            token, span = part
            text, rest = span.text[:length], span.text[length:]
            self._rest = (token, replace(span, text=rest)) if rest else None
            joined = spans.pop().text if token is not None and token == previous else ""
            spans.append(replace(span, text=joined + text))
            previous, length = token, length - len(text)
        return [span for span in spans if span.text]


def _edited_parts(trace: Trace, parts: list[Part]) -> Iterator[tuple[int | None, Span]]:
    own = list(_parts(trace))
    starts = list(accumulate((len(span.text) for _, span in own), initial=0))
    for part in parts:
        if isinstance(part, list):
            yield from ((None, Span(new, plain=None if new == old else old)) for old, new in part)
            continue
        for at, (token, span) in zip(starts, own, strict=False):
            text = span.text[max(part[0] - at, 0) : max(part[1] - at, 0)]
            yield from [(token, replace(span, text=text))] if text else []


def _parts(trace: Trace) -> Iterator[tuple[int | None, Span]]:
    """Each respelled piece, and the other pieces cut at their tokens, with the token's place."""
    characters = ((index, span) for index, span in enumerate(_token_spans(trace)) for _ in span.text)
    for plain, written in trace.pieces:
        owners = list(islice(characters, len(plain)))
        if plain != written:
            strongest = max((span for _, span in owners), key=lambda s: abs(s.push), default=Span(""))
            yield None, replace(strongest, text=written, plain=plain)
            continue
        for (index, span), run in groupby(zip(owners, plain, strict=False), key=lambda each: each[0]):
            yield index, replace(span, text="".join(character for _, character in run))


def _token_spans(trace: Trace) -> Iterator[Span]:
    history, steering = list(trace.job.prompt_tokens), trace.job.steering
    for step, plain in trace.steps:
        span = Span(plain)
        if step.token is not None:
            if steering and step.token < trace.vocabulary.size:
                push = float(steering.bias(history)[step.token]) if step.push is None else step.push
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
    return order if push and shares[order] and not push > 0 > shares[order] else 0
