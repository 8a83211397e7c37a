"""What the readers share: a document, the text taken from it, the size limit and the ways to fail."""

import contextlib
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from penname.errors import first_line

MAX_BYTES = 200_000_000
# A few accents fit many rare code pages by chance, so those are not guessed.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r"),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),
    *("euc-jp", "iso-2022-jp", "gb18030", "big5"),
]

log = logging.getLogger("penname")


class Drop(list[tuple[str, str]]):
    """What is left out of a sample. Call it with a text and the reason."""

    def __call__(self, text: str, reason: str) -> None:
        if text.strip():
            self.append((text.strip(), reason))


class Selection(NamedTuple):
    """Which part of a file the user asked for: a column, some rows, an author, the quoted speech."""

    field: str | None = None
    where: Mapping[str, list[str]] = {}
    sender: str | None = None
    dialogue: bool = False
    quotations: bool = False  # block quotations stay, as in a manuscript


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes
    suffix: str = ""
    charset: str | None = None  # as a server, a mail or a page declares it
    selection: Selection = field(default_factory=Selection)
    drop: Drop = field(default_factory=Drop)

    def with_declared_charset(self) -> "Document":
        """For HTML and XML, which name their own."""
        declared = re.search(rb"(?i)(?:charset|encoding)=[\"']?([\w-]+)", self.content[:8192])
        return replace(self, charset=declared[1].decode()) if declared and not self.charset else self

    def text(self) -> str:
        """The content in NFC, with plain newlines and no byte order mark."""
        return normalise(self.decode()[0])

    def decode(self) -> tuple[str, str]:
        """The text as it stands, with any byte order mark, and the codec that gives the same bytes back."""
        import chardet

        content = self.content.replace(b"\r", b"\n")  # chardet takes bare CRs as proof of Mac Roman
        guess = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS, compat_names=False)
        encoding = re.sub("^ascii$|^utf-8-sig$", "utf-8", guess["encoding"] or "utf-8")
        if encoding in ("utf-16", "utf-32"):
            encoding += "-le" if content.startswith(b"\xff") else "-be"
        # Valid UTF-8 is no accident, whatever is declared, and Latin-1 means Windows-1252.
        if self.charset and not encoding.startswith("utf"):
            with contextlib.suppress(LookupError, ValueError):
                declared = re.sub("(?i)^iso-8859-1$", "cp1252", self.charset)
                return self.content.decode(declared), declared
        if not encoding.startswith("utf"):
            as_utf8 = self.content.decode(errors="replace")
            if 2 * as_utf8.count("\ufffd") <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 0:
                encoding = "utf-8"  # with a stray byte: any code page would garble all the other accents
        if not encoding.startswith(("utf", "cp1252")):
            log.warning("Read %s as %s. If its letters look wrong, save it as UTF-8.", self.name, encoding)
        try:
            return self.content.decode(encoding), encoding
        except UnicodeDecodeError as error:
            byte = f"byte {error.start + 1:,} is {self.content[error.start]:#04x}"
            raise Unreadable(f"it holds binary data or mixes encodings: {byte}. Save it as UTF-8.") from error


@dataclass(frozen=True, eq=False)
class Message:
    """What the passages of one mail or one chat message share."""

    earlier: str = ""  # the words that it answers, as it quotes them or as the turn before it has them
    closing: str = ""  # its sign-off and name, which are not among the passages
    id: str = ""  # only a mail has one
    parent: str | None = None  # the id of the mail that it answers


class Part(NamedTuple):
    """What every reader yields: a text, with its author where the source says."""

    text: str
    author: str | None = None  # "" where the source names authors, but none for this text
    alias: str = ""  # the author's id or display name
    speaks: bool = False  # the author is a speaker in a script or a story
    message: Message | None = None


class Unreadable(Exception):
    """One document cannot be used. The message is the cause and the remedy; the caller adds the name."""


class NoMatch(Unreadable):
    """A sound document holds none of what was asked for."""


class NotWriting(Unreadable):
    """A picture, an empty note or the like, from which nothing is lost."""


@contextlib.contextmanager
def parsing(what: str, remedy: str = "Open it, and save it again.") -> Iterator[None]:
    """Goes round a library's parser, in which a damaged file can raise nearly anything."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(f"{what} is damaged ({first_line(error)}). {remedy}") from error


def check_size(size: int, what: str = "it is") -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"{what} over the limit of {MAX_BYTES // 10**6} MB. Pass a part; a few MB will do.")


def normalise(text: str) -> str:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    return unicodedata.normalize("NFC", re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text)


def cut(pattern: re.Pattern[str], text: str, reason: str, drop: Drop) -> str:
    """`text` without what `pattern` matches, which is reported."""
    drop.extend((found[0].strip(), reason) for found in pattern.finditer(text) if found[0].strip())
    return pattern.sub("", text)


def fold(value: str) -> str:
    """Names and values match whatever their case and spacing."""
    return unicodedata.normalize("NFC", " ".join(value.split())).casefold()


def printable(text: str) -> str:
    """A user's text, made safe to stand inside a one-line message."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(printable(name[:80]) for name in names[:most]) + (", ..." if len(names) > most else "")
