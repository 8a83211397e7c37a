"""Find who speaks in a chat log, a transcript or a play, by the short heads that recur before the turns."""

import re
from calendar import day_name, month_name
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from penname.corpus.cleaning.chat_markup import NOTICE, chat_text
from penname.corpus.document import Drop, Message, Part, cut

# A stamp is a run of numbers with little between them, in whatever way a country writes dates and times.
NUMBER = r"(?<![A-Za-z_]{2})\d{1,4}+"
NUMBERS = rf"{NUMBER}(?:(?:(?! [-–] |: )[^\d\n\t<>\[\]()+]){{1,14}}+{NUMBER}){{1,8}}(?![:.]\d)"
ZONE = r"(?:[^\d\n:\[\]<>]{1,20}?(?= [-–] )|[^\S\n]?[AaPp]\.?\s?[Mm]\b\.?|Z|\+\d\d:?\d\d)?+"  # or "p.m."
WHEN = (
    r"(?P<when>(?=.{0,45}?\d(?:[-/:.]| ?[h時时시] ?)\d)"
    rf"(?:[\[(][^\])\n]{{3,50}}[\])]|(?:[^\W\d]{{1,10}}+[.,]? ?){{0,2}}?{NUMBERS}{ZONE}))"
)
NAME = r"[<\[]?[~@\u200e\u202f ]*+(?P<who>[^\s*:\"“<>\[\]-][^\n\t:：\"“”<>\[\]]{0,59}?)\u200e?"
THEN = r" ?(?:[:>\]]:?[ \t]|：)"
APART = r"(?:[,\]]? (?=[\[(])|(?<!,)[ \t—–-]{1,4}|\n)"
MARGIN = r"(?m)^[ \t\u200e\u200f]*+"
STAMP = re.compile(MARGIN + WHEN)
# The time and a name before the message; the name first; the time and a name above the message.
LOGS = [
    re.compile(rf"{MARGIN}{WHEN}[\s,:|–—-]{{1,5}}{NAME}(?:{THEN}|\t|:$)"),  # [9:10] <ann> ...
    re.compile(rf"{MARGIN}(?!\d){NAME}{APART}{WHEN}(?:: |(?<=\]) |:? *$)"),
    re.compile(rf"{MARGIN}{WHEN}(?:(?: \(.*\))? *\n|[ \t,|–—-]{{1,5}}(?!\d)){NAME}(?<![.,!?]) *$"),
]
SCRIPTS = [
    re.compile(rf"(?m)(?<!.\n)^ *+(?=.{{1,32}}$)(?=[A-ZÀ-Þ .'’-]{{2,}}$|.*:$){NAME}[:.]?$"),  # a line alone
    re.compile(MARGIN + NAME + THEN),
    re.compile(rf"{MARGIN}(?P<who>(?:(?:MRS?|MS|DR|ST)\. )?[A-ZÀ-Þ][A-ZÀ-Þ '’-]{{1,30}})\. "),
]
DIRECTION = re.compile(r"\s*(?:[\[(]|(?i:enter|exit|exeunt|act|scene)\b)")
SPEAKER = re.compile(r"(?=[^\W\d]|[@+~(<])\S+(?: \S+){0,3}|\d{7,}")
DATE = re.compile("|".join(rf"(?:{name}|{name[:3]})\b" for name in (*day_name, *month_name[1:])), re.I)
LARGEST_MEETING = 20  # labelled speakers. More than this are a playwright's characters, and not authors
PROBE = 100_000  # characters


def find_log(text: str, drop: Drop) -> list[Part]:
    """The messages of a chat whose heads give the time, or none."""
    turns = _turns(text, LOGS)
    drop("\n".join(turn.text for turn in turns if turn.author is None), "a system message")
    own = (t._replace(text=cut(NOTICE, t.text.strip(), "a system message", drop)) for t in turns)
    return conversation([t._replace(text=chat_text(t.text, drop)) for t in own if t.author is not None])


