"""What marks a style, in words that a person can read. No model and no tokenizer take part."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from penname.errors import SettingError
from penname.spelling import Spelling
from penname.style import Style
from penname.style.profile.lengths import Lengths, lengths
from penname.style.profile.marks import Mark, avoided, favoured, punctuation
from penname.style.profile.tally import Tally, tally_language, tally_text, tally_voice
from penname.support.files import cache_path, cached
from penname.text.plain_voice import plain_voice
from penname.text.words import count_words

__all__ = ["Lengths", "Mark", "Profile", "profile"]


@dataclass(frozen=True)
class Profile:
    """A style set beside its comparison."""

    word_count: int
    passage_count: int
    language: str
    compared_with: str
    distance: float | None  # from plain prose; None in a language that has no word list
    distance_between: float | None  # from the comparison, where that is not plain prose
    words: list[Mark]
    phrases: list[Mark]
    openers: list[Mark]  # the first words of sentences
    punctuation: list[Mark]
    avoids: list[Mark]
    avoids_phrases: list[Mark]
    spellings: dict[str, list[str]]
    rules: list[str]
    typography: list[str]
    sentences: Lengths | None
    usual_sentences: Lengths | None

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return asdict(self)


def profile(style: Style, against: Style | None = None, *, other_name: str | None = None) -> Profile:
    """Describe `style` beside `against`, or else beside what `Contrast` compares it with."""
    for each in (style, style if against is None else against):
        if not isinstance(each, Style):
            raise SettingError(f"Cannot show {each!r:.80}. Pass one style, not a blend or a name.")
    inputs = (style.digest, against.digest if against else "", plain_voice().digest)
    found = json.loads(cached(cache_path("profile", *inputs), lambda: _compared(style, against)))
    parts = found["distances"] | {key: each and Lengths(**each) for key, each in found["lengths"].items()}
    parts |= {kind: [Mark(**mark) for mark in marks] for kind, marks in found["marks"].items()}
    return Profile(
        word_count=count_words(*(style.passages or style.studied)),
        passage_count=len(style.passages or style.studied),
        language=style.language,
        compared_with=other_name or found["compared_with"],
        spellings=style.spellings,
        rules=style.spelling.rules,
        typography=_typography(style.spelling),
        **parts,
    )


def _compared(style: Style, against: Style | None) -> bytes:
    """The part of a profile that takes time, as JSON."""
    from penname.style.profile.distance import distance

    own, english = _tally(style), style.language == "en"
    plain = tally_voice(plain_voice()) if english else tally_language(style.language)
    compared_with, usual = _comparison(style, against, plain)
    between = None if usual is plain else distance(own, usual, style.language)
    marks = {
        kind: favoured(getattr(own, kind), getattr(usual, kind)) for kind in ("words", "phrases", "openers")
    }
    marks |= {
        "avoids": avoided(own.words, usual.words),
        "avoids_phrases": avoided(own.phrases, usual.phrases),
    }
    found = {
        "compared_with": compared_with,
        "distances": {"distance": distance(own, plain, style.language), "distance_between": between},
        "marks": marks | {"punctuation": punctuation(own.marks, usual.marks)},
        "lengths": {"sentences": lengths(own.lengths), "usual_sentences": lengths(usual.lengths)},
    }
    return json.dumps(found, default=asdict).encode()


def _tally(style: Style) -> Tally:
    return tally_text(style.studied, style.spelling)


def _comparison(style: Style, against: Style | None, plain: Tally) -> tuple[str, Tally]:
    if against is not None:
        return "the other style", _tally(against)
    if style.against:
        own = set(style.passages)
        others = [text for text in style.against if text not in own]
        return "the text that it was learned against", tally_text(others or style.against, style.spelling)
    if style.against is None:
        return "a model's plain voice", plain
    return "general word frequencies", tally_language(style.language)


def _typography(spelling: Spelling) -> list[str]:
    habits = spelling.typography
    capitals = {"names": "capitals only for names", "none": "no capitals"}
    found = [
        habits.quotes and f"quotes like {habits.quotes[0]}this{habits.quotes[1]}",
        habits.apostrophe == "’" and "curly apostrophes",
        habits.dash and f"dashes like{habits.dash}this",
        capitals.get(habits.capitals),
    ]
    return [each for each in found if each]
