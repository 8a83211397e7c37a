"""Which styles the workers have compiled, as files in the cache.

Only vLLM's front end can refuse a request, and it is another process, which knows no tokenizer.
"""

import contextlib
import hashlib
from pathlib import Path

from penname.engines.vllm.arguments import styles_setting
from penname.errors import PennameError
from penname.steering.methods import Method
from penname.style.library import Version
from penname.support.files import cache_folder, write_atomic


def mark_ready(version: Version, method: Method) -> None:
    if not _is_marked(version, method):
        with contextlib.suppress(PennameError):  # as with the rest of the cache, a failure only costs time
            write_atomic(_mark(version, method), repr(version), private=True)


def is_compiling(version: Version, method: Method) -> bool:
    """False also if no worker shares this cache. The request is then accepted, and waits there."""
    return _mark(version, method).parent.is_dir() and not _is_marked(version, method)


def _is_marked(version: Version, method: Method) -> bool:
    try:
        return _mark(version, method).read_bytes() == repr(version).encode()
    except OSError:
        return False


def _mark(version: Version, method: Method) -> Path:
    return cache_folder() / f"vllm-{_short(styles_setting())}" / _short((version.name, method.name))


def _short(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]
