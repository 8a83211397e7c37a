"""Turn a plan into the job that an engine runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from penname.engines.base import Engine, Job
from penname.steering import Compiler, Steering
from penname.steering.guidance import Guidance
from penname.steering.ngrams import Vocabulary
from penname.text.exact import ends_in_exact
from penname.writer.borrowing import recital_check
from penname.writer.brief import DATA
from penname.writer.holding import holding_points
from penname.writer.plan import Plan
from penname.writer.prompt import lay_out
from penname.writer.protected import Protected
from penname.writer.request import Example

_LEAST_MANNER = 0.25  # the share of upward guidance that any token gets
_TAIL = 192  # tokens of a take that its bars look at


def job_for(plan: Plan, examples: Sequence[Example], engine: Engine, compiler: Compiler) -> Job:
    request, vocabulary = plan.request, engine.vocabulary
    layout, bare = lay_out(plan, examples, engine)
    shown = [example.passage for example in layout.shown]
    enough = 0 if plan.remote else plan.most_tokens  # an endpoint's model may spend its tokens on reasoning
    most = min(enough or plan.sampling.max_tokens, engine.context_length - len(layout.tokens))
    sampling = replace(plan.sampling, max_tokens=most)
    job = Job(layout.prompt, layout.tokens, sampling, explain=request.explain, primed=layout.constant)
    job.steering, job.speech = (
        compiler.steer(style, strength=plan.wording, method=plan.method, share=plan.share(primed=bool(shown)))
        for style in (request.style, request.speech)
    )
    if job.speech or (job.steering and plan.followed):
        form = plan.followed and bool(request.chat) and not request.draft
        job.region = Protected(vocabulary, plan.before, plan.brief, speech=bool(job.speech), form=form)
    if request.draft:
        job.held = request.draft.held
    if not plan.followed:
        return job
    if plan.brief.closed:
        job.held = holding_points(plan.brief.said, plan.freedom, vocabulary)
    if bare and plan.primed:
        job.guidance = Guidance(**plan.guidance, manner=_manner(job.steering), shown=vocabulary.encode(shown))
        if plan.guided:
            job.bare_tokens, job.bare_primed = bare.tokens, bare.constant
    theirs = [example.theirs for example in layout.shown if example.theirs]
    job.refuses = _refusal(plan, shown + theirs, vocabulary)
    return job


def _manner(steering: Steering | None) -> np.ndarray | None:
    shares = [tables.guards.manner for tables, _ in (steering.parts if steering else ()) if tables.guards]
    return np.max(shares, axis=0).clip(min=_LEAST_MANNER) if shares else None


def _refusal(plan: Plan, shown: list[str], vocabulary: Vocabulary) -> Callable[[Sequence[int]], bool] | None:
    """Tells whether a take's last token must be drawn again."""
    request = plan.request
    asked = " ".join([*(each["content"] for each in request.chat), *plan.brief.points]) or plan.before
    checks: list[Callable[[str], bool] | None] = [
        partial(bar.end, free=asked) for bar in (plan.secret, plan.never) if bar
    ]
    if plan.brief.closed:  # one opens a placeholder, and the other parts the points in the prompt
        marks = [each for each in ("[", " /") if each not in plan.brief.given]
        checks.append(lambda text: any(each in text for each in marks))
    if plan.lead and plan.brief.kind not in (None, DATA) and not plan.brief.manner:
        checks.append(None if "**" in " ".join([asked, *shown]) else _opens_bold)
    if style := plan.lead or plan.speaker:
        checks.append(recital_check(style, asked, shown))
    if request.draft:
        checks.append(request.draft.refuses)
    bars = [check for check in checks if check]

    def refuses(tokens: Sequence[int]) -> bool:
        text = vocabulary.text(tokens if request.draft else tokens[-_TAIL:])
        return any(bar(text) for bar in bars)

    return refuses if bars else None


def _opens_bold(text: str) -> bool:
    return text.rsplit(None, 1)[-1:] == ["**"] and not ends_in_exact(text, given=())
