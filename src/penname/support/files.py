"""Where penname keeps things, and how it writes them."""

import contextlib
import os
import secrets
from pathlib import Path

import platformdirs

from penname.errors import PennameError

CACHE_BYTES = 4 << 30


def data_folder() -> Path:
    """Saved styles and the calibrated voice: what a user would miss."""
    home = os.environ.get("PENNAME_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("penname")


def cache_folder() -> Path:
    """Compiled tables: safe to delete."""
    home = os.environ.get("PENNAME_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("penname")


def opens_as_safetensors(start: bytes) -> bool:
    """Whether a file's first bytes are those of a style or a model: a length, then JSON with metadata."""
    return start[8:23] == b'{"__metadata__"'


def write_atomic(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` with all of `content` (UTF-8 if text), or leave it as it was.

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
            _replace(Path(os.path.realpath(target)), data)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PennameError(
            f"Cannot write {path}: {cause}. Choose another place, or free space there."
        ) from error


def write_cached(path: Path, content: bytes) -> None:
    """Add a file to the cache, and drop the oldest past CACHE_BYTES. A failure only costs time."""
    with contextlib.suppress(PennameError, OSError):
        write_atomic(path, content)
        files = [(entry.stat(), entry.path) for entry in os.scandir(path.parent) if entry.is_file()]
        used = 0
        for status, each in sorted(files, key=lambda file: -file[0].st_mtime):
            used += status.st_size
            if used > CACHE_BYTES and each != str(path):
                os.unlink(each)


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
