"""Where penname keeps things, and how it writes them."""

import contextlib
import hashlib
import os
import re
import secrets
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import platformdirs

from penname.errors import PennameError

CACHE_BYTES = 4 << 30
DRAFT_SECONDS = 60  # a draft that has not grown for so long belongs to a process that was killed

_DRAFT = re.compile(r"penname-[0-9a-f]{16}\.unfinished")
# The cache's folder may hold other programs' files. Earlier releases named theirs in the second way.
_CACHED = re.compile(r"penname-[0-9a-f]{40}\.\w+|[0-9a-f]{40}\.(?:safetensors|priming|excerpts|paraphrases)")


def data_folder() -> Path:
    """Saved styles and the calibrated voice: what a user would miss."""
    home = os.environ.get("PENNAME_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("penname")


def styles_folder() -> Path:
    return _closed(data_folder() / "styles")


def cache_folder() -> Path:
    """What is worked out from samples and models: safe to delete."""
    home = os.environ.get("PENNAME_HOME")
    return _closed(Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("penname"))


def _closed(folder: Path) -> Path:
    """One of penname's own folders. If others can enter it, it becomes the owner's alone."""
    with contextlib.suppress(OSError):
        if (mode := folder.stat().st_mode) & 0o077:
            folder.chmod(mode & 0o700)
    return folder


def make_private_folder(folder: Path) -> None:
    """Make `folder`, and any folder above it that is missing, for the owner alone."""
    for each in reversed((folder, *folder.parents)):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)


def opens_as_safetensors(start: bytes) -> bool:
    """Whether a file's first bytes are those of a style or a model: a length, then JSON with metadata."""
    return start[8:23] == b'{"__metadata__"'


def write_atomic(path: str | os.PathLike[str], content: bytes | str, *, private: bool = False) -> None:
    """Replace `path` with all of `content` (UTF-8 if text), or leave it as it was.

    With `private`, the file and any new folder are readable by the owner alone.
    A pipe or a device such as /dev/null is written into, since renaming a file over it would destroy it.
    """
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.expanduser(path))
    try:
        if target.is_fifo() or target.is_char_device():
            target.write_bytes(data)
        elif target.exists() and not target.is_file():
            raise PennameError(f"Cannot write {path}: it is not an ordinary file. Give the name of a file.")
        else:
            _replace(Path(os.path.realpath(target)), data, private)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PennameError(
            f"Cannot write {path}: {cause}. Choose another place, or free space there."
        ) from error


def cache_path(kind: str, *inputs: str, any_code: bool = False) -> Path:
    """Where to keep what this code, or `any_code`, makes of those inputs. To ask counts as a use."""
    key = hashlib.sha256(repr([any_code or _code_digest(), *inputs]).encode()).hexdigest()
    path = cache_folder() / f"penname-{key[:40]}.{kind}"
    with contextlib.suppress(OSError):
        os.utime(path)
    return path


def write_cached(path: Path, content: bytes) -> None:
    """Write a `cache_path`, and drop the least recently used past CACHE_BYTES. A failure only costs time."""
    with contextlib.suppress(PennameError, OSError):
        write_atomic(path, content, private=True)
        used = 0
        for each in sorted(_cached_files(), key=lambda entry: -entry.stat().st_mtime_ns):
            used += each.stat().st_size
            if used > CACHE_BYTES and each.name != path.name:
                os.unlink(each)


def cached(path: Path, make: Callable[[], bytes]) -> bytes:
    """What is kept at a `cache_path`. It is made if it is missing or damaged."""
    with contextlib.suppress(OSError):
        checksum, _, content = path.read_bytes().partition(b"\n")
        if checksum == hashlib.sha256(content).hexdigest().encode():
            return content
    content = make()
    write_cached(path, hashlib.sha256(content).hexdigest().encode() + b"\n" + content)
    return content


def empty_cache() -> None:
    remove_drafts(cache_folder(), older_than=0)
    for each in _cached_files():
        Path(each).unlink(missing_ok=True)


def _cached_files() -> list[os.DirEntry[str]]:
    entries = os.scandir(cache_folder()) if cache_folder().is_dir() else ()
    return [each for each in entries if _CACHED.fullmatch(each.name) and each.is_file()]


@cache
def _code_digest() -> str:
    """Changes with any of penname's code, so that an upgrade never meets a stale cache."""
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def remove_drafts(folder: Path, *, older_than: float = DRAFT_SECONDS) -> None:
    """Remove what killed saves left in `folder`. The age is in seconds."""
    for draft in folder.glob("penname-*.unfinished"):
        with contextlib.suppress(OSError):
            if _DRAFT.fullmatch(draft.name) and time.time() - draft.stat().st_mtime >= older_than:
                draft.unlink()


def _replace(target: Path, data: bytes, private: bool) -> None:
    if private:
        make_private_folder(target.parent)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
    remove_drafts(target.parent)
    # The name is in plain sight: if the process is killed, the draft may hold a whole sample.
    draft = target.parent / f"penname-{secrets.token_hex(8)}.unfinished"
    keeps_mode = target.exists() and not private
    mode = 0o600 if private or keeps_mode else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if keeps_mode:
                draft.chmod(target.stat().st_mode & 0o777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
