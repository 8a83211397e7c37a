"""The scaling study's settings, and the texts that they call for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.evaluation.prompts import STORIES
from penname.steering.methods import Scaling
from penname.studies.corpora import Corpus, chosen
from penname.studies.generating import Task
from penname.writer import Request

# The factors of 4-grams, trigrams, bigrams and unigrams, in the order of the paper's Table 7.
TUPLES = (
    "0221", "0220", "0111", "1111", "0110", "1110", "0033", "0032",
    "0031", "0030", "0022", "0021", "0020", "0011", "0010", "0000",
)  # fmt: skip
UNSCALED = "0000"
GREEDY, SAMPLED = "greedy", "sampled"
TOP_K = 50  # the paper does not say how it samples; this and temperature 1 are transformers' defaults

QUICK: dict[str, Any] = {"max_tokens": 24, "stride": 24, "target_tokens": 480}
QUICK_PROMPTS = 1

# What a template says of a corpus that `--about` does not describe.
_UNDESCRIBED = {
    "era": "an earlier time",
    "position": "local",
    "nationality": "local",
    "author": "{name}",
    "character": "{name}",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The numbers are the paper's. Models after the first are only sampled, as in its Table 8."""

    models: tuple[str, ...]
    judge: str = "openai-community/gpt2"
    prompts: tuple[str, ...] = STORIES
    stem: str = "Tell a short story, of a few sentences, from this idea:"
    templates: tuple[str, ...] = (
        "Speak as a {position} teller of tales would in {era}.",
        "Write as the {nationality} author {author} did in {era}.",
        "Speak in the voice of {character}, from the books of {author}.",
    )
    max_tokens: int = 256
    window: int = 32
    stride: int = 1
    target_tokens: int | None = None  # None: all of each target
    compare_on: tuple[str, ...] = ()  # the targets of the models after the first; none means all
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.stride < self.window:
            raise SettingError(
                f"Cannot use a stride of {self.stride} with a window of {self.window}. "
                "Pass a --stride from 1 up that is less than --window."
            )


def factors(name: str) -> tuple[int, ...]:
    return tuple(map(int, name))


def tasks(settings: Settings, corpora: Sequence[Corpus]) -> list[Task]:
    """Every text of the study. The unscaled ones belong to no target, so they are written once."""
    first, *others = settings.models
    found = [task for decoding in (SAMPLED, GREEDY) for task in _sweep(settings, first, decoding, corpora)]
    for corpus in corpora:
        for number, template in enumerate(settings.templates, start=1):
            found += _texts(settings, first, SAMPLED, corpus, UNSCALED, (number, _control(template, corpus)))
    compared = chosen("--compare-on", settings.compare_on, corpora)
    return found + [task for model in others for task in _sweep(settings, model, SAMPLED, compared)]


def _sweep(settings: Settings, model: str, decoding: str, corpora: Sequence[Corpus]) -> Iterator[Task]:
    yield from _texts(settings, model, decoding, None, UNSCALED)
    for corpus in corpora:
        for name in TUPLES:
            if name != UNSCALED:
                yield from _texts(settings, model, decoding, corpus, name)


def _texts(
    settings: Settings,
    model: str,
    decoding: str,
    corpus: Corpus | None,
    name: str,
    control: tuple[int | None, str] = (None, ""),
) -> Iterator[Task]:
    template, opening = control
    labels = {
        "model": model,
        "decoding": decoding,
        "target": corpus and corpus.name,
        "factors": name,
        "template": template,
    }
    for number, prompt in enumerate(settings.prompts):
        request = Request(
            prompt=" ".join(filter(None, [opening, settings.stem, prompt])),
            style=corpus.style if corpus and name != UNSCALED else None,
            strength=1,
            method=Scaling(factors(name)),
            sampling=Sampling(
                max_tokens=settings.max_tokens,
                temperature=1 if decoding == SAMPLED else 0,
                top_p=1,
                top_k=TOP_K,
                seed=settings.seed + number,
            ),
        )
        yield Task({**labels, "prompt": number}, request)


def _control(template: str, corpus: Corpus) -> str:
    for key in re.findall(r"\{(\w+)\}", template):
        if key not in {"name", *corpus.about, *_UNDESCRIBED}:
            raise SettingError(f"A template has {{{key}}}, and {corpus.name} has none. Give it in --about.")
        if key not in corpus.about:
            template = template.replace(f"{{{key}}}", _UNDESCRIBED.get(key, "{name}"))
    return corpus.fill(template)
