"""The ways of writing that are compared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from unittest import mock

from benchmarks.reading.requests import THEIRS
from benchmarks.reading.texts import Text
from penname import Contrast, Injection, Scaling, Style
from penname.engines.base import Job
from penname.engines.options import Sampling
from penname.evaluation.baselines import pasted_prompt
from penname.writer import Request, Writer
from penname.writer.stand_ins import write_stand_ins

TOKENS = 96


def _without_tables(job: Job) -> None:
    job.steering = None


def _as_vllm(job: Job) -> None:
    """vLLM gets the prompt and runs the bias. It does nothing that needs our own loop."""
    job.guidance = job.bare_tokens = job.refuses = job.region = None


@dataclass(frozen=True)
class Way:
    options: Mapping[str, Any] = field(default_factory=dict)  # of the `Request`
    prompt: Callable[[Style, str], Any] = lambda style, request: request
    sampling: Mapping[str, Any] = field(default_factory=dict)
    private: bool = False
    shared: bool = False  # with the shareable form of the style
    edit: Callable[[Job], None] = lambda job: None


PLAIN = "plain"
WAYS = {
    PLAIN: Way({"style": None, "brief": False}),
    "pasted": Way({"style": None, "brief": False}, lambda style, request: pasted_prompt(request, style)),
    "default": Way(),
    "no brief": Way({"brief": False}),
    "with a key": Way(private=True),
    "shareable": Way(shared=True),
    "as vLLM": Way(private=True, edit=_as_vllm),
    "no guidance": Way({"method": Contrast(guidance=False)}),
    "no tables": Way(edit=_without_tables),
    "no priming": Way({"method": Contrast(priming=False)}),
    "strength 0.5": Way({"strength": 0.5}),
    "strength 2": Way({"strength": 2}),
    "Ahmed, 0.1": Way({"method": Injection(), "strength": 0.1}, sampling={"temperature": 0}),
    "Ahmed, 1": Way({"method": Injection()}, sampling={"temperature": 0}),
    **{
        f"Messner, {factors}": Way(
            {"method": Scaling(tuple(map(int, factors)))},
            sampling={"temperature": 1, "top_k": 50, "top_p": 1},
        )
        for factors in ("0111", "1111", "0110", "1110")
    },
}


def write(
    writer: Writer, name: str, author: str, style: Style, requests: Sequence[str], tokens: int = TOKENS
) -> Iterable[Text]:
    """One batch. Each reply is the first that its seed gives."""
    way = WAYS[name]
    writer = writer.through(writer.engine, private=way.private)
    if way.shared:
        style = replace(style, stand_ins=write_stand_ins(style, writer.write_all)).shareable()

    def generate(jobs: Sequence[Job]) -> Any:
        for job in jobs:
            way.edit(job)
        return engine_generate(jobs)

    engine_generate = writer.engine.generate
    with mock.patch.object(writer.engine, "generate", generate):
        asked = [
            Request(
                prompt=way.prompt(style, request.partition(THEIRS)[0]),
                reply_to=request.partition(THEIRS)[2],
                sampling=Sampling(seed=len(request), max_tokens=tokens, **way.sampling),
                **{"style": style, **way.options},
            )
            for request in requests
        ]
        outputs = writer.write_all(asked)
    return [Text(author, name, request, out.text) for request, out in zip(requests, outputs, strict=True)]
