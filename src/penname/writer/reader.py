"""Have the plain model read a request, into the few lines that data/briefs.toml teaches it."""

import logging
import re
import threading
import tomllib
from collections.abc import Generator, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from penname.engines.base import Engine, Job, Message
from penname.engines.options import Sampling
from penname.support.files import cache_path, write_cached
from penname.writer.brief import ANSWER, KINDS, MESSAGE
from penname.writer.prompt import constant_length
from penname.writer.protected import opens_a_form
from penname.writer.request import tokens_of

ORDERS = "Standing orders: "  # heads a system message

_REMEMBERED = 2048  # readings, so that a chat's earlier turns are not read again
_SLACK_TOKENS = 30  # that notes may take, beyond twice those of the request
_MOST_TOKENS = 700
_GLANCE_TOKENS = 32
_CAUTION = 1.5  # nats toward marking a point as secret, since a doubtful one is better left out
_HEAD = re.compile(r"(\w+)(?: to ([^|]+)|[^|]*)")
_POINT = re.compile(r"(.+?) *\| *(tell|secret|how)\s*")

Result = TypeVar("Result")

log = logging.getLogger("penname")


class Notes(NamedTuple):
    """One reading, as the model gave it."""

    kind: str
    to: str
    hide: list[str]
    say: list[str]
    how: str

    def __str__(self) -> str:
        head = f"{self.kind} to {self.to}" if self.to else self.kind
        marked = [f"{point} | tell" for point in self.say] + [f"{point} | secret" for point in self.hide]
        return "\n".join([head, *marked])


# Each of these pauses at every step of the model, so that its caller can show progress or give up.
Reading = Generator[None, None, list[Notes | None]]


class Reader:
    """Belongs to one model. What it has read stays in memory, and never goes to disk."""

    def __init__(self) -> None:
        self._able: bool | None = None
        self._read: LRUCache[str, Notes | None] = LRUCache(_REMEMBERED)
        self._lock = threading.Lock()

    def is_able(self, engine: Engine) -> Generator[None, None, bool]:
        """Whether the model reads a trial request right. A small one gives well-formed nonsense."""
        if self._able is None:
            path = kept_reading("reader", engine)
            if not engine.remote and path.is_file():
                self._able = bool(path.read_bytes())
            else:
                self._able = engine.chat and (yield from self._passes_trial(engine))
                if not engine.remote:  # a name at a URL may mean another model tomorrow
                    write_cached(path, b"able" * self._able)
            if not self._able:
                log.warning(
                    f"{engine.name} cannot read a request into a brief, so it answers it as it stands. "
                    "Name anything that must stay out with --keep-out, or choose a larger model."
                )
        return self._able

    def read(self, texts: Sequence[str], engine: Engine) -> Reading:
        """In one batch. None for a text that is too long, or that the model gave no brief for."""
        with self._lock:
            known = {text: self._read[text] for text in texts if text in self._read}
        jobs = {text: job for text in texts if text not in known and (job := _job(text, engine))}
        known |= zip(jobs, map(_parsed, (yield from _written(list(jobs.values()), engine))), strict=True)
        with self._lock:
            self._read.update(known)
        return [known.get(text) for text in texts]

    def forms(self, chats: Sequence[list[Message]], engine: Engine) -> Generator[None, None, list[bool]]:
        """A model that cannot read a request still shows, by how it starts to answer, if a form is wanted."""
        if self._able is not False or engine.remote or not engine.chat:
            return [False] * len(chats)
        sampling = Sampling(seed=0, temperature=0, max_tokens=_GLANCE_TOKENS)
        jobs = [Job(chat, tokens_of(chat, engine), sampling) for chat in chats]
        fit = [job for job in jobs if len(job.prompt_tokens) + _GLANCE_TOKENS <= engine.context_length]
        starts = dict(zip(fit, (yield from _written(fit, engine)), strict=True))
        return [opens_a_form(starts.get(job, "")) for job in jobs]

    def knows(self, text: str) -> bool:
        return text in self._read

    def _passes_trial(self, engine: Engine) -> Generator[None, None, bool]:
        trial = _lesson()["trial"]
        (notes,) = yield from self.read([trial["asked"]], engine)
        if notes is None or notes.to != trial["to"] or trial["hide"] in " ".join(notes.say):
            return False
        return trial["hide"] in " ".join(notes.hide) and trial["say"] in " ".join(notes.say)


class Paused(Generic[Result]):
    """Iterate over it for each pause of some reading, and then take the `result`."""

    def __init__(self, reading: Generator[None, None, Result]) -> None:
        self._reading = reading

    def __iter__(self) -> Iterator[None]:
        self.result: Result = yield from self._reading

    def finish(self) -> Result:
        for _ in self:
            pass
        return self.result


def _written(jobs: Sequence[Job], engine: Engine) -> Generator[None, None, list[str]]:
    written = [b""] * len(jobs)
    try:
        for step in engine.generate(jobs) if jobs else ():
            written[step.job] += step.text
            yield
    finally:
        for job in jobs:
            job.cancelled = True
    return [each.decode(errors="replace") for each in written]


def kept_reading(kind: str, engine: Engine, *texts: str) -> Path:
    """Where to cache what a model read. It is never for a user's request."""
    return cache_path(
        kind, engine.name, _lesson()["instruction"], repr(_lesson()["examples"]), *texts, any_code=True
    )


@cache
def _lesson() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent.parent / "data" / "briefs.toml").read_text("utf-8"))


def _job(text: str, engine: Engine) -> Job | None:
    start: list[Message] = [{"role": "system", "content": _lesson()["instruction"]}]
    start += [turn for each in _lesson()["examples"] for turn in _turns(each)]
    extra = _turns(_lesson()["orders"]) if text.startswith(ORDERS) else []
    prompt = [*start, *extra, {"role": "user", "content": text}]
    tokens = tokens_of(prompt, engine)
    constant = constant_length(start, tokens, engine)
    # An endpoint's model may have to reason first.
    most = _MOST_TOKENS if engine.remote else min(2 * (len(tokens) - constant) + _SLACK_TOKENS, _MOST_TOKENS)
    if not tokens or len(tokens) + most > engine.context_length:
        return None
    (mark,) = engine.vocabulary.encode([" secret"])
    caution = {mark[0]: _CAUTION} if len(mark) == 1 and not engine.remote else {}
    sampling = Sampling(seed=0, temperature=0, max_tokens=most, logit_bias=caution)
    return Job(prompt, tokens, sampling, primed=constant)


def _turns(example: dict[str, str]) -> list[Message]:
    return [{"role": "user", "content": example["asked"]}, {"role": "assistant", "content": example["brief"]}]


def _parsed(text: str) -> Notes | None:
    """None unless every line is as it was taught, so that no point is lost or left unmarked."""
    first, *lines = [line for line in text.splitlines() if line.strip()] or [""]
    if _POINT.fullmatch(first):  # it left out the kind
        first, lines = ANSWER, [first, *lines]
    head, points = _HEAD.fullmatch(first.strip()), [_POINT.fullmatch(line) for line in lines]
    if not (head and points and all(points)):
        return None
    hide, say, how = ([p[1] for p in points if p and p[2] == mark] for mark in ("secret", "tell", "how"))
    kind = head[1].lower() if head[1].lower() in KINDS else MESSAGE if head[2] else ANSWER
    return Notes(kind, head[2] or "", hide, say, ", ".join(how))
