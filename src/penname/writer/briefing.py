"""Make each request's brief: read its turns in order, and believe only what they bear out."""

import logging
import re
from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import compress

from penname.engines.base import Engine
from penname.text.barring import Barred, telling_words
from penname.text.copying import Copies
from penname.text.facts import missing_facts, stated_facts
from penname.text.names import name_spans
from penname.text.words import bare_words
from penname.writer.brief import DATA, MESSAGE, POST, Brief, given_strings, opening_facts
from penname.writer.reader import ORDERS, Notes, Reader
from penname.writer.request import Request

_UNREAD_TURNS = 3  # of a chat that is new to the reader, all the turns before so many are read as one
_COPIED = 0.8  # the share of a point's words, in a row
_CARRIED = 2  # words
_THIRD_PERSON = re.compile(r"(?i)\b(?:s?he|him|his|her)\b")
_CLAUSE = re.compile(r"[.,;:!?]\s|[()\n]")

log = logging.getLogger("penname")


def briefs_for(
    requests: Sequence[Request], reader: Reader, engine: Engine
) -> Generator[None, None, list[Brief]]:
    """Pauses at every step of the model. The requests' turns are read side by side, in batches."""
    wanted = [each.brief and bool(each.chat) and each.takes_brief for each in requests]
    able = any(wanted) and (yield from reader.is_able(engine))
    briefs: dict[int, Brief] = {}
    open_chats = {index: _brief(each, reader, able and wanted[index]) for index, each in enumerate(requests)}
    notes: dict[int, Notes | None] = dict.fromkeys(open_chats)
    while notes:
        texts = {}
        for index, read in notes.items():
            try:
                texts[index] = open_chats[index].send(read)
            except StopIteration as done:
                briefs[index] = done.value
        notes = dict(zip(texts, (yield from reader.read(list(texts.values()), engine)), strict=True))
    styled = [index for index, each in enumerate(requests) if wanted[index] and each.style]
    for index in compress(styled, (yield from reader.forms([requests[at].chat for at in styled], engine))):
        briefs[index] = replace(briefs[index], kind=DATA, facts=[])
    return [briefs[index] for index in open_chats]


def _brief(request: Request, reader: Reader, reads: bool) -> Generator[str, Notes | None, Brief]:
    """Yields each text that it needs read, and is sent the notes on it."""
    said = {role: [m["content"] for m in request.chat if m["role"] == role] for role in ("system", "user")}
    turns, standing = said["user"], {item: telling_words(item) for item in request.keep_out}
    notes, asked = None, dict[str, list[str]]()
    if reads and (orders := "\n".join(said["system"])):
        if not (read := (yield ORDERS + orders)):
            log.warning("The model could not read the system message. Name any secret in it with keep_out.")
        standing |= _secrets(read, orders)
    at = 0
    while reads and at < len(turns):
        turn, at = turns[at], at + 1
        if at < len(turns) - _UNREAD_TURNS and not reader.knows(_follow_up(notes, turn)):
            turn, at = "\n".join(turns[at - 1 : -_UNREAD_TURNS]), len(turns) - _UNREAD_TURNS
        text, earlier = _with_extras(turn, request) if at == len(turns) else turn, notes
        notes = yield _follow_up(earlier, text)
        if earlier and notes and _starts_afresh(earlier, notes, turn):
            notes = yield text
        asked = {item: words for item, words in asked.items() if not _is_lifted(words, turn, notes)}
        asked |= _secrets(notes, turn)
    if reads and turns and not notes:
        log.warning("The model could not read this request into a brief, so it answers it as it stands.")
    secrets, last = standing | asked, turns[-1] if turns else ""
    barred = list(dict.fromkeys(word for words in secrets.values() for word in words))
    given = "\n".join([*said["system"], request.reply_to or "", last])
    brief = Brief(keep_out=list(secrets), barred=barred, given=given, withheld=Barred(barred).occur_in(last))
    if not (turns and request.takes_brief) or request.chat[-1]["role"] == "assistant":
        return brief
    if not notes:
        return _unread(brief, last, answers=bool(request.reply_to))
    return _read(brief, (yield from _addressed(_own_points(notes, request.reply_to, last), request)), turns)


def _follow_up(last: Notes | None, turn: str) -> str:
    return f"Last brief: {last}\nNow: {turn}" if last else turn


def _starts_afresh(earlier: Notes, notes: Notes, turn: str) -> bool:
    """Whether a turn that was read as a change to a message keeps nothing of it, and so is a new request."""
    old, new = (set(bare_words(" ".join(each.say))) for each in (earlier, notes))
    carried = (old & new) - set(bare_words(turn))
    return notes.kind in (MESSAGE, POST) and len(carried) < min(_CARRIED, len(old))


