"""A cell is one way of writing, in one style, for one set of prompts. Its texts are written once and kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from penname.engines.options import Sampling
from penname.evaluation.prompts import PROMPTS
from penname.writer import Request

BATCH_ROWS = 64


@dataclass(frozen=True)
class Setup:
    name: str
    prompts: tuple[str, ...]
    max_tokens: int = 80

    def first(self, count: int) -> "Setup":
        return replace(self, name=f"{self.name}-{count}", prompts=self.prompts[:count])

    def requests(self) -> list[Request]:
        """The plain model's requests. A prompt has the same seed in every cell."""
        return [
            Request(prompt=prompt, sampling=Sampling(max_tokens=self.max_tokens, seed=seed))
            for seed, prompt in enumerate(self.prompts)
        ]


ITERATION = Setup("iteration", PROMPTS[:16])
FINAL = Setup("final", PROMPTS[32:])


@dataclass(frozen=True)
class Cell:
    """`change` turns a plain request into this cell's. It is called only if the texts are missing.

    ours: the texts depend on penname's own method, so they are kept under the run's tag.
    long_prefix: the prompts open with passages of the style, which a batch reads once if all share them.
    """

    row: str
    style: str
    setup: Setup
    change: Callable[[Request], Request] = lambda request: request
    ours: bool = False
    long_prefix: bool = False
    adapter: Path | None = None


def batches(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """Group the cells that can be written together."""
    groups: dict[tuple, list[Cell]] = {}
    for cell in cells:
        prefix = (cell.style, cell.ours) if cell.long_prefix else None
        groups.setdefault((prefix, cell.adapter), []).append(cell)
    for group in groups.values():
        size = max(BATCH_ROWS // len(group[0].setup.prompts), 1)
        yield from (group[start : start + size] for start in range(0, len(group), size))
