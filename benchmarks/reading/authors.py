"""The authors. Each gives a sample to learn from, and passages that only the readers see."""

import json
import random
import re
import subprocess
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from penname.corpus import read_sources
from penname.support.files import write_atomic
from penname.text.sentences import split_sentences

SAMPLE_WORDS = 10_000
_LEARNING_SHARE = 0.75
_BLOCKS = 10
_UNSEEN, _UNSEEN_WORDS = 9, 70

# The method is changed only in view of these. Paths are inside the folder of corpora.
DEVELOPMENT = {
    "austen": "austen.txt",
    "bible": None,  # from Debian's bible-kjv
    "eevee": "modern/eevee.txt",
    "frazelle": "modern/frazelle.txt",
    "isabel": "modern/mail_isabel.txt",
    "marcus": "modern/mail_marcus.txt",
}
UNTOUCHED = {
    "quixote": "quixote.txt",
    "dooley": "dooley",
    "navarro": "modern/navarro.txt",
    "wellons": "modern/wellons.txt",
    "balter": "modern/balter.txt",
}


@dataclass(frozen=True)
class Author:
    sample: list[str]
    unseen: list[str]


def author(name: str, corpora: Path, out: Path) -> Author:
    """As it was first split, so that a later change in cleaning leaves the written texts valid."""
    path = out / "authors" / f"{name}.json"
    if not path.exists():
        source = (DEVELOPMENT | UNTOUCHED)[name]
        passages = list(read_sources([corpora / source]).passages) if source else _verses()
        cut = int(len(passages) * _LEARNING_SHARE)
        write_atomic(path, json.dumps(asdict(Author(_sample(passages[:cut]), _unseen(passages[cut:])))))
    return Author(**json.loads(path.read_bytes()))


def _verses() -> list[str]:
    text = subprocess.run(["bible", "-l9999", "gen1:1-rev22:21"], capture_output=True, text=True, check=True)
    return re.findall(r"(?m)^ +\d+ (.+)$", text.stdout)


def _sample(passages: list[str]) -> list[str]:
    """About SAMPLE_WORDS, in evenly spaced blocks."""
    edges = [len(passages) * block // _BLOCKS for block in range(_BLOCKS + 1)]
    sample = []
    for start, end in pairwise(edges):
        room = SAMPLE_WORDS // _BLOCKS
        for passage in passages[start:end]:
            if room > 0:
                sample.append(passage)
            room -= len(passage.split())
    return sample


def _unseen(passages: list[str]) -> list[str]:
    """Runs of whole sentences about as long as a reply, at random."""
    runs = [""]
    for passage in passages:
        for sentence in split_sentences(passage + "\n"):
            runs[-1] += sentence
            if len(runs[-1].split()) >= _UNSEEN_WORDS:
                runs.append("")
    return [run.strip() for run in random.Random(0).sample(runs[:-1], _UNSEEN)]
