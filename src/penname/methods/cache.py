"""Keep compiled tables: the recently used in memory, and all of them on disk, keyed by their content."""

import contextlib
import hashlib
import json
import mmap
import os
import threading
import zlib
from collections import OrderedDict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from penname.errors import PennameError, SettingError
from penname.files import cache_folder, write_atomic
from penname.ngrams import Guards, Rows, Tables, Vocabulary
from penname.style import Style
from penname.voice import plain_voice

if TYPE_CHECKING:
    from penname.methods import Method

_MEMORY_MB = 256  # unless PENNAME_CACHE_MB says otherwise
_DISK_BYTES = 4 << 30
_MAP_FROM = 4 << 20  # smaller files are read, since each mapping holds a file descriptor
_DTYPES = {"I64": np.int64, "I32": np.int32, "F32": np.float32, "U8": np.uint8}
_COLUMNS = ("keys", "offsets", "tokens", "values")
_GUARD_ARRAYS = ("rates", "habits", "pulls")

_recent: OrderedDict[Path, tuple[Tables, int]] = OrderedDict()
_lock = threading.Lock()


def tables_for(style: Style, method: "Method", vocabulary: Vocabulary) -> Tables:
    tables = cached_tables(style._digest, method, vocabulary)
    if tables is None:
        path = _path(style._digest, method, vocabulary)
        tables = method._compile(style, vocabulary)
        with contextlib.suppress(PennameError, OSError):  # a cache that cannot be written only costs time
            _write(path, tables)
        _remember(path, tables)
    return tables


def cached_tables(digest: str, method: "Method", vocabulary: Vocabulary) -> Tables | None:
    """The tables of the style with this digest, if they can be had without compiling."""
    path = _path(digest, method, vocabulary)
    with _lock:
        if path in _recent:
            _recent.move_to_end(path)
            return _recent[path][0]
    try:
        tables = _open(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # missing or damaged
        return None
    _remember(path, tables)
    return tables


def _path(digest: str, method: "Method", vocabulary: Vocabulary) -> Path:
    key = [_code_digest(), digest, repr(method), vocabulary.fingerprint, plain_voice().digest]
    return cache_folder() / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:40]}.safetensors"


def _remember(path: Path, tables: Tables) -> None:
    setting = os.environ.get("PENNAME_CACHE_MB") or str(_MEMORY_MB)
    if not setting.isdecimal():
        raise SettingError(f"Cannot use {setting!r} as PENNAME_CACHE_MB. Set a whole number of megabytes.")
    with _lock:
        _recent[path] = tables, sum(array.nbytes for array in _arrays(tables).values())
        excess = sum(size for _, size in _recent.values()) - int(setting) * 2**20
        while excess > 0 and len(_recent) > 1:
            excess -= _recent.popitem(last=False)[1][1]


def _arrays(tables: Tables) -> dict[str, np.ndarray]:
    arrays = {"dense": tables.dense}
    named = {str(rows.order): rows for rows in tables.orders}
    if tables.guards:
        arrays |= {name: getattr(tables.guards, name) for name in _GUARD_ARRAYS}
        named["copies"] = tables.guards.copies
    return arrays | {
        f"{name}.{part}": getattr(rows, part) for name, rows in named.items() for part in _COLUMNS
    }


def _checksum(shape: str, arrays: dict[str, np.ndarray]) -> str:
    total = zlib.crc32(shape.encode())
    for name in sorted(arrays):
        total = zlib.crc32(arrays[name].data, zlib.crc32(f"{name}{arrays[name].dtype}".encode(), total))
    return str(total)


def _write(path: Path, tables: Tables) -> None:
    arrays = _arrays(tables)
    copy_run = tables.guards.copies.order if tables.guards else 0
    shape = json.dumps([[rows.order for rows in tables.orders], tables.highest_wins, copy_run])
    write_atomic(path, safetensors.numpy.save(arrays, {"shape": shape, "crc32": _checksum(shape, arrays)}))

    files = sorted(
        ((entry.stat(), entry.path) for entry in os.scandir(path.parent)), key=lambda f: -f[0].st_mtime
    )
    for (_, old), used in zip(files[1:], np.cumsum([stat.st_size for stat, _ in files])[1:], strict=True):
        if used > _DISK_BYTES and old.endswith((".safetensors", ".tmp")):
            os.unlink(old)


def _open(path: Path) -> Tables:
    """Read the safetensors layout directly, because the library would copy each array out of the mapping."""
    with path.open("rb") as file:
        large = os.fstat(file.fileno()).st_size >= _MAP_FROM
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY) if large else bytearray(file.read())
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    metadata = header.pop("__metadata__")
    arrays: dict[str, np.ndarray] = {
        name: np.frombuffer(
            data, _DTYPES[entry["dtype"]], entry["shape"][0], start + entry["data_offsets"][0]
        )
        for name, entry in header.items()
    }
    if _checksum(metadata["shape"], arrays) != metadata["crc32"]:
        raise ValueError("the checksum differs")

    def rows(name: str, order: int) -> Rows:
        return Rows(order, *(arrays[f"{name}.{part}"] for part in _COLUMNS))

    orders, highest_wins, copy_run = json.loads(metadata["shape"])
    guards = None
    if copy_run:
        guards = Guards(**{name: arrays[name] for name in _GUARD_ARRAYS}, copies=rows("copies", copy_run))
    return Tables(arrays["dense"], tuple(rows(str(order), order) for order in orders), highest_wins, guards)


@cache
def _code_digest() -> str:
    """Changes with the code that makes tables, so that an upgrade never meets stale ones."""
    package = Path(__file__).parent.parent
    sources = [
        path for folder in ("methods", "ngrams", "spelling") for path in (package / folder).glob("*.py")
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
