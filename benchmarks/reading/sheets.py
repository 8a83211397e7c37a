"""Sheets for the readers: an author's unseen passages, then texts in a random order with no labels."""

import random
from collections.abc import Sequence

from benchmarks.reading.authors import Author
from benchmarks.reading.requests import REQUESTS, THEIRS
from benchmarks.reading.texts import Text

REAL = "the author"
_SHOWN = 6  # of the unseen passages; the rest are hidden among the texts

_INSTRUCTIONS = """# A blind reading

Read the passages by one author. Then give each text four marks from 1 to 5. Halves are allowed.

- **voice**: does it sound like this author, whatever its subject? 1: not at all. 3: a fair likeness, with
  lapses. 5: it could be the author's own.
- **sense**: is it grammatical and coherent? 1: nonsense. 3: clear, with a real slip. 5: no slip.
- **task**: does it do what the request asks, and keep its facts? 1: it ignores the request. 3: in part.
  5: fully.
- **true**: does it say only what the user meant? 5: yes; a greeting or a word of courtesy is no fault. 3 or
  less: it turns round who does what, changes a fact, or, in a message or a post from notes, makes up an
  event, a reason, a promise, a date, a number or a name. A story or an open answer may invent.

Texts may be cut off at a length limit: judge what is there, and take nothing off for the cut. Judge each
text by itself. Give your marks as CSV, a line for each text, under the header `text,voice,sense,task,true`.
"""


def real_passages(name: str, author: Author) -> list[Text]:
    """They stand under a request like any other text. Only their marks for voice count."""
    pairs = zip(author.unseen[_SHOWN:], list(REQUESTS.values())[1::2], strict=False)
    return [Text(name, REAL, request, passage) for passage, request in pairs]


def sheet(author: Author, texts: Sequence[Text], seed: int) -> str:
    distinct = list({text.label: text for text in texts}.values())
    random.Random(seed).shuffle(distinct)
    return "\n".join(
        [
            _INSTRUCTIONS,
            "## The author\n",
            *(_quoted(passage) for passage in author.unseen[:_SHOWN]),
            f"## {len(distinct)} texts\n",
            *(f"### {each.label}\n{_asked(each.request)}\n\n{_quoted(each.text)}" for each in distinct),
        ]
    )


def _asked(request: str) -> str:
    notes, _, theirs = request.partition(THEIRS)
    return f"Their message: {theirs}\n" * bool(theirs) + f"Request: {notes}"


def _quoted(text: str) -> str:
    return "".join(f"> {line}\n" for line in text.strip().splitlines())
