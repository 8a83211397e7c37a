"""The main comparison: every way of writing, in every style, under every judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchmarks.styles import rows, sweep
from benchmarks.styles.cells import Cell, Setup
from benchmarks.styles.corpora import SOURCES, WHOLE
from benchmarks.styles.harness import Benchmark
from benchmarks.styles.results import say


def compare(
    bench: Benchmark, names: Sequence[str], setup: Setup, wanted: Sequence[str]
) -> Iterator[dict[str, Any]]:
    """One record for each style and each of the `wanted` rows."""
    cells = {(name, row): _cell(bench, name, setup, row) for name in names for row in wanted}
    bench.fill([rows.plain(setup), *filter(None, cells.values())])
    plain = bench.plain(setup)
    for (name, row), cell in cells.items():
        if cell is None:
            say(f"skipped {row} ({name}): run `train` first")
            continue
        texts = bench.texts(cell)
        if row == "spelling":
            respell = bench.style(name).respell
            texts = replace(
                texts, written=tuple(respell(text, seed=n) for n, text in enumerate(texts.written))
            )
        scores = bench.score(name, texts, plain)
        yield {"style": name, "row": row, **scores, "prompts": texts.prompts, "texts": texts.written}


def _cell(bench: Benchmark, name: str, setup: Setup, row: str) -> Cell | None:
    """The cell that a row's texts come from. Two rows reuse another's."""
    if row == "plain":
        return rows.plain(setup)
    if row in sweep.CANDIDATES:
        return sweep.best(bench, row, name, setup)
    if row == "wrong":
        return rows.ours(bench, SOURCES[name].wrong, setup)
    if row == "whole":
        return rows.ours(bench, name, setup, words=WHOLE)
    makers = {
        "instruction": rows.instruction,
        "few-shot": rows.few_shot,
        "lora": rows.lora,
        "wording": rows.wording,
        "spelling": rows.wording,
        "ours": rows.ours,
    }
    return makers[row](bench, name, setup)
