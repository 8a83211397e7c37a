"""Tell the author's passages from a book's apparatus: contents lists, chapter labels and legal notices."""

import re
from collections import Counter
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
# A line that ends in a number, or has capitals on its last word and on every long one.
TITLED = re.compile(r".*\d|(?!.*(?<!\S)[a-zß-ÿ]{5})(?:.* )?[“\"'(]*[A-ZÀ-Þ]\S*")
LONGEST_CONTENTS = 400  # entries
LONGEST_TITLE_PAGE = 20  # lines
LONGEST_TITLE = 40  # words

NOTICE = re.compile(
    r"[\[(<*]*(?:(?:text )?copyright,? (?:©|\(c\)|\d{4})|© ?\w|\(c\) \d{4}|all rights reserved|isbn[-: ]+\d"
    r"|(?=.{0,400}$)(?=.*rights reserved).*(?:©|Copyright)"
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
# It marks a notice wherever it stands. A passing mention of Gutenberg does not.
LICENCE = re.compile("Gutenberg(?:-tm|™| License| Literary Archive)")
CREDIT = re.compile(
    r"(?:Produced|Transcribed|Prepared|Scanned) (?:by|from)|Note: Project|(?s:.*)G(?:utenberg|UTENBERG)"
)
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


def drop_notices(parts: list[Part], drop: Drop, *, gutenberg: bool = False) -> list[Part]:
    kept = []
    in_notes: object = False  # a transcriber's notes last for as long as they speak of the text's making
    for part in parts:
        text = part.text
        in_notes = NOTES_HEADING.match(text) or (in_notes and len(text) < 1000 and NOTE_SIGN.search(text))
        if not LETTER.search(text):
            drop(text, "text with no letters")
        elif NOTICE.match(text) or LICENCE.search(text):
            drop(text, "a legal notice")
        elif in_notes or (gutenberg and CREDIT.match(text)):
            drop(text, "a transcriber's note")
        else:
            kept.append(part)
    return kept


def drop_apparatus(parts: list[Part], drop: Drop, *, gutenberg: bool) -> list[Part]:
    parts = drop_notices(parts, drop, gutenberg=gutenberg)
    texts = [part.text for part in parts]
    titles = Counter(_title(text) for text in texts if len(text) < 100)
    rare = sum(len(text) for text in texts if text.isupper()) < sum(map(len, texts)) / 5
    front = takewhile(lambda text: "\n" not in text and not CONTENTS.match(text), texts if gutenberg else ())
    opening = len(list(takewhile(_could_be_entries, front)))
    title_page = opening if opening < min(LONGEST_TITLE_PAGE, len(parts)) else 0
    kept, contents_end = [], 0
    for index, text in enumerate(texts):
        if CONTENTS.match(text) and _are_entries(text, titles):
            contents_end = index + 1 + _count_entries(texts[index + 1 : index + 1 + LONGEST_CONTENTS], titles)
        if index < contents_end or _lists_titles(text, titles):
            drop(text, "a contents list")
        elif index < title_page:
            drop(text, "a title page")
        elif _is_heading(text, capitals=rare, gutenberg=gutenberg):
            drop(text, "a heading")
        else:
            kept.append(parts[index])
    return kept


def _is_heading(passage: str, *, capitals: bool, gutenberg: bool) -> bool:
    """A label such as "Chapter 3", or a line in capitals where those are the exception."""
    # Counting keeps out a script without capitals that quotes an acronym.
    capitals = capitals and passage.isupper() and sum(map(str.isupper, passage)) >= len(passage) / 3
    if capitals and gutenberg and "!" not in passage and "?" not in passage:  # its headings end in full stops
        return True
    label = LABEL.match(passage)
    if not (label or capitals) or (words := len(passage.split())) > LONGEST_TITLE:
        return False
    return not ends_sentence(passage) or bool(label and (words <= 3 or passage.isupper()))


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
        bool(ENTRY.match(line) or CONTENTS.match(line) or TITLED.fullmatch(line))
        or titles[_title(line)] > (len(lines) == 1)
        for line in lines
    )
    return signs >= len(lines) / 3 and _could_be_entries(passage)


def _count_entries(passages: list[str], titles: Counter[str]) -> int:
    """A contents list ends where the writing starts, or where one of its entries comes back as a heading."""
    seen: set[str] = set()
    for count, passage in enumerate(passages):
        if not _are_entries(passage, titles) or (_title(passage) in seen and not ENTRY.match(passage)):
            return count
        seen.update(map(_title, passage.split("\n")))
    return 0
