"""What the writer returns."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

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
    missing: list[str]  # what was given, and that it lacks
    added: list[str]  # in a message or a post: names, numbers, dates and claims that nobody gave
    brief: Brief = field(repr=False)
    plain_text: str = field(repr=False)  # before it was respelled
    trace: Trace = field(repr=False, compare=False)

    @cached_property
    def spans(self) -> list[Span]:
        """What steered each piece of the text. Their texts join to `text`."""
        return Explainer(self.trace).take(len(self.text))

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        plain = {name: getattr(self, name) for name in ("text", "finish_reason", "seed", "missing", "added")}
        return plain | {"brief": self.brief.to_dict(), "spans": [asdict(span) for span in self.spans]}

    def __str__(self) -> str:
        return self.text
