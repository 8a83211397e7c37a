"""Tell prose, which may be respelled, from code, addresses and numbers, which may not."""

import re
from collections.abc import Iterator

LETTERS = r"[^\W\d_]+"
WORD = rf"{LETTERS}(?:['’]{LETTERS})*"
# A word with the apostrophes at its edges, which may stand for dropped letters or be quote marks.
CLIPPED_WORD = rf"'?{LETTERS}(?:'{LETTERS})*'?"
FIRST_PERSON = {"i": "I", "i'm": "I'm", "i'll": "I'll", "i've": "I've", "i'd": "I'd"}
TITLES = ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "Mt", "Capt", "Gen", "Rev", "vs")

# Scripts that put no space between words. Each character is a chunk, so that a stream never stalls.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uff00-\uffef"
# The spaces before a chunk, and the chunk: all up to the next break, or one break.
CHUNK = re.compile(rf"([ \t]*)([^\s{_UNSPACED}]+|[^ \t]|\Z)")
BREAK = re.compile(rf"[\s{_UNSPACED}]")
# Addresses, paths, file names, numbers, handles, options and identifiers.
TECHNICAL = re.compile(r"[\d@/#$%^|&~]|[^\W_][_.:]+(?<!\.\.)[^\W_]|^--?[a-z]|^\.[a-z]")
_CODE = re.compile(r"[=<>\\]|\w[(\[]")
_CODE_MARK = re.compile(r"`+|~~~+|''|[{}]")
_MAY_HOLD_CODE = ("`", "~~~", "{", "=", "<", "\\", "\t", "    ", '("', '["')
_LIST_MARK = re.compile(r"[-*+•]$|\d+[.)]$")


def opens_as_data(text: str) -> bool:
    """Whether a reply looks like JSON, and so must pass unchanged."""
    return text.lstrip()[:1] in ("{", "[")


def capitalised(word: str) -> str:
    """`word` with a capital for its first letter, which may follow an apostrophe."""
    cut = 2 if word[0] in "'’" else 1
    return word[:cut].upper() + word[cut:]


class CodeTracker:
    """Follows fences, inline code, braces and indented lines through a text, one chunk at a time."""

    def __init__(self) -> None:
        self._fence = ""
        self._braces = 0
        self._indented = False
        self._line_start = True

    def is_code(self, space: str, chunk: str) -> bool:
        if chunk == "\n":
            self._end_line()
            return False
        if chunk.isspace():
            return False
        if self._line_start:
            self._indented = len(space.expandtabs(4)) >= 4 and not _LIST_MARK.match(chunk)
            self._line_start = False
        inside = bool(self._fence or self._braces or self._indented)
        if chunk.isalpha():
            return inside
        if chunk == "``" and not self._fence:  # a typewriter's opening quote
            return True
        for mark in _CODE_MARK.findall(chunk):
            self._follow(mark)
            inside = inside or mark != "''"
        return inside or bool(_CODE.search(chunk))

    def _end_line(self) -> None:
        if len(self._fence) < 3:
            self._fence = ""
        if self._line_start:  # a blank line ends a brace that was never closed
            self._braces = 0
        self._line_start = True

    def _follow(self, mark: str) -> None:
        if self._fence:
            if mark.startswith(self._fence) or (self._fence, mark) == ("``", "''"):
                self._fence = ""
        elif mark in "{}":
            self._braces = max(0, self._braces + (1 if mark == "{" else -1))
        elif mark != "''":
            self._fence = mark


def split_code(text: str) -> Iterator[tuple[str, bool]]:
    """Yield (part, whether it is code); the parts join to `text`."""
    if not any(mark in text for mark in _MAY_HOLD_CODE):
        yield text, False
        return
    tracker, start, in_code = CodeTracker(), 0, False
    for found in CHUNK.finditer(text):
        if tracker.is_code(*found.groups()) != in_code:
            cut = found.start() if in_code else found.start(2)
            yield text[start:cut], in_code
            start, in_code = cut, not in_code
    yield text[start:], in_code
