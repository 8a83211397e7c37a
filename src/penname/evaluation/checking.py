"""A quick look at one text, with no model: how like the author it is, and what in it is not theirs."""

import re
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from penname.errors import SettingError
from penname.evaluation.likeness import Likeness
from penname.evaluation.split import author_of, split_passages
from penname.evaluation.verdicts import CLEAR, LEAST_WORDS
from penname.style import Blend, Style
from penname.style.profile.tally import Tally, tally_language, tally_text, tally_voice
from penname.text.keyness import keyness, ratio
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words

MOST_CHARACTERS = 100_000
_MOST_PHRASES = 12
_HABIT = 4  # uses in the plain voice
_OVERUSE = 4  # times a word's rate in English at large


@dataclass(frozen=True)
class Check:
    likeness: float | None  # 0 is a model's plain voice, 1 is the author; None for a text with no words
    phrases: list[str]  # as the text has them, the most telling first
    verdict: str

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return asdict(self)


def check(style: Style | Blend, text: str) -> Check:
    """Score `text` against the author, and list its habits of a model that the author does not share."""
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MOST_CHARACTERS:
        raise SettingError(f"Cannot check {text!r:.80}. Pass a text of 1 to {MOST_CHARACTERS:,} characters.")
    author = author_of(style)
    scale, foreign = _habits(author)
    [likeness] = scale.of_each([text], shipped_voice().passages)
    found = "has" if (likeness or 0) >= CLEAR else "lacks"
    verdict = f"In its common words and punctuation, the text {found} the author's habits."
    if count_words(text) < LEAST_WORDS:
        verdict = f"The likeness of a text of under {LEAST_WORDS} words is rough, so go by the phrases too."
    folded = " ".join(text.casefold().replace("’", "'").split())
    present = [phrase for phrase in foreign if phrase in folded]
    return Check(likeness, _as_written([*author.never, *present], text), verdict)


@lru_cache(maxsize=2)
def _habits(author: Style) -> tuple[Likeness, list[str]]:
    scale = Likeness(*split_passages(author.studied), author.language)
    return scale, _foreign(tally_text(author.studied, author.spelling)) if author.language == "en" else []


def _foreign(own: Tally) -> list[str]:
    """What the plain voice often says and the author never does, leaving out what anyone might say."""
    plain, english = tally_voice(shipped_voice()), tally_language("en").words
    scores = {}
    for word in plain.words.public:
        counts = plain.words.every[word], plain.words.size, english.every[word], english.size
        if counts[0] >= _HABIT and ratio(*counts) >= _OVERUSE and not own.words.every[word]:
            scores[word] = keyness(*counts)
    for phrase, uses in plain.phrases.every.items():
        if uses >= _HABIT and not own.phrases.every[phrase]:
            words = phrase.split()
            if len(words) > 2 and not all(word in english.public for word in words if len(word) > 1):
                scores[phrase] = uses**0.5 * len(words)
    return sorted(scores, key=lambda key: -scores[key])


def _as_written(phrases: list[str], text: str) -> list[str]:
    """Those that occur, in the text's own case. Of two that overlap, the first is kept."""
    found: list[re.Match[str]] = []
    for phrase in phrases:
        pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
        new = re.search(rf"(?i)(?<!\w){pattern}(?!\w)", text)
        if new and not any(new.start() < old.end() and old.start() < new.end() for old in found):
            found.append(new)
    return [each[0] for each in found[:_MOST_PHRASES]]
