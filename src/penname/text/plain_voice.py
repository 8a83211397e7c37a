"""The plain voice: model-written replies that stand for how a model writes when nothing steers it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from penname.errors import PennameError
from penname.support.files import data_folder, write_atomic

SHIPPED = Path(__file__).parent.parent / "data" / "voice.jsonl"


@dataclass(frozen=True, eq=False)
class Voice:
    passages: tuple[str, ...]  # paragraphs
    digest: str


def calibrated_path() -> Path:
    return data_folder() / "voice.jsonl"


def shipped_voice() -> Voice:
    return _read(SHIPPED, 0)


def plain_voice() -> Voice:
    """The voice that `penname calibrate` stored, or else the shipped one."""
    path = calibrated_path()
    return _read(path, path.stat().st_mtime_ns) if path.exists() else shipped_voice()


def write_voice(path: Path, replies: Sequence[str], *, model: str) -> None:
    """One JSON object a line: a header that says who wrote the text, then the replies."""
    header = {"format": 1, "label": "model-written", "model": model}
    records = [header, *({"text": reply} for reply in replies)]
    write_atomic(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


@lru_cache(maxsize=2)
def _read(path: Path, modified: int) -> Voice:
    remedy = "Run `penname calibrate` again, or `penname calibrate --reset`."
    try:
        content = path.read_bytes()
        header, *records = map(json.loads, content.splitlines())
        if header["format"] != 1:
            raise PennameError(f"Cannot read the plain voice {path}: its format is newer. Upgrade penname.")
        passages = tuple(
            part.strip() for each in records for part in each["text"].split("\n\n") if part.strip()
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise PennameError(f"Cannot read the plain voice {path}: it is damaged. {remedy}") from error
    if not passages:
        raise PennameError(f"Cannot read the plain voice {path}: it is empty. {remedy}")
    return Voice(passages, hashlib.sha256(content).hexdigest())
