"""From a file to a processor that is ready: against tokenizing, a smaller sample, the cache, and LoRA."""

import statistics
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import torch

from benchmarks.speed.measure import (
    EXAMPLES,
    Figure,
    duration,
    empty_home,
    in_turns,
    learned,
    ratio,
    timed,
    tokenizer,
    writer,
)  # fmt: skip
from penname import Style
from penname.engines.transformers import logits_processor
from penname.evaluation import lora
from penname.steering import Compiler

ROUNDS = 2
# Ahmed's recipe. The paper gives no row length; 32 tokens, about a headline, is the kindest to LoRA.
LORA_STEPS, TIMED_STEPS = 800, 2
LORA_ROW = 32


def ready(style: Style) -> None:
    """Make a processor and take its first step, so that nothing lazy is left undone."""
    processor = logits_processor(style, tokenizer())
    processor(torch.ones(2, 4, dtype=torch.long), torch.zeros(2, len(tokenizer())))


def write_tenth(book: Path, folder: Path) -> Path:
    text, path = book.read_text(encoding="utf-8"), folder / "tenth.txt"
    path.write_text(text[len(text) // 2 :][: len(text) // 10], encoding="utf-8")
    return path


def figures(book: Path) -> Iterator[Figure]:
    ready(
        learned(EXAMPLES / "narrator.txt")
    )  # what a process does once: imports, word lists, the plain voice

    def from_file(path: Path) -> None:
        with empty_home():
            ready(Style.from_files(path))

    with empty_home() as home:
        text, tenth = book.read_text(encoding="utf-8"), write_tenth(book, home)
        times = in_turns(
            ROUNDS,
            whole=lambda: from_file(book),
            tokenizing=lambda: tokenizer()(text, verbose=False),
            tenth=lambda: from_file(tenth),
        )
        saved = learned(book).save(home / "book.penname")

        def from_saved() -> None:
            Compiler.of(tokenizer())._recent.clear()
            ready(Style.load(saved))

        compiling, opening = timed(from_saved), in_turns(5, opening=from_saved)["opening"]

    yield ratio("Book to ready processor / tokenizing it", times["whole"], times["tokenizing"], most=5)
    yield ratio("The same / for a tenth of the book", times["whole"], times["tenth"], most=12)
    yield ratio("Compiling a saved style / opening it cached", compiling, opening, least=20)
    step = _lora_step(learned(book))
    measured = f"{LORA_STEPS} × {duration(step)} / {duration(times['whole'])}"
    yield Figure(
        "LoRA recipe / book to ready processor", LORA_STEPS * step / times["whole"], "×", measured, least=100
    )


def _lora_step(style: Style) -> float:
    """The time of a step after the first."""
    marks: list[float] = []
    model, rows = writer().engine.model, lora.pack(tokenizer(), style.passages[:100], length=LORA_ROW)
    lora.train(
        model, rows, steps=1 + TIMED_STEPS, seed=0, advance=lambda _: marks.append(time.process_time())
    )
    return statistics.mean(later - earlier for earlier, later in pairwise(marks))
