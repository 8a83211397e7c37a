"""What a request wants said. It knows no style."""

import re
from dataclasses import dataclass, field

from penname.engines.base import Message
from penname.text.facts import stated_facts
from penname.text.numbers import numbers
from penname.text.quotations import quoted_spans
from penname.text.sentences import split_sentences

_READ = 4000  # characters at the end of a request are searched for strings to repeat
_MOST_GIVEN = 40
_LONGEST_OPENING = 400  # characters; a longer first sentence is pasted material
_NEGATION = re.compile(r"(?i)\b(?:not?|never|without|except)\b|n['’]t\b")


@dataclass(frozen=True, kw_only=True)
class Brief:
    facts: list[str] = field(default_factory=list)  # names, numbers and dates that must stand as given
    exact: list[str] = field(default_factory=list)  # strings that are not restyled, if the reply repeats them


def unread(chat: list[Message]) -> Brief:
    """The little that is safe to ask of a reply when no model has read the request."""
    if not chat or chat[-1]["role"] == "assistant":
        return Brief()
    asked = chat[-1]["content"]
    return Brief(facts=_opening_facts(asked), exact=given_strings(asked, dictated=True))


def _opening_facts(asked: str) -> list[str]:
    """A later sentence, or what follows a negation, may name what is to stay out. A count may be a length."""
    opening = split_sentences(asked.strip()[: _LONGEST_OPENING + 1].partition("\n")[0] + " ")[0].strip()
    if opening.endswith("?") or len(opening) >= _LONGEST_OPENING:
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
