"""The figures of `benchmarks.default_model` on a GGUF file, and speeds against llama.cpp's own benchmarks.

python -m benchmarks.llamacpp model.gguf path/to/llama-bench

Build llama-bench and llama-batched-bench for this CPU, in one folder. Run this on an idle machine: it reads
the wall clock. All three programs get the same number of threads.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.default_model import TOKENS, report, speed, speeds
from benchmarks.speed.measure import Figure, ratio
from penname.engines import machine
from penname.engines.base import Job
from penname.engines.options import Sampling

OPENINGS = ("The wind rose,", "Dear neighbours,", "At the market", "First, warm the")


def theirs(program: Path, gguf: str, options: str) -> str:
    # Without this variable, they spin as they do for anyone who runs them.
    command = ["env", "-u", "GOMP_SPINCOUNT", str(program), "-m", gguf, "-t", str(machine.cores())]
    return subprocess.run([*command, *options.split()], capture_output=True, text=True, check=True).stdout


def ours(engine, texts: int) -> float:
    """Steps a second from an all but empty context, as they are timed there."""
    sampling = Sampling(seed=0, min_tokens=TOKENS + 1, max_tokens=TOKENS + 1)
    jobs = [Job(text, engine.encode(text), sampling) for text in OPENINGS[:texts]]
    return speed([time.perf_counter() for step in engine.generate(jobs) if step.job == 0])


def against_llamacpp(bench: Path, gguf: str, styled: float, writer) -> Iterator[Figure]:
    (run,) = json.loads(theirs(bench, gguf, f"-p 0 -n {TOKENS} -r 3 -o json"))
    native = statistics.median(run["samples_ts"])
    one = statistics.median(ours(writer.engine, 1) for _ in range(3))
    yield speeds(f"Plain writing / llama-bench, on {machine.cores()} threads", one, native, least=0.95)
    yield speeds("Styled writing / llama-bench", styled, native, least=0.8)

    options = f"-c 1024 -npp 4 -ntg {TOKENS} -npl 4 --output-format jsonl"
    lines = theirs(bench.with_name("llama-batched-bench"), gguf, options).splitlines()
    (run,) = (json.loads(line) for line in lines if line.startswith("{"))
    four = 1 / ours(writer.engine, 4)
    yield ratio("A step of four plain texts / llama-batched-bench's", four, run["t_tg"] / TOKENS, most=1.1)
    yield ratio("A step of four plain texts / one", four, 1 / one)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.llamacpp", description=__doc__)
    parser.add_argument("gguf")
    parser.add_argument("llama_bench")
    asked = parser.parse_args()
    bench = Path(shutil.which(asked.llama_bench) or parser.error(f"cannot find {asked.llama_bench}"))
    report(asked.gguf, partial(against_llamacpp, bench, asked.gguf))


if __name__ == "__main__":
    main()
