"""Make each request's brief: read its turns in order, and believe only what they bear out."""

import logging
import re
from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from penname.engines.base import Engine
from penname.errors import KeepOutError
from penname.text.barring import Barred, telling_words
from penname.text.facts import missing_facts, stated_facts
from penname.text.letters import is_greeting
from penname.text.words import bare_words
from penname.writer.brief import ANSWER, DATA, MESSAGE, POST, Brief, given_strings, opening_facts
from penname.writer.points import IN_ANSWER, is_borne_out, spoken
from penname.writer.reader import (
    CODE,
    FOLLOW_UP,
    GLANCE,
    HUSH,
    ORDERS,
    REQUEST,
    Notes,
    Question,
    Reader,
    parsed,
)
from penname.writer.request import Request

_UNREAD_TURNS = 3  # of a chat that is new to the reader, all the turns before so many are read as one
_LEAN_IN_DOUBT = -0.2  # of the second look's lean: where the first was unsure, the second must be sure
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
    answers: dict[int, Any] = dict.fromkeys(open_chats)
    while answers:
        questions = {}
        for index, answer in answers.items():
            try:
                questions[index] = open_chats[index].send(answer)
            except StopIteration as done:
                briefs[index] = done.value
        answers = dict(zip(questions, (yield from reader.read([*questions.values()], engine)), strict=True))
    styled = [index for index, each in enumerate(requests) if wanted[index] and each.style]
    for index in compress(styled, (yield from reader.forms([requests[at].chat for at in styled], engine))):
        briefs[index] = replace(briefs[index], kind=DATA, facts=[])
    return [briefs[index] for index in open_chats]


def _brief(request: Request, reader: Reader, reads: bool) -> Generator[Question, str, Brief]:
    """Yields each question that it has for the model, and is sent the answer."""
    said = {role: [m["content"] for m in request.chat if m["role"] == role] for role in ("system", "user")}
    turns, standing = said["user"], {item: telling_words(item) for item in request.keep_out}
    notes, asked = None, dict[str, list[str]]()
    if reads and (orders := "\n".join(said["system"])):
        if not (read := parsed((yield Question(ORDERS, orders)))):
            log.warning("The model could not read the system message. Name any secret in it with keep_out.")
        standing |= _secrets(read, orders)
    at = 0
    while reads and at < len(turns):
        turn, at = turns[at], at + 1
        if at < len(turns) - _UNREAD_TURNS and not reader.knows(_question(notes, turn, request)):
            turn, at = "\n".join(turns[at - 1 : -_UNREAD_TURNS]), len(turns) - _UNREAD_TURNS
        sources = "\n".join([request.reply_to or "", *turns[:at]])
        changed = notes and _changed(notes, turn, parsed((yield _question(notes, turn, request))), sources)
        notes = changed or (yield from _sorted(turn, request))
        asked = {item: words for item, words in asked.items() if not _is_lifted(words, turn, notes)}
        hidden = _secrets(notes, turn)
        if notes and not changed and notes.kind in (MESSAGE, POST):
            earlier = standing | asked
            worded = yield from spoken(notes, turn, request.reply_to, Barred(_words(earlier | hidden)))
            if notes.doubtful and not worded.say:  # nobody asks for a message that says nothing
                hidden = {}
                worded = yield from spoken(_all_told(notes), turn, request.reply_to, Barred(_words(earlier)))
            notes = worded
        asked |= hidden
    if request.style and notes and notes.kind == ANSWER and (yield Question(CODE, turns[-1])) == CODE:
        notes = notes._replace(kind=DATA)
    if reads and turns and not notes:
        log.warning("The model could not read this request into a brief, so it answers it as it stands.")
    elif notes and notes.hide and not notes.say and notes.kind in (MESSAGE, POST):
        raise KeepOutError(
            "No text is given, since all of this request was read as something to keep out. Put what is to "
            "be said in a sentence of its own, or pass --no-brief."
        )
    secrets, last = standing | asked, turns[-1] if turns else ""
    given, barred = "\n".join([*said["system"], request.reply_to or "", last]), _words(secrets)
    brief = Brief(keep_out=list(secrets), barred=barred, given=given, withheld=Barred(barred).occur_in(last))
    if not (turns and request.takes_brief) or request.chat[-1]["role"] == "assistant":
        return brief
    return _read(brief, notes, turns) if notes else _unread(brief, last, answers=bool(request.reply_to))


