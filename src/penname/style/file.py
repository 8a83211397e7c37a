"""The style file.

A style file is safetensors with one uint8 tensor, `content`: a UTF-8 JSON object. Its metadata gives
`format` ("penname-style"), `version` and the content's `sha256`.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from penname.errors import StyleError
from penname.support.files import opens_as_safetensors

FORMAT = "penname-style"
VERSION = 1
SUFFIX = ".penname"

_MAX_BYTES = 1 << 30  # more than a sample and a comparison at their limits


def pack(content: dict[str, Any]) -> bytes:
    body = json.dumps(content, ensure_ascii=False, sort_keys=True).encode()
    metadata = {"format": FORMAT, "version": str(VERSION), "sha256": hashlib.sha256(body).hexdigest()}
    return safetensors.numpy.save({"content": np.frombuffer(body, dtype=np.uint8)}, metadata)


def unpack(data: bytes, source: str) -> dict[str, Any]:
    """The content of a style file. `source` names it in errors."""
    try:
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]
        version = int(metadata["version"]) if metadata["format"] == FORMAT else 0
        if version > VERSION:
            raise StyleError(
                f"Cannot open {source}: it has format {version} and this release reads up to {VERSION}, "
                "so upgrade penname."
            )
        body = safetensors.numpy.load(data)["content"].tobytes()
        if version < 1 or hashlib.sha256(body).hexdigest() != metadata["sha256"]:
            raise damaged(source)
        return json.loads(body)
    except (ValueError, LookupError, TypeError, RecursionError, safetensors.SafetensorError) as error:
        raise damaged(source) from error


def damaged(source: str) -> StyleError:
    return StyleError(
        f"Cannot open {source}: it is damaged, or is not a style file. "
        "Restore it from a copy, or make it again with `penname learn`."
    )


def read(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise damaged(str(path))
        return path.read_bytes()
    except OSError as error:
        raise StyleError(
            f"Cannot open {path}: {error.strerror}. Check the path and its permissions."
        ) from error


def is_style_file(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is meant as a style file, by its name or its first bytes, sound or not."""
    if os.fspath(path).endswith(SUFFIX):
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return opens_as_safetensors(file.read(23))
