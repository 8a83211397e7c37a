"""What an evaluation and a tuning share: the prompts, and writing and scoring their answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from penname.engines.base import Prompt
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.evaluation import judges
from penname.evaluation.prompts import PROMPTS
from penname.evaluation.scores import Scorer, Scores, Texts
from penname.steering.methods import Method
from penname.style import Blend, Style
from penname.support import terminal
from penname.writer import Request, Writer
from penname.writer.request import checked, room_after

SAMPLING = {"seed": 0, "max_tokens": 80}
DEFAULT_PROMPTS = 16
MOST_PROMPTS = 1000
SLOW_SPEED = 8  # tokens of replies a second, with their prompts and guidance, on two CPU cores

Key = TypeVar("Key")


@dataclass(frozen=True)
class Setting:
    """One way to answer the prompts. By default, the plain model's."""

    style: Style | Blend | None = None
    method: Method | None = None
    strength: float | None = None
    wrap: Callable[[str], Prompt] = str  # what the model is asked, for a prompt


class Questions:
    """The same prompts and seeds, for any number of settings, and the scorer of their answers."""

    def __init__(
        self,
        writer: object,
        style: Style | Blend,
        prompts: Sequence[str] | int,
        sampling: dict[str, Any],
        *,
        raw: bool,
        progress: bool,
    ) -> None:
        if not isinstance(writer, Writer):
            raise SettingError(
                f"Cannot use {writer!r:.80} as a writer. Pass the result of penname.load() first."
            )
        self.writer, self.raw, self.progress = writer, raw, progress
        self.prompts, self.sampling = choose_prompts(prompts), Sampling.of(sampling, **SAMPLING)
        self.scorer = Scorer(style, model=writer.model)

    def answer(self, settings: Mapping[Key, Setting], adapted: Writer | None = None) -> dict[Key, Texts]:
        """Write every setting's answers. Prompt number n has the seed `seed + n` in each.

        adapted: the writer with LoRA, to use in place of the plain one.
        """
        judges.load_both(self.scorer.judge)
        numbers = range(len(self.prompts))
        # A setting's prompts start alike, so each has batches of its own, in which that start is read once.
        writings = {
            key: (adapted or self.writer).start([self._request(setting, number) for number in numbers])
            for key, setting in settings.items()
        }
        most = len(numbers) * self.sampling.max_tokens
        if self.progress:
            minutes = math.ceil(len(settings) * most / SLOW_SPEED / 60)
            took = f"With the default model on two CPU cores, that takes about {minutes} min."
            kind = "replies with LoRA" if adapted else "replies"
            terminal.notice(f"Writing {len(settings) * len(numbers)} {kind}. {took}")
        with self.bar("Writing", len(settings) * most) as advance:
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

    def score(self, answers: Mapping[Key, Texts], plain: Texts) -> dict[Key, Scores]:
        rows = {}
        with self.bar("Scoring", len(answers)) as advance:
            for key, texts in answers.items():
                rows[key] = self.scorer.score(texts, plain)
                advance(1)
        return rows

    def describe(self) -> dict[str, Any]:
        """What it takes to repeat the run, but for the prompts."""
        drawn = {key: getattr(self.sampling, key) for key in ("seed", "max_tokens", "temperature", "top_p")}
        return {"model": self.writer.model, **drawn, "raw": self.raw, "judge": self.scorer.judge}

    def bar(self, label: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
        return terminal.progress(label, total) if self.progress else nullcontext(lambda amount: None)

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
