"""The share of a real generation that is spent in penname."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.speed.measure import EXAMPLES, Figure, duration, learned, timed, writer
from penname import Contrast
from penname.engines.options import Sampling
from penname.engines.sampling import Sampler
from penname.engines.transformers.shared_rows import SharedRows
from penname.evaluation.prompts import PROMPTS
from penname.writer import Output, Request

TOKENS = 100  # written by each row
_MODEL = ("__init__", "advance", "keep")  # what runs the model


def figures(book: Path) -> Iterator[Figure]:
    # The seafarer has spellings to apply, and the novel has large tables.
    seafarer = learned(EXAMPLES / "seafarer.txt")
    blend = 0.6 * seafarer + 0.4 * learned(book)

    def write(rows: int, tokens: int, style=blend) -> list[Output]:
        sampling = Sampling(max_tokens=tokens, min_tokens=tokens)
        requests = [
            Request(prompt=prompt, style=style, method=Contrast(priming=False), sampling=sampling)
            for prompt in PROMPTS[:rows]
        ]
        return writer().write_all(requests)

    write(1, 1)  # compiles
    for rows in (1, 32):
        for name, style in {"one style": seafarer, "a blend": blend}.items():
            ours, total = _own_time(partial(write, rows, TOKENS, style=style))
            measured = f"{duration(ours)} / {duration(total)}"
            yield Figure(f"Time in penname, batch {rows}, {name}", 100 * ours / total, "%", measured, most=2)


def _own_time(work) -> tuple[float, float]:
    """The time outside the model's forward passes and the drawing of tokens, and the whole time."""
    theirs = 0.0

    def counted(function):
        def run(*arguments):
            nonlocal theirs
            start = time.process_time()
            result = function(*arguments)
            theirs += time.process_time() - start
            return result

        return run

    with (
        mock.patch.multiple(SharedRows, **{name: counted(getattr(SharedRows, name)) for name in _MODEL}),
        mock.patch.object(Sampler, "step", counted(Sampler.step)),
    ):
        total = timed(work)
    return total - theirs, total
