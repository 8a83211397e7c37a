"""How well the scores of `penname eval` follow the readers' marks.

python -m benchmarks.reading.correlations OUT [--authors NAME ...]
"""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.reading import authors
from benchmarks.reading.marks import MARKS, read_marks
from benchmarks.reading.texts import Text, read_texts
from penname import Style
from penname.evaluation import judges
from penname.evaluation.scores import Scorer, Texts, kept_facts
from penname.support.files import write_atomic
from penname.text.embeddings import similarity

PLAIN = "plain"
SCORES = ("likeness", "topic", "facts", "fluency", "broken")


def counted(name: str, texts: Sequence[Text], out: Path) -> tuple[dict[str, Sequence], tuple[str, ...]]:
    """The scores that need no model, for each of one author's texts; and the texts in plain spelling."""
    style = Style.from_texts(authors.author(name, Path(), out).sample)
    own = Texts.given([each.text for each in texts], style)
    plain = Texts.given([each.text for each in texts if each.way == PLAIN], style)
    scores = Scorer(style).score(own, plain, fluency=False)
    facts = kept_facts(Texts(own.written, own.unspelled, tuple(each.request for each in texts)))
    broken = [fault is not None for fault in scores.faults]
    return {"likeness": scores.likenesses, "facts": facts, "broken": broken}, own.unspelled


def judged(texts: Sequence[Text], unspelled: Sequence[str], out: Path) -> dict[str, np.ndarray]:
    """The scores that need a model. They are kept, so that only new texts cost time."""
    path = out / "judged.json"
    known = json.loads(path.read_bytes()) if path.exists() else {}
    if new := {each.label: (each.request, said) for each, said in zip(texts, unspelled, strict=True) if each.label not in known}:
        requests, replies = zip(*new.values(), strict=True)
        nats, tokens = judges.surprisals(replies)
        known |= zip(new, zip(similarity(requests, replies), nats / np.maximum(tokens, 1), strict=True), strict=True)
        write_atomic(path, json.dumps(known))
    cosines, surprisals = np.array([known[each.label] for each in texts]).T
    plain = np.array([each.way == PLAIN for each in texts])
    requests = np.array([each.request for each in texts])
    topic = cosines / [cosines[plain & (requests == request)].mean() for request in requests]
    return {"topic": topic, "fluency": surprisals}


def correlation(scores: np.ndarray, marks: np.ndarray) -> str:
    return f"{np.corrcoef(scores, marks)[0, 1]:z.2f}" if len(scores) > 2 and np.ptp(scores) and np.ptp(marks) else "–"


def table(texts: Sequence[Text], scores: dict[str, np.ndarray], marks: np.ndarray) -> str:
    lines = [f"| Score | Texts | Groups | {' | '.join(map(str.capitalize, MARKS))} |", "| --- " * 6 + "|"]
    for name in SCORES:
        groups = defaultdict(list)
        for index, text in enumerate(texts):
            if not math.isnan(scores[name][index]):
                groups[text.author, text.way].append(index)
        every = [index for group in groups.values() for index in group]
        values = np.column_stack([scores[name], marks])
        means = np.array([values[group].mean(axis=0) for group in groups.values()]).reshape(-1, 1 + len(MARKS))
        cells = [
            " / ".join(correlation(rows[:, 0], rows[:, column]) for rows in (values[every], means))
            for column in range(1, 1 + len(MARKS))
        ]
        lines.append(f"| `{name}` | {len(every)} | {len(groups)} | {' | '.join(cells)} |")
    lines.append("\nPearson's r, by text / by the mean of one author and way. Fluency is the logarithm of perplexity.")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--authors", nargs="+", choices=authors.DEVELOPMENT | authors.UNTOUCHED, default=authors.DEVELOPMENT
    )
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
    print(table(texts, scores | judged(texts, unspelled, args.out), means))


if __name__ == "__main__":
    main()
