"""Where penname keeps things, and how it writes them."""

import os
import secrets
from pathlib import Path

import platformdirs

from penname.errors import PennameError


def data_folder() -> Path:
    """Saved styles and the calibrated voice: what a user would miss."""
    home = os.environ.get("PENNAME_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("penname")


def cache_folder() -> Path:
    """Compiled tables: safe to delete."""
    home = os.environ.get("PENNAME_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("penname")


def write_atomic(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` with all of `content` (UTF-8 if text), or leave it as it was."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode & 0o777)
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PennameError(
            f"Cannot write {path}: {error.strerror or error}. Choose another place, or free space there."
        ) from error
