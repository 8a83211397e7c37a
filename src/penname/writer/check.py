"""The one check: compare a take with its brief both ways, and cut what the text is better without."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from penname.text.facts import missing_facts, stated_facts
from penname.text.language import is_english
from penname.text.letters import PLACEHOLDER, SHORT_LINE, parts_of_letter
from penname.text.sentences import sentence_starts
from penname.text.spans import Span, merged, split_at
from penname.writer.brief import DATA, MESSAGE, POST, STORY, Brief
from penname.writer.claims import made_up, unsaid_points
from penname.writer.output import Output
from penname.writer.plan import Plan
from penname.writer.take import Take

_SIGNATURE_LINES = 3  # so many short lines at the end of a text may turn out to be a closing and a name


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
    ending = re.search(rf"(?:\n\s*.{{0,{SHORT_LINE}}}){{1,{_SIGNATURE_LINES}}}\s*\Z", take.text[take.shown :])
    return take.shown + ending.start() if ending and _may_be_signed(plan) else len(take.text)


def check(take: Take) -> Verdict:
    plan, brief = take.plan, take.plan.brief
    end, ending = _signed(take)
    english = bool(brief.closed or brief.facts or brief.kind == MESSAGE) and is_english(take.plain())
    starts = [0, *sentence_starts(take.text[:end]), end]
    sentences = {span: take.plain(*span) for span in pairwise(starts)}
    added = {span: found for span, text in sentences.items() if (found := _added(text, plan, english))}
    if brief.closed and english:
        claims = zip(sentences.items(), made_up(list(sentences.values()), brief), strict=True)
        added = {span: [text.strip()] for (span, text), is_new in claims if is_new} | added

    # A sentence that says what nobody gave goes, unless a fact or a point would go with it.
    cuts: list[Span] = []
    lacked = _lacks(take.plain(0, end), brief, english)
    for span in reversed(sentences):
        without = "".join(text for each, text in sentences.items() if each not in (*cuts, span))
        unwanted = not plan.request.draft and plan.never.occur_in(take.text[slice(*span)])
        spare = brief.closed and span in added and _lacks(without, brief, english) == lacked
        cuts += [span] if span[0] >= take.shown and (unwanted or (spare and without.strip())) else []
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
        missing=_lacks(plain, brief, english),
        added=list(dict.fromkeys(each for span in added if span not in cuts for each in added[span])),
        brief=brief,
        plain_text=plain,
        trace=take.trace.edited(kept, ending),
    )
    if draft := plan.request.draft:
        faults = draft.faults(plain)
    else:
        emptied = bool(cuts or take.echoed) and not text.strip()
        faults = len(output.missing) + len(output.added) * brief.closed + emptied
    return Verdict(output, faults, plan.secret.occur_in(text) or plan.secret.occur_in(plain))


def _lacks(text: str, brief: Brief, english: bool) -> list[str]:
    if brief.kind is None and "```" in text:  # it was a request for code, and its names were no facts
        return []
    lost = missing_facts(brief.facts, text)
    unsaid = unsaid_points(brief, text) if brief.closed and english else []
    return [*lost, *(point for point in unsaid if not any(fact in point for fact in lost))]


def _added(sentence: str, plan: Plan, english: bool) -> list[str]:
    """Its names, numbers, dates and placeholders that nobody gave."""
    brief = plan.brief
    if not (brief.closed or brief.kind == MESSAGE or (brief.kind is None and brief.facts)):
        return []
    given = f"{brief.given}\n{plan.sign_off}"
    found = [each for each in PLACEHOLDER.findall(sentence) if each not in given]
    facts = stated_facts(PLACEHOLDER.sub("…", sentence))
    # In other languages a capital may mark any noun.
    return found + missing_facts([each for each in facts if english or not each[0].isalpha()], given)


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