def _with_extras(turn: str, request: Request) -> str:
    """Of `keep_out`, the model is told only what it can see anyway."""
    seen = [item for item in request.keep_out if Barred(telling_words(item)).occur_in(turn)]
    label = "My answer: " * bool(request.reply_to)
    return f"{_theirs(request)}{label}{turn}" + (f"\nDon't mention: {'; '.join(seen)}." if seen else "")


def _theirs(request: Request) -> str:
    return f'Their message: "{request.reply_to}"\n' if request.reply_to else ""


def _secrets(notes: Notes | None, turn: str) -> dict[str, list[str]]:
    """What the user's own turn asks to keep out, each with the words that would give it away."""
    if notes is None:
        return {}
    secrets, wanted = {}, "; ".join([notes.to, *notes.say])
    clauses = _CLAUSE.split(turn)
    for item in notes.hide:
        words = [word for word in telling_words(item) if Barred([word]).occur_in(turn)]
        # In "Carla was fired", her name may be needed for a point that another clause makes.
        own = [word for word in words if not Barred([word]).occur_in(wanted)]
        told = [each for each in clauses if not Barred(own).occur_in(each)] if own else [notes.to]
        barred = [word for word in words if word in own or not Barred([word]).occur_in(" ".join(told))]
        # The notes may name only one of the things that a clause keeps out.
        beside = [fact for each in clauses if own and each not in told for fact in stated_facts(each)]
        if barred:
            secrets[item] = barred + [
                word for fact in missing_facts(beside, wanted) for word in telling_words(fact)
            ]
    return secrets


def _is_lifted(words: list[str], turn: str, notes: Notes | None) -> bool:
    """Whether the user now names an earlier secret, as something to say."""
    secret = Barred(words)
    if notes is None or secret.occur_in("; ".join(notes.hide)):
        return False
    return secret.occur_in(turn) and secret.occur_in("; ".join(notes.say))


def _own_points(notes: Notes, theirs: str | None, turn: str) -> Notes:
    """Less those that only repeat their message, which would have the user say it."""
    copies = [Copies([text]) for text in (theirs or "", turn)]

    def is_theirs(point: str) -> bool:
        in_theirs, in_turn = (each.longest(point) for each in copies)
        return in_theirs >= max(_COPIED * len(bare_words(point)), in_turn + 1)

    return notes._replace(say=[each for each in notes.say if not is_theirs(each)])


def _addressed(notes: Notes, request: Request) -> Generator[str, Notes | None, Notes]:
    """A point may still speak of its reader as "he" or "she". If so, read alone, it says "you"."""
    points: list[str] = []
    for point in notes.say:
        before, *after = _THIRD_PERSON.split(point)
        named = name_spans("; ".join(["so", *points, before]))  # someone else, whom the pronoun may mean
        doubtful = notes.to and after and not named
        again = (yield f"{_theirs(request)}Tell {notes.to} that {point}.") if doubtful else None
        points += again.say if again and again.say and not again.hide else [point]
    return notes._replace(say=points)


def _read(brief: Brief, notes: Notes, turns: list[str]) -> Brief:
    secret, sources = Barred(brief.barred), "\n".join([brief.given, *turns])
    points = [secret.cut_from(each) for each in notes.say if not missing_facts(stated_facts(each), sources)]
    points = [each for each in points if each] or [secret.cut_from(each, least=True) for each in notes.say]
    to = "" if secret.occur_in(notes.to) or missing_facts(stated_facts(notes.to), sources) else notes.to
    noted = "; ".join([to, *points])
    stated = [] if notes.kind == DATA else [fact for turn in turns[::-1] for fact in stated_facts(turn)]
    facts = [fact for fact in dict.fromkeys(stated) if not missing_facts([fact], noted)]
    return replace(
        brief,
        kind=notes.kind,
        to=to,
        points=points,
        manner=secret.cut_from(notes.how),
        facts=[fact for fact in facts if not secret.occur_in(fact)],
        exact=given_strings(turns[-1], dictated=notes.kind == DATA),
        given=f"{brief.given}\n{noted}",
    )


def _unread(brief: Brief, asked: str, *, answers: bool) -> Brief:
    facts = [fact for fact in opening_facts(asked) if not Barred(brief.barred).occur_in(fact)]
    exact = given_strings(asked, dictated=True)
    return replace(brief, kind=MESSAGE if answers else None, facts=facts, exact=exact)
