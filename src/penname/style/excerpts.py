"""Choose the short passages that show a style best and give away the least."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from penname.spelling import Spelling
from penname.text.names import private_spans
from penname.text.plain_voice import shipped_voice
from penname.text.sentences import split_sentences
from penname.text.words import CAST

SHORTEST, LONGEST = 35, 70  # words
_MOST_CHARACTERS = 300_000  # of a large sample, evenly spread, are searched
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|[^\w\s]")
# A reply takes after the passages. One that follows a scene, or talk to someone, joins in and says nothing.
_LEAN = (
    dict.fromkeys([*CAST, "?", "!", ".", "you", "your", "my", "not"], -1.0)
    | dict.fromkeys(["i", "me", "we", "us"], -0.5)
    | dict.fromkeys(["the", "a", "an"], 0.4)
)


def choose_excerpts(sample: Sequence[str], spelling: Spelling) -> list[str]:
    """Runs of whole sentences in plain spelling, free of names, numbers and addresses; the best first."""
    stride = sum(map(len, sample)) // _MOST_CHARACTERS + 1
    passages = [spelling.to_plain(text[:_MOST_CHARACTERS]) for text in sample[::stride]]
    runs = list(_runs(passages))
    runs = [run for run in runs if len(run.split()) >= SHORTEST] or _pooled(runs)
    marks = _marks(passages)
    return sorted(runs, key=lambda run: -_score(run, marks))[:8]


def _runs(passages: list[str]) -> Iterator[str]:
    """Neighbouring sentences that hold nothing private, at most LONGEST words together."""
    text = "\0".join(passages)
    private = bytearray(len(text))
    for start, _ in private_spans(text):
        private[start] = 1
    at = 0
    for passage in passages:
        run = ""
        for sentence in split_sentences(passage):
            holds_private = 1 in private[at : at + len(sentence)]
            at += len(sentence)
            size = max(len(sentence.split()), len(sentence) // 12)
            usable = not holds_private and size <= LONGEST
            if run and (not usable or len(run.split()) + size > LONGEST or len(run) > 12 * LONGEST):
                yield _balanced(run)
                run = ""
            run += sentence if usable else ""
        at += 1
        if run.strip():
            yield _balanced(run)


def _balanced(run: str) -> str:
    """A run may be cut out of a speech, whose quote marks would then dangle or invite more."""
    run = run.strip()
    return run.replace('"', "") if run.count('"') % 2 or run[:1] == run[-1:] == '"' else run


def _pooled(runs: list[str]) -> list[str]:
    """Short passages, such as headlines, one a line until they are long enough."""
    pools = [""]
    for run in runs:
        if len(pools[-1].split()) >= SHORTEST or len(pools[-1]) > 8 * SHORTEST:
            pools.append("")
        pools[-1] = f"{pools[-1]}\n{run}".strip()
    return [pool for pool in pools[: max(len(pools) - 1, 2)] if pool]


def _marks(passages: list[str]) -> dict[str, float]:
    """How much each of the sample's commonest words and marks says "this author"."""
    own, plain = Counter(_WORD.findall(" ".join(passages).lower())), _plain_counts()
    scale = own.total() / plain.total()
    return {word: min(math.log(n / (plain[word] * scale + 1)), 1.5) for word, n in own.most_common(200)}


def _score(run: str, marks: dict[str, float]) -> float:
    """Many different marks, long sentences and talk of things win."""
    words = _WORD.findall(run.lower())
    marked = sum(marks.get(word, 0) for word in dict.fromkeys(words) if word not in CAST)
    lean = sum(_LEAN.get(word, 0) for word in words)
    return (marked / 2 + lean) / (len(words) + 80) + len(words) / 1000


@cache
def _plain_counts() -> Counter[str]:
    return Counter(_WORD.findall(" ".join(shipped_voice().passages).lower()))
