"""The one check that every output option passes: a slip of the hand must not cost anyone a file."""

import os
from collections.abc import Iterable
from pathlib import Path

from penname.errors import SettingError
from penname.support.files import styles_folder
from penname.support.terminal import agrees

Place = str | os.PathLike[str]


def check_output(output: Place | None, inputs: Iterable[Place | None] = (), *, force: bool) -> None:
    """A file is replaced only with `force` or the user's yes, and an input or a saved style never.

    Call it before the work.
    inputs: what the command reads or also writes, as the user gave it: files, folders, "-", or `FILE=WEIGHT`.
    """
    if output is None:
        return
    path = Path(os.path.expanduser(output))
    if os.path.exists(path) and (path.is_fifo() or path.is_char_device()):  # written into, not replaced
        return
    try:
        problem = _problem(
            Path(os.path.realpath(path)), [os.path.expanduser(each) for each in inputs if each]
        )
    except OSError as error:
        problem = error.strerror
    if problem:
        raise SettingError(f"Cannot write {output}: {problem}. Name another file.")
    if path.is_file() and not (force or agrees(f"Replace {output}?")):
        raise SettingError(
            f"Cannot write {output}: it exists. Pass --force to replace it, or name another file."
        )


def _problem(path: Path, inputs: list[str]) -> str | None:
    places = [
        Path(os.path.realpath(each)) for given in inputs for each in (given, given.rpartition("=")[0]) if each
    ]
    if path.is_dir():
        return "it is a folder"
    if path.is_file():
        # By identity, since a file can have several names. Descriptor 0 is what "-" reads.
        read = [*filter(Path.exists, places), *([0] if "-" in inputs else [])]
        inside = any(map(path.is_relative_to, places)) and path.suffix != ".penname"  # which is not read
        if inside or any(os.path.samefile(each, path) for each in read):  # type: ignore[arg-type]
            return "it is an input of this command"
        if path.is_relative_to(styles_folder().resolve()):
            return "it is a saved style, which is changed by its name"
        return None if os.access(path, os.W_OK) else "it is read-only"
    if path in places:
        return "this command already uses it, as an input or another output"
    parent = next(each for each in path.parents if each.exists())
    writable = parent.is_dir() and os.access(parent, os.W_OK | os.X_OK)
    return None if writable else f"{parent} is not a folder that you can write in"
