"""Tell the author's passages from a book's apparatus: contents lists, chapter labels and legal notices."""

import re
from itertools import takewhile

from penname.corpus.cleaning.line_breaks import ends_sentence

NUMERAL = (
    r"(?:\d{1,4}|[IVXLC]{1,8}|(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|first|second|third|last|\w{3,5}teen|(?:twen|thir|for|fif)ty(?:-\w+)?)))"
)
DIVISION = r"(?i:chapter|book|part|volume|vol\.|canto|act|scene|kapitel|chapitre|cap[ií]tulo)"
LABEL = re.compile(
    rf"{DIVISION} {NUMERAL}(?:$|[.:\n]| ?[-–—])"
    r"|[IVXLC]{2,8}\.?$|[IVX]\.?$|[Pp]age \d+(?: of \d+)?$"
)
ENTRY = re.compile(rf"(?:{DIVISION} {NUMERAL}\b|(?:\d{{1,3}}|[IVXLC]{{1,8}})[.)] )")
CONTENTS = re.compile(
    r"(?:(?:table of )?contents|(?:list of )?illustrations|inhalt(?:sverzeichnis)?"
    r"|table des matières)[.:]?(?:\n|$)",
    re.IGNORECASE,
)
LONGEST_CONTENTS = 400  # entries
LONGEST_TITLE_PAGE = 20  # lines
LONGEST_TITLE = 40  # words

NOTICE_START = re.compile(
    r"(?:(?:text )?copyright,? (?:©|\(c\)|\d{4})|© ?\w|\(c\) \d{4}|all rights reserved|isbn[-: ]+\d"
    r"|(?:this )?e-?text (?:was )?(?:prepared|produced)|transcriber['’]?s? notes?\b"
    r"|this is a work of fiction\. (?:names|all|any)|no part of this (?:\w+ ){1,2}may be"
    r"|(?:the )?project gutenberg(?:['’]s)? e-?(?:book|text)|permission is hereby granted"
    r"|the above copyright notice|the software is provided|licensed under (?:the|a|cc)\b"
    r"|this (?:\w+ ){1,2}is (?:licensed|released|distributed|available) under (?:the|a|cc)\b"
    r"|this e-?book is for the use of anyone|this (?:program|document|library) is free(?: software|;)"
    r"|this \w+ is distributed in the hope that|you should have received a copy of the"
    r"|permission is granted to copy|this e-?book is licensed for"
    r"|this (?:e-?mail|message) [\w ]{0,40}(?:is|are|may be|contains?) (?:\w+ )?confidential)",
    re.IGNORECASE,
)
# Phrases that mark a notice wherever they stand. A passing mention of copyright or Gutenberg does not.
NOTICE_PHRASES = ("Gutenberg-tm", "Gutenberg™", "Project Gutenberg License", "Gutenberg Literary Archive")
CREDIT = re.compile(r"(?:Produced|Transcribed|Prepared|Scanned) (?:by|from)|Note: Project")
LETTER = re.compile(r"[^\W\d_]")


def drop_notices(passages: list[str]) -> list[str]:
    return [passage for passage in passages if LETTER.search(passage) and not _is_notice(passage)]


def drop_apparatus(passages: list[str], *, gutenberg: bool = False) -> list[str]:
    passages = drop_notices(passages)
    if gutenberg:
        passages = [p for p in passages if not ("Gutenberg" in p or "GUTENBERG" in p or CREDIT.match(p))]
    passages = _without_contents(passages)
    if gutenberg:
        title_page = len(list(takewhile(_is_title_line, passages)))
        passages = passages[title_page:] if title_page < min(LONGEST_TITLE_PAGE, len(passages)) else passages
    # Capitals mark a heading only where they are the exception.
    rare_capitals = sum(len(p) for p in passages if p.isupper()) < sum(map(len, passages)) / 5
    return [p for p in passages if not (_is_label(p) or (rare_capitals and _is_heading(p, gutenberg)))]


def _is_notice(passage: str) -> bool:
    if NOTICE_START.match(passage.lstrip("[(<*")) or NOTICE_START.match(passage):
        return True
    if "Gutenberg" in passage and any(phrase in passage for phrase in NOTICE_PHRASES):
        return True
    reserved = "ights reserved" in passage or "ights Reserved" in passage
    return reserved and ("©" in passage or "Copyright" in passage) and len(passage) < 400


def _is_title_line(passage: str) -> bool:
    return "\n" not in passage and _could_be_entries(passage)


def _is_label(passage: str) -> bool:
    if not LABEL.match(passage):
        return False
    words = len(passage.split())
    return words <= 3 or (words <= LONGEST_TITLE and (passage.isupper() or not ends_sentence(passage)))


def _is_heading(passage: str, gutenberg: bool) -> bool:
    # Counting keeps out a script without capitals that quotes an acronym.
    if not passage.isupper() or sum(map(str.isupper, passage)) < len(passage) / 3:
        return False
    if gutenberg:  # its headings often end in a full stop
        return "!" not in passage and "?" not in passage
    return len(passage.split()) <= LONGEST_TITLE and not ends_sentence(passage)


def _without_contents(passages: list[str]) -> list[str]:
    titles = {_title(passage) for passage in passages if len(passage) < 100}
    kept = []
    index = 0
    while index < len(passages):
        passage = passages[index]
        index += 1
        if CONTENTS.match(passage) and _could_be_entries(passage):
            index += _count_entries(passages[index : index + LONGEST_CONTENTS])
        elif not _lists_titles(passage, titles):
            kept.append(passage)
    return kept


def _title(line: str) -> str:
    return line.rstrip(".0123456789 ").lower()


def _lists_titles(passage: str, titles: set[str]) -> bool:
    """A block of lines, most of which are headings elsewhere or numbered chapters."""
    lines = passage.split("\n")
    found = sum(_title(line) in titles or bool(LABEL.match(line)) for line in lines) if len(lines) > 2 else 0
    return found > 0.6 * len(lines)


def _could_be_entries(passage: str) -> bool:
    lines = passage.split("\n")
    if passage.isupper() or (ENTRY.match(passage) and len(passage.split()) <= LONGEST_TITLE * len(lines)):
        return True
    sentences = sum(ends_sentence(line) or line.endswith((",", ";")) for line in lines)
    return sentences <= len(lines) // 4 and len(passage.split()) <= 15 * len(lines)


def _count_entries(passages: list[str]) -> int:
    """A contents list ends where the writing starts, or where one of its entries comes back as a heading."""
    seen: set[str] = set()
    for count, passage in enumerate(passages):
        if not _could_be_entries(passage) or (_title(passage) in seen and not ENTRY.match(passage)):
            return count
        seen.update(map(_title, passage.split("\n")))
    return 0
