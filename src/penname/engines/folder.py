"""The folder of styles that clients name, kept compiled for an engine whose decoding loop must not wait."""

import contextlib
import json
import logging
import math
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from penname import store
from penname.errors import PennameError, SettingError, StyleError, first_line
from penname.methods import Contrast, Method, as_method, tables_for
from penname.methods.cache import cached_tables
from penname.ngrams import Tables, Vocabulary
from penname.ngrams.vocabulary import from_backend
from penname.style import MAX_WEIGHT, Style, _assistant, from_bytes

MAX_STYLES = 8  # every row of a batch is padded to its longest blend, so one client's would cost everyone
_POLL_SECONDS = 2.0
# A compiling thread keeps taking the interpreter's lock from the decoding loop, so a larger file than this
# (about 20,000 words) gets a process. A smaller one is done before a process would have started.
_SMALL_BYTES = 128 << 10

log = logging.getLogger("penname")


def blend_weights(recipe: object) -> dict[str, float]:
    """Each name's weight in "a=0.7,b=0.3" or ["a=0.7", "b=0.3"]. Those without one share a weight of 1."""
    items = recipe.split(",", MAX_STYLES) if isinstance(recipe, str) else recipe
    if not isinstance(items, list | tuple) or len(items) > MAX_STYLES or {*map(type, items)} != {str}:
        raise SettingError(
            f"Cannot use {recipe!r:.80} as the style. "
            f'Pass a saved name, or up to {MAX_STYLES} with weights, as in "austen=0.7,twain=0.3".'
        )
    unweighted = sum("=" not in item for item in items)
    weights: dict[str, float] = {}
    for item in items:
        name, weighted, number = (part.strip() for part in item.partition("="))
        try:
            weight = float(number) if weighted else 1 / unweighted
        except ValueError:
            weight = math.nan
        if not abs(weight) <= MAX_WEIGHT:
            raise SettingError(
                f"Cannot use {item!r:.80} as a style and its weight. "
                f"After the = put a number from -{MAX_WEIGHT} to {MAX_WEIGHT}."
            )
        weights[name] = weights.get(name, 0.0) + weight
    return weights


class Version(NamedTuple):
    """One state of a style's file. The built-in style has no path. Errors go to clients, and name no path."""

    name: str
    path: Path | None
    size: int = 0
    stamp: tuple[int, int] = (0, 0)

    def read(self) -> Style:
        if self.path is None:
            return _assistant()
        try:
            content = store.read(self.path)
        except StyleError as error:
            raise StyleError(
                f"Cannot read the file of the style {self.name}. Ask the server's operator to check it."
            ) from error
        return from_bytes(content, f"the style {self.name}")


def version_of(name: str, folder: Path) -> Version:
    path = store.saved_path(name, folder)
    try:
        status = path.stat()
    except OSError:
        if name == store.ASSISTANT:
            return Version(name, None)
        raise StyleError(
            f"There is no style {name} on this server. Ask its operator which names are saved."
        ) from None
    return Version(name, path, status.st_size, (status.st_ino, status.st_mtime_ns))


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


class StyleFolder:
    """Compiles each saved style for `Contrast` before it returns, and from then on in the background."""

    def __init__(self, folder: Path, tokenizer: Any) -> None:
        self.vocabulary = Vocabulary.of(tokenizer)
        self._folder = folder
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
            version = version_of(name, self._folder)
        except StyleError:
            if known is None:
                raise
            version = known
        if version == known and (tables := cached_tables(digest, method, self.vocabulary)):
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
        for name in {*store.saved_names(self._folder), store.ASSISTANT}:
            with contextlib.suppress(StyleError):  # deleted since it was listed
                versions.add(version_of(name, self._folder))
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
            if apart and not cached_tables(style._digest, method, self.vocabulary):
                # It leaves the tables in the cache. If it cannot, the next line compiles them here.
                order = json.dumps([str(version.path), type(method).__name__, *self._tokenizer])
                subprocess.run([sys.executable, "-P", "-m", __name__], input=order.encode(), check=False)
            tables = tables_for(style, method, self.vocabulary)
        except Exception as error:  # one bad file must not stop the engine
            log.warning(f"Cannot compile the style {version.name}: {first_line(error)}.")
            return None
        self._digests[version.name] = version, style._digest
        return tables


def _watch(reference: "weakref.ref[StyleFolder]") -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        folder = reference()
        if folder is None:
            return
        try:
            folder.refresh()
        except RuntimeError:  # the interpreter is exiting, and starts no more work
            return
        del folder


def _compile_for_parent() -> None:
    from tokenizers import Tokenizer

    path, method, description, size, special = json.load(sys.stdin)
    vocabulary = from_backend(Tokenizer.from_str(description), size, special)
    tables_for(Style.load(path), as_method(method), vocabulary)


if __name__ == "__main__":
    _compile_for_parent()
