"""Take Project Gutenberg's header and licence off a book, or off several books in one file."""

import re

from penname.corpus.document import Drop
from penname.text.words import count_words

MARKER = re.compile(
    r"^[ \t]*(?:"
    r"(?P<start>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|.*)|\*END\*THE SMALL PRINT.*)"
    r"|\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg"
    r"|(?:\*{3} ?)?START: FULL LICENSE)",
    re.IGNORECASE | re.MULTILINE,
)
WRAPPER = "Project Gutenberg's header or licence"
MENTION = re.compile(r"gutenberg|small print", re.IGNORECASE)
# Outside the markers, a stretch this many words long without the name is someone's writing, pasted there.
# Within the licence, the longest such stretch is well under the second figure.
BESIDE_LICENCE, WITHIN_LICENCE = 100, 1500


def unwrap(text: str, drop: Drop) -> list[str] | None:
    """The texts between the wrappers, or None if there are no wrappers."""
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return None
    markers = list(MARKER.finditer(text))
    if not markers:
        return None
    kept = []
    position, inside = 0, not markers[0]["start"]
    for marker in markers:
        stretch = text[position : marker.start()]
        if inside:
            kept.append(stretch)
        else:
            kept += _writing(stretch + "\n\nGutenberg" if marker["start"] else stretch, drop)
        inside = bool(marker["start"])
        position = marker.end() if inside else marker.start()
    kept += [text[position:]] if inside else _writing(text[position:], drop)
    return kept


def _writing(wrapper: str, drop: Drop) -> list[str]:
    stretches: list[list[str]] = [[]]
    for paragraph in re.split(r"\n[ \t]*\n", wrapper):
        if MENTION.search(paragraph):
            drop(paragraph, WRAPPER)
            stretches.append([])
        else:
            stretches[-1].append(paragraph)
    kept = []
    for index, text in enumerate(map("\n\n".join, stretches)):
        if count_words(text) > (BESIDE_LICENCE if index in (0, len(stretches) - 1) else WITHIN_LICENCE):
            kept.append(text)
        else:
            drop(text, WRAPPER)
    return kept
