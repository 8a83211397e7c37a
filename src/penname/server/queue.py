"""Share one engine among requests: the jobs that wait together are written as one batch, by one thread.

A few batches run at once, each writing a token in turn, so a new request need not wait for a long reply. More
would split a crowd of clients into batches of one, which is several times slower.

Each request holds a `Ticket`, which is itself an engine. So a request calls the library as any program would,
in a thread of its own, and only `generate` waits its turn.

An endpoint makes its own batches. There each job has a thread, so none waits for another or fails with it.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from queue import SimpleQueue
from typing import Any, NamedTuple

from penname.engines.base import Engine, Job, Step
from penname.server.errors import ApiError, given_up
from penname.server.metrics import Metrics
from penname.server.settings import Settings

_GATHER_SECONDS = 0.1  # requests that were sent together, as by the playground, arrive within this
_PREPARE_SECONDS = 2.0  # a batch waits for a request whose style is compiling, until that request is this old
_BATCHES = 2  # that run at once; one more may, if all its texts are short
_SHORT_TOKENS = 32
_PADDED_TOKENS = 16_384  # a local engine pads each prompt to the batch's longest; this bounds their sum

Inbox = SimpleQueue[Step | Exception]


class _Entry(NamedTuple):
    job: Job
    number: int  # among its request's jobs
    inbox: Inbox
    since: float

    @property
    def short(self) -> bool:
        return self.job.sampling.max_tokens <= _SHORT_TOKENS


class Queue:
    def __init__(self, engine: Engine, metrics: Metrics, settings: Settings) -> None:
        self._engine = engine
        self._metrics = metrics
        self._size, batch_size = settings.queue_size, settings.batch_size
        workers, self._batch_size = (batch_size, 1) if engine.remote else (1, batch_size)
        self._changed = threading.Condition()  # guards the four below
        self._held: dict[Ticket, list[_Entry]] = {}
        self._due: dict[Ticket, float] = {}  # those with no jobs yet, and until when a batch waits for them
        self._waiting: list[_Entry] = []
        self._stopped = False
        self._running: set[_Entry] = set()
        self._workers = [
            threading.Thread(target=self._work, name="penname-batches", daemon=True) for _ in range(workers)
        ]
        metrics.held.set_function(lambda: len(self._held))

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            for ticket in list(self._held):
                self.leave(ticket)
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def enter(self) -> "Ticket":
        with self._changed:
            if len(self._held) >= self._size:
                raise ApiError(
                    429,
                    f"The server is full: it holds at most {self._size} requests. Try again in a moment.",
                    code="queue_full",
                    headers={"Retry-After": "1"},
                )
            ticket = Ticket(self, self._engine)
            self._held[ticket], self._due[ticket] = [], time.monotonic() + _PREPARE_SECONDS
            return ticket

    def leave(self, ticket: "Ticket") -> None:
        """Free the ticket's place, and give up its jobs. It is safe to leave twice."""
        with self._changed:
            for entry in self._held.pop(ticket, ()):
                entry.job.cancelled = True
                entry.inbox.put(given_up())
            self._due.pop(ticket, None)
            self._waiting = [entry for entry in self._waiting if not entry.job.cancelled]
            self._changed.notify()

    def check(self, ticket: "Ticket") -> None:
        """Raise if the ticket has left."""
        if ticket not in self._held:
            raise given_up()

    def submit(self, ticket: "Ticket", jobs: Sequence[Job]) -> Inbox:
        inbox: Inbox = SimpleQueue()
        with self._changed:
            self.check(ticket)
            entries = [_Entry(job, number, inbox, time.monotonic()) for number, job in enumerate(jobs)]
            self._held[ticket] = [each for each in self._held[ticket] if not each.job.cancelled] + entries
            self._waiting += entries
            self._due.pop(ticket, None)
            self._changed.notify(len(jobs))
        return inbox

    def settle(self) -> None:
        """Wait for the requests that are held now, and then for the jobs that have outlasted them."""
        for present in (self._held, self._running):
            earlier = set(present)
            while not self._stopped and any(each in present for each in earlier):
                time.sleep(0.1)

    def _work(self) -> None:
        running: list[Iterator[bool]] = []
        while not self._stopped:
            if batch := self._next_batch(len(running)):
                running.insert(0, self._write(batch))
            running = [turns for turns in running if next(turns, False)]

    def _next_batch(self, running: int) -> list[_Entry]:
        """The jobs to start beside so many running batches. Only with none does this wait for some."""
        with self._changed:
            if not running:
                while not self._stopped and (delay := self._gathering()) != 0:
                    self._changed.wait(delay)
                return self._take(self._waiting)
            if self._engine.remote or running > _BATCHES:
                return []
            if running < _BATCHES and self._gathering() == 0:
                return self._take(self._waiting)
            return self._take([entry for entry in self._waiting if entry.short])

    def _gathering(self) -> float | None:
        """The seconds for which the waiting jobs should still wait for company. None if there are none."""
        if not self._waiting:
            return None
        if len(self._waiting) >= self._batch_size:
            return 0
        since = self._waiting[0].since
        until = min(max([since + _GATHER_SECONDS, *self._due.values()]), since + _PREPARE_SECONDS)
        return max(until - time.monotonic(), 0)

    def _take(self, entries: list[_Entry]) -> list[_Entry]:
        batch = entries[: self._batch_size]
        while len(batch) > 1 and _padded(batch) > _PADDED_TOKENS:
            batch.pop()
        self._waiting = [entry for entry in self._waiting if entry not in batch]
        return batch

    def _write(self, batch: list[_Entry]) -> Iterator[bool]:
        """Write a batch, and pause after each turn, which is a token for each text that goes on."""
        self._metrics.batches.observe(len(batch))
        self._metrics.prompt_tokens.inc(sum(len(entry.job.prompt_tokens) for entry in batch))
        started, unfinished, turn = set(), set(range(len(batch))), len(batch)
        self._running.update(batch)
        try:
            for step in self._engine.generate([entry.job for entry in batch]):
                started.add(step.job)
                if step.finish:
                    unfinished.discard(step.job)
                batch[step.job].inbox.put(step._replace(job=batch[step.job].number))
                if step.usage or not self._engine.remote:  # a remote engine counts only at the end
                    self._metrics.completion_tokens.inc(step.usage[1] if step.usage else 1)
                turn -= 1
                if turn <= 0 and (turn := sum(not batch[index].job.cancelled for index in unfinished)):
                    yield True
        except Exception as error:
            # The cause may be one job, or the batch's size, so those that have lost nothing try again alone.
            for index, entry in enumerate(batch):
                if index in started or len(batch) == 1 or entry.job.cancelled:
                    entry.inbox.put(error)
                else:
                    yield from self._write([entry])
        self._running.difference_update(batch)


class Ticket:
    """One request's place in the queue, and the engine as that request sees it. It may write many times."""

    def __init__(self, queue: Queue, engine: Engine) -> None:
        self._queue = queue
        self._engine = engine

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)

    def leave(self) -> None:
        self._queue.leave(self)

    def generate(self, jobs: Sequence[Job]) -> Iterator[Step]:
        inbox = self._queue.submit(self, jobs)
        unfinished = set(range(len(jobs)))
        while any(not jobs[number].cancelled for number in unfinished):
            step = inbox.get()
            if isinstance(step, Exception):
                raise step
            yield step
            if step.finish:
                unfinished.discard(step.job)
        self._queue.check(self)


def _padded(batch: list[_Entry]) -> int:
    return len(batch) * max(len(entry.job.prompt_tokens) for entry in batch)
