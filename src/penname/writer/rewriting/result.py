"""What a rewrite returns."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from typing import Any

from penname.writer.explanation import Span

ECHO = "the model only repeated it"


@dataclass(frozen=True)
class Kept:
    """Words of the draft that stand in the result, in place of the model's."""

    draft: str  # empty if the model's were only taken out
    take: str
    reason: str

    def __str__(self) -> str:
        what = f'Kept "{self.draft}"' if self.draft else f'Left out "{self.take}"'
        return f"{what}: {self.reason}."


@dataclass(frozen=True)
class Paragraph:
    """A stretch of a draft, and what became of it.

    outcome: "rewritten"; "fallback" if no change passed the check, so that it was only respelled;
        "short" if it was too short to reword, and was only respelled; "kept" for headings, code and spacing.
    """

    draft: str
    outcome: str
    spans: list[Span] = field(repr=False)
    attempts: int = 0  # the most takes that any part of it had
    kept: list[Kept] = field(default_factory=list)

    @classmethod
    def untouched(cls, text: str) -> "Paragraph":
        return cls(text, "kept", [Span(text)])

    @property
    def problem(self) -> str | None:
        """The first reason why the draft's wording was kept, in all of it or in a part."""
        reasons = (each.reason for each in self.kept if each.reason != ECHO or self.outcome == "fallback")
        return next(reasons, None)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def changes(self) -> str:
        """The text, with [-words that went-] and {+words that came+} marked as git marks them."""
        if self.draft == self.text:
            return self.text
        old, new = (re.findall(r"\S+\s*|\s+", text) for text in (self.draft, self.text))
        matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new])
        parts = []
        for kind, a, b, c, d in matcher.get_opcodes():
            gone, came = "".join(old[a:b]), "".join(new[c:d])
            if kind != "equal":
                space = (came or gone)[len((came or gone).rstrip()) :]
                came = f"[-{gone.strip()}-]" * (a < b) + f"{{+{came.strip()}+}}" * (c < d) + space
            parts.append(came)
        return "".join(parts)

    def in_encoding(self, encoding: str) -> "Paragraph":
        """Itself, or the draft again if the draft's encoding cannot hold what the model wrote."""
        try:
            self.text.encode(encoding)
        except UnicodeEncodeError:
            kept = Kept(self.draft, self.text, f"it had a character that {encoding} lacks")
            return Paragraph(self.draft, "fallback", [Span(self.draft)], self.attempts, [kept])
        return self

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return {"text": self.text, "problem": self.problem, **asdict(self)}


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
