"""Put scores into words and columns, for the terminal and for reports."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from penname.evaluation.scores import NAMES, Scores

MEANINGS = {
    "likeness": "0 is the plain model, 1 is the author",
    "topic": "nearness to the prompt, as a share of the plain model's",
    "facts": "share of the prompts' names, numbers and dates that were kept",
    "fluency": "perplexity under another model; lower reads more easily",
    "broken": "share of texts with a loop or a run of non-words",
    "copied": "share of 8-word runs that are in the sample",
    "longest_copy": "the longest run of words that is in the sample",
}
_FORMATS = {"fluency": ".1f", "longest_copy": "d"}
_BAR = 10  # characters for a score of 1


def cell(scores: Scores, name: str) -> tuple[str, str]:
    """A score, and its interval if that has any width."""
    value, form = getattr(scores, name), _FORMATS.get(name, "z.2f")
    low, high = (format(end, form) for end in scores.intervals.get(name, (0, 0)))
    return "-" if value is None else format(value, form), f"{low} to {high}" if low != high else ""


def summary(settings: Mapping[str, Any], prompts: Sequence[str], author_fluency: float | None) -> str:
    """How the scores came about."""
    sentences = []
    if prompts:
        strength = f", strength {settings['strength']:g}" if "strength" in settings else ""
        sentences.append(
            f"{settings['model']}{strength}, {len(prompts)} prompt{'s' * (len(prompts) > 1)}, "
            f"replies of up to {settings['max_tokens']} tokens, seed {settings['seed']}."
        )
    if "lora_tokens" in settings:
        sentences.append(f"LoRA saw {settings['lora_tokens']:,} tokens.")
    if author_fluency is not None:
        sentences.append(f"The author's own fluency is {author_fluency:.1f}, by {settings['judge']}.")
    return " ".join(sentences)


def remark(strength: float, chosen: float, objections: Mapping[float, str]) -> str:
    notes = ["plain model" * (strength == 0), "chosen" * (strength == chosen)]
    return "; ".join(filter(None, [*notes, objections.get(strength)]))


def evaluation_text(rows: Mapping[str, Scores], about: str, verdict: str) -> str:
    """A table with each interval under its score, a key, and last the verdict."""
    lines = [["", *NAMES]]
    for label, scores in rows.items():
        values, intervals = zip(*(cell(scores, name) for name in NAMES), strict=True)
        lines += [[label, *values], *([["", *intervals]] if any(intervals) else [])]
    key = _columns([[name, meaning] for name, meaning in MEANINGS.items()])
    about = about.replace(". ", ".\n")
    return f"{_columns(lines)}\n\n{about}\nA range is a 95% interval.\n\n{key}\n\n{_wrapped(verdict)}"


def tuning_text(
    rows: Mapping[float, Scores], chosen: float, objections: Mapping[float, str], about: str, verdict: str
) -> str:
    """The trade-off as bars, a row for each strength."""
    lines = [["strength", "likeness", "topic", "fluency", "broken", ""]]
    worst = max(scores.fluency or 1 for scores in rows.values())
    for strength, scores in rows.items():
        bars = [_bar(scores, "likeness", 1), _bar(scores, "topic", 1), _bar(scores, "fluency", worst)]
        lines.append(
            [f"{strength:g}", *bars, cell(scores, "broken")[0], remark(strength, chosen, objections)]
        )
    about = about.replace(". ", ".\n")
    return f"{_columns(lines)}\n\n{about}\n\n{_wrapped(verdict)}"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False)


def _bar(scores: Scores, name: str, full: float) -> str:
    share = min(max((getattr(scores, name) or 0) / full, 0), 1)
    return f"{cell(scores, name)[0]:>5} {'█' * round(share * _BAR)}"


def _columns(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
