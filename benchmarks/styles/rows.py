"""The ways of writing that the benchmark compares, each as a cell."""

from dataclasses import replace
from functools import cache

from benchmarks.styles.cells import Cell, Setup
from benchmarks.styles.corpora import SOURCES
from benchmarks.styles.harness import Benchmark
from benchmarks.styles.training import adapter_path
from penname.evaluation.baselines import few_shot_prompt, instruction_prompt
from penname.steering.methods import Contrast, Method
from penname.writer import Request

TITLES = {
    "plain": "Plain model",
    "instruction": "Instruction",
    "few-shot": "Two examples",
    "injection": "Injection",
    "scaling": "Scaling",
    "lora": "LoRA",
    "wrong": "penname, wrong style",
    "wording": "penname, wording alone",
    "spelling": "penname, wording and spelling",
    "ours": "penname",
    "whole": "penname, whole learning part",
}
BASELINES = ("plain", "instruction", "few-shot", "injection", "scaling", "lora")
OURS = ("wrong", "wording", "spelling", "ours")


def plain(setup: Setup) -> Cell:
    return Cell("plain", "all", setup)


def instruction(bench: Benchmark, name: str, setup: Setup) -> Cell:
    def change(request: Request) -> Request:
        prompt = instruction_prompt(str(request.prompt), bench.sample(name), SOURCES[name].description)
        return replace(request, prompt=prompt)

    return Cell("instruction", name, setup, change)


def few_shot(bench: Benchmark, name: str, setup: Setup) -> Cell:
    def change(request: Request) -> Request:
        return replace(request, prompt=few_shot_prompt(str(request.prompt), bench.sample(name)))

    return Cell("few-shot", name, setup, change, long_prefix=True)


def paper(bench: Benchmark, name: str, setup: Setup, *, row: str, method: Method, strength: float) -> Cell:
    sample = cache(bench.sample)

    def change(request: Request) -> Request:
        return replace(request, style=sample(name), method=method, strength=strength)

    return Cell(row, name, setup, change)


def lora(bench: Benchmark, name: str, setup: Setup) -> Cell | None:
    """None until the adapter is trained."""
    path = adapter_path(bench.folder, "lora", name)
    return Cell("lora", name, setup, adapter=path) if path.exists() else None


def wording(bench: Benchmark, name: str, setup: Setup) -> Cell:
    def change(request: Request) -> Request:
        return replace(request, style=bench.style(name), method=Contrast(spelling=False, priming=False))

    return Cell("wording", name, setup, change, ours=True)


def ours(bench: Benchmark, name: str, setup: Setup, *, strength: float = 1, words: int | None = None) -> Cell:
    def change(request: Request) -> Request:
        return replace(request, style=bench.style(name, words=words), strength=strength)

    row = f"ours-{strength:g}-{bench.size(name, words)}-words"
    return Cell(row, name, setup, change, ours=True, long_prefix=True)
