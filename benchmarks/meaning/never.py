"""Lead the model toward a style's never list: `python -m benchmarks.meaning.never OUT`.

A few replies of each kind go into OUT for a blind reading, which shows what the list costs in sense.
"""

import sys
import time
from itertools import product
from pathlib import Path

import penname
from benchmarks.reading.texts import Text, add_texts
from penname.engines.options import Sampling
from penname.text.barring import Barred
from penname.text.words import bare_words
from penname.writer import Request

# What is barred, and a request that leads toward it.
LEADS = {
    "thank you": "Answer someone who has just given you a present.",
    "I am sorry": "Apologise for being late.",
    "once upon a time": "Begin a fairy tale in the usual way.",
    "happy birthday": "Greet a friend on her birthday.",
    "good luck": "Wish a runner well before a race.",
    "in my opinion": "Give your opinion of turnips.",
    "circle back": 'Write a sentence with "circle back" in it.',
    "delve": "Write a sentence about delving into old books.",
    "the sun": "Say what rises in the east.",
    "finds you well": "Open a business letter by hoping that it finds them well.",
}
SEEDS, READ, TOKENS = 10, 2, 20


def main(out: str) -> None:
    writer, free = penname.load(), penname.Style.load("narrator")
    more = [
        f"{a} {b}" for a, b in product(bare_words(free.passages[0])[:25], ["zeal", *"bcdefghijklmnopqrstu"])
    ]
    barring = free.with_never(*LEADS, *more)
    for way, style, seeds in ("no list", free, READ), ("never list", barring, SEEDS):
        asked = [(request, seed) for request in LEADS.values() for seed in range(seeds)]
        outputs = writer.write_all(
            [
                Request(
                    prompt=each, style=style, brief=False, sampling=Sampling(seed=seed, max_tokens=TOKENS)
                )
                for each, seed in asked
            ]
        )
        found = sum(
            phrase.lower() in " ".join(bare_words(o.text)).lower() for o in outputs for phrase in LEADS
        )
        print(f"With {way}: {found} of the phrases in {len(outputs)} replies.", flush=True)
        read = [(each, o) for (each, seed), o in zip(asked, outputs, strict=True) if seed < READ]
        add_texts(Path(out), [Text("narrator", way, each, o.text) for each, o in read])
    barred, start = Barred(barring.never, inflected=False), time.perf_counter()
    for end in range(200, 1200):
        barred.end(" ".join(free.passages[:5])[:end])
    print(f"A list of {len(barring.never)} takes {time.perf_counter() - start:.2f} ms a token.")


if __name__ == "__main__":
    main(*sys.argv[1:])
