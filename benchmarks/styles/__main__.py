"""Run parts of the style benchmark. Each keeps its results in --out, and resumes from them."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.styles import curves, rows, stress
from benchmarks.styles.cells import FINAL, ITERATION
from benchmarks.styles.compare import compare
from benchmarks.styles.corpora import DEVELOPMENT, SAMPLE_WORDS, SOURCES
from benchmarks.styles.harness import Benchmark
from benchmarks.styles.report import write_report
from benchmarks.styles.results import read, save, say
from benchmarks.styles.training import MODEL
from penname.errors import PennameError

PARTS = {
    "train": "train the neural judges and the LoRA baselines",
    "iterate": "penname's rows on the development styles, 16 prompts",
    "final": "every row on every style, 16 other prompts; with --model, only plain and ours",
    "strength": "likeness against strength",
    "size": "likeness against the size of the sample",
    "broken": "how many replies of 250 tokens fall apart",
    "copying": "the longest copied run when the prompt quotes the sample",
    "report": "write tables, figures and a JSON summary and print where",
}


def main() -> None:
    args = _parser().parse_args()
    # A plain voice that the user has calibrated would change the results.
    os.environ["PENNAME_HOME"] = str(args.out / "home")
    bench = Benchmark(args.corpus, args.out, model=args.model, tag=args.tag, words=args.words)
    runs = bench.folder / "runs" / args.tag
    for part in args.parts:
        if part == "train":
            bench.train(args.styles or list(SOURCES))
        elif part == "report":
            print(write_report(runs, bench.folder, bench.folder / "report" / args.tag))
        else:
            for record in _run(bench, part, args):
                _keep(runs / f"{part}-{Path(args.model).name}.json", record)
                say(_line(record))


def _run(bench: Benchmark, part: str, args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    if part in ("strength", "size"):
        curve = curves.by_strength if part == "strength" else curves.by_size
        return curve(bench, args.styles or curves.STYLES)
    if part in ("broken", "copying"):
        return (stress.broken if part == "broken" else stress.copying)(bench, args.styles or list(SOURCES))
    if part == "iterate":
        setup, names, wanted = ITERATION, list(DEVELOPMENT), list(rows.OURS)
    else:
        setup, names, wanted = FINAL, list(SOURCES), list(rows.TITLES)
    if bench.model != MODEL:
        wanted = ["plain", "ours"]
    setup = setup.first(args.prompts) if args.prompts else setup
    return compare(bench, args.styles or names, setup, args.rows or wanted)


def _keep(path: Path, record: dict[str, Any]) -> None:
    records = {(each["style"], each["row"]): each for each in [*(read(path) or []), record]}
    save(path, list(records.values()))


def _line(record: dict[str, Any]) -> str:
    return "  ".join(
        f"{key} {value:.2f}" if isinstance(value, float) else f"{key} {value}"
        for key, value in record.items()
        if isinstance(value, str | int | float)
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.styles",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {part:10}{job}" for part, job in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("corpus", type=Path, help="the folder with the files that corpora.py names")
    parser.add_argument("parts", nargs="+", choices=PARTS, metavar="part", help="one or more of those below")
    parser.add_argument("--out", type=Path, required=True, help="the results folder")
    parser.add_argument(
        "--tag", default="main", help="a new tag writes penname's texts again, not the baselines"
    )
    parser.add_argument("--model", default=MODEL)
    parser.add_argument(
        "--words",
        type=int,
        default=SAMPLE_WORDS,
        help="the size of each sample; 0 takes the whole learning part",
    )
    parser.add_argument("--styles", nargs="+", choices=SOURCES)
    parser.add_argument("--rows", nargs="+", choices=rows.TITLES, help="for iterate and final")
    parser.add_argument("--prompts", type=int, help="for iterate and final: use only the first so many")
    return parser


if __name__ == "__main__":
    try:
        main()
    except PennameError as error:
        sys.exit(str(error))
