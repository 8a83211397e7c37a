"""Likeness against strength, and against the size of the sample."""

from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.styles import rows
from benchmarks.styles.cells import ITERATION, Cell
from benchmarks.styles.corpora import WHOLE
from benchmarks.styles.harness import Benchmark

STYLES = ("austen", "dooley")
STRENGTHS = (0.25, 0.5, 1, 1.5, 2)  # 0 is the plain model
SIZES = (500, 2000)  # words; then the run's own size, and the whole learning part


def by_strength(bench: Benchmark, names: Sequence[str]) -> Iterator[dict[str, Any]]:
    for name in names:
        cells: dict[float, Cell] = {
            each: rows.ours(bench, name, ITERATION, strength=each) for each in STRENGTHS
        }
        yield from _points(bench, name, {0: rows.plain(ITERATION), **cells})


def by_size(bench: Benchmark, names: Sequence[str]) -> Iterator[dict[str, Any]]:
    for name in names:
        sizes = sorted({bench.size(name, words) for words in (*SIZES, bench.words, WHOLE)})
        yield from _points(bench, name, {n: rows.ours(bench, name, ITERATION, words=n) for n in sizes})


def _points(bench: Benchmark, name: str, cells: dict[float, Cell]) -> Iterator[dict[str, Any]]:
    bench.fill(list(cells.values()))
    for x, cell in cells.items():
        yield {"style": name, "row": x, **bench.score(name, bench.texts(cell), neural=False)}
