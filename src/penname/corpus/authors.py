"""The one rule for every source that names its authors: with several, the user says whose words to take."""

import re
from collections import Counter
from collections.abc import Sequence

from penname.corpus.cleaning.speakers import LARGEST_MEETING
from penname.corpus.document import Part, Selection, fold, listing
from penname.errors import SampleError, SeveralAuthors
from penname.text.words import count_words

EVERYONE = "everyone"
NAME_PIECE = re.compile(r"\S*[^\s.,:]")
TITLE = re.compile(r"(?:mr|mrs|ms|miss|dr|sir|lady|lord|aunt|uncle)\b")


def choose_authors(parts: Sequence[Part], selection: Selection, place: str) -> set[str | None] | None:
    """The values of `Part.author` to keep, or None to keep them all."""
    sender, dialogue = selection.sender, selection.dialogue
    names = _names(parts)
    words: Counter[str] = Counter()
    for part in parts:
        if part.author:
            words[names[part.author]] += count_words(part.text)
    if sender is None:
        cast = {names[part.author] for part in parts if part.author and part.speaks}
        if dialogue or len(cast) > LARGEST_MEETING:
            words = Counter({name: count for name, count in words.items() if name not in cast})
        if len(words) > 1:
            choices = f"{_choices(words)} Or pass --from {EVERYONE}."
            raise SeveralAuthors(f"There are several authors in {place}. {choices}", words)
        return None
    if fold(sender) == EVERYONE:
        return None
    if not words:
        remedy = "Leave it out" + ", or add --dialogue to pick a character's speech" * (not dialogue)
        raise SampleError(f"Cannot use --from: nothing in {place} says whose words it holds. {remedy}.")
    known = {(fold(label), names[p.author]) for p in parts if p.author for label in (p.author, p.alias)}
    whole = any(label == fold(sender) for label, _ in known)
    wanted = [sender] if whole else asked_names(sender)
    chosen = {name for each in wanted for name in _named(each, known, words, place, dialogue)}
    return {None, *(author for author, name in names.items() if name in chosen)}


def asked_names(sender: str) -> list[str]:
    """Commas separate names, but not within "Lee, Ann <ann@example.com>"."""
    pieces = re.sub(r'(?:"[^"]*"|(?:[^,<@]*,)?[^,<@]*) *<([^<>]+)>', r",\1", sender[:2000]).split(",")
    return [piece.strip() for piece in pieces if piece.strip()] or [sender]


def _names(parts: Sequence[Part]) -> dict[str, str]:
    """One name for each author, whatever its case, and also where a message gives only the author's id."""
    by_id = {part.alias: part.author for part in parts if part.author and part.alias not in ("", part.author)}
    spellings: dict[str, str] = {}
    names = {author: by_id.get(author, author) for author in dict.fromkeys(p.author for p in parts) if author}
    return {author: spellings.setdefault(fold(name), name) for author, name in names.items()}


def _named(
    asked: str, known: set[tuple[str, str]], words: Counter[str], place: str, dialogue: bool
) -> set[str]:
    """By the whole name, or by a part of it that is one person's only."""
    pieces = set(NAME_PIECE.findall(fold(asked)))
    exact = {name for label, name in known if label == fold(asked)}
    partly = {name for label, name in known if pieces <= set(NAME_PIECE.findall(label))}
    # A novel calls one person "Mrs. Todd" and "Almira Todd". Only another title shows another person.
    if dialogue and partly and len({found[0] for name in partly if (found := TITLE.match(fold(name)))}) < 2:
        return partly
    if exact or len(partly) == 1:
        return exact or partly
    if partly:
        words = Counter({name: words[name] for name in sorted(partly)})
        raise SeveralAuthors(f"{asked!r:.80} fits several authors in {place}. {_choices(words)}", words)
    raise SampleError(f"Nothing in {place} is from {listing([asked])}. {_choices(words)}")


def _choices(words: Counter[str]) -> str:
    counted = (f"{name[:60]} ({count:,} word{'s' * (count != 1)})" for name, count in words.most_common())
    return f"Pass --from with one of: {listing(counted, 20)}."
