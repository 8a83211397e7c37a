"""What a style costs on the default model, with all cores: `python -m benchmarks.default_model [MODEL]`.

The times are by the wall clock, so run it on a quiet machine.
"""

import gc
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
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

TOKENS = 32
PROMPTS = [REQUESTS[name] for name in ("opinion", "explain", "story", "advice", "describe")]

_NEW_PROCESS = """
import json, sys, time
import penname
writer = penname.load(sys.argv[1] or None)
loaded = time.perf_counter()
style = penname.Style.load(sys.argv[2]) if sys.argv[2] else None
writer.write(sys.argv[3], style, brief=False, max_tokens=1)
first = time.perf_counter() - loaded
print(json.dumps([first, style and writer.write(sys.argv[3], style, brief=False, max_tokens=8, seed=0).text]))
"""


@contextmanager
def spent_in(*methods: tuple[object, str]) -> Iterator[list[float]]:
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


def steps(writer, style, prompts: list, tokens: int) -> list[float]:
    """The seconds from the request to each step of the first row."""
    sampling, start = Sampling(seed=0, max_tokens=tokens, min_tokens=tokens), time.perf_counter()
    requests = [Request(prompt=each, style=style, sampling=sampling, brief=False) for each in prompts]
    return [time.perf_counter() - start for index, _ in writer.start(requests) if index == 0]


def speed(times: list[float]) -> float:
    """Steps a second, after the first."""
    return (len(times) - 1) / (times[-1] - times[0])


def speeds(what: str, ours: float, other: float, least: float | None = None) -> Figure:
    return Figure(what, ours / other, "×", f"{ours:.3g} / {other:.3g} tokens a second", least=least)


def beside_a_busy_process(writer) -> Figure:
    alone = speed(steps(writer, None, PROMPTS[:1], TOKENS))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = speed(steps(writer, None, PROMPTS[:1], TOKENS))
        finally:
            busy.kill()
    return speeds("Plain writing beside one busy process / alone", beside, alone, least=0.4)


def first_tokens(writer, style) -> Iterator[Figure]:
    """`style` must not have been used yet."""

    def both(prompts: list) -> tuple[float, ...]:
        turns = [[steps(writer, each, [prompt], 1)[0] for each in (style, None)] for prompt in prompts]
        return tuple(map(statistics.median, zip(*turns, strict=True)))

    cold = steps(writer, style, PROMPTS[3:4], 1)[0]
    warm, plain = both(PROMPTS[:3])
    yield ratio("First token, styled / plain, warm", warm, plain, most=1.3)
    yield ratio("The same, the first time that the style is used", cold, plain)
    chats = [
        [{"role": "system", "content": f"Today is {day}."}, {"role": "user", "content": prompt}]
        for day, prompt in zip(("Monday", "Tuesday"), PROMPTS[3:], strict=True)
    ]
    yield ratio("The same under a new system message", *both(chats), most=1.3)


def own_share(writer, style, rows: int) -> Iterator[Figure]:
    prompts = [f"{PROMPTS[row % len(PROMPTS)]}{' Be brief.' * (row // len(PROMPTS))}" for row in range(rows)]
    bias_and_spelling = (local, "bias_for"), (Take, "add"), (Protected, "__call__")
    with spent_in(*bias_and_spelling) as ours, spent_in((Guide, "steer")) as guiding:
        times = steps(writer, style, prompts, TOKENS // 2)
    step = 1 / speed(times)
    for what, seconds, most in (("Bias and spelling", ours, 1), ("Guidance's arithmetic", guiding, None)):
        each = sum(seconds) / len(times)
        measured = f"{duration(each)} / {duration(step)} a step"
        yield Figure(f"{what}, batch {rows}", 100 * each / step, "%", measured, most=most)


def in_new_processes(model: str, style_file: str) -> Iterator[Figure]:
    def run(style: str, zone: str) -> tuple[float, str | None]:
        command = [sys.executable, "-c", _NEW_PROCESS, model, style, PROMPTS[0]]
        return json.loads(subprocess.check_output(command, env=os.environ | {"TZ": zone}))

    # The second zone's clock is a whole day ahead.
    (today, text), (tomorrow, again), (plain, _) = (
        run(style_file, "UTC0"),
        run(style_file, "UTC-24"),
        run("", "UTC0"),
    )
    yield ratio("First token in a new process, once the model is loaded", today, plain, most=1.3)
    yield ratio("The same on the next day", tomorrow, plain, most=1.3)
    yield Figure("A seed's text is the same on the next day", text == again, "", repr(again), least=1)


def report(model: str, writing: Callable[[float, penname.Writer], Iterator[Figure]]) -> None:
    """Print each figure as it comes. `writing` adds more, given the styled speed and the writer."""
    print(Figure.HEADER)
    with empty_home() as home:
        style_file = str(penname.Style.from_files(EXAMPLES / "seafarer.txt").save(home / "seafarer.penname"))
        for figure in _in_this_process(penname.load(model or None), penname.Style.load(style_file), writing):
            print(figure, flush=True)
        gc.collect()  # the new processes need the model's memory
        for figure in in_new_processes(model, style_file):
            print(figure, flush=True)


def _in_this_process(writer, style, writing) -> Iterator[Figure]:
    steps(writer, None, PROMPTS[4:], 2)
    yield from first_tokens(writer, style)
    plain, styled = (speed(steps(writer, each, PROMPTS[:1], TOKENS)) for each in (None, style))
    yield speeds("Writing, styled / plain", styled, plain)
    yield from writing(styled, writer)
    yield beside_a_busy_process(writer)
    yield from own_share(writer, style, 8)


if __name__ == "__main__":
    report("".join(sys.argv[1:2]), lambda *_: iter(()))
