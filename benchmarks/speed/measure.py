"""What the parts share: a clock, the shape of a result, and the sample."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

from penname import Style

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    measured: str  # the quantities that the value came from
    most: float | None = None
    least: float | None = None

    HEADER = "| Figure | Result | Target | From |\n| --- | --- | --- | --- |"

    def __str__(self) -> str:
        target = ""
        if self.most is not None:
            target = f"at most {self.most:,g}{self.unit}" + ", **missed**" * (self.value > self.most)
        elif self.least is not None:
            target = f"at least {self.least:,g}{self.unit}" + ", **missed**" * (self.value < self.least)
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"| {self.what} | {value}{self.unit} | {target} | {self.measured} |"


def ratio(
    what: str, above: float, below: float, *, most: float | None = None, least: float | None = None
) -> Figure:
    return Figure(what, above / below, "×", f"{duration(above)} / {duration(below)}", most, least)


def duration(seconds: float) -> str:
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def timed(work: Callable[[], object]) -> float:
    """CPU seconds, which other programs on the machine change far less than they do the wall clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def in_turns(rounds: int, **works: Callable[[], object]) -> dict[str, float]:
    """Each one's median time. They take turns, so that a busy spell slows all of them."""
    times = [[timed(work) for work in works.values()] for _ in range(rounds)]
    return {name: statistics.median(each) for name, *each in zip(works, *times, strict=True)}


@contextmanager
def empty_home() -> Iterator[Path]:
    """Nothing is cached in here."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, PENNAME_HOME=home):
        yield Path(home)


@cache
def learned(path: Path) -> Style:
    return Style.from_files(path)


@cache
def writer():
    import penname

    return penname.load(MODEL, device="cpu")


@cache
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(MODEL)
