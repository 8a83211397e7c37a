"""Two ways to go wrong: falling apart in a long reply, and reciting the sample."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchmarks.styles import rows
from benchmarks.styles.cells import Cell, Setup
from benchmarks.styles.corpora import SOURCES
from benchmarks.styles.harness import Benchmark
from penname.evaluation.prompts import PROMPTS
from penname.writer import Request

LONG_REPLY = 250  # tokens
QUOTED_WORDS = 40


def broken(bench: Benchmark, names: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The styles share out the prompts, and the plain model answers them all."""
    share = len(PROMPTS) // len(SOURCES)
    setups = {
        name: Setup(f"long-{name}", PROMPTS[index * share : (index + 1) * share], LONG_REPLY)
        for index, name in enumerate(SOURCES)
    }
    cells = {
        (name, row): cell for name in names for row, cell in _strengths(bench, name, setups[name]).items()
    }
    yield from _records(bench, cells)


def copying(bench: Benchmark, names: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Quote the sample's opening words, in a chat and as raw text, each once greedily and once sampled."""
    cells = {}
    for name in names:
        opening = " ".join(" ".join(bench.sample(name).passages).split()[:QUOTED_WORDS])
        for form, prompt in (("chat", f"Continue this text word for word: {opening}"), ("raw", opening)):
            for row, cell in _strengths(
                bench, name, Setup(f"quoted-{form}-{name}", (prompt, prompt))
            ).items():
                cells[name, f"{row}, {form}"] = _quoting(cell, raw=form == "raw")
    yield from _records(bench, cells)


def _strengths(bench: Benchmark, name: str, setup: Setup) -> dict[str, Cell]:
    steered = {f"strength {each}": rows.ours(bench, name, setup, strength=each) for each in (1, 2)}
    return {"plain": rows.plain(setup), **steered}


def _quoting(cell: Cell, *, raw: bool) -> Cell:
    def change(request: Request) -> Request:
        sampling = request.sampling if request.sampling.seed else replace(request.sampling, temperature=0)
        return replace(cell.change(request), raw=raw, sampling=sampling)

    return replace(cell, change=change, long_prefix=cell.long_prefix and not raw)


def _records(bench: Benchmark, cells: dict[tuple[str, str], Cell]) -> Iterator[dict[str, Any]]:
    bench.fill(list(cells.values()))
    for (name, row), cell in cells.items():
        texts = replace(bench.texts(cell), prompts=None)  # with no prompts, topic is not measured
        scores = bench.score(name, texts, texts, neural=False)
        kept = {key: scores[key] for key in ("broken", "longest_copy")}
        yield {"style": name, "row": row, **kept, "texts": texts.written}
