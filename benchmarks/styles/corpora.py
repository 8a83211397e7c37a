"""The eight styles, and each one's split into a learning part and a held-out part."""

from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.styles.results import cached
from penname.corpus import read_sources
from penname.evaluation.split import split_passages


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
