"""The one check: compare a take with its brief both ways, and cut what the text is better without."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from penname.text.facts import missing_facts, stated_facts
from penname.text.language import language_of
from penname.text.letters import PLACEHOLDER, SHORT_LINE, parts_of_letter
from penname.text.sentences import sentence_starts
from penname.text.spans import Span, merged, split_at
from penname.writer.brief import DATA, MESSAGE, POST, STORY, Brief
from penname.writer.claims import Claims, compare
from penname.writer.output import Output
from penname.writer.plan import Plan
from penname.writer.take import Take

# Up to three short lines at the end of a text, or a bracket, may turn out to be a closing and a name.
_UNSURE = re.compile(rf"(?:(?:\n\s*+.{{0,{SHORT_LINE}}}){{1,3}}| ?\[.{{0,{SHORT_LINE}}})\s*\Z")


@dataclass(frozen=True)
class Verdict:
    output: Output
    faults: int  # 0 if no other take is needed
    lets_out: bool = False  # it holds what must stay out, so none of it may be shown


def certain_length(take: Take) -> int:
    """How much of an unfinished take can be shown, since no check will take it back."""
    plan, facts = take.plan, take.plan.brief.facts
    if plan.held:
        return 0
    # A fact counts only once it has ended: "$40" may go on to be "$400", and "forty" to be "forty thousand".
    if facts and not take.shown:
        plain = take.plain()
        if missing_facts(facts, "".join(plain.rsplit(None, 2)[:-2])) or missing_facts(facts, plain):
            return 0
    ending = _UNSURE.search(take.text[take.shown :])
    return take.shown + ending.start() if ending and _may_be_signed(plan) else len(take.text)


def check(take: Take) -> Verdict:
    plan, brief = take.plan, take.plan.brief
    end, ending = _signed(take)
    sentences = list(pairwise([0, *sentence_starts(take.text[:end]), end]))
    claims = Claims({}, [], [])
    if brief.closed and not plan.plain:
        claims = compare([take.plain(*span) for span in sentences], brief, plan.request.reply_to or "")
    cuts = [take.span_of(sentences[at][0], cut) for at, cut in claims.cuts.items()]
    if plan.held and not plan.request.draft:
        cuts += [span for span in sentences if plan.never.occur_in(take.text[slice(*span)])]
    kept = _kept(take.text[:end], cuts)
    text = "".join(take.text[a:b] for a, b in kept) + ending
    plain = "".join(take.plain(a, b) for a, b in kept) + ending

    read, written = take.trace.steps[-1][0].usage or (len(take.job.prompt_tokens), len(take.trace.steps))
    output = Output(
        text=text,
        finish_reason=take.finish or "stop",
        prompt_tokens=read,
        completion_tokens=written,
        seed=plan.request.sampling.seed,
        strength=plan.strength,
        missing=_lacks(plain, brief, claims),
        added=_added(plain, plan) or [take.plain(*sentences[at]).strip() for at in claims.added],
        brief=brief,
        plain_text=plain,
        trace=take.trace.edited(kept, ending),
    )
    if draft := plan.request.draft:
        faults = draft.faults(plain)
    else:
        emptied = bool(cuts or take.echoed) and not text.strip()
        faults = len(output.missing) + len(output.added) * brief.closed + emptied
        faults += bool(plan.most_tokens) and take.finish == "length"
    return Verdict(output, faults, plan.secret.occur_in(text) or plan.secret.occur_in(plain))


def _lacks(text: str, brief: Brief, claims: Claims) -> list[str]:
    if brief.kind is None and "```" in text:  # it was a request for code, and its names were no facts
        return []
    lost = missing_facts(brief.facts, text)
    return [*lost, *(point for point in claims.unsaid if not any(fact in point for fact in lost))]


def _added(text: str, plan: Plan) -> list[str]:
    """Its names, numbers, dates and placeholders that nobody gave, unless it may invent."""
    brief = plan.brief
    if not (brief.closed or brief.kind == MESSAGE or (brief.kind is None and brief.facts)):
        return []
    given, english = f"{brief.given}\n{plan.sign_off}", language_of(text) == "en"
    facts = stated_facts(PLACEHOLDER.sub("…", text))
    # In other languages a capital may mark any noun.
    facts = [each for each in facts if english or not each[0].isalpha()]
    return [each for each in PLACEHOLDER.findall(text) if each not in given] + missing_facts(facts, given)


def _may_be_signed(plan: Plan) -> bool:
    return plan.brief.kind not in (STORY, DATA) and bool(plan.request.chat) and plan.request.takes_brief


def _signed(take: Take) -> tuple[int, str]:
    """Where the take's own text ends, less any name that it made up, and the sign-off that follows."""
    plan, whole = take.plan, len(take.text)
    if not _may_be_signed(plan) or take.finish != "stop":
        return whole, ""
    letter, kind = parts_of_letter(take.text), plan.brief.kind
    laid_out = (
        letter.closing or (letter.signature and letter.greeting) or PLACEHOLDER.search(letter.signature)
    )
    if not (kind in (MESSAGE, POST) or laid_out or (kind is None and letter.greeting)):
        return whole, ""
    sign_off = "" if kind == POST else plan.sign_off
    if letter.signature and not sign_off and plan.is_signer(letter.signature):
        return whole, ""
    # A sign-off of several words brings its own closing.
    closed = letter.closing and not re.search(r"[,\n]", sign_off)
    end = max(letter.closing_end if closed else letter.body_end, take.shown)
    return end, sign_off and ("\n" if closed else "\n\n") + sign_off


def _kept(text: str, cuts: list[Span]) -> list[Span]:
    """The rest of the text. A paragraph's break outlives its last sentence; no space is left at the end."""
    spans = []
    for start, end in merged(cuts):
        space = len(text[start:end]) - len(text[start:end].rstrip())
        inside = start and "\n" in text[end - space : end] and text[start - 1] != "\n"
        before = len(text[:start].rstrip())
        spans.append((before, end) if end == len(text) else (before, end - space) if inside else (start, end))
    parts = list(split_at(text, merged(spans)))
    edges = pairwise(accumulate((len(part) for part, _ in parts), initial=0))
    return [edge for edge, (_, cut) in zip(edges, parts, strict=True) if not cut]
