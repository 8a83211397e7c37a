"""Where the styles that have a name are kept."""

import re
from pathlib import Path

from penname.errors import StyleError
from penname.style.file import SUFFIX
from penname.support.files import data_folder

ASSISTANT = "assistant"  # the built-in style

_NAME = re.compile(r"\w(?:[\w.-]{0,62}\w)?")


def styles_folder() -> Path:
    return data_folder() / "styles"


def is_name(name: str) -> bool:
    # 64 letters of some scripts are more bytes than a file's name may have.
    return bool(_NAME.fullmatch(name)) and not name.endswith(SUFFIX) and len(name.encode()) <= 200


def saved_path(name: str, folder: Path | None = None) -> Path:
    """Where the style `name` is saved, or would be. A name can never lead out of the folder."""
    if not is_name(name):
        raise StyleError(
            f"Cannot use {name[:80]!r} as a style's name. "
            "Use up to 64 letters and digits, with dots, dashes or underscores between them."
        )
    return (folder or styles_folder()) / f"{name}{SUFFIX}"


def saved_names(folder: Path | None = None) -> list[str]:
    paths = (folder or styles_folder()).glob(f"*{SUFFIX}")
    return sorted(path.stem for path in paths if is_name(path.stem))


def is_saved(name: str) -> bool:
    return is_name(name) and saved_path(name).is_file()
