"""The author's whole messages, each with what it answered."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from penname.corpus.cleaning import clean_lightly
from penname.corpus.document import Part
from penname.text.sentences import split_sentences
from penname.text.words import count_words

MOST_EXCHANGES = 200
LONGEST_MESSAGE, LONGEST_ANSWERED = 400, 60  # words


class Exchange(NamedTuple):
    text: str  # one message, with its greeting and closing, and a blank line between paragraphs
    answered: str = ""  # a short part of the other person's message
    notes: str = ""  # the brief that it was written from, if it is a user's edit
    edited: bool = False


def find_exchanges(parts: Sequence[Part], authors: set[str | None] | None) -> tuple[Exchange, ...]:
    """Of too many, those that answer something are taken first, evenly from start to end."""
    grouped = groupby(parts, lambda part: (part.message, part.author))
    messages = {key: "\n\n".join(part.text for part in group) for key, group in grouped}
    by_id = {message.id: (author, text) for (message, author), text in messages.items() if message}
    pairs = {}
    for (message, author), text in messages.items():
        if message and (authors is None or author in authors) and count_words(text) <= LONGEST_MESSAGE:
            asker, earlier = by_id.get(message.parent, ("", message.earlier))
            is_own = asker == author or asker in (authors or ())
            pairs[f"{text}\n\n{message.closing}".strip()] = "" if is_own else earlier
    chosen = _evenly([text for text in pairs if pairs[text]], MOST_EXCHANGES)
    chosen |= _evenly([text for text in pairs if not pairs[text]], MOST_EXCHANGES - len(chosen))
    return tuple(Exchange(text, _short_part(pairs[text])) for text in pairs if text in chosen)


def _evenly(texts: list[str], most: int) -> set[str]:
    return {texts[index * len(texts) // most] for index in range(most if texts else 0)}


def _short_part(earlier: str) -> str:
    """Whole sentences from its start, or else those that lead up to its first question."""
    sentences = split_sentences(" ".join(" ".join(clean_lightly(earlier[:10_000])).split()))
    ends = list(accumulate(map(count_words, sentences)))
    asked = next((end for end, sentence in zip(ends, sentences, strict=True) if "?" in sentence), 0)
    start, stop = max(0, asked - LONGEST_ANSWERED), max(asked, LONGEST_ANSWERED)
    part = "".join(s for s, end in zip(sentences, ends, strict=True) if start + count_words(s) <= end <= stop)
    return part.strip() or " ".join("".join(sentences).split()[:LONGEST_ANSWERED])[: 6 * LONGEST_ANSWERED]
