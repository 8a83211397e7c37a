"""`python -m benchmarks.sample_formats` prints how much longer ten times an awkward sample takes to read."""

import contextlib
import json
import time

from penname.corpus import read_uploads
from penname.errors import SampleError

SENTENCE = "The boat came in at six, and we went down to meet it."


def parents_and_rows(size: int) -> str:
    parent = {f"key {number}": number for number in range(size)}
    return json.dumps({**parent, "rows": [{"text": f"{number}. {SENTENCE}"} for number in range(size)]})


INPUTS = {
    "open-tags.html": lambda size: f'<html><body><a href="/">Home</a><p>{SENTENCE}</p>' + "<a " * 20 * size,
    "open-links.html": lambda size: f"<html><body><p>{SENTENCE}</p>" + '<a href="/">word ' * size,
    "open-tags.md": lambda size: f"{SENTENCE}\n\n" + "<a " * 5 * size,
    "parents.json": parents_and_rows,
}


def seconds(name: str, content: bytes) -> float:
    start = time.process_time()
    with contextlib.suppress(SampleError):
        read_uploads([(name, content)])
    return time.process_time() - start


if __name__ == "__main__":
    for name, build in INPUTS.items():
        small, large = (min(seconds(name, build(size).encode()) for _ in range(3)) for size in (1000, 10_000))
        print(f"{name}: {small:.3f} s, then {large:.3f} s: {large / small:.1f} times")
