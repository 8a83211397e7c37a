"""Take requests through the stages: plan, prime, compile, generate and respell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from penname.engines.base import Engine, Job
from penname.errors import SettingError
from penname.steering import Compiler
from penname.writer.plan import Plan
from penname.writer.priming import prime
from penname.writer.reading import asks_for_prose, opening_tokens, protected_tokens
from penname.writer.recital import recital_check
from penname.writer.reply import Output, Reply
from penname.writer.request import Request, checked_prompt, checked_stops, first_that_fits

BATCH_SIZE = 32


class Pipeline:
    """The part of a `Writer` that takes a `Request`.

    private: whoever sends the requests must not see a sample, as on a server with a key.
    """

    def __init__(self, engine: Engine, *, compiler: Compiler | None = None, private: bool = False) -> None:
        self.engine = engine
        self.compiler = compiler or Compiler(engine.vocabulary)
        self.private = private

    def plan(self, request: Request) -> Plan:
        return Plan.of(request, self.engine, private=self.private)

    def prepare(self, request: Request) -> Reply:
        """Do all that can fail because of this one request, so that it cannot fail a batch."""
        engine, plan = self.engine, self.plan(request)
        asked = prompt = checked_prompt(engine, request)
        stops = checked_stops(request.stop)

        subject, primed = [], None
        if not isinstance(prompt, str):
            prompt = [
                {**each, "content": plan.in_plain_spelling(each["content"])}
                if each["role"] == "assistant"
                else each
                for each in prompt
            ]
            if plan.holds_subject:
                subject = protected_tokens(prompt, engine.vocabulary)
            if plan.lead and plan.priming and asks_for_prose(prompt):
                primed = prime(prompt, plan.lead)
        if request.keep is not None and plan.lead and plan.method.stages.guards:
            subject = opening_tokens(request.keep, engine.vocabulary)

        candidates = [primed, prompt] if primed else [prompt]
        prompt, tokens = first_that_fits(engine, candidates, request.sampling.max_tokens)
        recites = None
        if plan.lead and plan.checks_recital:
            recites = recital_check(plan.lead, asked, engine.vocabulary, primed=prompt is primed)
        room = engine.context_length - len(tokens)
        sampling = replace(request.sampling, max_tokens=min(request.sampling.max_tokens, room))
        share = plan.share(primed=prompt is primed)
        steering = self.compiler.steer(
            request.style, strength=plan.strength, method=plan.method, subject=subject, share=share
        )
        job = Job(prompt, tokens, sampling, steering, request.explain, recites)
        respeller = plan.respeller(sampling.seed, before=prompt if isinstance(prompt, str) else "")
        return Reply(job, engine.vocabulary, respeller, stops)

    def run(self, replies: Sequence[Reply]) -> Iterator[tuple[int, str]]:
        """Write the replies as one batch, yielding (index, new text) at every step. The text may be empty."""
        for step in self.engine.generate([reply.job for reply in replies]):
            if not replies[step.job].job.cancelled:
                yield step.job, replies[step.job].take(step)

    def write_all(self, requests: Sequence[Request], *, batch_size: int = BATCH_SIZE) -> list[Output]:
        """Write the requests in batches, whatever their styles. All are checked before any is written."""
        if not isinstance(batch_size, int) or batch_size < 1:
            raise SettingError(f"Cannot use {batch_size!r} as batch_size. Pass a whole number from 1 up.")
        replies = [self.prepare(request) for request in requests]
        for start in range(0, len(replies), batch_size):
            for _ in self.run(replies[start : start + batch_size]):
                pass
        return [reply.output for reply in replies if reply.output]
