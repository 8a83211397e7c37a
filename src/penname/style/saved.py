"""What a style may be named, where the styles that have a name are kept, and what a source names."""

import os
import unicodedata
from pathlib import Path

from penname.errors import StyleError
from penname.style.file import SUFFIX, is_style_file
from penname.support.files import remove_drafts, styles_folder

ASSISTANT = "assistant"
BUILT_IN = (ASSISTANT, "narrator", "seafarer")  # a saved style of the same name hides one

_LONGEST = 64
_MOST_BYTES = 200  # 64 letters of some scripts are more bytes than a file's name may have
_JOINERS = "\u200c\u200d"  # part of the spelling in Persian and in the scripts of India


def is_name(name: str) -> bool:
    return (
        0 < len(name) <= _LONGEST
        and (name[0].isalnum() or name[0] == "_")
        and all(_is_in_word(each) or each in ".-" for each in name)
        and not name.endswith((".", "-", SUFFIX))
        and len(name.encode()) <= _MOST_BYTES
    )


def as_name(text: str) -> str:
    """A name made of `text`, with dashes for what a name cannot hold."""
    words = "".join(each if _is_in_word(each) else " " for each in unicodedata.normalize("NFC", text)).split()
    name = "-".join(words)[:_LONGEST].encode()[:_MOST_BYTES].decode(errors="ignore").strip("-")
    return name if is_name(name) else "style"


def _is_in_word(character: str) -> bool:
    # Many scripts write their vowels as marks, which are not letters to Python.
    return character.isalnum() or character in f"_{_JOINERS}" or unicodedata.category(character)[0] == "M"


def saved_path(name: str, folder: Path | None = None) -> Path:
    """Where the style `name` is saved, or would be. A name can never lead out of the folder."""
    if not is_name(name):
        raise StyleError(
            f"Cannot use {name[:80]!r} as a style's name. "
            f"Use up to {_LONGEST} letters and digits, with dots, dashes or underscores between them."
        )
    folder = folder or styles_folder()
    # An accent may be typed, or stored by a file system, as part of its letter or after it.
    forms = (unicodedata.normalize("NFC", name), name, unicodedata.normalize("NFD", name))
    paths = [folder / f"{form}{SUFFIX}" for form in dict.fromkeys(forms)]
    return next(filter(os.path.exists, paths), paths[0])


def saved_names(folder: Path | None = None) -> list[str]:
    folder = folder or styles_folder()
    remove_drafts(folder)
    return sorted(path.stem for path in folder.glob(f"*{SUFFIX}") if is_name(path.stem))


def is_saved(name: str, folder: Path | None = None) -> bool:
    return is_name(name) and os.path.exists(saved_path(name, folder))


def is_style(source: str) -> bool:
    """Whether `source` is for `Style.load`, and not a sample. A bare name that is no path is a style's."""
    path = os.path.expanduser(source)
    if os.path.exists(path):
        return os.path.isfile(path) and is_style_file(path)
    return (
        is_saved(path)
        or path.startswith("hf://")
        or path.endswith(SUFFIX)
        or (is_name(path) and "." not in path)
    )


def example_path(name: str) -> Path:
    """The sample of an example voice. A checkout has it where an install does not."""
    package = Path(__file__).parent.parent
    installed = package / "data" / "examples"
    return (installed if installed.is_dir() else package.parent.parent / "examples") / f"{name}.txt"
