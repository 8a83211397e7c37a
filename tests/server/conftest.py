"""A real server on loopback, over an engine that has a real tokenizer and no model."""

import shutil
import threading
import time
import warnings
from contextlib import ExitStack, contextmanager
from itertools import zip_longest

import httpx
import openai
import pytest
from engines.conftest import api, connect  # noqa: F401
from engines.scripted import Scripted, is_reading

from penname import Writer
from penname.engines.base import Step
from penname.server import upload
from penname.server.running import listen, make_server, url_of
from penname.server.settings import Settings
from penname.text.entailment import Judge
from penname.writer.plan import Plan

PATIENCE = 120  # seconds
USUAL = "The train ran along the edge of the sea, and the people were glad of it."
DRAFT = "We would like to receive the parcel by Friday."
REWORDED = "We would like to get the parcel by Friday."


class Rote(Scripted):
    """Like a real engine, it writes a token of each text in turn, and drops a text that is cancelled."""

    def __init__(self, tokenizer):
        super().__init__(tokenizer)
        self.answer = lambda prompt: USUAL

    def generate(self, jobs):
        self.jobs += jobs
        for turn in zip_longest(*(self.steps(index, job) for index, job in enumerate(jobs))):
            yield from (step for step in turn if step and not jobs[step.job].cancelled)

    def steps(self, index, job):
        answer = self.reading if is_reading(job.prompt) else self.answer
        tokens = self.tokenizer.encode(answer(job.prompt))
        for count, token in enumerate([*tokens, None], 1):
            finish = "stop" if token is None else "length" if count == job.sampling.max_tokens else None
            yield Step(index, b"" if token is None else self.vocabulary.piece(token), token, finish)
            if finish or job.cancelled:
                return


class Watched:
    """A test can hold an engine before each step, see its batches, and make a prompt fail."""

    def __init__(self, engine):
        self.engine = engine
        self.reset()

    def reset(self):
        self.batches = []
        self.written = []  # the job of each step, in order
        self.steps = threading.Semaphore(10**6)
        self.poison = None

    def __getattr__(self, name):
        return getattr(self.engine, name)

    def hold(self):
        self.steps = threading.Semaphore(0)

    def release(self, steps=5000):
        self.steps.release(steps)

    def generate(self, jobs):
        self.batches.append(jobs)
        if any(job.prompt == self.poison for job in jobs):
            raise RuntimeError(f"cannot write {self.poison}")
        for step in self.engine.generate(jobs):
            self.steps.acquire()
            self.written.append(jobs[step.job])
            yield step


class Served:
    def __init__(self, url, engine):
        self.url = url
        self.engine = engine
        self.http = httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)
        self.openai = openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0)

    def metric(self, name):
        lines = self.http.get("/metrics").text.splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(f"{name} ")), 0)

    def wait_until_holding(self, requests):
        self.wait_until(lambda: self.metric("penname_queue_requests") == requests)

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "the server never got there"
            time.sleep(0.02)


@contextmanager
def serving(writer, **settings):
    engine = Watched(writer.engine)
    server = make_server(writer.through(engine, private=False), Settings(**settings))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        served = Served(url_of(listener), engine)
        try:
            yield served
        finally:
            engine.release()
            served.http.close()
            served.openai.close()
            server.should_exit = True
            thread.join()


@pytest.fixture(autouse=True)
def _legacy_completions():
    """The client warns at each use of /v1/completions, which OpenAI no longer develops."""
    warnings.filterwarnings("ignore", "deprecated$", DeprecationWarning)


@pytest.fixture(autouse=True)
def styles_folder(tmp_path_factory, monkeypatch):
    """Each test starts with no saved styles, but they all share compiled tables."""
    home = tmp_path_factory.getbasetemp() / "server-home"
    monkeypatch.setenv("PENNAME_HOME", str(home))
    shutil.rmtree(home / "styles", ignore_errors=True)
    return home / "styles"


@pytest.fixture(scope="session")
def rote(tokenizer):
    """A writer with no model."""
    return Writer(Rote(tokenizer))


@pytest.fixture
def answers(rote, monkeypatch):
    """Set what `rote` writes: a text, or a function of the prompt."""
    return lambda answer: monkeypatch.setattr(
        rote.engine, "answer", answer if callable(answer) else lambda _: answer
    )


@pytest.fixture
def reads(rote, reading, monkeypatch):
    """Have `rote` read a request that has those words as a message with those points."""

    monkeypatch.setattr(Plan, "plain", False)  # so that a faulty take is given, with its faults

    def read_as(words, to, say, hide=()):
        lines = [
            "message",
            *(f"{each} | tell" for each in [words, *say]),
            *(f"{each} | secret" for each in hide),
        ]
        monkeypatch.setitem(rote.engine.briefs, words, "\n".join(lines))
        monkeypatch.setitem(rote.engine.points, words, f"To {to}: {' '.join(say)}")

    return read_as


@pytest.fixture
def agreeable(monkeypatch):
    """The judge of meaning is not loaded, and finds that everything follows."""
    monkeypatch.setenv("PENNAME_JUDGE", "agreeable")
    monkeypatch.setattr(Judge, "__init__", lambda judge, name: setattr(judge, "certain", 0.9))
    monkeypatch.setattr(Judge, "chances", lambda judge, pairs: [1.0] * len(pairs))


@pytest.fixture
def serve(rote):
    """Start a server with the given settings."""
    with ExitStack() as stack:
        yield lambda writer=rote, **settings: stack.enter_context(serving(writer, **settings))


@pytest.fixture(scope="session")
def shared_server(rote):
    with serving(rote) as served:
        yield served


@pytest.fixture
def server(shared_server):
    """The server that most tests share. Its engine is let go after a test that holds it."""
    yield shared_server
    shared_server.engine.release()
    shared_server.wait_until_holding(0)
    shared_server.engine.reset()


@pytest.fixture
def hold_uploads(monkeypatch):
    """Pause uploads as they are read. Gives two events: one is set at the pause, and the other ends it."""
    reading, go_on, read = threading.Event(), threading.Event(), upload.read_uploads

    def read_slowly(*files, **selection):
        reading.set()
        go_on.wait(PATIENCE)
        return read(*files, **selection)

    def hold():
        monkeypatch.setattr(upload, "read_uploads", read_slowly)
        return reading, go_on

    yield hold
    go_on.set()


@pytest.fixture(scope="session")
def sample(examples):
    """The opening paragraphs of the narrator: enough to learn from, and quick."""
    return "\n\n".join((examples / "narrator.txt").read_text(encoding="utf-8").split("\n\n")[:4])
