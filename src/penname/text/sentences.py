"""Cut prose into sentences."""

import re

_END = re.compile(r"""(?<![.!?…])[.!?…]+["'”’»«)\]*_]*\s+|[。！？।][」』”]?\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|St|Prof|Mt|Capt|Gen|Rev|Sen|No|Fig|vs|cf|al|[A-HJ-Z])|\.\w|^\d+)\Z"
)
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
