"""An author's quote marks, dashes and capitals: find them, and undo them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from penname.text.sentences import TITLES
from penname.text.words import LETTERS

QUOTES = ('""', "“”", "„“", "»«", "«»")
APOSTROPHES = ("'", "’")
DASHES = ("—", " — ", "--", " -- ", " – ", " - ")
CAPITALS = ("usual", "names", "none")
PLAIN_DASH = "—"

_ENOUGH_MARKS = 3  # fewer say nothing about a habit
_ENOUGH_SENTENCES = 5
_NEARLY_ALL = 0.85
_NAME_SHARE = 0.005  # an author who gives names a capital does so to more words than this
_DASH = re.compile(r"(?<=[^\W\d]|[,;:!?])( ?(?:—|--) ?| [–-] )(?=[^\W\d]|[\"“‘'])")
_NOT_AFTER_TITLE = "".join(rf"(?<!\b{title}\.)(?<!\b{title.lower()}\.)" for title in TITLES)
# Group 1 is what leads up to a sentence's first word.
SENTENCE_START = rf"((?:^|[.!?](?<!\.\.)(?<!\.\w\.){_NOT_AFTER_TITLE}[\"')]*\s|\n)\s*[\"(]*)"
_FIRST_WORD = re.compile(rf"{SENTENCE_START}('?{LETTERS})(?![\w@/]|[.:][\w/])")
_INNER_CAPITAL = re.compile(r"[a-z,] [A-Z][a-z]")


@dataclass(frozen=True)
class Typography:
    """An empty string means that the sample shows no habit, so a text keeps what it has."""

    quotes: str = ""
    apostrophe: str = ""
    dash: str = ""
    capitals: str = "usual"  # or only for "names", or "none" at all

    def __post_init__(self) -> None:
        for value, allowed in (
            (self.quotes, ("", *QUOTES)),
            (self.apostrophe, ("", *APOSTROPHES)),
            (self.dash, ("", *DASHES)),
            (self.capitals, CAPITALS),
        ):
            if value not in allowed:
                raise ValueError(f"{value!r} is not one of {', '.join(map(repr, allowed))}")

    def plain_marks(self, text: str) -> str:
        """`text` with straight quotes and ordinary dashes."""
        if self.quotes:
            for mark in {*self.quotes, "“", "”"}:
                text = text.replace(mark, '"')
        if self.apostrophe:
            text = text.replace("’", "'").replace("‘", "'")
        if self.dash not in ("", PLAIN_DASH) and self.dash in text:
            text = re.sub(rf"(?<=[^\s\d|-]){self.dash}(?![\d|-])(?!\S*[/@])", PLAIN_DASH, text)
        return text

    def plain_capitals(self, text: str) -> str:
        """`text` with a capital at the start of each sentence, if the author leaves those out."""
        if self.capitals == "usual":
            return text
        return _FIRST_WORD.sub(lambda found: found[1] + _first_upper(found[2]), text)


def learn_typography(passages: Sequence[str]) -> Typography:
    text = "\n".join(passages)
    dashes = _DASH.findall(text)
    german, guillemets = text.count("„"), len(re.findall(r"»\w", text))
    quotes = {
        '""': text.count('"') // 2,
        "“”": text.count("“") - german,
        "„“": german,
        "»«": guillemets,
        "«»": text.count("«") - guillemets,
    }
    return Typography(
        quotes=_commonest(quotes),
        apostrophe=_commonest({mark: text.count(mark) for mark in APOSTROPHES}),
        dash=_commonest({dash: dashes.count(dash) for dash in DASHES}),
        capitals=_capitals(text),
    )


def _commonest(counts: dict[str, int]) -> str:
    mark = max(counts, key=counts.__getitem__)
    return mark if counts[mark] >= _ENOUGH_MARKS else ""


def _capitals(text: str) -> str:
    text = text[:100_000]
    firsts = [word.lstrip("'")[0] for _, word in _FIRST_WORD.findall(text)]
    lower = sum(letter.islower() for letter in firsts)
    if lower < max(_ENOUGH_SENTENCES, _NEARLY_ALL * len(firsts)):
        return "usual"
    return "names" if len(_INNER_CAPITAL.findall(text)) > _NAME_SHARE * text.count(" ") else "none"


def _first_upper(word: str) -> str:
    return word.title() if word.islower() else word
