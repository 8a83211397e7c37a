"""The style file.

A style file is safetensors with one uint8 tensor, `content`: a UTF-8 JSON object. Its metadata gives
`format` ("penname-style"), `version` and the content's `sha256`. docs/styles.md lists the object's keys.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from penname.errors import StyleError
from penname.spelling import Spelling, is_mislearned, learn_spelling
from penname.support.files import opens_as_safetensors
from penname.text.plain_voice import shipped_voice

FORMAT = "penname-style"
VERSION = 1
SUFFIX = ".penname"

_MAX_BYTES = 1 << 30  # more than a sample and a comparison at their limits


Fields = dict[str, Any]  # the stored fields of a Style, by name
_STORED = (
    "passages",
    "spelling",
    "language",
    "against",
    "tuned",
    "corrections",
    "learns_spelling",
    "stand_ins",
)


def pack(fields: Mapping[str, Any]) -> bytes:
    content = {key: fields[key] for key in _STORED} | {"spelling": fields["spelling"].to_dict()}
    body = json.dumps(content, ensure_ascii=False, sort_keys=True).encode()
    if len(body) > _MAX_BYTES - 1024:
        raise StyleError(f"Cannot save a style of over {_MAX_BYTES >> 20} MB. Learn it from less text.")
    metadata = {"format": FORMAT, "version": str(VERSION), "sha256": hashlib.sha256(body).hexdigest()}
    return safetensors.numpy.save({"content": np.frombuffer(body, dtype=np.uint8)}, metadata)


def unpack(data: bytes, source: str) -> Fields:
    """The fields in a style file. `source` names it in errors."""
    content = _content(data, source)
    try:
        if not content["passages"]:
            raise damaged(source)
        spelling = _spelling(content, source)
        return {
            "passages": _texts(content["passages"]),
            "spelling": spelling,
            "language": str(content["language"]),
            "against": None if content["against"] is None else _texts(content["against"]),
            "tuned": {model: float(strength) for model, strength in content["tuned"].items()},
            "corrections": str(content["corrections"]),
            # Release 0.1 wrote neither of these.
            "learns_spelling": bool(content.get("learns_spelling", spelling != Spelling())),
            "stand_ins": _texts(content.get("stand_ins", [])),
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(source) from error


def _spelling(content: Any, source: str) -> Spelling:
    """Release 0.1, which stored no "speech", learned some samples wrongly. Those are learned again."""
    stored, passages = Spelling.from_dict(content["spelling"]), _texts(content["passages"])
    if "speech" in content["spelling"] or not is_mislearned(stored, passages):
        return stored
    learned = learn_spelling(passages, language=content["language"], plain=shipped_voice().passages)
    return learned.corrected(content["corrections"], source=source)


def _texts(listed: Any) -> tuple[str, ...]:
    if not isinstance(listed, list) or not all(isinstance(text, str) for text in listed):
        raise TypeError("not a list of texts")
    return tuple(listed)


def _content(data: bytes, source: str) -> Any:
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


def same_content(one: bytes, other: bytes) -> bool:
    """Whether two files hold the same style. The order of their metadata is left to chance."""
    size = 8 + int.from_bytes(other[:8], "little")
    return one[size:] == other[size:] and sorted(one[:size]) == sorted(other[:size])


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


def load(path: Path) -> Fields:
    return unpack(read(path), str(path))


def is_style_file(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is meant as a style file, by its name or its first bytes, sound or not."""
    if os.fspath(path).endswith(SUFFIX):
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return opens_as_safetensors(file.read(23))
