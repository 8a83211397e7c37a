"""Ask a model, even a small one, to say the same thing in other words.

A small model follows examples, not instructions, so it is shown a few worked turns. They come in several
registers, and a style gets the one whose words it uses most.
"""

import math
import re
from collections import Counter
from statistics import fmean

from penname.engines.base import Message
from penname.style import Style
from penname.writer.rewriting.words import Lexicon, sample_text

_TASK = (
    "Rewrite each text in your own words. Keep its language, every name, number and fact, and add nothing."
)
_ASK = "Rewrite: {}"
_DRAFTS = (
    "Tom Reyes got to Denver on 4 May with just $60.",
    "I didn't like the house much, but it was really cheap, so we bought it anyway.",
    "Anna Holt says the new pump uses 15% less power, and they're putting in 3 next week.",
    "The storm hit Galway around noon and lots of people got scared.",
    "She's been trying to fix it for 9 days and needs help.",
)
# Each keeps the order of its draft. Shown freer ones, a small model drops facts and invents others.
_REGISTERS = {
    "literary": (
        "Tom Reyes arrived at Denver on 4 May, with only $60 in his possession.",
        "I could not much admire the house; but it was so very cheap, that we purchased it nevertheless.",
        "Anna Holt declares that the new pump requires 15% less power; and they are to put in 3 next week.",
        "The storm fell upon Galway toward noon, and a great many persons were exceedingly alarmed.",
        "She has been endeavoring these 9 days to mend it, and is in want of assistance.",
    ),
    "spoken": (
        "Well, Tom Reyes come into Denver on 4 May, and all he had was $60.",
        "I didn't think much of that house, but it was mighty cheap, so we went and bought it all the same.",
        "This new pump takes 15% less power, says Anna Holt, and they're going to put in 3 next week.",
        "The storm come down on Galway along about noon, and a good many folks took fright.",
        "She's been at it 9 days now, trying to mend the thing, and she could do with a hand.",
    ),
    "technical": (
        "Tom Reyes reached Denver on 4 May with only $60 available.",
        "Although I did not find the house appealing, we purchased it due to its low cost.",
        "Anna Holt reports that the new pump requires 15% less power, with 3 to be installed next week.",
        "The storm reached Galway at approximately noon, causing significant alarm among many people.",
        "She has attempted to repair it for 9 days and requires additional support.",
    ),
    "brisk": (
        "Tom Reyes hit Denver on 4 May. He had $60.",
        "I wasn't a fan of the house. But it came cheap, so we took it.",
        "Anna Holt says the new pump cuts power use by 15%. Next week, 3 go in.",
        "The storm struck Galway about noon. Many were scared.",
        "She's spent 9 days on a fix. Now she wants help.",
    ),
}
_WORD = re.compile(r"[a-z']+|;")
_SEMICOLONS = 5e-4  # their share of ordinary text, which word lists do not give


def opening(style: Style | None, *, primed: bool) -> list[Message]:
    """The turns that come before every draft, so that a batch reads them once.

    The writer's own priming asks for free composition, so here the passages go in the system message.
    """
    passages = style.excerpts[:2] if style and primed else []
    voice = ["This is how you write:", *passages] if passages else []
    turns = [{"role": "system", "content": "\n\n".join([_TASK, *voice])}]
    if style is None or style.language == "en":  # English examples would make a model translate
        for draft, text in zip(_DRAFTS, _REGISTERS[register(style)], strict=True):
            turns += [ask(draft), {"role": "assistant", "content": text}]
    return turns


def ask(draft: str) -> Message:
    return {"role": "user", "content": _ASK.format(draft)}


def register(style: Style | None) -> str:
    if style is None:
        return "brisk"
    own = Counter(_WORD.findall(sample_text(style).lower()))
    given, lexicon = set(_WORD.findall(" ".join(_DRAFTS).lower())), Lexicon.of(style)

    def liking(word: str) -> float:
        share = _SEMICOLONS if word == ";" else 10 ** (lexicon.zipf(word) - 9)
        return math.log((own[word] + 0.5) / (own.total() * share + 0.5))

    def fit(name: str) -> float:
        return fmean(
            liking(word) for word in _WORD.findall(" ".join(_REGISTERS[name]).lower()) if word not in given
        )

    return max(_REGISTERS, key=fit)
