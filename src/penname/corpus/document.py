"""What the readers share: a document, the text taken from it, the size limit and the ways to fail."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_MB = 200
MAX_BYTES = MAX_MB * 1_000_000

log = logging.getLogger("penname")


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes
    suffix: str = ""
    charset: str | None = None


@dataclass(frozen=True)
class Selection:
    """Which part of a file is the author's: a column, some rows, a sender."""

    field: str | None
    where: dict[str, list[str]]
    senders: frozenset[str]


@dataclass(frozen=True)
class Extract:
    """A document's clean passages, and how many words it held before cleaning."""

    passages: list[str]
    words: int
    from_records: bool = False
    senders: Counter[str] = field(default_factory=Counter)


class Unreadable(Exception):
    """One document cannot be used. The message is the cause and the remedy; the caller adds the name."""


class NoMatch(Unreadable):
    """A sound document holds none of the rows or mails that were asked for."""


def check_size(size: int, what: str = "it is") -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"{what} over the limit of {MAX_MB} MB. Pass a part of it; a few MB are plenty.")


def count_words(text: str) -> int:
    return sum(len(line.split()) for line in text.split("\n"))


def printable(text: str) -> str:
    """A user's text, made safe to stand inside a one-line message."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(printable(name[:60]) for name in names[:most]) + (", ..." if len(names) > most else "")
