"""What a request wants said. It knows no style."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from penname.text.facts import stated_facts
from penname.text.numbers import numbers
from penname.text.quotations import quoted_spans
from penname.text.sentences import split_sentences

MESSAGE, POST, STORY, ANSWER, DATA = KINDS = ("message", "post", "story", "answer", "data")

_READ = 4000  # characters at the end of a request are searched for strings to repeat
_MOST_GIVEN = 40
_LONGEST_OPENING = 400  # characters; a longer first sentence is pasted material
_NEGATION = re.compile(r"(?i)\b(?:not?|never|without|except)\b|n['’]t\b")


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What penname understood of a request."""

    kind: str | None = None  # one of KINDS; None if no model has read the request
    to: str = ""  # who is addressed
    points: list[str] = field(default_factory=list)  # what to say; for a story or an answer, only its subject
    manner: str = ""  # what was asked of the length, the tone or the language
    keep_out: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)  # names, numbers and dates that must stand as given
    barred: list[str] = field(default_factory=list, repr=False)  # the words that would give `keep_out` away
    exact: list[str] = field(default_factory=list, repr=False)  # strings that are not restyled, if repeated
    given: str = field(default="", repr=False)  # all that the reply may draw on
    spoken: bool = field(default=False, repr=False)  # the points could be sent as they stand
    withheld: bool = field(default=False, repr=False)  # the request itself tells what must stay out

    @property
    def closed(self) -> bool:
        """Whether the reply is to say its points and nothing else."""
        return self.kind in (MESSAGE, POST) and bool(self.points)

    @property
    def said(self) -> str:
        """The points, as one text."""
        return " ".join(re.sub(r"(?<![.!?])\Z", ".", each) for each in self.points)

    @property
    def names_reader(self) -> bool:
        return self.kind == MESSAGE and (self.to[:1].isupper() or any(fact in self.to for fact in self.facts))

    def by_name(self) -> "Brief":
        """With the reader's name before the first point, for a text that has no greeting."""
        if not self.names_reader:
            return self
        first, *rest = self.points
        capital = re.match(r"I\b", first) or first.startswith(tuple(self.facts))
        return replace(
            self, points=[f"{self.to}, {first if capital else first[0].lower() + first[1:]}", *rest]
        )

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return {name: getattr(self, name) for name in ("kind", "to", "points", "manner", "keep_out", "facts")}


def opening_facts(asked: str) -> list[str]:
    """The little that is safe to ask of a reply when no model has read the request.

    A later sentence, or what follows a negation, may name what is to stay out. A count may be a length,
    and a request of several paragraphs may open with pasted text.
    """
    opening = split_sentences(asked.strip()[: _LONGEST_OPENING + 1].partition("\n")[0] + " ")[0].strip()
    if "\n\n" in asked.strip() or opening.endswith("?") or len(opening) >= _LONGEST_OPENING:
        return []
    opening = _NEGATION.split(opening)[0]
    counts = {opening[each.start : each.end] for each in numbers(opening) if not each.unit}
    return [fact for fact in stated_facts(opening) if fact not in counts]


def given_strings(asked: str, *, dictated: bool) -> list[str]:
    """What a request puts in quotation marks or backticks, and with `dictated` after its last colon."""
    text = asked[-_READ:]
    found = re.findall(r"(?<!`)`([^`\n]+)`(?!`)", text) + [text[a:b] for a, b in quoted_spans(text)]
    found += re.split(r":\s", text)[1:][-1:] if dictated else []
    lines = (line.strip(" \t\r\"“”„«»'‘’.,") for each in found for line in each.split("\n"))
    return list(dict.fromkeys(line for line in lines if len(line) > 1))[:_MOST_GIVEN]
