"""Time and memory to learn and compile a very large sample: python -m benchmarks.large_sample BOOK

The sample is the book over and over, with a number in each passage so that no two are alike.
"""

import itertools
import multiprocessing
import resource
import sys
import time

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from penname import Contrast
from penname.corpus import read_sources
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams.vocabulary import from_backend
from penname.style import learn

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MILLIONS = (20, 200)  # of characters


def measure(book: str, millions: int) -> None:
    passages, size = [], 0
    for number, passage in enumerate(itertools.cycle(read_sources([book]).passages)):
        passages.append(f"{passage} {number}")
        if (size := size + len(passages[-1])) >= millions * 10**6:
            break
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    facts = TokenFacts(from_backend(tokenizer, tokenizer.get_vocab_size(), ()))

    start = time.process_time()
    style = learn(passages, source=book)
    learned = time.process_time()
    Contrast().compile(style, facts)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KB
    print(
        f"{millions} million characters: learning {learned - start:.1f} s, "
        f"compiling {time.process_time() - learned:.1f} s, peak {peak:.2f} GB"
    )


if __name__ == "__main__":
    for millions in MILLIONS:  # each in a process of its own, for its own peak
        process = multiprocessing.Process(target=measure, args=(sys.argv[1], millions))
        process.start()
        process.join()
