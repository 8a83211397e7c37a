"""The llama.cpp engine, unsteered, against llama.cpp's own benchmark on the same file.

python -m benchmarks.llamacpp model.gguf path/to/llama-bench

Build llama-bench for this CPU, and run this on an idle machine: it reads the wall clock.
"""

import argparse
import json
import os
import statistics
import subprocess
import time

import penname
from benchmarks.speed.measure import Figure, empty_home, ratio
from penname.engines import machine
from penname.engines.base import Engine, Job
from penname.engines.options import Sampling

OPENINGS = ("The wind rose,", "Dear neighbours,", "At the market", "First, warm the")


def theirs(program: str, gguf: str, tokens: int, rounds: int) -> tuple[float, int]:
    """Tokens a second at the best number of threads, and that number."""
    counts = {max(machine.cores() // 2, 1), machine.cores(), os.cpu_count() or 1}
    options = f"-p 0 -n {tokens} -r {rounds} -t {','.join(map(str, sorted(counts)))} -o json"
    done = subprocess.run([program, "-m", gguf, *options.split()], capture_output=True, check=True)
    return max((statistics.median(run["samples_ts"]), run["n_threads"]) for run in json.loads(done.stdout))


def ours(engine: Engine, texts: int, tokens: int) -> tuple[float, float]:
    """Seconds for the tokens after the first, which is what llama-bench times, and for the whole call."""
    sampling = Sampling(seed=0, min_tokens=tokens + 1, max_tokens=tokens + 1)
    jobs = [Job(text, engine.encode(text), sampling) for text in OPENINGS[:texts]]
    start = time.perf_counter()
    steps = [time.perf_counter() for _ in engine.generate(jobs)]
    return steps[-1] - steps[texts - 1], time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.llamacpp", description=__doc__)
    parser.add_argument("gguf")
    parser.add_argument("llama_bench")
    parser.add_argument("--tokens", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)  # the engine's own choice is part of what is measured

    speed, threads = theirs(asked.llama_bench, asked.gguf, asked.tokens, asked.rounds)
    with empty_home():
        engine = penname.load(asked.gguf).engine
        ours(engine, 1, 1)  # llama-bench warms up too
        rounds = [ours(engine, 1, asked.tokens) + ours(engine, 4, asked.tokens) for _ in range(asked.rounds)]
    one, one_whole, four, four_whole = map(statistics.median, zip(*rounds, strict=True))
    rate = asked.tokens / one
    speeds = f"{rate:.3g} tokens a second on {machine.cores()} threads / {speed:.3g} on {threads}"
    print(Figure.HEADER)
    print(Figure("llama.cpp engine's speed / llama-bench's", rate / speed, "×", speeds, least=0.9))
    print(ratio("Four texts at once / one, writing", four, one, most=2.3))
    print(ratio("Four texts at once / one, with their prompts", four_whole, one_whole, most=2.3))


if __name__ == "__main__":
    main()
