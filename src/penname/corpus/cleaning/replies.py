"""Cut a mail's body down to what its sender wrote: no quotations, forwards or signature."""

import re

WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev)\b", re.IGNORECASE
)
DATED = re.compile(r"\d:\d\d|\d{4}|\d/\d|@")
# After one of these, the rest of the mail is someone else's, or a signature.
THE_REST = re.compile(
    r"-- ?$|_{10,}$"
    r"|-{2,} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d'origine|mensaje original)"
    r"|begin forwarded message:|sent from my [\w ]{2,30}\.?$"
    r"|sent (?:from|with) (?:mail|outlook|yahoo|proton)"
    r"|get outlook for |confidentiality notice|-----BEGIN PGP SIGNATURE",
    re.IGNORECASE,
)
FROM_HEADER = re.compile(r"\*?(?:From|Von|De|Van) ?:")
OTHER_HEADER = re.compile(r"\*?(?:Sent|Date|To|Subject|Gesendet|Datum|An|Envoyé|Enviado|Para|Verzonden) ?:")
SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|best|all the best"
    r"|cheers|warmly|(?:many )?thanks|thank you|(?:yours )?(?:sincerely|truly|faithfully)"
    r"|yours|love|take care"
    r"|(?:mit freundlichen|viele|liebe|beste) grü(?:ß|ss)en?|cordialement|saludos)[,.!]?",
    re.IGNORECASE,
)
CONTACT = re.compile(r"\d[\d ().-]{6,14}\d|\w@\w|www\.|https?://")
INLINE_LINK = re.compile(r" ?<(?:https?://|mailto:)[^<>\s]{1,2000}>|\[(?:cid|image):[^\[\]\n]{1,200}\]")
TITLE_WORDS = {"of", "and", "for", "at", "the", "de", "van", "von"}
SIGNATURE_LINES = 8
SIGNATURE_WIDTH = 60  # characters


def own_words(body: str) -> str:
    lines = [line.rstrip() for line in INLINE_LINK.sub("", body).split("\n")]
    kept: list[str] = []
    index = 0
    while index < len(lines) and not _starts_the_rest(lines[index : index + 3]):
        if length := _attribution(lines[index : index + 2]):
            index += length
            if not next((_is_quoted(line) for line in lines[index : index + 4] if line), False):
                break  # the earlier mail follows with nothing to mark it
        else:
            kept.append("" if _is_quoted(lines[index]) else lines[index])
            index += 1
    return "\n".join(_without_signature("\n".join(kept).rstrip().split("\n")))


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _starts_the_rest(lines: list[str]) -> bool:
    first = lines[0].strip()
    return bool(
        THE_REST.match(first) or (FROM_HEADER.match(first) and any(map(OTHER_HEADER.match, lines[1:])))
    )


def _attribution(lines: list[str]) -> int:
    """How many lines "On Monday, Ann wrote:" takes up here, if it starts here."""
    first = lines[0]
    if not first or _is_quoted(first) or len(first) > 300:
        return 0
    if first.endswith(":"):
        return int(bool(WROTE.search(first) and (DATED.search(first) or _is_quoted(lines[-1]))))
    both = " ".join(lines)
    wrapped = first.startswith(("On ", "Am ", "Le ", "El ", "Il ", "Op ")) and DATED.search(first)
    return 2 if wrapped and both.endswith(":") and WROTE.search(both) else 0


def _without_signature(lines: list[str]) -> list[str]:
    """Without dashes, a signature is a few short last lines, after a sign-off or with an address."""
    start = len(lines)
    while start > max(1, len(lines) - SIGNATURE_LINES) and _could_sign(lines[start - 1]):
        start -= 1
    for index in range(start, len(lines)):
        block = lines[index:]
        if SIGN_OFF.fullmatch(lines[index].strip()) and (len(block) > 1 or lines[index].endswith(",")):
            return lines[:index]
        several = len(block) > 1 or "|" in block[0]
        if not lines[index - 1] and several and all(block) and any(map(CONTACT.search, block)):
            return lines[:index]
    return lines


def _could_sign(line: str) -> bool:
    return (len(line) <= SIGNATURE_WIDTH or "|" in line) and not _is_sentence(line)


def _is_sentence(line: str) -> bool:
    """A short line is one if it has a small word that no title has: "See you." but not "Acme Ltd."."""
    if not line.endswith((".", "!", "?")):
        return False
    words = line.split()
    if SIGN_OFF.fullmatch(line.strip()) or CONTACT.search(line):
        return len(words) > 4
    return len(words) > 4 or any(word.islower() and word not in TITLE_WORDS for word in words)
