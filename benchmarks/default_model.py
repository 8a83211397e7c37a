"""What a style costs on the default model, with all cores: `python -m benchmarks.default_model [MODEL]`.

The times are by the wall clock, so run it on a quiet machine.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock

import penname
from benchmarks.reading.requests import REQUESTS
from benchmarks.speed.measure import EXAMPLES, Figure, duration, empty_home, ratio
from penname.engines import local
from penname.engines.options import Sampling
from penname.steering.guidance import Guide
from penname.writer import Request
from penname.writer.protected import Protected
from penname.writer.take import Take

TOKENS = 60
PROMPTS = [REQUESTS[name] for name in ("opinion", "explain", "story", "advice", "describe")]

_NEW_PROCESS = """
import sys, time
start = time.perf_counter()
import penname
writer = penname.load(sys.argv[1] or None)
loaded = time.perf_counter()
writer.write(sys.argv[3], penname.Style.load(sys.argv[2]) if sys.argv[2] else None, max_tokens=1)
print(time.perf_counter() - start, time.perf_counter() - loaded)
"""


@contextmanager
def spent_in(*methods: tuple[type, str]) -> Iterator[list[float]]:
    """Collects the seconds of each outermost call of these."""
    seconds, depth = [], []

    def counted(function):
        def run(*arguments):
            depth.append(time.perf_counter())
            result = function(*arguments)
            start = depth.pop()
            seconds.append(0 if depth else time.perf_counter() - start)
            return result

        return run

    with ExitStack() as patches:
        for owner, name in methods:
            patches.enter_context(mock.patch.object(owner, name, counted(getattr(owner, name))))
        yield seconds


def steps(writer, style, rows: int, tokens: int, first: int = 0) -> list[float]:
    """The seconds from the request to each step of the first row."""
    sampling, start = Sampling(seed=0, max_tokens=tokens, min_tokens=tokens), time.perf_counter()
    prompts = [f"{PROMPTS[(first + row) % len(PROMPTS)]}{' Be brief.' * (row // 5)}" for row in range(rows)]
    writing = writer.start([Request(prompt=each, style=style, sampling=sampling) for each in prompts])
    return [time.perf_counter() - start for index, _ in writing if index == 0]


def figures(model: str, style_file: str) -> Iterator[Figure]:
    writer, style = penname.load(model or None), penname.Style.load(style_file)
    steps(writer, None, 1, 2)
    cold = steps(writer, style, 1, 1)[0]

    def writing(times: list[float]) -> float:
        return times[-1] - times[0]

    bias_and_spelling = (local.Biases, "add"), (Take, "add"), (Protected, "__call__")
    for rows in (8, 1):
        with spent_in(*bias_and_spelling) as ours, spent_in((Guide, "steer")) as guiding:
            styled = writing(steps(writer, style, rows, TOKENS))
        for what, seconds, most in (("Bias and spelling", ours, 1), ("Guidance's arithmetic", guiding, None)):
            measured = f"{duration(sum(seconds))} / {duration(styled)}"
            yield Figure(f"{what}, batch {rows}", 100 * sum(seconds) / styled, "%", measured, most=most)
    plain = writing(steps(writer, None, 1, TOKENS))
    measured = f"{(TOKENS - 1) / styled:.1f} / {(TOKENS - 1) / plain:.1f} tokens a second"
    yield Figure("Speed of writing, styled / plain", plain / styled, "×", measured, least=0.5)

    turns = [[steps(writer, each, 1, 1, at)[0] for each in (style, None)] for at in range(len(PROMPTS))]
    warm, plain = map(statistics.median, zip(*turns, strict=True))
    yield ratio("First token, styled / plain", warm, plain, most=1.5)
    yield ratio("The same, the first time that the style is used", cold, plain)

    del writer
    commands = [[sys.executable, "-c", _NEW_PROCESS, model, each, PROMPTS[0]] for each in (style_file, "")]
    new = [list(map(float, subprocess.check_output(command).split())) for command in commands]
    yield ratio("The same in a new process, from its start", new[0][0], new[1][0], most=1.5)
    yield ratio("The same in a new process, once the model is loaded", new[0][1], new[1][1], most=1.5)


def main() -> None:
    print(Figure.HEADER)
    with empty_home() as home:
        style = penname.Style.from_files(EXAMPLES / "seafarer.txt").save(home / "seafarer.penname")
        for figure in figures("".join(sys.argv[1:2]), str(style)):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