def _sorted(turn: str, request: Request) -> Generator[Question, str, Notes | None]:
    """A turn's parts, with a second look at those that were marked secret, and at a request for data."""
    notes = _parts_of(turn, parsed((yield _question(None, turn, request))))
    if notes and notes.kind == DATA and _opens_a_letter((yield Question(GLANCE, turn)), turn):
        notes = notes._replace(kind=MESSAGE)
    if notes and notes.hide:
        lean = _LEAN_IN_DOUBT if notes.doubtful else 1
        if (yield Question(HUSH, "; ".join(notes.hide), lean)) == "plain":
            return _all_told(notes)
    return notes


def _opens_a_letter(answer: str, turn: str) -> bool:
    """With a greeting of its own, which may follow a subject line."""
    opening = answer.strip().split("\n\n")[:-1][:2]
    return any(each.endswith(",") and is_greeting(each) and each not in turn for each in opening)


def _all_told(notes: Notes) -> Notes:
    return notes._replace(say=notes.say + notes.hide, hide=[])


def _changed(notes: Notes, turn: str, read: Notes | None, sources: str) -> Notes | None:
    """The notes after a follow-up. If the model made up a fact, they stand, and the turn is about manner."""
    if read and not all(is_borne_out(each, sources) for each in read.say if each not in notes.say):
        return notes._replace(hide=read.hide, how=[*notes.how, turn])
    return read and read._replace(spoken=notes.spoken)


def _question(last: Notes | None, turn: str, request: Request) -> Question:
    """Of `keep_out`, the model is told only what it can see anyway."""
    seen = [item for item in request.keep_out if Barred(telling_words(item)).occur_in(turn)]
    turn += f"\nDon't mention: {'; '.join(seen)}." * bool(seen)
    if last:
        return Question(FOLLOW_UP, f"{last}\nNow: {turn}")
    return Question(REQUEST, IN_ANSWER * bool(request.reply_to) + turn)


def _parts_of(turn: str, notes: Notes | None) -> Notes | None:
    """The model was only to repeat the turn, but may have gone on to answer it."""
    own = set(bare_words(IN_ANSWER + turn))

    def repeated(parts: list[str]) -> list[str]:
        kept = [each for each in parts if 2 * len(set(bare_words(each)) - own) < len(bare_words(each))]
        return [each.removeprefix(IN_ANSWER) for each in kept]

    return notes and notes._replace(say=repeated(notes.say), how=repeated(notes.how))


def _words(secrets: dict[str, list[str]]) -> list[str]:
    return list(dict.fromkeys(word for words in secrets.values() for word in words))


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


def _read(brief: Brief, notes: Notes, turns: list[str]) -> Brief:
    secret, sources = Barred(brief.barred), "\n".join([brief.given, *turns])
    borne = [each for each in notes.say if is_borne_out(each, sources)]
    points = [point for each in borne if (point := secret.cut_from(each))]
    points = points or [secret.cut_from(each, least=True) for each in borne]
    to = notes.to if is_borne_out(notes.to, sources) and not secret.occur_in(notes.to) else ""
    noted = "; ".join([to, *points])
    stated = [] if notes.kind == DATA else [fact for turn in turns[::-1] for fact in stated_facts(turn)]
    facts = [fact for fact in dict.fromkeys(stated) if not missing_facts([fact], noted)]
    return replace(
        brief,
        kind=notes.kind,
        to=to,
        points=points,
        spoken=notes.spoken and points == notes.say,
        manner=secret.cut_from(", ".join(notes.how)),
        facts=[fact for fact in facts if not secret.occur_in(fact)],
        exact=given_strings(turns[-1], dictated=notes.kind == DATA),
        given=f"{brief.given}\n{noted}",
    )


def _unread(brief: Brief, asked: str, *, answers: bool) -> Brief:
    facts = [fact for fact in opening_facts(asked) if not Barred(brief.barred).occur_in(fact)]
    exact = given_strings(asked, dictated=True)
    return replace(brief, kind=MESSAGE if answers else None, facts=facts, exact=exact)
