"""What `evaluate` and `tune` return, and how each is shown: as JSON, on a terminal and as a page."""

import os
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from penname.evaluation.display import MEANINGS, caption, cell, cells, columns, with_bar
from penname.evaluation.scores import NAMES, Scores
from penname.support import pages
from penname.support.files import write_atomic

FORMAT = 1  # of the JSON forms
_MOST_SHOWN = 200  # given texts


@dataclass(frozen=True)
class _Run:
    verdict: str  # in plain words, with what to do
    author_fluency: float | None  # the perplexity of the author's own text
    settings: dict[str, Any] = field(repr=False)  # how the texts were written and judged
    prompts: tuple[str, ...] = field(repr=False)

    def _shared(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("verdict", "author_fluency", "settings")}
        return {"format": FORMAT, **own, "prompts": list(self.prompts)}

    def _about(self) -> Iterator[str]:
        """How the scores came about, a sentence at a time."""
        settings, count = self.settings, len(self.prompts)
        if count:
            strength = f", strength {settings['strength']:g}" if "strength" in settings else ""
            yield (
                f"{settings['model']}{strength}, {count} prompt{'s' * (count > 1)}, "
                f"replies of up to {settings['max_tokens']} tokens, seed {settings['seed']}."
            )
        if "lora_tokens" in settings:
            yield f"LoRA saw {settings['lora_tokens']:,} tokens."
        if self.author_fluency is not None:
            yield f"The author's own fluency is {self.author_fluency:.1f}, by {settings['judge']}."

    def _ending_in_verdict(self, *blocks: str) -> str:
        return "\n\n".join([*blocks, textwrap.fill(self.verdict, 100, break_on_hyphens=False)])

    def _levels(self, name: str) -> dict[str, float]:
        """The lines to mark on a score's chart."""
        least = self.settings.get("least_topic")
        levels: dict[str, dict[str, float]] = {
            "likeness": {"author": 1},
            "topic": {"plain": 1} if least is None else {"least": least},
            "fluency": {"author": self.author_fluency} if self.author_fluency else {},
        }
        return levels.get(name, {})

    def _save(self, path: str | os.PathLike[str], title: str, *blocks: Markup) -> None:
        key = pages.heading("What the scores mean"), pages.table(["score", "meaning"], MEANINGS.items())
        about = " ".join(self._about())
        write_atomic(path, pages.page(title, pages.paragraph(self.verdict), *blocks, *key, subtitle=about))

    def _texts(self, rows: Mapping[str, Scores]) -> Iterator[Markup]:
        """The answers to each prompt side by side; or the given texts, which answer none."""
        yield pages.heading("The texts")
        for number, prompt in enumerate(self.prompts):
            yield pages.cards([_card(label, scores, number) for label, scores in rows.items()], title=prompt)
        if not self.prompts:
            count = len(rows["texts"].texts)
            shown = range(min(count, _MOST_SHOWN))
            yield pages.cards(_card(f"{n + 1} of {count}", rows["texts"], n) for n in shown)


@dataclass(frozen=True)
class Evaluation(_Run, Scores):
    """The scores of the style, or of the given texts. `rows` has them first, then the comparisons."""

    outcome: str  # the verdict's name: "works", "faint", "too strong", "copies" or "too small"
    rows: dict[str, Scores] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        rows = [{"name": name} | scores.to_dict() for name, scores in self.rows.items()]
        return super().to_dict() | self._shared() | {"outcome": self.outcome, "rows": rows}

    def to_text(self) -> str:
        """What `penname eval` prints: a table with each interval under its score, a key, and the verdict."""
        lines = [["", *NAMES]]
        for label, scores in self.rows.items():
            values, intervals = zip(*cells(scores), strict=True)
            lines += [[label, *values], *([["", *intervals]] if any(intervals) else [])]
        about = "\n".join([*self._about(), "A range is a 95% interval."])
        return self._ending_in_verdict(columns(lines), about, columns(list(MEANINGS.items())))

    def save_report(self, path: str | os.PathLike[str], *, title: str = "Evaluation") -> None:
        """Write one self-contained HTML page, with plots and the texts side by side."""
        rows = self.rows.items()
        charts = [
            pages.bar_chart(
                caption(name),
                {label: getattr(scores, name) for label, scores in rows},
                intervals={label: scores.intervals.get(name) for label, scores in rows},
                marks=self._levels(name),
            )
            for name in NAMES
            if any(getattr(scores, name) for _, scores in rows)
        ]
        table = pages.table(["", *NAMES], [[label, *cells(scores)] for label, scores in rows])
        note = pages.paragraph("Ranges and whiskers are 95% intervals.", quiet=True)
        self._save(path, title, table, note, pages.grid(*charts), *self._texts(self.rows))


@dataclass(frozen=True)
class Tuning(_Run):
    """The chosen strength, and the scores of each one tried. Strength 0 is the plain model."""

    strength: float
    rows: dict[float, Scores] = field(repr=False)
    objections: dict[float, str] = field(repr=False)  # why a strength was ruled out

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        rows = [
            {"strength": strength, "objection": self.objections.get(strength)} | scores.to_dict()
            for strength, scores in self.rows.items()
        ]
        return self._shared() | {"strength": self.strength, "rows": rows}

    def to_text(self) -> str:
        """What `penname tune` prints: the trade-off as bars, a row for each strength."""
        lines = [["strength", "likeness", "topic", "fluency", "broken", ""]]
        worst = max(scores.fluency or 1 for scores in self.rows.values())
        for each, scores in self.rows.items():
            bars = with_bar(scores, "likeness"), with_bar(scores, "topic"), with_bar(scores, "fluency", worst)
            lines.append([f"{each:g}", *bars, cell(scores, "broken")[0], self._remark(each)])
        return self._ending_in_verdict(columns(lines), "\n".join(self._about()))

    def save_report(self, path: str | os.PathLike[str], *, title: str = "Tuning") -> None:
        """Write one self-contained HTML page that draws the trade-off."""
        rows = self.rows.items()
        charts = [
            pages.line_chart(
                caption(name),
                [(strength, getattr(scores, name)) for strength, scores in rows],
                x_label="strength",
                x_marks={"chosen": self.strength},
                y_marks=self._levels(name),
            )
            for name in ("likeness", "topic", "fluency", "broken")
        ]
        lines = [[f"{each:g}", *cells(scores), self._remark(each)] for each, scores in rows]
        table = pages.table(["strength", *NAMES, ""], lines)
        shown = {f"strength {each:g}": self.rows[each] for each in (0, self.strength, max(self.rows))}
        self._save(path, title, pages.grid(*charts), table, *self._texts(shown))

    def _remark(self, strength: float) -> str:
        notes = ["plain model" * (strength == 0), "chosen" * (strength == self.strength)]
        return "; ".join(filter(None, [*notes, self.objections.get(strength)]))


def _card(label: str, scores: Scores, number: int) -> tuple[str, str]:
    fault = scores.faults[number]
    return f"{label} · broken: {fault}" if fault else label, scores.texts[number]
