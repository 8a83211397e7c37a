"""Cut a mail's body down to what its sender wrote: no quotations, forwards or signature."""

import re

from penname.corpus.document import Drop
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
# What a mail program adds below the text.
FOOTER = re.compile(
    r"(?i:sent (?:from|with|via)|get|envoyé (?:de|depuis|à partir de)|gesendet (?:von|mit)|von"
    r"|enviado (?:desde|do)|inviato da|verzonden (?:vanaf|met)|verstuurd vanaf|sendt fra|skickat från)"
    r"(?: (?:my|mon|meinem|mi|meu|mijn|min))?(?: \w+){0,3}? "
    r"(?:(?i:i?phone|ipad|smartphone|mobile|android|blackberry|samsung|galaxy)"
    r"|(?:Outlook|Mail|Gmail) \w+ [A-Zi]\w+|Yahoo|Proton|\w+App|\dG)"
    r"(?: [A-Z\d]\w*| device| phone| gesendet| for){0,4}\.?$|(?i:confidentiality notice)"
)
FROM_FIELD = re.compile(
    r"\*?(?:From|Von|De|Van|Da|Od|Fra|Från|Lähettäjä|Feladó|Kimden|De la|Expéditeur|Dari|Từ|От|Від|Από|من|מאת"
    r"|发件人|寄件者|差出人|送信者|보낸 ?사람)\s?[:：]"
)
FIELD = re.compile(r"\*?[^\W\d]+(?: [^\W\d]+){0,2}\s?[:：]")
SENT = re.compile(rf"{ADDRESS.pattern}|^\*?(?:Sent|Subject):")
RULE = re.compile(r"[-_—]{2,}(?:[^-_—].{0,40}[-_]{2})?$")
SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|best|all the best"
    r"|cheers|warmly|(?:many )?thanks|thank you|(?:yours )?(?:sincerely|truly|faithfully)"
    r"|yours|love|take care"
    r"|(?:mit freundlichen|viele|liebe|beste) grü(?:ß|ss)en?|cordialement|saludos)[,.!]?",
    re.IGNORECASE,
)
CONTACT = re.compile(r"\d[\d ().-]{6,14}\d|\w@\w|www\.|https?://")
INLINE_LINK = re.compile(r" ?<(?:https?://|mailto:)[^<>\s]{1,2000}>|\[(?:cid|image):[^\[\]\n]{1,200}\]")
TITLE_WORDS = {"of", "and", "for", "at", "the", "de", "van", "von", "list", "mailing"}
SIGNATURE_LINES = 8
SIGNATURE_WIDTH = 60  # characters
LONGEST_ATTRIBUTION = 300  # characters


def own_words(body: str, drop: Drop) -> str:
    lines = [line.rstrip() if line != "-- " else line for line in body.split("\n")]
    kept: list[str] = []
    index = 0
    while index < len(lines):
        ahead = lines[index : index + 8]
        length = _attribution(ahead)
        marked = next((_is_quoted(line) for line in ahead[length:] if line), False)
        if (length and not marked) or SEPARATOR.match(ahead[0].strip()) or _is_header(ahead):
            break
        if length or _is_quoted(ahead[0]) or (index and _spills_over(lines[index - 1 : index + 2])):
            drop(" ".join(ahead[: length or 1]), "an earlier mail")
            kept.append("")
        else:
            kept.append(INLINE_LINK.sub("", ahead[0]))
        index += length or 1
    drop("\n".join(lines[index:]), "an earlier mail")
    kept = "\n".join(kept).strip("\n").split("\n")
    if FOOTER.match(kept[0].strip()):  # the text was typed below it
        drop(kept.pop(0), "a signature")
    while kept and (not kept[-1] or RULE.match(kept[-1].strip())):
        kept.pop()
    for find in (_marked_signature, _unmarked_signature):
        if (start := find(kept)) is not None:
            drop("\n".join(kept[start:]), "a signature")
            kept = "\n".join(kept[:start]).rstrip().split("\n")
    return "\n".join(kept)


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _spills_over(lines: list[str]) -> bool:
    """Whether the middle line is the end of a quoted one, which a program wrapped without marking it."""
    if len(lines) < 3 or not (_is_quoted(lines[0]) and _is_quoted(lines[2]) and lines[1][:1].islower()):
        return False
    return len(lines[0]) > SIGNATURE_WIDTH and (lines[2] == ">" or not ends_sentence(lines[0]))


def _is_header(lines: list[str]) -> bool:
    """Outlook's block of From, Sent, To and Subject. A journey "From: Hull, To: Leeds" has less to show."""
    if FIELD.match(lines[0].strip()) and YEAR.search(lines[0]) and not FROM_FIELD.match(lines[0].strip()):
        lines = lines[1:] or lines  # some programs put the date first
    if not FROM_FIELD.match(lines[0].strip()):
        return False
    fields = [line for line in lines if FIELD.match(line.strip())]
    return len(fields) > 3 or (len(fields) > 1 and any(map(SENT.search, fields)))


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


def _marked_signature(lines: list[str]) -> int | None:
    """Editors trim the space of `-- `. Bare dashes may also divide a mail, so little may follow them."""
    for index, line in enumerate(lines):
        short = line == "--" and len(lines) - index <= 4 and all(0 < len(each) < 50 for each in lines[index:])
        if line == "-- " or short or FOOTER.match(line.strip()):
            return index
    return None


def _unmarked_signature(lines: list[str]) -> int | None:
    """A few last lines of names and numbers, after a sign-off or a rule, or with an address."""
    start = len(lines)
    while start > max(1, len(lines) - SIGNATURE_LINES) and _could_sign(lines[start - 1]):
        start -= 1
    for index in range(start, len(lines)):
        block = lines[index:]
        contact = CONTACT.search(" ".join(block))
        # "Thanks!" may also stand above a list, so only a name or an address may follow it.
        signed = block[0].endswith(",") or contact or 1 < sum(map(bool, block)) <= 3
        if signed and SIGN_OFF.fullmatch(block[0].strip()):
            return index
        several = len(block) > 1 or "|" in block[0]
        if RULE.match(block[0]) or (not lines[index - 1] and several and all(block) and contact):
            return index
    return None


def _could_sign(line: str) -> bool:
    """A name, a title or an address: "Port of Looe Ltd.", but not "see you on friday"."""
    if len(line) > SIGNATURE_WIDTH and "|" not in line and " " in line:
        return False
    words = line.split()
    small = sum(word.strip(".,!?").isalpha() and word.islower() and word not in TITLE_WORDS for word in words)
    if SIGN_OFF.fullmatch(line.strip()) or "|" in line:
        return True
    return small <= (len(words) == 1 and line[-1:] not in ".!?") + bool(CONTACT.search(line))
