"""Take Project Gutenberg's header and licence off a book, or off several books in one file."""

import re
from itertools import groupby

from penname.corpus.document import Drop
from penname.text.words import count_words

MARKER = re.compile(
    r"^[ \t]*(?:"
    r"(?P<start>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|.*)|\*END\*THE SMALL PRINT.*)"
    r"|\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg"
    r"|(?:\*{3} ?)?START: FULL LICENSE)",
    re.IGNORECASE | re.MULTILINE,
)
MENTION = re.compile(r"gutenberg|small print", re.IGNORECASE)
# Outside the markers, a stretch this many words long without the name is someone's writing, pasted there.
# Within the licence, the longest such stretch is well under the second figure.
BESIDE_LICENCE, WITHIN_LICENCE = 100, 1500


def unwrap(text: str, drop: Drop) -> list[str] | None:
    """The texts between the wrappers, or None if there are no wrappers."""
    markers = list(MARKER.finditer(text)) if "GUTENBERG" in text or "Gutenberg" in text else []
    if not markers:
        return None
    kept = []
    position, inside = 0, not markers[0]["start"]
    for marker in markers:
        stretch = text[position : marker.start()]
        kept += [stretch] if inside else _writing(stretch + "\n\nGutenberg" * bool(marker["start"]), drop)
        inside = bool(marker["start"])
        position = marker.end() if inside else marker.start()
    return kept + ([text[position:]] if inside else _writing(text[position:], drop))


def _writing(wrapper: str, drop: Drop) -> list[str]:
    paragraphs = re.split(r"\n[ \t]*\n", wrapper)
    stretches = ["\n\n".join(run) for _, run in groupby(paragraphs, lambda text: not MENTION.search(text))]
    kept = []
    for index, text in enumerate(stretches):
        least = BESIDE_LICENCE if index in (0, len(stretches) - 1) else WITHIN_LICENCE
        if count_words(text) > least and not MENTION.search(text):
            kept.append(text)
        else:
            drop(text, "Project Gutenberg's header or licence")
    return kept
