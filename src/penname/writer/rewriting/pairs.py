"""Show the model how the author would put things.

The model first says a few of the style's sentences in its own words. Each such paraphrase is then shown as a
draft, with the author's sentence as its rewrite.
"""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, cycle
from pathlib import Path
from typing import Protocol

from rapidfuzz.distance import Indel

from penname.engines.base import Engine
from penname.engines.options import Sampling
from penname.style import Style
from penname.support.files import cache_path, write_cached
from penname.text.dictionary import GRAMMAR
from penname.text.sentences import split_sentences
from penname.text.terms import read_terms
from penname.text.words import bare_words, count_words
from penname.writer.output import Output
from penname.writer.plan import Plan
from penname.writer.request import Example, Request

_SHOWN_WORDS = 160
_FEWEST_WORDS, _MOST_WORDS = 12, 50  # of one pair
_LEAST_CHANGE = 0.3
_PARAPHRASE = (
    "Reword each text in {}. Change its words and phrasing, but keep its language, its pronouns and all "
    "that it says, and add nothing. Reply with the reworded text alone."
)
_MANNERS = ("formal, modern business prose", "plain, flat, modern prose")  # drafts come in both kinds
_SHOWN = tomllib.loads((Path(__file__).parents[2] / "data" / "rewordings.toml").read_text("utf-8"))


class Writes(Protocol):
    """What rewriting uses of a `Writer`."""

    engine: Engine

    def plan(self, request: Request) -> Plan: ...

    def passages(self, plan: Plan, style: Style) -> Sequence[str]: ...

    def write_all(self, requests: Sequence[Request]) -> list[Output]: ...


def examples(writer: Writes, passages: Sequence[str], language: str) -> list[Example]:
    """The best first. Each is a sentence or two, since a longer paraphrase is loose."""
    own = [each for passage in passages for each in _sentences(passage) if count_words(each) <= _MOST_WORDS]
    own = own[: bisect_left(list(accumulate(map(count_words, own))), _SHOWN_WORDS) + 1]
    pairs = [pair for pair in zip(_paraphrases(writer, own), own, strict=True) if _teaches(*pair)]
    if language != "en":
        return [Example(*pair) for pair in pairs]
    padded = zip(pairs or _SHOWN["plain"], cycle(_SHOWN["padding"]))
    return [Example(_padded(plain, padding), own) for (plain, own), padding in padded]


def _sentences(text: str) -> list[str]:
    """Each on one line. One that is too short is joined to the next, or at the end to the one before."""
    groups = [""]
    for sentence in split_sentences(" ".join(text.split())):
        groups[-1] += sentence
        groups += [""] * (count_words(groups[-1]) >= _FEWEST_WORDS)
    return [each.strip() for each in [*groups[:-2], "".join(groups[-2:])] if each]


def _teaches(plain: str, own: str) -> bool:
    """A bad paraphrase would teach the model to copy, to invent or to leave out."""
    persons = ({term.person for term in read_terms(text, "en")} - {"you", "they"} for text in (own, plain))
    changed = Indel.normalized_distance(bare_words(plain), bare_words(own))
    return 0.6 < len(plain) / len(own) < 1.7 and changed > _LEAST_CHANGE and next(persons) <= next(persons)


def _padded(plain: str, padding: str) -> str:
    runs_on = re.search(r"[\w,] \{", padding) and re.split(r"\W", plain)[0].lower() in GRAMMAR - {"i"}
    return padding.format(plain[0].lower() + plain[1:] if runs_on else plain)


def _paraphrases(writer: Writes, texts: list[str]) -> list[str]:
    """A model writes them once."""
    chats = [
        [{"role": "system", "content": _PARAPHRASE.format(manner)}, {"role": "user", "content": text}]
        for manner, text in zip(cycle(_MANNERS), texts)
    ]
    path = cache_path("paraphrases", writer.engine.name, *texts)
    if path.is_file() and len(said := path.read_text("utf-8", "replace").split("\n")) == len(texts):
        return said
    greedy = Sampling(temperature=0, max_tokens=100, seed=0)
    outputs = writer.write_all([Request(prompt=chat, brief=False, sampling=greedy) for chat in chats])
    whole = [each.text if each.finish_reason == "stop" else "" for each in outputs]
    said = [" ".join(re.sub(r"\A.*:\s*\n", "", text).split()) for text in whole]  # less "Here it is:"
    write_cached(path, "\n".join(said).encode())
    return said
