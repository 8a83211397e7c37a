"""Find the files that a source stands for, and load each within the size limit."""

import os
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import BinaryIO

from penname.corpus.archive import gunzip, unzip
from penname.corpus.document import Document, NotWriting, Source, Unreadable, check_size, printable
from penname.corpus.formats.table import BY_SUFFIX, refuse_foreign

ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
URL = re.compile(r"https?://", re.IGNORECASE)
CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
# Hidden files, Word's lock files, and what macOS and Windows leave in folders.
CLUTTER = re.compile(r"\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$")
# Pictures, sound and film, and what editors and LaTeX keep beside a text.
NO_TEXT = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|heic|bmp|tiff?|ico|eps|mp[34]|m4[av]|mov|avi|mkv|webm|wav|og[ga]|opus|flac|aac|tgs"
    r"|woff2?|[ot]tf|s?css|vcf|canvas|ya?ml|toml|bib|bbl|blg|bst|sty|cls|aux|log|out|toc|fls|bak)"
)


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


def upload(name: str, content: bytes, *, optional: bool) -> Source:
    def load() -> Document:
        check_size(len(content))
        return Document(printable(name), content, _suffix(name))

    return Source(printable(name), load, _text_size(name, len(content)), optional)


def decompressed(document: Document) -> Document:
    if not document.content.startswith(GZIP):
        return document
    inner = re.sub(r"(?i)\.gz(?:\?.*)?$", "", document.name)
    return Document(document.name, gunzip(document.content), _suffix(inner))


def members(document: Document) -> list[Source] | None:
    """The files of a .zip, which is read like a folder; None for any other document."""
    if document.suffix != ".zip" or not document.content.startswith(ZIP):
        return None
    archive = unzip(document.content)

    def load(name: str, path: str) -> Document:
        _check_suffix(path)
        return Document(name, archive[path], _suffix(path))

    return [
        Source(name := printable(f"{document.name}/{path}"), partial(load, name, path), optional=True)
        for path in sorted(archive)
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
    name = printable(path) or '""'

    def load() -> Document:
        if optional:
            _check_suffix(path)
            if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
                raise NotWriting("it is a pipe or a device. Name it by itself to read it.")
        try:
            with open(path, "rb") as file:
                check_size(os.fstat(file.fileno()).st_size)
                return Document(name, _read(file), _suffix(path))
        except (FileNotFoundError, ValueError) as error:
            raise Unreadable("there is no such file or folder. Check the path.") from error
        except OSError as error:
            raise Unreadable(f"{str(error.strerror).lower()}. Check the path and its permissions.") from error

    size = _text_size(path, Path(path).stat().st_size) if os.path.isfile(path) else 0
    return Source(name, load, size, optional)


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


def _check_suffix(name: str) -> None:
    """In a folder, pictures and programs lie beside the writing. "Ch. 1" and "notes.2019" have no suffix."""
    suffix = _suffix(name)
    refuse_foreign(suffix)
    if suffix not in (*BY_SUFFIX, ".zip", ".gz", ".scrivx") and re.fullmatch(r"\.[a-z]\w*~?", suffix):
        raise (NotWriting if NO_TEXT.fullmatch(suffix) else Unreadable)(
            f"{printable(suffix)} is not a format of writing. If it holds text, name it by itself."
        )


def _text_size(name: str, size: int) -> int:
    """Pictures and attachments swell the other formats, so their text is counted once it has been read."""
    known = BY_SUFFIX.get(_suffix(name))
    return size if known and not known.binary else 0
