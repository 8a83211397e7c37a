"""What the writer asks of an engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

from penname.engines.options import Sampling
from penname.steering import Steering
from penname.steering.guidance import Guidance
from penname.steering.ngrams import Vocabulary

Message = dict[str, str]
Prompt = str | list[Message]  # text to continue as it stands, or a chat to answer


class Region(IntEnum):
    """What a reply is in the middle of."""

    PROSE = 0
    SPEECH = 1
    EXACT = 2  # code, data or a string to repeat, which the plain model writes


class Held(NamedTuple):
    """What a token gains until a reply has it so many times. A lasting bias would draw it into a loop."""

    nats: float
    times: int


@dataclass(eq=False)
class Job:
    """One text to write."""

    prompt: Prompt
    prompt_tokens: list[int]  # `engine.encode(prompt)`
    sampling: Sampling
    steering: Steering | None = None
    explain: bool = False  # fill in `Step.preferred`
    # The rest need the logits, so only a local engine honours them.
    held: Mapping[int, Held] = field(default_factory=dict)  # by token
    refuses: Callable[[Sequence[int]], bool] | None = None  # a reply whose last token must be redrawn
    # Where the reply's next token falls, given the reply and the token that the plain model would add.
    region: Callable[[Sequence[int], int], Region] | None = None
    speech: Steering | None = None  # in place of `steering`, for Region.SPEECH
    guidance: Guidance | None = None
    bare_tokens: list[int] | None = None  # the prompt with no priming, which guidance compares with
    primed: int = 0  # how many of `prompt_tokens` are priming, which later runs will read again
    bare_primed: int = 0  # the same for `bare_tokens`
    cancelled: bool = field(default=False, init=False)  # set it, and the job is dropped at the next step


class Step(NamedTuple):
    """What one job gained. Unless it is cancelled, a job's last step has a `finish`."""

    job: int  # its index among the jobs
    text: bytes  # may end inside a character
    token: int | None = None  # None for the end-of-text token, or where the engine does not say
    finish: str | None = None  # "stop" or "length"
    preferred: int | None = None  # the likeliest token without the bias
    usage: tuple[int, int] | None = None  # at the finish, (prompt, completion) tokens if not one a step
    push: float | None = None  # nats added to the token's logit, if that was not simply the job's bias


class Engine(Protocol):
    name: str
    vocabulary: Vocabulary
    chat: bool  # has a chat template
    context_length: int
    remote: bool  # it runs elsewhere: prompts leave this machine, and we never see its logits

    def encode(self, prompt: Prompt) -> list[int]:
        """The prompt's tokens, as the model will see them."""

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        """Write all the jobs, as one batch if the engine can."""
