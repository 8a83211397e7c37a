"""The one check: compare a take with its brief both ways, and cut or replace what is at fault."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from penname.text.facts import missing_facts, stated_facts
from penname.text.language import language_of
from penname.text.letters import PLACEHOLDER, SHORT_LINE, parts_of_letter
from penname.text.sentences import sentence_starts
from penname.text.spans import Span, merged, split_at
from penname.writer.brief import DATA, MESSAGE, POST, STORY, Brief
from penname.writer.claims import points_for
from penname.writer.explanation import Part
from penname.writer.output import Output
from penname.writer.plan import Plan
from penname.writer.repair import Repair, repair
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
    mend = _repair_of([take.plain(*span) for span in sentences], plan)
    cuts = [take.span_of(sentences[at][0], cut) for at, cut in mend.cuts.items()]
    if plan.held and not plan.request.draft:
        cuts += [span for span in sentences if plan.never.occur_in(take.text[slice(*span)])]
    swaps = [(sentences[at], new) for at, new in mend.swaps.items()]
    parts = [*_swapped(take, _kept(take.text[:end], cuts), swaps), [(ending, ending)]]
    plain, text = ("".join(each) for each in zip(*_pieces(take, parts), strict=True))

    read, written = take.trace.steps[-1][0].usage or (len(take.job.prompt_tokens), len(take.trace.steps))
    output = Output(
        text=text,
        finish_reason=take.finish or "stop",
        prompt_tokens=read,
        completion_tokens=written,
        seed=plan.request.sampling.seed,
        strength=plan.strength,
        missing=_lacks(plain, brief, mend.unsaid),
        added=_added(plain, plan) or [take.plain(*sentences[at]).strip() for at in mend.added],
        brief=brief,
        plain_text=plain,
        trace=replace(take.trace, edited=parts),
    )
    if draft := plan.request.draft:
        faults = draft.faults(plain)
    else:
        emptied = bool(cuts or take.echoed) and not text.strip()
        faults = len(output.missing) + len(output.added) * brief.closed + emptied
        faults += bool(cuts or swaps) and plain.count("(") != plain.count(")")
        faults += bool(plan.most_tokens) and take.finish == "length"
    return Verdict(output, faults, plan.secret.occur_in(text) or plan.secret.occur_in(plain))


def _repair_of(sentences: list[str], plan: Plan) -> Repair:
    brief, text = plan.brief, "".join(sentences)
    points = brief.closed and not plan.plain and points_for(text, brief, plan.request.reply_to or "")
    swap = brief.spoken and not plan.never.occur_in(f"{text}\n{brief.said}")
    return repair(sentences, points, swap=swap) if points else Repair()


def _lacks(text: str, brief: Brief, unsaid: Sequence[str]) -> list[str]:
    if brief.kind is None and "```" in text:  # it was a request for code, and its names were no facts
        return []
    lost = missing_facts(brief.facts, text)
    return [*lost, *(point for point in unsaid if not any(fact in point for fact in lost))]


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
    closed = letter.closing and kind != POST and not re.search(r"[,\n]", sign_off)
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


def _swapped(take: Take, kept: list[Span], swaps: list[tuple[Span, str]]) -> Iterator[Part]:
    """The kept stretches, with other words in place of some sentences. The space after each stays."""
    for start, end in kept:
        for (first, last), new in (each for each in swaps if start <= each[0][0] < end):
            yield from ((start, first), take.respelled(new))
            start = first + len(take.text[first:last].rstrip())
        yield start, end


def _pieces(take: Take, parts: list[Part]) -> Iterator[tuple[str, str]]:
    for part in parts:
        yield from part if isinstance(part, list) else [(take.plain(*part), take.text[slice(*part)])]
