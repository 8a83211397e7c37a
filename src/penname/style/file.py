"""The style file: safetensors with one tensor, which holds JSON. docs/styles.md gives the format."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import safetensors

from penname.corpus import Exchange
from penname.errors import StyleError
from penname.spelling import Spelling
from penname.style.edits import Edit
from penname.support.files import opens_as_safetensors
from penname.text.plain_voice import shipped_voice

FORMAT = "penname-style"
VERSION = 2
SUFFIX = ".penname"

_MAX_BYTES = 1 << 30  # more than a sample and a comparison at their limits
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)

Fields = dict[str, Any]  # the stored fields of a Style, by name


def _texts(listed: Any) -> tuple[str, ...]:
    if not isinstance(listed, list) or not all(isinstance(text, str) for text in listed):
        raise TypeError("not a list of texts")
    return tuple(listed)


# How each stored field is read. One that a file lacks has the default that `Style` gives it.
_READERS: dict[str, Callable[[Any], Any]] = {
    "passages": _texts,
    "spelling": Spelling.from_dict,
    "language": str,
    "against": lambda listed: None if listed is None else _texts(listed),
    "tuned": lambda strengths: {model: float(strength) for model, strength in strengths.items()},
    "corrections": str,
    "learns_spelling": bool,
    "stand_ins": _texts,
    # Format 2 added these.
    "sign_off": lambda text: _texts([text])[0],
    "never": _texts,
    "exchanges": lambda rows: tuple(Exchange._make([*_texts(row[:3]), bool(row[3])]) for row in rows),
    "edits": lambda rows: tuple(Edit(*_texts(row)) for row in rows),
    "counts": lambda counts: {piece: min(max(int(uses), 0), _MAX_BYTES) for piece, uses in counts.items()},
}


def content(fields: Mapping[str, Any]) -> dict[str, Any]:
    """All that a file holds, in its JSON form."""
    return {key: fields[key] for key in _READERS} | {"spelling": fields["spelling"].to_dict()}


def pack(fields: Mapping[str, Any]) -> bytes:
    import numpy as np
    from safetensors.numpy import save

    body = json.dumps(content(fields), ensure_ascii=False, sort_keys=True).encode()
    if len(body) > _MAX_BYTES - 1024:
        raise StyleError(f"Cannot save a style of over {_MAX_BYTES >> 20} MB. Learn it from less text.")
    metadata = {"format": FORMAT, "version": str(VERSION), "sha256": hashlib.sha256(body).hexdigest()}
    return save({"content": np.frombuffer(body, dtype=np.uint8)}, metadata)


def unpack(data: bytes, source: str) -> Fields:
    """The fields in a style file. `source` names it in errors."""
    try:
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]
        version = int(metadata["version"]) if metadata["format"] == FORMAT else 0
        if version > VERSION:
            raise StyleError(
                f"Cannot open {source}: it has format {version} and this release reads up to {VERSION}, "
                "so upgrade penname."
            )
        body = dict(safetensors.deserialize(data))["content"]["data"]
        stored = json.loads(body)
        fields = {key: read(stored[key]) for key, read in _READERS.items() if key in stored}
        is_empty = not (fields["passages"] or fields.get("counts"))
        if version < 1 or hashlib.sha256(body).hexdigest() != metadata["sha256"] or is_empty:
            raise damaged(source)
        return fields if "speech" in stored["spelling"] else _from_first_release(fields, source)
    except (*_MALFORMED, safetensors.SafetensorError) as error:
        raise damaged(source) from error


def _from_first_release(fields: Fields, source: str) -> Fields:
    """Release 0.1, which stored no "speech", learned some samples wrongly. Those are learned again."""
    from penname.spelling.learning.learn import is_mislearned, learn_spelling

    spelling, passages = fields["spelling"], fields["passages"]
    if is_mislearned(spelling, passages):
        spelling = learn_spelling(passages, language=fields["language"], plain=shipped_voice().passages)
        spelling = spelling.corrected(fields["corrections"], source=source)
    return fields | {"spelling": spelling, "learns_spelling": spelling != Spelling(), "stand_ins": ()}


def same_content(one: bytes, other: bytes) -> bool:
    """Whether two files hold the same style. The order of their metadata is left to chance."""
    size = 8 + int.from_bytes(other[:8], "little")
    return one[size:] == other[size:] and sorted(one[:size]) == sorted(other[:size])


def damaged(source: str) -> StyleError:
    return StyleError(
        f"Cannot open {source}: it is damaged, or is not a style file. "
        "Restore it from a copy, or make it again with `penname learn`."
    )


def load(path: Path, source: str) -> Fields:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise damaged(source)
        return unpack(path.read_bytes(), source)
    except OSError as error:
        raise StyleError(f"Cannot read {source}: {error.strerror}. Check the file's permissions.") from error


def is_style_file(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is meant as a style file, by its name or its first bytes, sound or not."""
    if os.fspath(path).endswith(SUFFIX):
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return opens_as_safetensors(file.read(23))
