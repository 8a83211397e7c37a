"""Read the readers' marks, and report each way's means with intervals."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.reading.sheets import REAL
from benchmarks.reading.texts import Text

MARKS = ("voice", "sense", "task", "true")
USABLE = 3.5  # on every mark
UNTRUE = 3  # or less, from either reader
_RESAMPLES = 2000

Marks = dict[str, list[list[float]]]  # by a text's label, each reader's four


def read_marks(folder: Path) -> Marks:
    marks = defaultdict(list)
    for path in sorted(folder.glob("*.csv")):
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
            given = [float(row[name]) for name in MARKS]
            if not all(1 <= mark <= 5 for mark in given):
                raise SystemExit(f"{path}: the marks of {row['text']} are not all from 1 to 5.")
            marks[row["text"].strip()].append(given)
    return marks


def report(texts: Sequence[Text], marks: Marks) -> str:
    read = [text for text in texts if text.label in marks]
    authors = list(dict.fromkeys(text.author for text in read))
    lines = [
        _row("Way", "Texts", *map(str.capitalize, MARKS), "Usable", "Untrue", *authors),
        _row(*["---"] * (8 + len(authors))),
    ]
    for way in dict.fromkeys(text.way for text in read):
        own = [text for text in read if text.way == way]
        means = np.array([np.mean(marks[text.label], axis=0) for text in own])
        cells = [*map(_with_interval, means.T), f"{(means >= USABLE).all(1).mean():.0%}"]
        cells.append(str(sum(min(each[-1] for each in marks[text.label]) <= UNTRUE for text in own)))
        voices = [means[[text.author == name for text in own], 0] for name in authors]
        by_author = [f"{voice.mean():.1f}" if len(voice) else "" for voice in voices]
        lines.append(_row(way, str(len(own)), *([cells[0], *[""] * 5] if way == REAL else cells), *by_author))
    lines.append(f"\n{len(read)} of {len(texts)} texts were marked.")
    if pairs := [marks[text.label][:2] for text in read if len(marks[text.label]) > 1 and text.way != REAL]:
        agreement = [np.corrcoef(both.T)[0, 1] for both in np.moveaxis(pairs, 2, 0)]
        listed = ", ".join(f"{name} {r:.2f}" for name, r in zip(MARKS, agreement, strict=True))
        lines.append(f"Correlation between two readers, over {len(pairs)} texts: {listed}.")
    return "\n".join(lines)


def _with_interval(values: np.ndarray) -> str:
    """The mean, and half the width of its 95% bootstrap interval over the texts."""
    means = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{values.mean():.2f} ± {(high - low) / 2:.2f}"


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
