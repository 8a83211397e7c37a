"""Take from a mail's end what is not its writing: signatures, disclaimers, and what many mails end in."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from penname.corpus.document import Drop, Part
from penname.text.words import count_words

# What a mail program adds below the text.
FOOTER = re.compile(
    r"(?i:sent (?:from|with|via)|get|envoyé (?:de|depuis|à partir de)|gesendet (?:von|mit)|von"
    r"|enviado (?:desde|do)|inviato da|verzonden (?:vanaf|met)|verstuurd vanaf|sendt fra|skickat från)"
    r"(?: (?:my|mon|meinem|mi|meu|mijn|min))?(?: \w+){0,3}? "
    r"(?:(?i:i?phone|ipad|smartphone|mobile|android|blackberry|samsung|galaxy)"
    r"|(?:Outlook|Mail|Gmail) \w+ [A-Zi]\w+|Yahoo|Proton|\w+App|\dG)"
    r"(?: [A-Z\d]\w*| device| phone| gesendet| for){0,4}\.?$|(?i:confidentiality notice)"
)
RULE = re.compile(r"[-_—]{2,}(?:[^-_—].{0,40}[-_]{2})?$")
SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|best|all the best"
    r"|cheers|warmly|(?:many )?thanks|thank you|(?:yours )?(?:sincerely|truly|faithfully)|yours"
    r"|love|take care|(?:mit freundlichen|viele|liebe|beste) grü(?:ß|ss)en?|cordialement|saludos)[,.!]?",
    re.IGNORECASE,
)
CLOSING = re.compile(rf"(?i:{SIGN_OFF.pattern})$(?:\s+[^\W\d][^\s@]*(?: [^\s@|]+){{0,2}}$)?", re.MULTILINE)
CONTACT = re.compile(r"\d[\d ().-]{6,14}\d|\w@\w|www\.|https?://")
TITLE_WORDS = {"of", "and", "for", "at", "the", "de", "van", "von", "list", "mailing"}
SIGNATURE_LINES = 8
SIGNATURE_WIDTH = 60  # characters
# A lone mail's disclaimer or list footer is impersonal, and has one sure sign and a second sign.
SIGN = re.compile(
    r"(?i)(?P<sure>intended (?:\w+ ){0,6}(?:recipient|individual|person)|addressee|disclaimer|liability"
    r"|privileged|unsubscribe|listinfo|(?:receiv\w+|get|got) this (?:e-?mail|m\w+)|registered (?:office|in)"
    r"|notify the sender|irrtümlich|adressat|abbestellen|destinata[ir]+[eo]|désabonner|désinscri)"
    r"|confiden[tcz]|vertraulich|in error|by mistake|delete|prohibited|viruses|mailing list|subscribed"
    rf"|^[-_=*]{{5}}|{CONTACT.pattern}"
)
PERSONAL = re.compile(r"(?<![\w/.-])(?:[Ii]|[Mm][ey]|[Ii]ch|[Jj]e)[ '’,]")
FOOTER_LINES = 40
SHORT_FOOTER, LONG_FOOTER = 4, 15  # words


def find_recurring(records: Iterable[Part]) -> dict[str, bool]:
    """The lines near the ends of several mails, and whether of many. A form letter's copies are one mail."""
    endings: dict[str, set[str]] = {}
    for lines in (mail.text.strip().split("\n") for mail in records if mail.message and mail.message.id):
        opening = next((line for line in lines if count_words(line) > SHORT_FOOTER), "")
        endings.setdefault(opening, set()).update(map(_wording, lines[-FOOTER_LINES:]))
    uses = Counter(line for ending in endings.values() for line in ending)
    return {line: count >= max(3, len(endings) / 5) for line, count in uses.items() if count > 1}


def without_footers(mail: Part, recurring: dict[str, bool], drop: Drop) -> Part:
    """The sign-off and the name below it go to the message, as its closing. Only mail has footers."""
    if not (mail.message and mail.message.id):
        return mail
    lines, closing = mail.text.strip("\n").split("\n"), ""
    if FOOTER.match(lines[0].strip()):  # the text was typed below it
        drop(lines.pop(0), "a signature")
    for find in (_notice, partial(_repeated, recurring, mail.alias), _marked_signature, _unmarked_signature):
        while lines and (not lines[-1].strip() or RULE.match(lines[-1].strip())):
            lines.pop()
        if (start := find(lines)) is not None:
            footer, lines = "\n".join(lines[start:]).strip(), lines[:start]
            drop(footer, "a signature or a footer")
            closing = found[0].strip() if (found := CLOSING.match(footer)) else closing
    return mail._replace(text="\n".join(lines), message=replace(mail.message, closing=closing))


def _wording(line: str) -> str:
    """A footer's links and numbers may differ from mail to mail."""
    return re.sub(r"(?<!\S)[^\s\d@/]*+[\d@/]\S*", "#", line.strip())


def _notice(lines: list[str]) -> int | None:
    found, end = None, len(lines)
    for start in range(len(lines) - 1, max(0, len(lines) - FOOTER_LINES), -1):
        if not lines[start - 1] or RULE.match(lines[start]):
            paragraph = " ".join(lines[start:end])
            if PERSONAL.search(paragraph):
                break
            signs = list(SIGN.finditer(paragraph))
            found, end = start if len(signs) > 1 and any(sign["sure"] for sign in signs) else found, start
    return found


def _repeated(recurring: dict[str, bool], sender: str, lines: list[str]) -> int | None:
    """The last lines that other mails have too. A short or personal footer must be in many."""
    start = len(lines)
    while start > 1 and ((line := _wording(lines[start - 1])) in recurring or not line):
        if PERSONAL.search(line) and not recurring[line]:
            break
        if SIGN_OFF.fullmatch(line) or (line and line.split()[-1:] == sender.split()[:1]):
            start += line.endswith(",") + (lines[start : start + 1] == [""])  # and the name below it
            break
        start -= 1
    common = all(recurring.get(_wording(line), True) for line in lines[start:])
    return start if count_words(*lines[start:]) >= (SHORT_FOOTER if common else LONG_FOOTER) else None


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
