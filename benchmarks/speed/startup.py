"""How long the command takes to start."""

import resource
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.measure import Figure, ratio

ROUNDS = 5


def figures(book: Path) -> Iterator[Figure]:
    turns = [(_cpu("-m", "penname", "--help"), _cpu("-c", "import numpy")) for _ in range(ROUNDS)]
    ours, numpy = map(statistics.median, zip(*turns, strict=True))
    yield ratio('`penname --help` / `python -c "import numpy"`', ours, numpy, most=3)


def _cpu(*arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
