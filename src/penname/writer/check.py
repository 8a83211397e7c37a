"""The one check: compare a take with its brief."""

from dataclasses import dataclass

from penname.text.facts import missing_facts
from penname.writer.output import Output
from penname.writer.take import Take


@dataclass(frozen=True)
class Verdict:
    output: Output
    faults: int  # 0 if no other take is needed


def certain_length(take: Take) -> int:
    """How much of an unfinished take can be shown, since no check will take it back."""
    if take.plan.request.draft:
        return 0
    facts = take.plan.brief.facts
    # A fact counts only once it has ended: "$40" may go on to be "$400", and "forty" to be "forty thousand".
    settled = facts and not missing_facts(facts, "".join(take.plain().rsplit(None, 2)[:-2]))
    return len(take.text) if not facts or (settled and not missing_facts(facts, take.plain())) else 0


def check(take: Take) -> Verdict:
    plan, plain = take.plan, take.plain()
    missing = missing_facts(plan.brief.facts, plain) if "```" not in plain else []
    last = take.trace.steps[-1][0]
    read, written = last.usage or (len(take.job.prompt_tokens), len(take.trace.steps))
    output = Output(
        text=take.text,
        finish_reason=take.finish or "stop",
        prompt_tokens=read,
        completion_tokens=written,
        seed=plan.request.sampling.seed,
        strength=plan.strength,
        missing=missing,
        brief=plan.brief,
        plain_text=plain,
        trace=take.trace,
    )
    if draft := plan.request.draft:
        return Verdict(output, draft.faults(plain))
    return Verdict(output, len(missing))
