"""Take requests through the stages: plan, prime, compile, generate and respell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from penname.engines.base import Engine, Job, Message, Prompt
from penname.errors import SettingError
from penname.steering import Compiler
from penname.style import Style
from penname.writer import priming
from penname.writer.plan import Plan
from penname.writer.reading import opening_tokens, protected_tokens
from penname.writer.recital import recital_check
from penname.writer.regions import Regions
from penname.writer.reply import Output, Reply
from penname.writer.request import Request, checked_prompt, checked_stops, first_that_fits
from penname.writer.retrying import run_keeping_facts
from penname.writer.stand_ins import StandIns

BATCH_SIZE = 32
_FEWEST_EXAMPLES = 2  # shown where all of them would not fit


class Pipeline:
    """The part of a `Writer` that takes a `Request`.

    private: whoever sends the requests must not see a sample, as on a server with a key.
    like: a pipeline for the same model, whose caches this one shares.
    """

    def __init__(self, engine: Engine, *, private: bool = False, like: "Pipeline | None" = None) -> None:
        self.engine = engine
        self.private = private
        self.compiler: Compiler = like.compiler if like else Compiler(engine.vocabulary)
        self.stand_ins: StandIns = like.stand_ins if like else StandIns()

    def plan(self, request: Request, chat: Sequence[Message] = ()) -> Plan:
        return Plan.of(request, self.engine, private=self.private, chat=chat)

    def passages(self, plan: Plan, style: Style | None) -> Sequence[str]:
        """What a prompt may show of a style."""
        if style is None:
            return ()
        if plan.shows_sample:
            return priming.excerpts_of(style)
        seeing = None if self.engine.remote else Pipeline(self.engine, like=self).write_all
        return self.stand_ins.of(style, seeing)

    def prepare(self, request: Request) -> Reply:
        """Do all that can fail because of this one request, so that it cannot fail a batch."""
        asked, stops = checked_prompt(self.engine, request), checked_stops(request.stop)
        plan = self.plan(request, () if isinstance(asked, str) else asked)
        job, shown = self._primed_job(request, plan, asked)
        self._steer(job, request, plan, asked, shown)
        respeller = plan.respeller(job.sampling.seed, before=asked if isinstance(asked, str) else "")
        return Reply(job, self.engine.vocabulary, respeller, stops, request=request, facts=plan.facts)

    def _primed_job(self, request: Request, plan: Plan, asked: Prompt) -> tuple[Job, list[str]]:
        """The job with as much priming as fits, and the passages that it shows."""
        engine, bare = self.engine, asked
        choices: list[list[priming.Example]] = []
        prompts: list[Prompt] = []
        if not isinstance(asked, str):
            bare = [_in_plain_spelling(message, plan) for message in asked]
            if plan.priming:
                speeches = priming.speeches_of(self.passages(plan, plan.speaker))
                examples = priming.examples_of(self.passages(plan, plan.lead))
                choices = [each for each in (examples + speeches, examples[:_FEWEST_EXAMPLES]) if each]
                prompts = [priming.prime(bare, each) for each in choices]
        prompt, tokens = first_that_fits(engine, [*prompts, bare], request.sampling.max_tokens)
        room = engine.context_length - len(tokens)
        sampling = replace(request.sampling, max_tokens=min(request.sampling.max_tokens, room))
        job = Job(prompt, tokens, sampling, explain=request.explain)
        if prompt is bare or isinstance(prompt, str):
            return job, []
        shown = choices[prompts.index(prompt)]
        job.primed = priming.primed_length(engine, prompt, len(shown), tokens)
        job.bare_tokens = engine.encode(bare) if plan.guided else None
        return job, [example.passage for example in shown]

    def _steer(self, job: Job, request: Request, plan: Plan, asked: Prompt, shown: list[str]) -> None:
        vocabulary, subject = self.engine.vocabulary, []
        if request.keep is not None and plan.lead and plan.method.stages.guards:
            subject = opening_tokens(request.keep, vocabulary)
        elif plan.holds_subject and not isinstance(asked, str):
            subject = protected_tokens(asked, vocabulary)
        strength, method, share = plan.strength, plan.method, plan.share(primed=bool(shown))
        job.steering = self.compiler.steer(
            request.style, strength=strength, method=method, subject=subject, share=share
        )
        job.speech = self.compiler.steer(request.speech, strength=strength, method=method, share=share)
        if job.speech or (job.steering and plan.local):
            before = asked if isinstance(asked, str) else ""
            job.region = Regions(vocabulary, before=before, given=plan.given, speech=bool(job.speech))
        if plan.local and shown:
            job.guidance = plan.guidance(job.steering, vocabulary.encode(shown))
        if plan.local and (style := plan.lead or plan.speaker):
            job.refuses = recital_check(style, asked, vocabulary, shown)

    def run(self, replies: Sequence[Reply]) -> Iterator[tuple[int, str]]:
        """Write the replies as one batch, yielding (index, new text) at every step. The text may be empty."""
        for step in self.engine.generate([reply.job for reply in replies]):
            if not replies[step.job].job.cancelled:
                yield step.job, replies[step.job].take(step)

    def run_keeping_facts(self, replies: list[Reply]) -> Iterator[tuple[int, str]]:
        """`run`, with more tries for a reply that lacks a fact. The best try is left in the list."""
        return run_keeping_facts(replies, self.prepare, self.run)

    def write_all(self, requests: Sequence[Request], *, batch_size: int = BATCH_SIZE) -> list[Output]:
        """Write the requests in batches, whatever their styles. All are checked before any is written."""
        if not isinstance(batch_size, int) or batch_size < 1:
            raise SettingError(f"Cannot use {batch_size!r} as batch_size. Pass a whole number from 1 up.")
        replies = [self.prepare(request) for request in requests]
        batches = [replies[start : start + batch_size] for start in range(0, len(replies), batch_size)]
        for batch in batches:
            for _ in self.run_keeping_facts(batch):
                pass
        return [reply.output for batch in batches for reply in batch if reply.output]


def _in_plain_spelling(message: Message, plan: Plan) -> Message:
    own = message["role"] == "assistant"
    return {**message, "content": plan.in_plain_spelling(message["content"])} if own else message
