"""The eight styles, each one's split into a learning and a held-out part, and the sample that is learned."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from benchmarks.styles.results import cached
from penname.corpus import read_sources
from penname.evaluation.split import split_passages
from penname.text.words import count_words

SAMPLE_WORDS = 10_000  # what every method learns from; LoRA can be trained to its best on that with one CPU
WHOLE = 0  # as a number of words: the whole learning part
BLOCKS = 10


@dataclass(frozen=True)
class Source:
    title: str
    path: str  # inside the corpus folder
    description: str  # completes "Write in the style of"
    wrong: str  # the style that steers this one's control
    field: str | int | None = None
    where: str | None = None


SOURCES = {
    "austen": Source("Austen", "austen.txt", "Jane Austen's Pride and Prejudice", "todd"),
    "arxiv": Source("arXiv", "arxiv.jsonl", "an arXiv abstract on machine learning", "austen", "summary"),
    "dooley": Source(
        "Dooley", "dooley", "Finley Peter Dunne's Mr. Dooley, in his Irish-American dialect", "arxiv"
    ),
    "todd": Source(
        "Todd",
        "dialogue/pointed-firs.tsv",
        "Mrs. Todd in Sarah Orne Jewett's The Country of the Pointed Firs, in her Maine dialect",
        "dooley",
        field=1,
        where="2=Todd",
    ),
    "quixote": Source("Quixote", "quixote.txt", "Cervantes's Don Quixote, in Ormsby's translation", "austen"),
    "shakespeare": Source("Shakespeare", "shakespeare.txt", "Shakespeare's plays, in verse", "quixote"),
    "headlines": Source("Headlines", "headlines.txt", "news headlines, one a line", "arxiv"),
    "julius": Source(
        "Julius",
        "dialogue/conjure-woman.tsv",
        "Uncle Julius in Charles Chesnutt's The Conjure Woman, in his dialect",
        "dooley",
        field=1,
        where="2=Julius",
    ),
}
DEVELOPMENT = ("austen", "arxiv", "dooley", "todd")  # the method was tuned on these, and never on the others


@dataclass(frozen=True)
class Split:
    learning: list[str]
    held_out: list[str]


def frozen_split(name: str, corpus: Path, out: Path) -> Split:
    """The split as it was first made, so that a later change in cleaning leaves trained adapters valid."""

    def make() -> dict:
        source = SOURCES[name]
        passages = read_sources([corpus / source.path], field=source.field, where=source.where).passages
        return asdict(Split(*map(list, split_passages(passages))))

    return Split(**cached(out / "splits" / f"{name}.json", make))


def sample_of(passages: Sequence[str], words: int) -> list[str]:
    """At most `words` words, in evenly spaced contiguous blocks. WHOLE takes everything."""
    if words == WHOLE or count_words(*passages) <= words:
        return list(passages)
    edges = [len(passages) * block // BLOCKS for block in range(BLOCKS + 1)]
    return [each for start, end in pairwise(edges) for each in _opening(passages[start:end], words // BLOCKS)]


def _opening(passages: Sequence[str], words: int) -> Iterator[str]:
    for passage in passages:
        if words > 0:
            yield "".join(re.findall(r"\s*\S+", passage)[:words])
        words -= len(passage.split())
