"""Cut prose into sentences."""

import re
from itertools import accumulate

TITLES = ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "Mt", "Capt", "Gen", "Rev", "Sen", "vs")

_END = re.compile(r"""(?<![.!?…])[.!?…]+["'”’»«)\]*_]*\s+|[。！？।][」』”]?\s*""")
_ABBREVIATION = re.compile(rf"(?:\b(?:{'|'.join(TITLES)}|No|Fig|cf|al|[A-HJ-Z])|\.\w|^\d+)\Z")
_LAST_MARK = re.compile(r"""[.!?…:。！？]["'”’»«」)\]_*]*$""")
_LOOK_BACK = 6  # characters: more than any abbreviation


def split_sentences(text: str) -> list[str]:
    """The sentences, each with the space after it, so that they join to `text`."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        before = text[max(start, end.start() - _LOOK_BACK) : end.start()]
        abbreviated = end[0].rstrip() == "." and _ABBREVIATION.search(before)
        # As in `"Why?" she asked`. A bare full stop still ends a sentence for those who write no capitals.
        carries_on = end[0].rstrip() != "." and text[end.end() : end.end() + 1].islower()
        if not (abbreviated or carries_on):
            sentences.append(text[start : end.end()])
            start = end.end()
    return [*sentences, text[start:]] if text[start:] else sentences


def sentence_starts(text: str) -> list[int]:
    """Where each sentence or line after the first begins."""
    parts = [part for line in re.split(r"(?<=\n)(?=\S)", text) for part in split_sentences(line)]
    return list(accumulate(map(len, parts[:-1])))


def ends_sentence(line: str) -> bool:
    """Whether a line closes with a sentence's last mark, or with a colon."""
    return bool(_LAST_MARK.search(line[-_LOOK_BACK:]))
