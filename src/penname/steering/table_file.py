"""Compiled tables on disk: safetensors with a checksum, memory-mapped when large."""

import json
import mmap
import os
import zlib
from pathlib import Path

import numpy as np
import safetensors.numpy

from penname.steering.ngrams import Rows
from penname.steering.ngrams.tables import Guards, Tables
from penname.support.files import write_cached

_MAP_FROM = 4 << 20  # smaller files are read, since each mapping holds a file descriptor
_DTYPES = {"I64": np.int64, "I32": np.int32, "F32": np.float32, "U8": np.uint8}
_COLUMNS = ("keys", "offsets", "tokens", "values")
_GUARD_ARRAYS = ("rates", "habits", "manner")


def size_of(tables: Tables) -> int:
    return sum(array.nbytes for array in _arrays(tables).values())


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


def write_tables(path: Path, tables: Tables) -> None:
    arrays = _arrays(tables)
    copy_run = tables.guards.copies.order if tables.guards else 0
    shape = json.dumps([[rows.order for rows in tables.orders], tables.highest_wins, copy_run])
    write_cached(path, safetensors.numpy.save(arrays, {"shape": shape, "crc32": _checksum(shape, arrays)}))


def read_tables(path: Path) -> Tables:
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
