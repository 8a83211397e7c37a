"""Change style files without losing one: every change holds a lock, and a saved name keeps its last style."""

import contextlib
import filecmp
import logging
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from penname.errors import StyleError
from penname.style import file, saved
from penname.support.files import data_folder, make_private_folder, remove_drafts, styles_folder, write_atomic

log = logging.getLogger("penname")

_WAITING = ".waiting"
_lock_at = cache(FileLock)  # one object a path, so that a thread may take it again


@contextlib.contextmanager
def locked() -> Iterator[None]:
    """Keep other threads and processes from changing any style."""
    with contextlib.ExitStack() as stack:
        # Without a data folder to write in there are no saved names to guard, and a file can still be saved.
        with contextlib.suppress(OSError):
            make_private_folder(data_folder())
            stack.enter_context(_lock_at(data_folder() / "styles.lock", mode=0o600))
        yield


def previous_folder(folder: Path | None = None) -> Path:
    """Holds, for each name, the style that was last replaced or deleted."""
    return (folder or styles_folder()) / "previous"


def write(path: Path, fields: Mapping[str, Any]) -> None:
    """Write a style file. In the folder of saved styles, that is saving under a name."""
    if os.path.realpath(path.parent) == os.path.realpath(styles_folder()) and path.suffix == file.SUFFIX:
        save(path.stem, fields)
        return
    with locked():
        write_atomic(path, file.pack(fields), private=True)


def amend(path: Path, passages: Sequence[str], tuned: Mapping[str, float], stand_ins: Sequence[str]) -> bool:
    """Add what was worked out from `passages` to the style at `path`, if that is still its sample."""
    with locked():
        if not path.is_file() or (stored := file.load(path))["passages"] != tuple(passages):
            return False
        found = {"tuned": stored["tuned"] | tuned, "stand_ins": tuple(stand_ins) or stored["stand_ins"]}
        write_atomic(path, file.pack(stored | found), private=True)
        return True


def save(name: str, fields: Mapping[str, Any], folder: Path | None = None) -> Path:
    data = file.pack(fields)
    with _changing("save", name, folder) as (path, previous):
        if not path.is_file():
            write_atomic(path, data, private=True)
        elif not file.same_content(old := file.read(path), data):
            _put(path, data, old, previous)
            log.warning(f"Replaced the style {name}. {_restore_command(name)} brings back the one before.")
        return path


def delete(name: str, folder: Path | None = None) -> None:
    with _changing("delete", name, folder) as (path, previous):
        _check_saved("delete", path)
        _move(path, previous)
        log.warning(f"Deleted the style {name}. {_restore_command(name)} brings it back.")


def restore(name: str, folder: Path | None = None) -> bool:
    """Bring back the style before. Returns whether it replaced one, which is then kept in its turn."""
    with _changing("restore", name, folder) as (path, previous):
        _check_previous("restore", previous)
        if not path.is_file():
            _move(previous, path)
            return False
        _put(path, file.read(previous), file.read(path), previous)
        return True


def purge(name: str, folder: Path | None = None) -> None:
    """Erase the style that is kept for `restore`."""
    with _changing("purge", name, folder) as (_, previous):
        _check_previous("purge", previous)
        previous.unlink()


def rename(name: str, new_name: str, folder: Path | None = None) -> None:
    with _changing("rename", name, folder) as (path, previous):
        _check_saved("rename", path)
        target, its_previous = (saved.saved_path(new_name, each.parent) for each in (path, previous))
        # Where the file system ignores case, a change of case finds the style's own file.
        if target.exists() and not (name.casefold() == new_name.casefold() and target.samefile(path)):
            raise StyleError(
                f"Cannot rename {name} to {new_name}: that name is taken. Choose another, or delete it first."
            )
        _move(path, target)
        if previous.exists() and not its_previous.exists():
            _move(previous, its_previous)


def _restore_command(name: str) -> str:
    return f"`penname styles --restore {shlex.quote(name)}`"


@contextlib.contextmanager
def _changing(verb: str, name: str, folder: Path | None) -> Iterator[tuple[Path, Path]]:
    """Hold the lock, and give the paths of the name's style and of the one before it."""
    with locked():
        paths = saved.saved_path(name, folder), saved.saved_path(name, previous_folder(folder))
        try:
            for path in paths:
                remove_drafts(path.parent, older_than=0)  # nobody else is writing
            for waiting in previous_folder(folder).glob(f"*{_WAITING}"):
                _settle(paths[0].with_name(waiting.stem + file.SUFFIX), waiting)
            yield paths
        except OSError as error:
            raise StyleError(f"Cannot {verb} {name}: {error.strerror}. Check the styles folder.") from error


def _put(path: Path, data: bytes, old: bytes, previous: Path) -> None:
    """The name always has a whole style, and a full disk changes neither it nor the one before."""
    waiting = previous.with_suffix(_WAITING)
    write_atomic(waiting, old, private=True)
    try:
        write_atomic(path, data, private=True)
    finally:
        _settle(path, waiting)


def _settle(path: Path, waiting: Path) -> None:
    """A copy of the old style waits while the new one is written. It is kept if that was done."""
    if path.is_file() and filecmp.cmp(path, waiting, shallow=False):
        waiting.unlink()
    else:
        os.replace(waiting, waiting.with_suffix(file.SUFFIX))


def _move(source: Path, target: Path) -> None:
    make_private_folder(target.parent)
    os.replace(source, target)


def _check_saved(verb: str, path: Path) -> None:
    if not path.is_file():
        raise StyleError(
            f"Cannot {verb} {path.stem}: no saved style has that name. `penname styles` lists them."
        )


def _check_previous(verb: str, previous: Path) -> None:
    if not previous.is_file():
        raise StyleError(
            f"Cannot {verb} {previous.stem}: no earlier style of that name is kept. "
            "`penname styles` shows which names have one."
        )
