"""What the writer asks of an engine."""

import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from penname.errors import SettingError
from penname.ngrams import Vocabulary

if TYPE_CHECKING:
    from penname.steering import Steering

Message = dict[str, str]
Prompt = str | list[Message]  # text to continue as it stands, or a chat to answer


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """How tokens are drawn, after the bias: temperature (0 is greedy), then top-k (0 is off), then top-p."""

    max_tokens: int = 300
    min_tokens: int = 0  # the end of the text is barred until this many are written
    temperature: float = 0.8
    top_p: float = 0.95
    top_k: int = 64
    seed: int = 0

    def __post_init__(self) -> None:
        _check("max_tokens", self.max_tokens, numbers.Integral, 1, math.inf, "a whole number from 1 up")
        _check("min_tokens", self.min_tokens, numbers.Integral, 0, math.inf, "a whole number from 0 up")
        _check("temperature", self.temperature, numbers.Real, 0, 100, "a number from 0 (greedy) to 100")
        _check("top_p", self.top_p, numbers.Real, 0, 1, "a number from 0 to 1")
        _check("top_k", self.top_k, numbers.Integral, 0, math.inf, "a whole number from 0 (off) up")
        _check("seed", self.seed, numbers.Integral, -math.inf, math.inf, "a whole number")


def _check(name: str, value: float, kind: type, low: float, high: float, remedy: str) -> None:
    if not isinstance(value, kind) or not low <= value <= high:
        raise SettingError(f"Cannot use {value!r} as {name}: it is out of range. Pass {remedy}.")


@dataclass(eq=False)
class Job:
    """One text to write."""

    prompt: Prompt
    prompt_tokens: list[int]  # `engine.encode(prompt)`
    sampling: Sampling
    steering: "Steering | None" = None
    explain: bool = False  # fill in `Step.preferred`
    refuses: Callable[[Sequence[int]], bool] | None = None  # a reply whose last token must be redrawn
    cancelled: bool = field(default=False, init=False)  # set it, and the job is dropped at the next step


class Step(NamedTuple):
    """What one job gained. Unless it is cancelled, a job's last step has a `finish`."""

    job: int  # its index among the jobs
    text: bytes  # may end inside a character
    token: int | None = None  # None for the end-of-text token, or where the engine does not say
    finish: str | None = None  # "stop" or "length"
    preferred: int | None = None  # the likeliest token without the bias
    usage: tuple[int, int] | None = None  # at the finish, (prompt, completion) tokens if not one a step


class Engine(Protocol):
    name: str
    vocabulary: Vocabulary
    chat: bool  # has a chat template
    context_length: int
    remote: bool  # prompts leave this machine

    def encode(self, prompt: Prompt) -> list[int]:
        """The prompt's tokens, as the model will see them."""

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        """Write all the jobs, as one batch if the engine can."""
