"""One `Contrast` step over a large vocabulary, against bare operations and its peers."""

import importlib.machinery
import importlib.util
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import NoRepeatNGramLogitsProcessor, RepetitionPenaltyLogitsProcessor

from benchmarks.speed.measure import Figure, in_turns, learned, ratio, tokenizer
from penname import Style
from penname.engines.transformers.engine import StyleLogitsProcessor
from penname.steering import Compiler
from penname.steering.batched.batch import Batch
from penname.steering.ngrams import Vocabulary

SIZE, ROWS = 151_936, 64
SHORT, LONG = 300, 32_000  # tokens of history
ROUNDS = 15
MIXED = 16  # styles, each a hundredth of the book; the whole book is one more


def figures(book: Path) -> Iterator[Figure]:
    vocabulary, style = _widened(Vocabulary.of(tokenizer())), learned(book)
    whole = Compiler(vocabulary).steer(style)
    parts = [Compiler(vocabulary).steer(_hundredth(style, start)) for start in range(MIXED)]
    stream = vocabulary.stream(style.passages)
    stream = stream[stream >= 0]
    # Histories come from the book, so that nearly every context is found in the tables.
    starts = np.random.default_rng(0).integers(len(stream) - LONG, size=ROWS)
    long = torch.from_numpy(stream[starts[:, None] + np.arange(LONG)]).long()
    short = long[:, -SHORT:].contiguous()
    logits = torch.randn(ROWS, SIZE, generator=torch.Generator().manual_seed(0))
    one, small, scratch = StyleLogitsProcessor(whole), StyleLogitsProcessor(parts[0]), logits.clone()
    mixed, slots = Batch([whole, *parts, None]), torch.arange(ROWS) % (MIXED + 2)
    alone, vector = Batch([whole]), logits[0].clone()

    works = {
        "softmax": lambda: logits.log_softmax(1),
        "one": lambda: one(short, logits),
        "addition": lambda: scratch.add_(vector),
        "in_place": lambda: alone.apply(short, scratch),
        "softmax_in_place": lambda: torch.log_softmax(logits, 1, out=scratch),
        "long": lambda: one(long, logits),
        "repetition": lambda: RepetitionPenaltyLogitsProcessor(1.1)(short, logits),
        "small": lambda: small(short, logits),
        "ngram": lambda: NoRepeatNGramLogitsProcessor(3)(short, logits),
        "mixed": lambda: mixed.apply(short, scratch, slots),
    }
    times = in_turns(ROUNDS, **works)
    ours = times["one"]
    yield ratio("Step, one style / `log_softmax`", ours, times["softmax"], most=1)
    yield ratio("Step, mixed styles / `log_softmax`", times["mixed"], times["softmax"], most=2)
    yield ratio(
        "Step / `log_softmax`, neither allocating", times["in_place"], times["softmax_in_place"], most=1
    )
    yield ratio("Step / one bare addition, neither allocating", times["in_place"], times["addition"])
    yield ratio("Step / transformers' repetition penalty", ours, times["repetition"])
    yield ratio("Step / transformers' no-repeat-n-gram", ours, times["ngram"])
    peer = in_turns(3, theirs=_tokengrams(stream, short, logits), ours=works["one"])
    yield ratio("A bias from tokengrams' `count_next` / step", peer["theirs"], peer["ours"], least=10)
    yield ratio(f"Step at {LONG:,} / at {SHORT} tokens of history", times["long"], ours, most=1.2)
    yield ratio("Step for the book / for a hundredth of it", ours, times["small"], most=2)


def _widened(vocabulary: Vocabulary) -> Vocabulary:
    """The same tokenizer with ordinary tokens added up to SIZE, the width of Qwen's logits."""
    filler = [f"<{token}>".encode() for token in range(vocabulary.size, SIZE)]
    return Vocabulary([*vocabulary.pieces, *filler], np.flatnonzero(vocabulary.special), vocabulary.encode)


def _hundredth(style: Style, start: int) -> Style:
    return replace(style, passages=style.passages[start::100])


def _tokengrams(stream: np.ndarray, history: torch.Tensor, logits: torch.Tensor) -> Callable[[], object]:
    """A step that does less than ours: log counts after the last token and the last two, with no guards."""
    # The extension alone is loaded, since the package also imports `datasets`.
    package = importlib.util.find_spec("tokengrams")
    if package is None:
        raise SystemExit("This part needs tokengrams. Run `pip install --no-deps tokengrams`.")
    spec = importlib.machinery.PathFinder.find_spec("tokengrams", package.submodule_search_locations)
    index = importlib.util.module_from_spec(spec).InMemoryIndex(stream.tolist(), vocab=SIZE)

    def step() -> torch.Tensor:
        result = logits.clone()
        for row, context in zip(result, history[:, -2:].tolist(), strict=True):
            for query in (context[1:], context):
                row += torch.from_numpy(np.fromiter(index.count_next(query), np.float32, SIZE)).log1p_()
        return result

    return step
