"""Keep each result in a JSON file of its own, so that any run can be stopped and resumed."""

import hashlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from penname.support.files import write_atomic


def read(path: Path) -> Any:
    """What was saved at `path`, or None."""
    return json.loads(path.read_bytes()) if path.exists() else None


def save(path: Path, value: Any) -> None:
    write_atomic(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n")


def cached(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        save(path, make())
    return read(path)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def say(message: str) -> None:
    print(f"[{time.process_time():6.0f} CPU s] {message}", file=sys.stderr, flush=True)
