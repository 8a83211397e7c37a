"""Show the model how the author would put things.

The model first says a few of the style's sentences in its own words. Each such paraphrase is then shown as a
draft, with the author's sentence as its rewrite.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, cycle
from typing import Protocol

from penname.engines.base import Engine
from penname.engines.options import Sampling
from penname.style import Style
from penname.support.files import cache_path, write_cached
from penname.text.sentences import split_sentences
from penname.text.words import count_words
from penname.writer.output import Output
from penname.writer.plan import Plan
from penname.writer.request import Request
from penname.writer.rewriting.checks import change, same_persons

Pair = tuple[str, str]  # a draft and its rewrite

_SHOWN_WORDS = 200
_FEWEST_WORDS, _MOST_WORDS = 12, 50  # of one pair
_LEAST_CHANGE = 0.3
_PARAPHRASE = (
    "Reword each text in {}. Change its words and phrasing, but keep its language, its pronouns and all "
    "that it says, and add nothing. Reply with the reworded text alone."
)
_MANNERS = ("formal, modern business prose", "plain, flat, modern prose")  # drafts come in both kinds
# For English, where there is no passage that may be shown.
PLAIN_PAIRS = [
    (
        "Regrettably, the shipment has experienced a delay of 4 days due to adverse weather conditions.",
        "Sorry, but bad weather has held up the shipment by 4 days.",
    ),
    (
        "By consulting [A] prior to commencing a journey, cyclists may be able to avoid costly repairs.",
        "Cyclists who check [A] before they set off may save a lot on repairs.",
    ),
    (
        "I would be most appreciative if you could forward the aforementioned documents to Mr Adeyemi. "
        "He is not currently in possession of them.",
        "Please send those documents on to Mr Adeyemi, since he doesn't have them.",
    ),
]


class Writes(Protocol):
    """What rewriting uses of a `Writer`."""

    engine: Engine

    def plan(self, request: Request) -> Plan: ...

    def passages(self, plan: Plan, style: Style) -> Sequence[str]: ...

    def write_all(self, requests: Sequence[Request]) -> list[Output]: ...


def sentences(text: str, fewest_words: int) -> list[str]:
    """Each on one line. One that is too short is joined to the next, or at the end to the one before."""
    groups = [""]
    for sentence in split_sentences(" ".join(text.split())):
        groups[-1] += sentence
        groups += [""] * (count_words(groups[-1]) >= fewest_words)
    return [each.strip() for each in [*groups[:-2], "".join(groups[-2:])]]


def worked_pairs(writer: Writes, passages: Sequence[str]) -> list[Pair]:
    """A sentence or two each, since a longer paraphrase is loose. The best come last, next to the draft."""
    own = [each for passage in passages for each in sentences(passage, _FEWEST_WORDS)]
    own = [each for each in own if 0 < count_words(each) <= _MOST_WORDS]
    own = own[: bisect_left(list(accumulate(map(count_words, own))), _SHOWN_WORDS) + 1][::-1]
    pairs = zip(_paraphrases(writer, own), own, strict=True) if own else ()
    # A bad paraphrase would teach the model to copy, to invent or to leave out.
    return [
        (plain, text)
        for plain, text in pairs
        if 0.6 < len(plain) / len(text) < 1.7
        and change(text, plain) > _LEAST_CHANGE
        and same_persons(text, plain)
    ]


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
    outputs = writer.write_all([Request(prompt=chat, sampling=greedy) for chat in chats])
    whole = [each.text if each.finish_reason == "stop" else "" for each in outputs]
    said = [" ".join(re.sub(r"\A.*:\s*\n", "", text).split()) for text in whole]  # less "Here it is:"
    write_cached(path, "\n".join(said).encode())
    return said
