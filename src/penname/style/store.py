"""Change style files without losing one: every change holds a lock, and a saved name keeps its last style."""

import contextlib
import filecmp
import logging
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from penname.errors import StyleError
from penname.style import file, saved
from penname.support.files import (
    data_folder,
    empty_cache,
    make_private_folder,
    remove_drafts,
    styles_folder,
    write_atomic,
)

log = logging.getLogger("penname")

_WAITING = ".waiting"


@cache
def _lock_at(path: Path, process: int) -> contextlib.AbstractContextManager:
    """One object a path, so that a thread may take it again. A forked process gets its own."""
    from filelock import FileLock

    return FileLock(path, mode=0o600)


@contextlib.contextmanager
def locked() -> Iterator[None]:
    """Keep other threads and processes from changing any style."""
    with contextlib.ExitStack() as stack:
        # Without a data folder to write in there are no saved names to guard, and a file can still be saved.
        with contextlib.suppress(OSError):
            make_private_folder(data_folder())
            stack.enter_context(_lock_at(data_folder() / "styles.lock", os.getpid()))
        yield


def previous_folder() -> Path:
    """Holds, for each name, the style that was last replaced or deleted."""
    return styles_folder() / "previous"


def write(path: Path, fields: Mapping[str, Any]) -> None:
    """Write a style file. In the folder of saved styles, that is saving under a name."""
    data, name = file.pack(fields), path.stem
    is_named = (
        os.path.realpath(path.parent) == os.path.realpath(styles_folder()) and path.suffix == file.SUFFIX
    )
    with _changing("save", name) if is_named else locked():
        if not (is_named and path.is_file()):
            write_atomic(path, data, private=True)
        elif not file.same_content(path.read_bytes(), data):
            _put(path, data, saved.saved_path(name, previous_folder()))
            log.warning(f"Replaced the style {name}. {_restore_command(name)} brings back the one before.")


def amend(path: Path, passages: Sequence[str], tuned: Mapping[str, float], stand_ins: Sequence[str]) -> bool:
    """Add what was worked out from `passages` to the style at `path`, if that is still its sample."""
    with locked():
        if not path.is_file() or (stored := file.load(path, str(path)))["passages"] != tuple(passages):
            return False
        found = {"tuned": stored["tuned"] | tuned, "stand_ins": tuple(stand_ins) or stored["stand_ins"]}
        write_atomic(path, file.pack(stored | found), private=True)
        return True


def delete(name: str) -> None:
    with _changing("delete", name) as (path, previous):
        _check_kept("delete", path)
        _move(path, previous)
        log.warning(f"Deleted the style {name}. {_restore_command(name)} brings it back.")


def restore(name: str) -> bool:
    """Bring back the style before. Returns whether it replaced one, which is then kept in its turn."""
    with _changing("restore", name) as (path, previous):
        _check_kept("restore", previous)
        if not path.is_file():
            _move(previous, path)
            return False
        _put(path, previous.read_bytes(), previous)
        return True


def purge(name: str, *, saved_too: bool = False) -> None:
    """Erase the style that is kept for `restore`, and the cache.

    All of the cache goes, since a blend, a part of the sample or an older version has left files there too.
    """
    with _changing("purge", name) as (path, previous):
        _check_kept("purge", path if saved_too and not previous.is_file() else previous)
        empty_cache()  # first, so that the command can be run again if this fails
        killed_saves = styles_folder().glob(f".{'[0-9a-f]' * 16}.tmp")  # as release 0.1 left them
        for each in (previous, *[path] * saved_too, *killed_saves):
            each.unlink(missing_ok=True)


erase = partial(purge, saved_too=True)  # `delete` and `purge` at once


def rename(name: str, new_name: str) -> None:
    with _changing("rename", name) as (path, previous):
        _check_kept("rename", path)
        target, its_previous = (saved.saved_path(new_name, each.parent) for each in (path, previous))
        # Where the file system ignores case, a change of case finds the style's own file.
        if target.exists() and not (name.casefold() == new_name.casefold() and target.samefile(path)):
            raise StyleError(
                f"Cannot rename {name} to {new_name}: that name is taken. Choose another, or delete it first."
            )
        if previous.exists() and its_previous.exists() and not previous.samefile(its_previous):
            raise StyleError(
                f"Cannot rename {name} to {new_name}: an earlier style is kept under each name. --purge one."
            )
        _move(path, target)
        if previous.exists():
            _move(previous, its_previous)


def _restore_command(name: str) -> str:
    return f"`penname styles --restore {shlex.quote(name)}`"


@contextlib.contextmanager
def _changing(verb: str, name: str) -> Iterator[tuple[Path, Path]]:
    """Hold the lock, and give the paths of the name's style and of the one before it."""
    with locked():
        paths = saved.saved_path(name), saved.saved_path(name, previous_folder())
        try:
            for path in paths:
                remove_drafts(path.parent, older_than=0)  # nobody else is writing
            for waiting in previous_folder().glob(f"*{_WAITING}"):
                _settle(paths[0].with_name(waiting.stem + file.SUFFIX), waiting)
            yield paths
        except OSError as error:
            raise StyleError(f"Cannot {verb} {name}: {error.strerror}. Check the styles folder.") from error


def _put(path: Path, data: bytes, previous: Path) -> None:
    """The name always has a whole style, and a full disk changes neither it nor the one before."""
    waiting = previous.with_suffix(_WAITING)
    write_atomic(waiting, path.read_bytes(), private=True)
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


def _check_kept(verb: str, path: Path) -> None:
    if not path.is_file():
        kind = (
            "earlier style of that name is kept"
            if path.parent == previous_folder()
            else "saved style has that name"
        )
        raise StyleError(f"Cannot {verb} {path.stem}: no {kind}. `penname styles` lists them.")
