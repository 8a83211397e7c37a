"""What the readers share: a document, the text taken from it, the size limit and the ways to fail."""

import contextlib
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

MAX_MB = 200
MAX_BYTES = MAX_MB * 1_000_000
ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "mac_roman", "koi8_r"),
    *(f"cp{page}" for page in (*range(1250, 1258), 932, 949)),
    *("euc_jp", "gb18030", "big5"),
]

Drop = Callable[[str, str], None]  # takes a text that is left out, and the reason

log = logging.getLogger("penname")


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes
    suffix: str = ""
    charset: str | None = None  # as a server, a mail or a page declares it
    dropped: list[tuple[str, str]] = field(default_factory=list)

    def drop(self, text: str, reason: str) -> None:
        """Note a text that is left out of the sample."""
        if text and not text.isspace():
            self.dropped.append((text.strip(), reason))

    def with_declared_charset(self) -> "Document":
        """For HTML and XML, which name their own."""
        declared = re.search(rb"(?i)(?:charset|encoding)=[\"']?([\w-]+)", self.content[:8192])
        return replace(self, charset=declared[1].decode()) if declared and not self.charset else self

    def text(self) -> str:
        """The content in NFC, with plain newlines and no byte order mark."""
        return normalise(self._decoded().replace("\ufeff", "").rstrip("\0\x1a"))

    def _decoded(self) -> str:
        declared = (self.charset or "utf-8").lower()
        # Declarations are often wrong, valid UTF-8 is no accident, and Latin-1 means Windows-1252.
        for encoding in (
            [declared] if "2022" in declared else ["utf-8", re.sub("^iso-8859-1$", "cp1252", declared)]
        ):
            with contextlib.suppress(LookupError, ValueError):
                if b"\0" not in self.content:
                    return self.content.decode(encoding)
        from charset_normalizer import from_bytes

        guesses = from_bytes(self.content, cp_isolation=ENCODINGS)
        best = guesses.best()
        if best is None or not str(best).strip("\0"):
            raise Unreadable("it holds binary data, or mixes encodings. Pass a text file, saved as UTF-8.")
        # A few accents fit many code pages about equally well. The commonest one settles a tie.
        close = (
            each for each in guesses if each.chaos <= best.chaos and each.coherence > best.coherence - 0.03
        )
        if any("cp1252" in each.could_be_from_charset for each in close):
            return self.content.decode("cp1252")
        if not best.encoding.startswith("utf"):
            log.warning(
                "Read %s as %s. If its letters look wrong, save it as UTF-8.", self.name, best.encoding
            )
        return str(best)


@dataclass(frozen=True)
class Source:
    """A file that has not been read yet."""

    name: str
    load: Callable[[], Document]
    size: int = 0  # bytes of text, where that is known beforehand
    optional: bool = False  # found in a folder, so that it is skipped if it is bad


@dataclass(frozen=True)
class Selection:
    """Which part of a file the user asked for: a column, some rows, an author, the quoted speech."""

    field: str | None
    where: dict[str, list[str]]
    sender: str | None
    dialogue: bool


class Part(NamedTuple):
    """What every reader yields: a text, with its author where the source says."""

    text: str
    author: str | None = None  # "" where the source names authors, but none for this text
    alias: str = ""  # the author's id or display name
    speaks: bool = False  # the author is a speaker in a script or a story


class Unreadable(Exception):
    """One document cannot be used. The message is the cause and the remedy; the caller adds the name."""


class NoMatch(Unreadable):
    """A sound document holds none of what was asked for."""


class NotWriting(Unreadable):
    """A picture, an empty note or the like, from which nothing is lost."""


def check_size(size: int, what: str = "it is") -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"{what} over the limit of {MAX_MB} MB. Pass a part of it; a few MB are plenty.")


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text)


def cut(pattern: re.Pattern[str], text: str, reason: str, drop: Drop) -> str:
    """`text` without what `pattern` matches, which is reported."""

    def report(match: re.Match[str]) -> str:
        drop(match[0], reason)
        return ""

    return pattern.sub(report, text)


def fold(value: str) -> str:
    """Names and values match whatever their case and spacing."""
    return " ".join(value.split()).casefold()


def printable(text: str) -> str:
    """A user's text, made safe to stand inside a one-line message."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(printable(name[:80]) for name in names[:most]) + (", ..." if len(names) > most else "")
