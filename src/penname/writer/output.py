"""What the writer returns."""

from dataclasses import dataclass, field
from functools import cached_property

from penname.writer.brief import Brief
from penname.writer.explanation import Explainer, Span, Trace


@dataclass(frozen=True, kw_only=True)
class Output:
    """What the writer wrote. `finish_reason` is "stop", or "length" if the token limit cut it short."""

    text: str
    finish_reason: str
    prompt_tokens: int
    completion_tokens: int
    seed: int = field(compare=False)  # the same request gives the same text with it
    strength: float = field(compare=False)
    missing: list[str]  # the names, numbers and dates that were given, and that it lacks
    brief: Brief = field(repr=False)
    plain_text: str = field(repr=False)  # before it was respelled
    trace: Trace = field(repr=False, compare=False)

    @cached_property
    def spans(self) -> list[Span]:
        """What steered each piece of the text. Their texts join to `text`."""
        return Explainer(self.trace).take(len(self.text))

    def __str__(self) -> str:
        return self.text
