"""The share of a real generation that is spent in penname, and what priming adds."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.speed.measure import EXAMPLES, Figure, duration, in_turns, learned, timed, writer
from penname import Contrast
from penname.engines.options import Sampling
from penname.engines.sampling import Sampler
from penname.engines.transformers.decoder import Decoder
from penname.evaluation.prompts import PROMPTS
from penname.writer import Output, Request

TOKENS = 100  # written by each row


def figures(book: Path) -> Iterator[Figure]:
    # The seafarer has spellings to apply, and the novel has large tables.
    seafarer = learned(EXAMPLES / "seafarer.txt")
    blend = 0.6 * seafarer + 0.4 * learned(book)

    def write(rows: int, tokens: int, priming: bool = False, style=blend) -> list[Output]:
        sampling = Sampling(max_tokens=tokens, min_tokens=tokens)
        requests = [
            Request(prompt=prompt, style=style, method=Contrast(priming=priming), sampling=sampling)
            for prompt in PROMPTS[:rows]
        ]
        return writer().write_all(requests)

    plain, primed = (write(1, 1, priming)[0].prompt_tokens for priming in (False, True))  # also compiles
    for rows in (1, 32):
        for name, style in {"one style": seafarer, "a blend": blend}.items():
            ours, total = _own_time(partial(write, rows, TOKENS, style=style))
            measured = f"{duration(ours)} / {duration(total)}"
            yield Figure(f"Time in penname, batch {rows}, {name}", 100 * ours / total, "%", measured, most=2)
        if rows == 1:
            reply = total

    first = in_turns(2, plain=lambda: write(1, 1), primed=lambda: write(1, 1, True))
    extra = first["primed"] - first["plain"]
    measured = f"{duration(extra)} / {duration(reply)}; the prompt grows from {plain} to {primed} tokens"
    yield Figure(f"Priming, added to one reply of {TOKENS} tokens", 100 * extra / reply, "%", measured)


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
        mock.patch.multiple(Decoder, _read=counted(Decoder._read), keep=counted(Decoder.keep)),
        mock.patch.object(Sampler, "step", counted(Sampler.step)),
    ):
        total = timed(work)
    return total - theirs, total
