"""What a rewrite returns."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from penname.writer.spans import Span


@dataclass(frozen=True)
class Paragraph:
    """A stretch of a draft, and what became of it.

    outcome: "rewritten"; "fallback" if no attempt passed the checks, so that it was only respelled;
        "short" if it was too short to reword, and was only respelled; "kept" for headings, code and spacing.
    """

    draft: str
    outcome: str
    spans: list[Span] = field(repr=False)
    attempts: int = 0  # the most that any of its sentences took
    problem: str | None = None  # why the draft's wording was kept, in all of it or in some sentences

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return {"text": self.text, **asdict(self)}


@dataclass(frozen=True)
class Rewrite:
    """A whole draft, rewritten. `paragraphs` tells what became of each stretch of prose."""

    text: str
    spans: list[Span] = field(repr=False)
    paragraphs: list[Paragraph] = field(repr=False)
    finish_reason: str = "stop"  # an attempt that was cut short is never used

    @classmethod
    def of(cls, parts: Iterable[Paragraph]) -> "Rewrite":
        parts = list(parts)
        return cls(
            "".join(part.text for part in parts),
            [span for part in parts for span in part.spans],
            [part for part in parts if part.outcome != "kept"],
        )

    def __str__(self) -> str:
        return self.text
