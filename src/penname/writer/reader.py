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

REQUEST, HUSH, PASTED, POINTS = "request", "hush", "pasted", "points"  # the lessons
CODE, GLANCE, FOLLOW_UP, ORDERS, PASSAGE = "code", "glance", "follow_up", "orders", "passage"

_REMEMBERED = 2048  # readings, so that a chat's earlier turns are not read again
_SLACK_TOKENS = 30  # that notes may take, beyond twice those of the request
_REMOTE_TOKENS = 700  # the same for an endpoint's model, which may have to reason first
_MOST_TOKENS = 2000
_GLANCE_TOKENS = 32
# A doubtful part is better left out. So these lessons lean toward "secret", by so many nats.
_CAUTION = {REQUEST: 2.2, FOLLOW_UP: 2.2, ORDERS: 2.2, HUSH: 5.0}
_HEAD = re.compile(r"(\w+)(?: to ([^|]+)|[^|]*)")
_POINT = re.compile(r"(.+?) *\| *(tell|secret|how)(\??)\s*")

Result = TypeVar("Result")

log = logging.getLogger("penname")


class Question(NamedTuple):
    lesson: str
    text: str
    lean: float = 1.0  # the share of the lesson's lean toward "secret"


class Notes(NamedTuple):
    """One reading, as the model gave it."""

    kind: str
    to: str
    hide: list[str]
    say: list[str]
    how: list[str]
    spoken: bool = False  # `say` is whole sentences to their reader, and not the user's words to penname
    doubtful: bool = False  # only the lean toward "secret" had the first of `hide` marked so

    def __str__(self) -> str:
        """As a follow-up is read against it. Its secrets stand whatever that says."""
        head = f"{self.kind} to {self.to}" if self.to else self.kind
        marked = [f"{point} | tell" for point in self.say] + [f"{point} | how" for point in self.how]
        return "\n".join([head, *marked])


class Reader:
    """Belongs to one model. What it has read stays in memory, and never goes to disk.

    Its generators pause at every step of the model, so that a caller can show progress or give up.
    """

    def __init__(self) -> None:
        self._able: bool | None = None
        self._read: LRUCache[Question, str] = LRUCache(_REMEMBERED)
        self._lock = threading.Lock()

    def is_able(self, engine: Engine) -> Generator[None, None, bool]:
        """Whether the model reads the trial's requests right."""
        if self._able is None:
            path = kept_reading(REQUEST, engine, repr(_lessons()["trial"]))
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

    def read(self, questions: Sequence[Question], engine: Engine) -> Generator[None, None, list[str]]:
        """The model's answers, in one batch. A text that is too long gets an empty one."""
        with self._lock:
            known = {each: self._read[each] for each in questions if each in self._read}
        jobs = {each: job for each in questions if each not in known and (job := _job(each, engine))}
        known |= zip(jobs, (yield from _written(list(jobs.values()), engine)), strict=True)
        with self._lock:
            self._read.update(known)
        return [known.get(each, "") for each in questions]

    def forms(self, chats: Sequence[list[Message]], engine: Engine) -> Generator[None, None, list[bool]]:
        """A model that cannot read a request still shows, by how it starts to answer, if a form is wanted."""
        if self._able is not False or engine.remote or not engine.chat:
            return [False] * len(chats)
        sampling = Sampling(seed=0, temperature=0, max_tokens=_GLANCE_TOKENS)
        jobs = [Job(chat, tokens_of(chat, engine), sampling) for chat in chats]
        fit = [job for job in jobs if len(job.prompt_tokens) + _GLANCE_TOKENS <= engine.context_length]
        starts = dict(zip(fit, (yield from _written(fit, engine)), strict=True))
        return [opens_a_form(starts.get(job, "")) for job in jobs]

    def knows(self, question: Question) -> bool:
        return question in self._read

    def _passes_trial(self, engine: Engine) -> Generator[None, None, bool]:
        trial = _lessons()["trial"]
        answers = yield from self.read([Question(REQUEST, asked) for asked in trial], engine)
        return all(map(re.match, trial.values(), answers))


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
    """A mark that the model chose only for the lean gets a question mark."""
    written = [b""] * len(jobs)
    try:
        for step in engine.generate(jobs) if jobs else ():
            written[step.job] += step.text + b"?" * (step.preferred not in (None, step.token))
            yield
    finally:
        for job in jobs:
            job.cancelled = True
    return [each.decode(errors="replace") for each in written]


def kept_reading(lesson: str, engine: Engine, *texts: str) -> Path:
    """Where to cache what a model read. It is never for a user's request."""
    return cache_path("notes", engine.name, repr(_lessons()[lesson]), *texts, any_code=True)


@cache
def _lessons() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent.parent / "data" / "briefs.toml").read_text("utf-8"))


def _job(question: Question, engine: Engine) -> Job | None:
    lesson = _lessons()[question.lesson]
    start: list[Message] = [{"role": "system", "content": lesson["instruction"]}]
    for asked, answer in lesson["examples"]:
        start += [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    prompt = [*start, {"role": "user", "content": question.text}]
    tokens = tokens_of(prompt, engine)
    constant = constant_length(start, tokens, engine)
    least = _REMOTE_TOKENS if engine.remote else _SLACK_TOKENS
    most = min(2 * (len(tokens) - constant) + least, _MOST_TOKENS, engine.context_length - len(tokens))
    if not tokens or most < _SLACK_TOKENS:
        return None
    (mark,) = engine.vocabulary.encode(["secret" if question.lesson == HUSH else " secret"])
    leans = question.lesson in _CAUTION and len(mark) == 1 and not engine.remote
    if question.lesson == HUSH and not leans:  # then the sorting did not lean either
        return None
    caution = {mark[0]: question.lean * _CAUTION[question.lesson]} if leans else {}
    sampling = Sampling(seed=0, temperature=0, max_tokens=lesson.get("tokens", most), logit_bias=caution)
    return Job(prompt, tokens, sampling, explain=leans and question.lesson == REQUEST, primed=constant)


def parsed(text: str) -> Notes | None:
    """None if it has no line as they were taught. One that is not marked is passed over."""
    first, *lines = [line for line in text.splitlines() if line.strip()] or [""]
    if _POINT.fullmatch(first):  # it left out the kind
        first, lines = ANSWER, [first, *lines]
    head, points = _HEAD.fullmatch(first.strip()), [*filter(None, map(_POINT.fullmatch, lines))]
    if not (head and points):
        return None
    hide, say, how = ([p[1] for p in points if p[2] == mark] for mark in ("secret", "tell", "how"))
    kind = head[1].lower() if head[1].lower() in KINDS else MESSAGE if head[2] else ANSWER
    doubtful = next((bool(p[3]) for p in points if p[2] == "secret"), False)
    return Notes(kind, head[2] or "", hide, say, how, doubtful=doubtful)
