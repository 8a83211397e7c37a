"""What `evaluate` and `tune` return."""

import os
from dataclasses import dataclass, field
from typing import Any

from penname.evaluation import display, report
from penname.evaluation.scores import Scores
from penname.support.files import write_atomic

FORMAT = 1  # of the JSON forms


@dataclass(frozen=True)
class Evaluation(Scores):
    """The scores of the style, or of the given texts. `rows` has them first, then the comparisons."""

    outcome: str  # "works", "faint", "too strong", "copies" or "too small"
    verdict: str  # the same in plain words, with what to do
    rows: dict[str, Scores] = field(repr=False)
    author_fluency: float | None  # the perplexity of the author's own text
    settings: dict[str, Any] = field(repr=False)  # how the texts were written and judged
    prompts: tuple[str, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return super().to_dict() | {
            "format": FORMAT,
            "outcome": self.outcome,
            "verdict": self.verdict,
            "author_fluency": self.author_fluency,
            "settings": self.settings,
            "prompts": list(self.prompts),
            "rows": [{"name": name} | scores.to_dict() for name, scores in self.rows.items()],
        }

    def save_report(self, path: str | os.PathLike[str], *, title: str = "Evaluation") -> None:
        """Write one self-contained HTML page, with plots and the texts side by side."""
        write_atomic(
            path,
            report.evaluation_page(
                title, self.verdict, self.rows, self.prompts, self._about(), self.author_fluency
            ),
        )

    def to_text(self) -> str:
        """What `penname eval` prints."""
        return display.evaluation_text(self.rows, self._about(), self.verdict)

    def _about(self) -> str:
        return display.summary(self.settings, self.prompts, self.author_fluency)


@dataclass(frozen=True)
class Tuning:
    """The chosen strength, and the scores of each one tried. Strength 0 is the plain model."""

    strength: float
    verdict: str  # in plain words, with how far to trust it
    rows: dict[float, Scores] = field(repr=False)
    objections: dict[float, str] = field(repr=False)  # why a strength was ruled out
    author_fluency: float | None
    settings: dict[str, Any] = field(repr=False)
    prompts: tuple[str, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return {
            "format": FORMAT,
            "strength": self.strength,
            "verdict": self.verdict,
            "author_fluency": self.author_fluency,
            "settings": self.settings,
            "prompts": list(self.prompts),
            "rows": [
                {"strength": strength, "objection": self.objections.get(strength)} | scores.to_dict()
                for strength, scores in self.rows.items()
            ],
        }

    def save_report(self, path: str | os.PathLike[str], *, title: str = "Tuning") -> None:
        """Write one self-contained HTML page that draws the trade-off."""
        page = report.tuning_page(
            title,
            self.verdict,
            self.rows,
            self.prompts,
            self._about(),
            self.author_fluency,
            chosen=self.strength,
            objections=self.objections,
            least_topic=self.settings["least_topic"],
        )
        write_atomic(path, page)

    def to_text(self) -> str:
        """What `penname tune` prints."""
        return display.tuning_text(self.rows, self.strength, self.objections, self._about(), self.verdict)

    def _about(self) -> str:
        return display.summary(self.settings, self.prompts, self.author_fluency)
