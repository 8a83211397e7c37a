"""Keep a library's styles compiled, for an engine whose decoding loop must not wait."""

import contextlib
import json
import logging
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from penname.errors import PennameError, StyleError, first_line
from penname.steering import Compiler
from penname.steering.methods import Contrast, Method, as_method
from penname.steering.ngrams import Tables
from penname.steering.ngrams.vocabulary import from_backend
from penname.style import Style
from penname.style.library import Library, Version

_POLL_SECONDS = 2.0
# A compiling thread keeps taking the interpreter's lock from the decoding loop, so a larger file than this
# (about 20,000 words) gets a process. A smaller one is done before a process would have started.
_SMALL_BYTES = 128 << 10

log = logging.getLogger("penname")


@lru_cache(maxsize=4096)
def problem_with(version: Version) -> str | None:
    """Why the style cannot be opened, if it cannot."""
    try:
        version.read()
    except PennameError as error:
        log.warning(error)
        return str(error)
    return None


@dataclass(frozen=True)
class Load:
    """Tables on their way. The future gives None if they cannot be made."""

    future: "Future[Tables | None]"
    started: float = field(default_factory=time.monotonic)


class Precompiler:
    """Compiles each saved style for `Contrast` before it returns, and from then on in the background."""

    def __init__(self, library: Library, tokenizer: Any) -> None:
        self.compiler = Compiler.of(tokenizer)
        self._library = library
        self._tokenizer = [tokenizer.backend_tokenizer.to_str(), len(tokenizer), tokenizer.all_special_ids]
        self._digests: dict[str, tuple[Version, str]] = {}  # the tables stay in the cache, within its budget
        self._loads: dict[tuple[Version, Method], Load] = {}
        self._seen: set[Version] = set()
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(4, "penname-compile")
        for version in self._new_versions():
            self._compile(version, Contrast(), apart=False)
        threading.Thread(target=_watch, args=[weakref.ref(self)], name="penname-watch", daemon=True).start()

    def load(self, name: str, method: Method) -> Load:
        """The tables of the style as it is now; if its file has just gone, as it last was."""
        known, digest = self._digests.get(name, (None, ""))
        try:
            version = self._library.version(name)
        except StyleError:
            if known is None:
                raise
            version = known
        if version == known and (tables := self.compiler.cached(digest, method)):
            load = Load(Future())
            load.future.set_result(tables)
            return load
        return self._start(version, method)

    def refresh(self) -> None:
        """Compile the files that are new or changed, one at a time."""
        for version in self._new_versions():
            self._start(version, Contrast()).future.result()

    def _new_versions(self) -> list[Version]:
        versions = set()
        for name in self._library.names():
            with contextlib.suppress(StyleError):  # deleted since it was listed
                versions.add(self._library.version(name))
        new, self._seen = versions - self._seen, versions
        return sorted(new, key=lambda version: version.size)

    def _start(self, version: Version, method: Method) -> Load:
        key = version, method
        with self._lock:
            load = self._loads.get(key)
            if load is None:
                future = self._threads.submit(self._compile, version, method, version.size > _SMALL_BYTES)
                load = self._loads[key] = Load(future)
                future.add_done_callback(lambda _: self._loads.pop(key))
        return load

    def _compile(self, version: Version, method: Method, apart: bool) -> Tables | None:
        try:
            style = version.read()
            if apart and not self.compiler.cached(style.digest, method):
                # It leaves the tables in the cache. If it cannot, the next line compiles them here.
                order = json.dumps([str(version.path), method.name, *self._tokenizer])
                subprocess.run([sys.executable, "-P", "-m", __name__], input=order.encode(), check=False)
            tables = self.compiler.tables(style, method)
        except Exception as error:  # one bad file must not stop the engine
            log.warning(f"Cannot compile the style {version.name}: {first_line(error)}.")
            return None
        self._digests[version.name] = version, style.digest
        return tables


def _watch(reference: "weakref.ref[Precompiler]") -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        precompiler = reference()
        if precompiler is None:
            return
        try:
            precompiler.refresh()
        except RuntimeError:  # the interpreter is exiting, and starts no more work
            return
        del precompiler


def _compile_for_parent() -> None:
    from tokenizers import Tokenizer

    path, method, description, size, special = json.load(sys.stdin)
    vocabulary = from_backend(Tokenizer.from_str(description), size, special)
    Compiler(vocabulary).tables(Style.load(path), as_method(method))


if __name__ == "__main__":
    _compile_for_parent()
