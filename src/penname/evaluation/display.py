"""Put scores into words and columns, for the terminal and for reports."""

from collections.abc import Sequence

from penname.evaluation.scores import Scores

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
_BAR = 10  # characters for a full score


def cell(scores: Scores, name: str) -> tuple[str, str]:
    """A score, and its interval if that has any width."""
    value, form = getattr(scores, name), _FORMATS.get(name, "z.2f")
    low, high = (format(end, form) for end in scores.intervals.get(name, (0, 0)))
    return "-" if value is None else format(value, form), f"{low} to {high}" if low != high else ""


def cells(scores: Scores) -> list[tuple[str, str]]:
    return [cell(scores, name) for name in MEANINGS]


def caption(name: str) -> str:
    return f"{name.replace('_', ' ').capitalize()}: {MEANINGS[name]}"


def with_bar(scores: Scores, name: str, full: float = 1) -> str:
    share = min(max((getattr(scores, name) or 0) / full, 0), 1)
    return f"{cell(scores, name)[0]:>5} {'█' * round(share * _BAR)}"


def columns(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
