"""Cut a mail's body down to what its sender wrote: no quotations or forwards."""

import re
from itertools import dropwhile

from penname.text.sentences import ends_sentence

WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|kirjoitti|napisał\w*|pisze"
    r"|napsal|írta|a scris|yazdı|написал\w*|пишет|έγραψε)\b|写道|寫道|작성|書きました",
    re.IGNORECASE,
)
ON = re.compile(r"[-\s]*(?:On|Am|Le|El|Il|Op|Em|Den|På|Dne|Dnia|W dniu|In data) ")
ADDRESS = re.compile(r"[\w.]@[\w-]+\.\w")
CLOCK = re.compile(r"\d[:.h]\d\d\b")
YEAR = re.compile(r"(?<!\d)(?:199\d|20\d\d)(?!\d)|\d[/.]\d\d?[/.]\d\d\b")
DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
SEPARATOR = re.compile(
    r"-{2,} ?(?:(?:origin|forward|urspr|weitergel|oprindel|opprinnel|oorspronk|doorgest|alkuper|исходн"
    r"|пересыл)\w* (?:message|e?-?mail|nachricht|besked|melding|meddel|bericht|viesti|сообщение|by )"
    r"|(?:message|mensa[jg]em?|messaggio|wiadomość) (?:d['’]origine|or[iy]gin|transf|reenv|inoltr|encamin))"
    r"|begin forwarded message:|-----BEGIN PGP SIGNATURE",
    re.IGNORECASE,
)
FROM_FIELD = re.compile(
    r"\*?(?:From|Von|De|Van|Da|Od|Fra|Från|Lähettäjä|Feladó|Kimden|De la|Expéditeur|Dari|Từ|От|Від|Από|من|מאת"
    r"|发件人|寄件者|差出人|送信者|보낸 ?사람)\s?[:：]"
)
FIELD = re.compile(r"\*?[^\W\d]+(?: [^\W\d]+){0,2}\s?[:：]")
HEAD = re.compile(rf"-{{2}}|{FIELD.pattern}|.*(?:{WROTE.pattern}).*:$")
SENT = re.compile(rf"{ADDRESS.pattern}|^\*?(?:Sent|Subject):")
INLINE_LINK = re.compile(r" ?<(?:https?://|mailto:)[^<>\s]{1,2000}>|\[(?:cid|image):[^\[\]\n]{1,200}\]")
LONGEST_ATTRIBUTION = 300  # characters


def split_reply(body: str) -> tuple[str, str]:
    """The sender's own words, and the earlier mail."""
    lines = [line.rstrip() if line != "-- " else line for line in body.split("\n")]
    kept, earlier = [], []
    index = 0
    while index < len(lines):
        ahead = lines[index : index + 8]
        length = _attribution(ahead)
        marked = next((_is_quoted(line) for line in ahead[length:] if line), False)
        if (length and not marked) or SEPARATOR.match(ahead[0].strip()) or _is_header(ahead):
            break
        if length or _is_quoted(ahead[0]) or (index and _spills_over(lines[index - 1 : index + 2])):
            earlier += ahead[: length or 1]
            kept.append("")
        else:
            kept.append(INLINE_LINK.sub("", ahead[0]))
        index += length or 1
    return "\n".join(kept), "\n".join(earlier + lines[index:])


def quoted_words(earlier: str) -> str:
    """The words of the latest of the earlier mails, without its marks and heads."""
    lines = re.sub(r"(?m)^ *[>|] ?", "", earlier).strip().split("\n")
    body = dropwhile(lambda line: not line or HEAD.match(line), lines[_attribution(lines[:8]) :])
    return split_reply("\n".join(body))[0]


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith((">", "|"))


def _spills_over(lines: list[str]) -> bool:
    """Whether the middle line is the end of a quoted one, which a program wrapped without marking it."""
    if len(lines) < 3 or not (_is_quoted(lines[0]) and _is_quoted(lines[2]) and lines[1][:1].islower()):
        return False
    return len(lines[0]) > 60 and (lines[2] == ">" or not ends_sentence(lines[0]))


def _is_header(lines: list[str]) -> bool:
    """Outlook's block of From, Sent, To and Subject. A journey "From: Hull, To: Leeds" has less to show."""
    if FIELD.match(lines[0].strip()) and YEAR.search(lines[0]) and not FROM_FIELD.match(lines[0].strip()):
        lines = lines[1:] or lines  # some programs put the date first
    if not FROM_FIELD.match(lines[0].strip()):
        return False
    fields = [line for line in lines if FIELD.match(line.strip())]
    timed = len(fields) > 3 and any(map(CLOCK.search, fields))
    return timed or (len(fields) > 1 and any(map(SENT.search, fields)))


def _attribution(lines: list[str]) -> int:
    """How many lines "On Monday, Ann wrote:" takes up here, if it starts here."""
    first = lines[0]
    if not first or _is_quoted(first):
        return 0
    for length in (1, 2, 3):
        text = " ".join(lines[:length])
        if len(text) > LONGEST_ATTRIBUTION or not all(lines[:length]):
            return 0
        ending = text.rstrip("- ")
        if ending.endswith((":", "：")) or WROTE.fullmatch(ending.rpartition(" ")[2]):
            quoted = next((_is_quoted(line) for line in lines[length:] if line), False)
            opens = length == 1 or (bool(ON.match(first) or YEAR.search(first)) and first[-1] not in ".!?")
            return length if opens and _is_attribution(ending, quoted) else 0
    return 0


def _is_attribution(text: str, quoted: bool) -> bool:
    """People write "In 1974 my aunt wrote:" too. A program adds an address, a time or a whole date."""
    address, clock, year = (bool(sign.search(text)) for sign in (ADDRESS, CLOCK, YEAR))
    if WROTE.search(text):
        return quoted or address or (year and (clock or bool(ON.match(text) and DAY.search(text))))
    return address and (quoted or year or clock) and text.rstrip(":： ").endswith((">", ")", "]"))
