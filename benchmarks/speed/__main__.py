"""Print the table of speeds in docs/results.md: `python -m benchmarks.speed CORPUS_FOLDER [PART ...]`."""

import argparse
import importlib
import os
from pathlib import Path

PARTS = ("generation", "step", "learning", "memory", "startup")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder that holds quixote.txt")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"any of {', '.join(PARTS)}; by default all")
    arguments = parser.parse_args()
    book = arguments.corpora / "quixote.txt"
    if not book.is_file():
        parser.error(f"cannot find {book}; save Project Gutenberg's Don Quixote in English there")
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}; choose among {', '.join(PARTS)}")

    # These are read on import, so they come first.
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(TOKENIZERS_PARALLELISM="false", HF_HUB_DISABLE_PROGRESS_BARS="1")
    from benchmarks.speed.measure import Figure, empty_home

    print(Figure.HEADER)
    with empty_home():
        for part in arguments.parts or PARTS:
            for figure in importlib.import_module(f"benchmarks.speed.{part}").figures(book):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
