"""Pick the best setting of each paper's method, on two development styles."""

from statistics import mean
from typing import Any

from benchmarks.styles import rows
from benchmarks.styles.cells import ITERATION, Cell, Setup
from benchmarks.styles.harness import Benchmark
from benchmarks.styles.results import cached
from penname.steering.methods import Injection, Method, Scaling

STYLES = ("austen", "dooley")
SETUP = ITERATION.first(8)
MOST_BROKEN = 1 / 8  # likeness cannot see a loop, so a setting that breaks more texts is passed over
CANDIDATES: dict[str, dict[str, tuple[Method, float]]] = {
    "injection": {
        "injection-sparse-0.1": (Injection(), 0.1),
        "injection-sparse-1": (Injection(), 1),
        "injection-dense-0.25": (Injection(sparse=False), 0.25),
        "injection-dense-0.5": (Injection(sparse=False), 0.5),
    },
    "scaling": {
        "scaling-0111": (Scaling((0, 1, 1, 1)), 1),
        "scaling-0221": (Scaling((0, 2, 2, 1)), 1),
        "scaling-0011": (Scaling((0, 0, 1, 1)), 1),
        "scaling-0033": (Scaling((0, 0, 3, 3)), 1),
    },
}


def sweep(bench: Benchmark) -> dict[str, Any]:
    """For each method: the scores of its settings, and the name of the best."""
    return cached(bench.folder / "sweep.json", lambda: {each: _sweep(bench, each) for each in CANDIDATES})


def best(bench: Benchmark, family: str, name: str, setup: Setup) -> Cell:
    return _cell(bench, family, sweep(bench)[family]["best"], name, setup)


def _cell(bench: Benchmark, family: str, label: str, name: str, setup: Setup) -> Cell:
    method, strength = CANDIDATES[family][label]
    return rows.paper(bench, name, setup, row=label, method=method, strength=strength)


def _sweep(bench: Benchmark, family: str) -> dict[str, Any]:
    cells = [_cell(bench, family, label, name, SETUP) for label in CANDIDATES[family] for name in STYLES]
    bench.fill([rows.plain(SETUP), *cells])
    plain, tried = bench.plain(SETUP), {}
    for label in CANDIDATES[family]:
        scores = [bench.score(c.style, bench.texts(c), plain, neural=False) for c in cells if c.row == label]
        tried[label] = {
            key: mean(each[key] or 0 for each in scores) for key in ("likeness", "topic", "broken")
        }
    chosen = min(tried, key=lambda each: (max(tried[each]["broken"], MOST_BROKEN), -tried[each]["likeness"]))
    return {"best": chosen, "tried": tried}
