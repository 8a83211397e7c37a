"""Find the files that a source stands for, and load each within the size limit."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from pygments.lexers import get_all_lexers

from penname.corpus.archive import gunzip, unzip
from penname.corpus.document import MAX_BYTES, Document, NotWriting, Unreadable, check_size, printable
from penname.corpus.formats.table import BY_SUFFIX, refuse_foreign
from penname.errors import SampleError

ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
URL = re.compile(r"https?://", re.IGNORECASE)
CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
# Hidden files, Word's lock files, what macOS and Windows leave in folders, and installed programs.
CLUTTER = re.compile(r"\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$|node_modules$|site-packages$|__pycache__$")
# Pictures, sound and film, and what editors, LaTeX and programs keep beside a text.
NO_TEXT = re.compile(
    r"(?i)\.(?:jpe?g|png|gif|webp|svg|heic|bmp|tiff?|ico|mp[34]|m4[av]|mov|avi|mkv|webm|wav|og[ga]|opus|flac|aac"
    r"|tgs|woff2?|[ot]tf|vcf|canvas|bbl|blg|sty|log|out|fls|bak|lock)$|^(?:licen[cs]e|copying)(?:\.\w+)?$"
    r"|^(?:package|composer|[jt]sconfig)[\w.-]*\.json$|^requirements(?:[-_]\w+)?\.txt$"
)
# The names of source code, such as "Makefile" and "*.py".
CODE = {name for _, _, names, _ in get_all_lexers(plugins=False) for name in names}
CODE -= {"*" + suffix for suffix in BY_SUFFIX}


class Source(NamedTuple):
    """A file that has not been read yet."""

    name: str
    load: Callable[[], Document]
    size: int = 0  # bytes of text, where that is known beforehand
    optional: bool = False  # found in a folder, so that it is skipped if it is bad


def find(source: str | os.PathLike[str]) -> list[Source]:
    given = os.fspath(source)
    if URL.match(given):
        from penname.corpus.download import download

        name = printable(CREDENTIALS.sub("", given))
        return [Source(name, partial(download, name, given))]
    path = os.path.expanduser(given)
    if path.endswith(".scrivx") and os.path.isfile(path):
        path = os.path.dirname(path) or os.curdir
    if os.path.isdir(path):
        return [_file(found, optional=True) for found in _walk(path, set())]
    return [find_file(given)]


def find_file(given: str) -> Source:
    return Source("stdin", _load_stdin) if given == "-" else _file(os.path.expanduser(given), optional=False)


def _source(name: str, read: Callable[[], bytes], size: int, *, optional: bool) -> Source:
    """Pictures and attachments swell some formats, so their text is counted once it has been read."""

    def load() -> Document:
        if optional:
            _check_name(name)
        check_size(size)
        return Document(printable(name), read(), _suffix(name))

    known = size <= MAX_BYTES and BY_SUFFIX.get(_suffix(name))
    return Source(printable(name) or '""', load, size if known and not known.binary else 0, optional)


def in_memory(name: str, content: bytes, *, optional: bool = True) -> Source:
    return _source(name, lambda: content, len(content), optional=optional)


def check_total(size: int) -> None:
    if size > MAX_BYTES:
        raise SampleError(f"The sample is over the limit of {MAX_BYTES // 10**6} MB of text. Pass less.")


def decompressed(document: Document) -> Document:
    if not document.content.startswith(GZIP):
        return document
    inner = re.sub(r"(?i)\.gz(?:\?.*)?$", "", document.name)
    return Document(document.name, gunzip(document.content), _suffix(inner))


def members(document: Document) -> list[Source] | None:
    """The files of a .zip, which is read like a folder; None for any other document."""
    if document.suffix != ".zip" or not document.content.startswith(ZIP):
        return None
    return [
        in_memory(f"{document.name}/{path}", content)
        for path, content in sorted(unzip(document.content).items())
        if not path.endswith("/") and not any(map(CLUTTER.match, path.split("/")))
    ]


def _walk(folder: str, seen: set[str]) -> Iterator[str]:
    """Every file below a folder, in order. Links are followed, but no folder is entered twice."""
    seen.add(os.path.realpath(folder))
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        yield folder  # loading it fails again, and that is reported
        return
    for path in (os.path.join(folder, name) for name in names if not CLUTTER.match(name)):
        if not os.path.isdir(path):
            yield path
        elif os.path.realpath(path) not in seen:
            yield from _walk(path, seen)


def _file(path: str, *, optional: bool) -> Source:
    def read() -> bytes:
        if optional and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
            raise NotWriting("it is a pipe or a device. Name it by itself to read it.")
        try:
            with open(path, "rb") as file:
                return _read(file)
        except (FileNotFoundError, ValueError) as error:
            raise Unreadable("there is no such file or folder. Check the path.") from error
        except OSError as error:
            raise Unreadable(f"{str(error.strerror).lower()}. Check the path and its permissions.") from error

    return _source(path, read, os.path.getsize(path) if os.path.isfile(path) else 0, optional=optional)


def _load_stdin() -> Document:
    if sys.stdin is None:
        raise Unreadable("it is closed. Pipe the text in, or pass a file.")
    if not hasattr(sys.stdin, "buffer"):  # as in a notebook
        return Document("stdin", sys.stdin.read().encode(errors="replace"))
    return Document("stdin", _read(sys.stdin.buffer))


def _read(stream: BinaryIO) -> bytes:
    content = bytearray()
    while chunk := stream.read(1 << 20):
        content += chunk
        check_size(len(content))
    return bytes(content)


def _suffix(name: str) -> str:
    path = PurePath(name)
    in_maildir = path.parent.name in ("cur", "new") and re.match(r"\d{9,}\.", path.name)
    if re.fullmatch(r"tweets?(?:-part\d+)?\.js", path.name):
        return ".json"
    return ".eml" if in_maildir else path.suffix.lower()


def _check_name(name: str) -> None:
    """In a folder, pictures and programs lie beside the writing. "Ch. 1" and "notes.2019" have no suffix."""
    suffix, base = _suffix(name), PurePath(name).name
    refuse_foreign(suffix)
    if base in CODE or "*" + suffix in CODE or NO_TEXT.search(base):
        raise NotWriting("it is code, a picture or the like. If it holds prose, name it by itself.")
    if suffix not in (*BY_SUFFIX, ".zip", ".gz", ".scrivx") and re.fullmatch(r"\.[a-z]\w*~?", suffix):
        raise Unreadable(f"{suffix} is not a format of writing. If it holds text, name it by itself.")
