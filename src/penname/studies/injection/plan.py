"""The injection study's settings, and the texts that they call for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.evaluation.prompts import OPENINGS
from penname.steering import check_strength
from penname.steering.methods import Contrast, Injection, Method
from penname.studies.corpora import Corpus, chosen
from penname.studies.generating import Task
from penname.writer import Request

LAMBDAS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
GREEDY, SAMPLED = "greedy", "sampled"
PLAIN, PROMPT, LORA = "plain", "prompt", "lora"
# The paper's metrics are over the tokens that the model chose, so Contrast steers the wording only.
METHODS: dict[str, Method] = {
    "sparse": Injection(),
    "dense": Injection(sparse=False),
    "contrast": Contrast(spelling=False, priming=False, guidance=False),
}

QUICK: dict[str, Any] = {
    "max_tokens": 24,
    "lambdas": (0.0, 0.1, 0.5, 1.0),
    "lora_steps": 2,
    "lora_length": 16,
}
QUICK_PROMPTS = 2


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The numbers are the paper's, but for `lora_length`, which it does not give."""

    model: str
    judge: str | None = None  # None: the model judges its own fluency, as in the paper
    prompts: tuple[str, ...] = OPENINGS
    instruction: str = "What follows is written in the manner of {style}."
    lambdas: tuple[float, ...] = LAMBDAS
    max_tokens: int = 256
    top_p: float = 0.9
    sample_on: tuple[str, ...] = ()  # the corpora that are sampled as well; none means all
    lora_on: tuple[str, ...] = ()  # the corpora that get the LoRA baseline; none means all
    lora_steps: int = 800  # 0 leaves that baseline out
    lora_length: int = 128
    seed: int = 0

    def __post_init__(self) -> None:
        lambdas = sorted({0.0, *map(check_strength, self.lambdas)})
        if len(lambdas) < 2:
            raise SettingError("Cannot sweep λ = 0 alone. Pass a --lambda that is not 0.")
        object.__setattr__(self, "lambdas", tuple(lambdas))


def tasks(settings: Settings, corpora: Sequence[Corpus]) -> list[Task]:
    """Every text of the study. Those at λ = 0 belong to no corpus, so they are written once."""
    found: list[Task] = []
    for decoding, group in (GREEDY, corpora), (SAMPLED, chosen("--sample-on", settings.sample_on, corpora)):
        found += _texts(settings, None, PLAIN, decoding)
        for corpus in group:
            for method in METHODS:
                for strength in filter(None, settings.lambdas):
                    found += _texts(settings, corpus, method, decoding, strength)
    for corpus in corpora:
        found += _texts(settings, corpus, PROMPT, GREEDY)
    for corpus in chosen("--lora-on", settings.lora_on, corpora) if settings.lora_steps else ():
        found += _texts(settings, corpus, LORA, GREEDY)
    return found


def _texts(
    settings: Settings, corpus: Corpus | None, method: str, decoding: str, strength: float = 0.0
) -> Iterator[Task]:
    labels = {"corpus": corpus and corpus.name, "method": method, "decoding": decoding, "lambda": strength}
    lead = ""
    if corpus and method == PROMPT:
        lead = corpus.fill(settings.instruction).replace("{style}", corpus.name) + " "
    for number, prompt in enumerate(settings.prompts):
        request = Request(
            prompt=lead + prompt,
            raw=True,
            style=corpus.style if corpus and strength else None,
            strength=strength,
            method=METHODS.get(method, Injection()),  # with no style, it leaves the model's text as it comes
            sampling=Sampling(
                max_tokens=settings.max_tokens,
                min_tokens=settings.max_tokens,
                temperature=1 if decoding == SAMPLED else 0,
                top_p=settings.top_p,
                top_k=0,
                seed=settings.seed + number,
            ),
        )
        yield Task({**labels, "prompt": number}, request)


def judged(text_id: str) -> str:
    """The id of the record in which the judge scores a text."""
    return f"judged:{text_id}"