def find_script(text: str) -> list[Part]:
    """The speeches of a play, a transcript or a pasted chat, or else the text. Directions are nobody's."""
    turns = _turns(text, SCRIPTS)
    cast = {turn.author for turn in turns if turn.author}
    if len(cast) <= LARGEST_MEETING and not all(map(str.isupper, cast)):  # capitals are a play's
        turns = conversation(turns)
    return [
        turn._replace(text=block, author="" if index and DIRECTION.match(block) else turn.author, speaks=True)
        for turn in turns
        for index, block in enumerate(re.split(r"\n\s*\n", turn.text))
    ] or [Part(text)]


def conversation(turns: list[Part]) -> list[Part]:
    """A chat's messages, each of which answers the one before if that is another's."""
    messages = []
    for last, turn in pairwise([Part(""), *turns]):
        answers = last.author and (last.alias or last.author) != (turn.alias or turn.author)
        messages.append(turn._replace(message=Message(last.text if answers else "")))
    return messages


def are_speakers(labels: Collection[str]) -> bool:
    """Speakers are a few short names that recur. Dates and plain numbers recur too."""
    names = set(labels)
    named = any(SPEAKER.fullmatch(name) and not DATE.match(name) for name in names)
    return named and len(labels) >= max(2 * len(names), 4 if len(names) > 1 else 6)


def _turns(text: str, layouts: list[re.Pattern[str]]) -> list[Part]:
    text = text.replace("\u00a0", " ")
    layout = next((layout for layout in layouts if _fits(layout, text[:PROBE])), None)
    if layout is None:
        return []
    heads = _heads(layout, text)
    ends = [head.start() for head in heads] + [len(text)]
    names = [" ".join(head["who"].split()) if head.re is layout else None for head in heads]
    texts = [text[head.end() : end].strip("\n") for head, end in zip(heads, ends[1:], strict=True)]
    return [Part(text[: ends[0]], ""), *map(Part, texts, names)]


def _heads(layout: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """In a log, a stamp with no name opens a program's notice. A lesser stamp is part of a message."""
    heads = list(layout.finditer(text))
    if layout is SCRIPTS[1]:  # a wrapped line may have a colon after its first words
        uses = Counter(head["who"] for head in heads)
        return [head for head in heads if uses[head["who"]] > 1 or not re.search(" [a-z]", head["who"])]
    if not (heads and layout.pattern.startswith(STAMP.pattern)):
        return heads
    usual = Counter(map(_size, heads[:100])).most_common(1)[0][0]
    starts = {head.start(): head for head in STAMP.finditer(text) if _size(head) >= usual}
    starts |= {head.start(): head for head in heads if _size(head) >= usual - 1}
    return [starts[start] for start in sorted(starts)]


def _size(head: re.Match[str]) -> int:
    return len(re.findall(r"\d+", head["when"]))


def _fits(layout: re.Pattern[str], text: str) -> bool:
    """Whether its heads name speakers, and open most of the text's paragraphs."""
    heads = _heads(layout, text)
    named = [head for head in heads if head.re is layout]
    if len(named) < max(1, len(heads) / 3):
        return False
    opens = len(text[: heads[0].start()].strip().splitlines()) < 4
    # Even one message shows a chat, by a full stamp. A diary's may have a title below it, but no seconds.
    first = named[0][0]
    exact = (layout is LOGS[0] and "\n" not in first) or (layout is LOGS[2] and first.count(":") > 1)
    if opens and exact and _size(named[0]) > 4:
        return True
    blocks = {gap.end() for gap in re.finditer(r"\A\n*|\n\s*\n(?=.)", text)}
    others = len(blocks - {head.start() for head in heads}) if len(blocks) > 2 else text.count("\n") / 4
    return len(heads) * (2 if opens else 1) > others and are_speakers([head["who"] for head in named])
