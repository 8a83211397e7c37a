"""Tell the author's passages from a book's apparatus: contents lists, chapter labels and legal notices."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from penname.corpus.document import Drop, Part
from penname.text.sentences import ends_sentence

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
    r"|(?:this )?e-?text (?:was )?(?:prepared|produced)"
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
NOTES_HEADING = re.compile(r"[\[(*_ ]*transcriber['’]?s?['’]? (?:notes?|amendments|changes)\b", re.IGNORECASE)
NOTE_SIGN = re.compile(
    r"\b(?:errors?|typo\w*|misprints?|punctuation|spellings?|hyphen\w*|italics?|footnotes?"
    r"|illustrations?|e-?(?:text|book)"
    r"|(?:changed|corrected|amended) to"
    r"|(?:been|were|was) (?:\w+ly )?(?:corrected|retained|preserved|standardi[sz]ed)"
    r"|(?:page|pg?\.?) ?\d+|in the original)\b|[=-]>",
    re.IGNORECASE,
)
LETTER = re.compile(r"[^\W\d_]")


def drop_notices(parts: list[Part], drop: Drop) -> list[Part]:
    parts = _without(parts, lambda text: not LETTER.search(text), "text with no letters", drop)
    return _without(parts, _is_notice, "a legal notice", drop)


def drop_apparatus(parts: list[Part], drop: Drop, *, gutenberg: bool = False) -> list[Part]:
    parts = drop_notices(_without_transcribers_notes(parts, drop), drop)
    if gutenberg:
        parts = _without(parts, _is_credit, "a transcriber's note", drop)
    parts = _without_contents(parts, drop)
    texts = [part.text for part in parts]
    title_page = len(list(takewhile(_is_title_line, texts))) if gutenberg else 0
    if title_page < min(LONGEST_TITLE_PAGE, len(parts)):
        drop("\n".join(texts[:title_page]), "a title page")
        parts = parts[title_page:]
    # Capitals mark a heading only where they are the exception.
    rare = sum(len(text) for text in texts if text.isupper()) < sum(map(len, texts)) / 5
    return _without(
        parts, lambda text: _is_label(text) or (rare and _is_heading(text, gutenberg)), "a heading", drop
    )


def _without(parts: list[Part], unwanted: Callable[[str], bool], reason: str, drop: Drop) -> list[Part]:
    kept = []
    for part in parts:
        if unwanted(part.text):
            drop(part.text, reason)
        else:
            kept.append(part)
    return kept


def _without_transcribers_notes(parts: list[Part], drop: Drop) -> list[Part]:
    """The notes under such a heading last for as long as they speak of the text's making."""
    within = False

    def is_note(text: str) -> bool:
        nonlocal within
        within = bool(NOTES_HEADING.match(text) or (within and len(text) < 1000 and NOTE_SIGN.search(text)))
        return within

    return _without(parts, is_note, "a transcriber's note", drop)


def _is_credit(passage: str) -> bool:
    return "Gutenberg" in passage or "GUTENBERG" in passage or bool(CREDIT.match(passage))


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


def _without_contents(parts: list[Part], drop: Drop) -> list[Part]:
    texts = [part.text for part in parts]
    titles = Counter(_title(text) for text in texts if len(text) < 100)
    kept = []
    index = 0
    while index < len(texts):
        if CONTENTS.match(texts[index]) and _are_entries(texts[index], titles):
            length = 1 + _count_entries(texts[index + 1 : index + 1 + LONGEST_CONTENTS], titles)
        else:
            length = int(_lists_titles(texts[index], titles))
        drop("\n".join(texts[index : index + length]), "a contents list")
        kept += [] if length else [parts[index]]
        index += length or 1
    return kept


def _title(line: str) -> str:
    return line.rstrip(".0123456789 ").lower()


def _lists_titles(passage: str, titles: Counter[str]) -> bool:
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


def _are_entries(passage: str, titles: Counter[str]) -> bool:
    """Short lines may be a poem. Entries are numbered, or capitalised as titles, or come back as headings."""
    lines = passage.split("\n")
    signs = sum(
        bool(ENTRY.match(line) or CONTENTS.match(line))
        or line[-1:].isdigit()
        or titles[_title(line)] > (len(lines) == 1)
        or (
            not line.islower()
            and not any(word.islower() for word in line.split() if len(word) > 4)
            and line.split()[-1].lstrip("“\"'(")[:1].isupper()
        )
        for line in lines
        if line
    )
    return _could_be_entries(passage) and signs >= len(lines) / 3


def _count_entries(passages: list[str], titles: Counter[str]) -> int:
    """A contents list ends where the writing starts, or where one of its entries comes back as a heading."""
    seen: set[str] = set()
    for count, passage in enumerate(passages):
        if not _are_entries(passage, titles) or (_title(passage) in seen and not ENTRY.match(passage)):
            return count
        seen.update(map(_title, passage.split("\n")))
    return 0
