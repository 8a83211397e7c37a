"""What an evaluation and a tuning share: the prompts, the held-out split, and writing answers in batches."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from penname.engines.base import Prompt
from penname.engines.options import Sampling
from penname.errors import SampleError, SettingError
from penname.evaluation.prompts import PROMPTS
from penname.evaluation.scores import Scorer, Scores, Texts
from penname.steering.methods import Method
from penname.style import MIN_WORDS, Blend, Style, leading, parts_of, with_passages
from penname.support import terminal
from penname.text.words import count_words
from penname.writer import Request, Writer
from penname.writer.request import checked, room_after

SAMPLING = {"seed": 0, "max_tokens": 80}
DEFAULT_PROMPTS = 16
MOST_PROMPTS = 1000
SLOW_SPEED = 8  # tokens of replies a second, with their prompts and guidance, on two CPU cores
LEAST_SAMPLE = 2 * MIN_WORDS  # so that the learning part is still a style

Key = TypeVar("Key")


@dataclass(frozen=True)
class Setting:
    """One way to answer the prompts. By default, the plain model's."""

    style: Style | Blend | None = None
    method: Method | None = None
    strength: float | None = None
    wrap: Callable[[str], Prompt] = str  # what the model is asked, for a prompt


@dataclass(frozen=True)
class Questions:
    """The same prompts and seeds, for any number of settings."""

    writer: Writer
    prompts: Sequence[str]
    sampling: Sampling
    raw: bool
    progress: bool

    def answer(self, settings: Mapping[Key, Setting], kind: str = "replies") -> dict[Key, Texts]:
        """Write every setting's answers. Prompt number n has the seed `seed + n` in each."""
        numbers = range(len(self.prompts))
        # A setting's prompts start alike, so each has batches of its own, in which that start is read once.
        writings = {
            key: self.writer.start([self._request(setting, number) for number in numbers])
            for key, setting in settings.items()
        }
        most = len(numbers) * self.sampling.max_tokens
        if self.progress:
            minutes = math.ceil(len(settings) * most / SLOW_SPEED / 60)
            took = f"With the default model on two CPU cores, that takes about {minutes} min."
            terminal.notice(f"Writing {len(settings) * len(numbers)} {kind}. {took}")
        with bar("Writing", len(settings) * most, shown=self.progress) as advance:
            for writing in writings.values():
                steps = 0
                for steps, _ in enumerate(writing, start=1):
                    advance(steps <= most)  # a second take makes more steps
                advance(max(most - steps, 0))
        return {key: Texts.of([*filter(None, each.outputs)], self.prompts) for key, each in writings.items()}

    def fits(self, setting: Setting) -> bool:
        """Whether the model's context holds the setting's longest prompt, with a whole reply."""
        request = self._request(setting, self.prompts.index(max(self.prompts, key=len)))
        engine = self.writer.engine
        try:
            return room_after(checked(request, engine).asked, engine) >= self.sampling.max_tokens
        except SettingError:
            return False

    def score(self, scorer: Scorer, answers: Mapping[Key, Texts], plain: Texts) -> dict[Key, Scores]:
        rows = {}
        with bar("Scoring", len(answers), shown=self.progress) as advance:
            for key, texts in answers.items():
                rows[key] = scorer.score(texts, plain)
                advance(1)
        return rows

    def describe(self) -> dict[str, Any]:
        """What it takes to repeat the run, but for the prompts."""
        drawn = {
            name: getattr(self.sampling, name) for name in ("seed", "max_tokens", "temperature", "top_p")
        }
        return {"model": self.writer.model, **drawn, "raw": self.raw}

    def _request(self, setting: Setting, number: int) -> Request:
        prompt = setting.wrap(self.prompts[number])
        if not isinstance(prompt, str) and (self.raw or not self.writer.engine.chat):
            prompt = "\n\n".join(message["content"] for message in prompt)
        return Request(
            prompt=prompt,
            style=setting.style,
            method=setting.method,
            strength=setting.strength,
            sampling=replace(self.sampling, seed=self.sampling.seed + number),
            raw=self.raw,
        )


def bar(label: str, total: float, *, shown: bool) -> AbstractContextManager[Callable[[float], None]]:
    return terminal.progress(label, total) if shown else nullcontext(lambda amount: None)


def checked_writer(writer: object) -> Writer:
    if not isinstance(writer, Writer):
        raise SettingError(f"Cannot use {writer!r:.80} as a writer. Pass the result of penname.load() first.")
    return writer


def choose_prompts(prompts: Sequence[str] | int) -> tuple[str, ...]:
    """The prompts given, or that many of the built-in ones."""
    if isinstance(prompts, int):
        if not 1 <= prompts <= len(PROMPTS):
            raise SettingError(f"Cannot take {prompts} built-in prompts. Take from 1 to {len(PROMPTS)}.")
        return PROMPTS[:prompts]
    chosen = strings(prompts, "prompts")
    if len(chosen) > MOST_PROMPTS:
        raise SettingError(f"Cannot use {len(chosen):,} prompts: the limit is {MOST_PROMPTS:,}. Use fewer.")
    return chosen


def strings(values: Sequence[str], what: str) -> tuple[str, ...]:
    listed = isinstance(values, Sequence) and not isinstance(values, str)
    if not listed or not values or not all(isinstance(each, str) and each.strip() for each in values):
        raise SettingError(f"Cannot use {values!r:.80} as {what}. Pass a list of strings that are not empty.")
    return tuple(value.encode(errors="replace").decode() for value in values)


def author_of(style: Style | Blend) -> Style:
    """The style that texts are scored against: of a blend, the heaviest."""
    author = leading(style)
    if author is None:
        raise SettingError("There is no style to score against. Give one, with a weight above 0.")
    if author.is_shareable:
        raise SampleError("Cannot score against a shareable style: it holds no sample. Use the full style.")
    if (words := count_words(*author.passages)) < LEAST_SAMPLE:
        raise SampleError(
            f"Cannot score a sample of {words} words: part is held out, so the least is {LEAST_SAMPLE}. "
            "Add more text."
        )
    return author


def scorer_for(style: Style | Blend, model: str | None) -> Scorer:
    author = author_of(style)
    others = [passage for each, _ in parts_of(style) if each is not author for passage in each.passages]
    return Scorer(author, model=model, others=others)


def learning_style(style: Style | Blend, scorer: Scorer) -> tuple[Style | Blend, Style]:
    """`style` as it would be without the held-out part, and the same for its author alone."""
    author = author_of(style)
    part = with_passages(author, scorer.learning)
    if style is author:
        return part, part
    return Blend(tuple((part if each is author else each, weight) for each, weight in parts_of(style))), part
