"""Find what belongs to a sample's content and never to its style: names, addresses, numbers."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from penname.text.plain_voice import shipped_voice

_WORD = re.compile(r"[^\W\d_]+")
# Any run without spaces that holds a digit, an @ or a web address. A list's "1." is style, and stays.
_MARK = re.compile(r"[\d@]|://|www\.|\.(?:com|org|net|edu|gov|io|co|uk|de)\b")
_RUN_END = re.compile(r"[^\s\0]*[^\s\0.,;:!?\"')]")
_LIST_NUMBER = re.compile(r"(?<=\n)\d\d?[.)] ")
_CAPITALISED = re.compile(r"\b(?:(?:Mrs?|Ms|Dr|St|Prof)\.|[^\W\d_a-z][^\W\d_]*(?:['’]s\b)?)")
_LINE = re.compile(r"[^\n\0]+")


def private_spans(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each name, number, mail address and URL. A newline or a NUL ends a line."""
    return _address_spans(text) + _name_spans(text)


def _address_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    end = 0
    while mark := _MARK.search(text, end):
        start = mark.start()
        if item := _LIST_NUMBER.match(text, start):
            end = item.end()
            continue
        while start > end and not text[start - 1].isspace() and text[start - 1] != "\0":
            start -= 1
        run = _RUN_END.match(text, mark.start())
        end = max(mark.end(), run.end() if run else 0)
        spans.append((start, end))
    return spans


def _name_spans(text: str) -> list[tuple[int, int]]:
    """A capital in mid-sentence marks a name. Where any word may have one, the word's other uses decide."""
    found = []  # (start, end, word, whether its place explains the capital)
    for line in _LINE.finditer(text):
        matches = [m for m in _CAPITALISED.finditer(text, *line.span()) if m.group()[0].isupper()]
        titled = len(matches) >= 3 and len(matches) > 0.6 * (line.group().count(" ") + 1)
        for match in matches:
            start = match.start()
            before = text[max(start - 2, 0) : start]
            inside = before[1:] == " " and (before[0].isalnum() or before[0] in ",;")
            if match.group() not in ("I", "O"):
                word = match.group().lower().removesuffix("'s").removesuffix("’s")
                found.append((start, match.end(), word, titled or not inside))

    uses = Counter(_WORD.findall(text))
    as_name = Counter(word for _, _, word, explained in found if not explained)
    as_capital = Counter(word for _, _, word, _ in found)
    common = _common_words()

    def is_name(word: str) -> bool:
        if as_name[word] > uses[word] and 10 * as_name[word] > as_capital[word]:
            return True
        return word not in common and 10 * uses[word] < as_capital[word]

    names = {word for word in as_capital if is_name(word)}
    return [(start, end) for start, end, word, explained in found if word in names or not explained]


@cache
def _common_words() -> Collection[str]:
    """Words known to be written in lower case."""
    return {word for word in _WORD.findall(" ".join(shipped_voice().passages)) if word.islower()}
