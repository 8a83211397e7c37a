"""How well the scores of `penname eval` follow the readers' marks.

python -m benchmarks.reading.correlations OUT [--authors NAME ...]
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.reading import authors
from benchmarks.reading.marks import MARKS, read_marks
from benchmarks.reading.texts import Text, read_texts
from penname import Style
from penname.evaluation import judges
from penname.evaluation.likeness import Likeness
from penname.evaluation.scores import Scorer, Texts, kept_facts
from penname.evaluation.split import split_passages
from penname.text.embeddings import embed
from penname.text.facts import stated_facts

PLAIN = "plain"


def counted(name: str, texts: Sequence[Text], out: Path) -> tuple[dict[str, Sequence], tuple[str, ...]]:
    """The scores that need no model, for each of one author's texts; and the texts in plain spelling."""
    style = Style.from_texts(authors.author(name, Path(), out).sample)
    own = Texts.given([each.text for each in texts], style)
    plain = Texts.given([each.text for each in texts if each.way == PLAIN], style)
    scores = Scorer(style).score(own, plain, fluency=False)
    facts = kept_facts([stated_facts(each.request) for each in texts], own)
    broken = [fault is not None for fault in scores.faults]
    return {"likeness": scores.likenesses, "facts": facts, "broken": broken}, own.unspelled


def topics(texts: Sequence[Text], unspelled: Sequence[str]) -> np.ndarray:
    """Each text's nearness to its request, as a share of the plain model's on the same request."""
    requests, replies = [each.request for each in texts], list(unspelled)
    distinct = sorted({*requests, *replies}, key=len)
    vectors = dict(zip(distinct, embed(distinct), strict=True))
    cosines = np.array(
        [vectors[request] @ vectors[reply] for request, reply in zip(requests, replies, strict=True)]
    )
    plain, asked = np.array([each.way == PLAIN for each in texts]), np.array(requests)
    return cosines / [cosines[plain & (asked == request)].mean() for request in requests]


def fluencies(texts: Sequence[Text], unspelled: Sequence[str], most: int) -> np.ndarray:
    """The logarithm of perplexity. The judge is slow, so it reads `most` texts, by their random labels."""
    read = sorted(range(len(texts)), key=lambda index: texts[index].label)[:most]
    nats, tokens = judges.surprisals([unspelled[index] for index in read])
    found = np.full(len(texts), np.nan)
    found[read] = nats / np.maximum(tokens, 1)
    return found


def anchors(names: Sequence[str], texts: Sequence[Text], out: Path) -> str:
    """The likeness of real passages: each author's unseen ones, on every author's scale."""
    read = {name: authors.author(name, Path(), out) for name in names}
    own, others = [], []
    for name, author in read.items():
        scale = Likeness(*split_passages(author.sample))
        plain = [each.text for each in texts if (each.author, each.way) == (name, PLAIN)]
        for writer, each in read.items():
            (own if writer == name else others).append(scale.score(each.unseen, plain).value)
    return "\n".join(
        f"Likeness of {whose} unseen passages: {np.mean(found):z.2f} on average, "
        f"from {min(found):z.2f} to {max(found):.2f}."
        for whose, found in {"the author's own": own, "another author's": others}.items()
        if found
    )


def correlation(scores: np.ndarray, marks: np.ndarray) -> str:
    return (
        f"{np.corrcoef(scores, marks)[0, 1]:z.2f}"
        if len(scores) > 2 and np.ptp(scores) and np.ptp(marks)
        else "–"
    )


def row(name: str, texts: Sequence[Text], scores: np.ndarray, marks: np.ndarray) -> str:
    values = np.column_stack([scores, marks])
    groups = defaultdict(list)
    for text, own in zip(texts, values, strict=True):
        if not np.isnan(own[0]):
            groups[text.author, text.way].append(own)
    every = values[~np.isnan(scores)]
    means = np.array([np.mean(group, axis=0) for group in groups.values()]).reshape(-1, values.shape[1])
    cells = [
        " / ".join(correlation(rows[:, 0], rows[:, column]) for rows in (every, means))
        for column in range(1, values.shape[1])
    ]
    return f"| {name} | {len(every)} / {len(means)} | {' | '.join(cells)} |"


def table(texts: Sequence[Text], scores: dict[str, np.ndarray], marks: np.ndarray) -> str:
    """The plain model is easy to tell from the rest, so likeness is also shown without it."""
    styled = np.where([each.way == PLAIN for each in texts], np.nan, scores["likeness"])
    return "\n".join(
        [
            f"| Score | Texts / groups | {' | '.join(map(str.capitalize, MARKS))} |",
            "| --- " * (2 + len(MARKS)) + "|",
            row("`likeness`", texts, scores["likeness"], marks),
            row("`likeness`, without the plain model's texts", texts, styled, marks),
            *(
                row(f"`{name}`", texts, scores[name], marks)
                for name in ("topic", "facts", "fluency", "broken")
            ),
            "\nPearson's r by text / by group, which is the mean of one author and one way.",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--authors", nargs="+", choices=authors.DEVELOPMENT | authors.UNTOUCHED, default=authors.DEVELOPMENT
    )
    parser.add_argument("--fluency-texts", type=int, default=64, help="how many texts GPT-2 reads")
    args = parser.parse_args()
    marks = read_marks(args.out / "marks")
    marked = [each for each in read_texts(args.out) if each.label in marks]
    texts, unspelled, values = [], [], defaultdict(list)
    for name in args.authors:
        own = [each for each in marked if each.author == name]
        if not any(each.way == PLAIN for each in own):
            raise SystemExit(f"{name} has no marked texts by the plain model, which sets the scores' 0.")
        found, plainly = counted(name, own, args.out)
        texts += own
        unspelled += plainly
        for score, each in found.items():
            values[score] += each
    scores = {name: np.array(each, dtype=float) for name, each in values.items()}
    means = np.array([np.mean(marks[each.label], axis=0) for each in texts])
    scores |= {"topic": topics(texts, unspelled), "fluency": fluencies(texts, unspelled, args.fluency_texts)}
    print(table(texts, scores, means))
    print(anchors(args.authors, texts, args.out))


if __name__ == "__main__":
    main()
