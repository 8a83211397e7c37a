"""What the brief and the check cost: `python -m benchmarks.meaning.timing [MODEL]`, on an idle machine.

Each request is answered at default settings, and then by the plain model, which writes as many tokens.
"""

import sys
import time

import penname
from benchmarks.reading.requests import REQUESTS
from penname.engines.options import Sampling
from penname.writer import Request

TOKENS = 100
ASKED = {
    "An open reply": "Say what you think of living by the sea, and give your reasons.",
    "A message": (
        "Tell Maud that the hall is booked for 14 June, from 2 until 6. She should bring the urn and cups, "
        "and Piers will put out the chairs. The caretaker locks up at 7, so we must be gone by then. "
        "Ask whether she knows anyone who could judge the cakes, and thank her for the posters."
    ),
}


def main(model: str | None = None) -> None:
    writer, style = penname.load(model), penname.Style.load("narrator")
    writer.write_many([REQUESTS["reply"], REQUESTS["explain"]], style, max_tokens=1)  # reads the examples
    for name, asked in ASKED.items():
        start = time.perf_counter()
        tokens = writer.write(asked, style, seed=0, max_tokens=TOKENS).completion_tokens
        middle = time.perf_counter()
        sampling = Sampling(seed=0, min_tokens=tokens, max_tokens=tokens)
        writer.write_all([Request(prompt=asked, brief=False, sampling=sampling)])
        ours, plain = middle - start, time.perf_counter() - middle
        print(f"{name} of {tokens} tokens: {ours / plain:.2f} times plain, {ours:.1f} / {plain:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
