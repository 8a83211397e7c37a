"""The one check that every output option passes: a slip of the hand must not cost anyone a file."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from penname.errors import SettingError
from penname.support.files import opens_as_safetensors, styles_folder

Place = str | os.PathLike[str]

_START_BYTES = 1 << 16
_STYLE_SUFFIX = ".penname"
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".tex")


@dataclass(frozen=True)
class Kind:
    """What a command writes, and how to know such a file by its path and its first bytes."""

    name: str
    matches: Callable[[Path, bytes], bool]


STYLE = Kind(
    "a style file", lambda _, start: opens_as_safetensors(start) and b'"penname-style"' in start[:512]
)
REPORT = Kind(
    "a report of penname's",
    lambda _, start: start.startswith(b"<!doctype html>") and b'<p class="brand">penname</p>' in start,
)
VOICE = Kind("a plain voice", lambda _, start: start.startswith(b'{"format": 1, "label": "model-written"'))
ANY = Kind("a file", lambda _, start: True)  # for a caller that has its own way to know its files


def text_like(draft: Place) -> Kind:
    """Plain text in UTF-8, named as prose is or as `draft` is."""
    suffixes = (*_TEXT_SUFFIXES, Path(draft).suffix.lower())

    def matches(path: Path, start: bytes) -> bool:
        try:
            text = codecs.getincrementaldecoder("utf-8")().decode(start)
        except UnicodeDecodeError:
            return False
        other = "\0" in text or text.startswith(("%PDF-", "{\\rtf"))
        other = other or any(kind.matches(path, start) for kind in (REPORT, VOICE))
        return path.suffix.lower() in suffixes and not other

    return Kind("a text file like the draft", matches)


def check_output(output: Place | None, kind: Kind, inputs: Iterable[Place | None] = ()) -> None:
    """Refuse to write over an input, a saved style, or a file of another kind. Call it before the work.

    inputs: what the command reads or also writes, as the user gave it: files, folders, "-", or `FILE=WEIGHT`.
    """
    if output is None:
        return
    try:
        problem = _problem(Path(os.path.expanduser(output)), kind, list(_places(inputs)))
    except (OSError, ValueError) as error:
        problem = getattr(error, "strerror", None) or str(error)
    if problem:
        raise SettingError(f"Cannot write {output}: {problem}. Name another file.")


def _problem(path: Path, kind: Kind, inputs: list[str]) -> str | None:
    real = Path(os.path.realpath(path))
    if path.is_fifo() or path.is_char_device():
        return None
    if path.is_dir():
        return "it is a folder"
    if str(real) in map(os.path.realpath, inputs):
        return "this command already uses it, as an input or another output"
    if not path.exists():
        return _problem_with_new(real, kind)
    status = path.stat()
    if _holds(str(styles_folder()), status):
        return "it is a saved style, which is changed by its name"
    # A style that lies beside its sample is not read with it.
    if any(_holds(each, status) for each in inputs if kind is not STYLE or not os.path.isdir(each)):
        return "it is an input of this command"
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    if start and not kind.matches(real, start):
        return f"it exists and is not {kind.name}"
    return None if os.access(path, os.W_OK) else "it is read-only"


def _problem_with_new(path: Path, kind: Kind) -> str | None:
    if path.suffix == _STYLE_SUFFIX and kind is not STYLE:
        return f"only a style's name ends in {_STYLE_SUFFIX}"
    parent = next(each for each in path.parents if each.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK | os.X_OK)):
        return f"{parent} is not a folder that you can write in"
    return None


def _places(inputs: Iterable[Place | None]) -> Iterator[str]:
    for each in inputs:
        if each:
            given = os.path.expanduser(each)
            yield given if os.path.exists(given) else given.rpartition("=")[0] or given


def _holds(source: str, wanted: os.stat_result) -> bool:
    """Whether `source` is that file under any name, or a folder with it or a link to it somewhere inside."""
    waiting, seen = [source], set()
    while waiting:
        place = waiting.pop()
        try:
            status = os.stat(0 if place == "-" else place)
            if os.path.samestat(status, wanted):
                return True
            if os.path.isdir(place) and (status.st_dev, status.st_ino) not in seen:
                seen.add((status.st_dev, status.st_ino))
                waiting += [os.path.join(place, name) for name in os.listdir(place)]
        except (OSError, ValueError):  # a saved name, a URL or a broken link
            continue
    return False
