"""Memory: how it grows with the sample, and what a thousand styles take."""

import multiprocessing
import os
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.speed.learning import ready, write_tenth
from benchmarks.speed.measure import EXAMPLES, Figure, empty_home, learned, tokenizer
from penname import Contrast, Style
from penname.steering import Compiler

STYLES, WORDS = 1000, 10_000
COMPILED = 20  # the other styles' cache files are links to these ones', which saves minutes and no memory
MB = 2**20


def figures(book: Path) -> Iterator[Figure]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        before, peak, kept = fresh.submit(_many_styles, book).result()
    measured = f"{before / MB:.0f} MB before the first; the tables of {kept} are still held"
    yield Figure(
        f"A process that uses {STYLES:,} styles of {WORDS:,} words", peak / MB, " MB", measured, most=1024
    )

    ready(learned(EXAMPLES / "narrator.txt"))
    with empty_home() as home:
        tenth, whole = _allocated(write_tenth(book, home)), _allocated(book)
    measured = f"{whole / MB:.1f} MB / {tenth / MB:.1f} MB"
    yield Figure("Peak memory to learn the book / a tenth of it", whole / tenth, "×", measured, most=12)


def _allocated(path: Path) -> int:
    """The peak of what Python and numpy allocate."""
    tracemalloc.start()
    try:
        ready(Style.from_files(path))
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _many_styles(book: Path) -> tuple[int, int, int]:
    """Load, keep and steer with each. Return the resident bytes before and at most, and the tables held."""
    compiler, whole = Compiler.of(tokenizer()), learned(book)
    words = " \0 ".join(whole.passages).split()
    texts = [" ".join(words[start * WORDS :][: WORDS + 200]) for start in range(COMPILED)]
    del words
    process, styles, files = psutil.Process(), [], []
    before = peak = process.memory_info().rss
    with empty_home() as home:
        for number in range(STYLES):
            passages = (*texts[number % COMPILED].split(" \0 "), f"Number {number}.")
            style = Style.load(replace(whole, passages=passages).save(home / "style.penname"))
            files.append(compiler._path(style.digest, Contrast()))
            if number >= COMPILED:
                os.link(files[number % COMPILED], files[-1])
            ready(style)
            styles.append(style)
            peak = max(peak, process.memory_info().rss)
    return before, peak, len(compiler._recent)
