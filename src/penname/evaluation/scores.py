"""Put all the scores of a set of texts together."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from penname.evaluation import judges
from penname.evaluation.baselines import excerpts
from penname.evaluation.broken import Breakage
from penname.evaluation.estimates import Estimate, ratio, share
from penname.evaluation.likeness import Likeness
from penname.evaluation.split import author_of, split_passages
from penname.style import Blend, Style, parts_of, with_passages
from penname.text.copying import COPIED_RUN, Copies
from penname.text.facts import missing_facts
from penname.text.words import count_words
from penname.writer import Output

NAMES = ("likeness", "topic", "facts", "fluency", "broken", "copied", "longest_copy")
_PIECE = re.compile(r"(?s)\S.{0,1000}\S{0,40}")  # about as much as the judge of fluency reads at once
_MOST_PIECES = 64  # of more, it reads an even spread
_EXCERPTS, _EXCERPT_WORDS = (6, 16), (10, 180)  # the least and the most


@dataclass(frozen=True)
class Texts:
    """Texts as written, the same before spelling, and any prompts that they answer, with their facts."""

    written: tuple[str, ...]
    unspelled: tuple[str, ...]
    prompts: Sequence[str] = ()
    facts: Sequence[Sequence[str]] = ()

    @classmethod
    def of(cls, outputs: Sequence[Output], prompts: Sequence[str]) -> "Texts":
        unspelled = tuple(output.plain_text for output in outputs)
        facts = [output.brief.facts for output in outputs]
        return cls(tuple(output.text for output in outputs), unspelled, prompts, facts)

    @classmethod
    def given(cls, texts: Sequence[str], style: Style) -> "Texts":
        """Texts from elsewhere. The style's spellings are undone, so that a dialect can be fluent."""
        return cls(tuple(texts), tuple(map(style.spelling.to_plain, texts)))

    @cached_property
    def similarities(self) -> np.ndarray | None:
        return judges.similarities(self.prompts, self.unspelled) if self.prompts else None


@dataclass(frozen=True)
class Scores:
    """The scores of one set of texts. One that cannot be measured on them is None."""

    likeness: float | None  # 0 is the plain model, 1 is the author
    topic: float | None  # similarity to the prompt, as a share of the plain model's
    facts: float | None  # the share of the prompts' names, numbers and dates that were kept
    fluency: float | None  # perplexity under another model: lower reads more easily
    broken: float  # the share of texts with a loop or a run of non-words, or with no words
    copied: float  # the share of 8-word runs that are in the sample
    longest_copy: int  # words
    intervals: dict[str, tuple[float, float]] = field(repr=False)  # 95%, by the score's name
    texts: tuple[str, ...] = field(repr=False)
    faults: tuple[str | None, ...] = field(repr=False)
    likenesses: tuple[float | None, ...] = field(repr=False)  # of each text

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        intervals = {name: list(interval) for name, interval in self.intervals.items()}
        return {name: getattr(self, name) for name in NAMES} | {
            "intervals": intervals,
            "texts": list(self.texts),
        }


class Scorer:
    """Scores texts against the author of `style`, whose sample it splits. Write them with `learned` alone.

    model: the name of the model that writes, so that it does not judge itself.
    """

    def __init__(self, style: Style | Blend, *, model: str | None = None) -> None:
        self._style, self.author = style, author_of(style)
        own, language = self.author.passages, self.author.language
        others = [text for each, _ in parts_of(style) if each is not self.author for text in each.passages]
        self.learning, self.held_out = split_passages(own)
        self.sample_words = count_words(*own)
        self.judge = judges.judge_for(model)
        self._likeness = Likeness(self.learning, self.held_out, language)
        self._breakage = Breakage([*own, *others], language)
        self._copies = Copies([*own, *others])

    def learned(self) -> tuple[Style | Blend, Style]:
        """The style as it would be without the held-out part, and the same for its author alone."""
        part = with_passages(self.author, self.learning)
        parts = tuple(
            (part if each is self.author else each, weight) for each, weight in parts_of(self._style)
        )
        return part if self._style is self.author else Blend(parts), part

    def score(self, texts: Texts, plain: Texts, *, fluency: bool = True) -> Scores:
        """`plain` is the unsteered answers to the same prompts. `fluency=False` skips the slow score."""
        faults = tuple(map(self._breakage.fault, texts.unspelled))
        runs = [self._copies.runs(text) for text in texts.written]
        estimates = {
            "likeness": self._likeness.score(texts.written, plain.written),
            "topic": _topic(texts, plain),
            "facts": share([each for each in kept_facts(plain.facts, texts) if each is not None]),
            "fluency": self.fluency(texts) if fluency else None,
            "broken": share([fault is not None for fault in faults]),
            "copied": ratio(
                [sum(length >= COPIED_RUN for length in each) for each in runs],
                [max(len(each) - COPIED_RUN + 1, 0) for each in runs],
                then=lambda value: min(max(value, 0), 1),
            ),
        }
        values: dict[str, Any] = {name: each.value if each else None for name, each in estimates.items()}
        return Scores(
            **values | {name: values[name] or 0.0 for name in ("broken", "copied")},
            longest_copy=max((max(each, default=0) for each in runs), default=0),
            intervals={name: each.interval for name, each in estimates.items() if each and each.interval},
            texts=texts.written,
            faults=faults,
            likenesses=tuple(self._likeness.of_each(texts.written, plain.written)),
        )

    def author_fluency(self, like: Texts) -> float | None:
        """The perplexity of the author's own text, in excerpts as long as those of `like`."""
        found = self.fluency(Texts.given(excerpts_like(self.held_out, like.written), self.author))
        return found.value if found else None

    def fluency(self, texts: Texts) -> Estimate | None:
        pieces = [piece for text in texts.unspelled for piece in _PIECE.findall(text)]
        read = pieces[:: max(1, math.ceil(len(pieces) / _MOST_PIECES))]
        return ratio(*judges.surprisals(read, self.judge), then=math.exp)


def excerpts_like(passages: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Excerpts to set beside `texts`. They match in length, since a judge is most surprised by an opening."""
    words = int(np.clip(count_words(*texts) / len(texts), *_EXCERPT_WORDS))
    return excerpts(passages, int(np.clip(count_words(*texts) / words, *_EXCERPTS)), words)


def kept_facts(given: Sequence[Sequence[str]], texts: Texts) -> list[float | None]:
    """For each text, the share of its prompt's facts that it keeps. None where the prompt gives none."""
    pairs = zip(given, texts.unspelled, strict=False)
    return [1 - len(missing_facts(facts, text)) / len(facts) if facts else None for facts, text in pairs]


def _topic(texts: Texts, plain: Texts) -> Estimate | None:
    if texts.similarities is None or plain.similarities is None:
        return None
    return ratio(texts.similarities, plain.similarities)
