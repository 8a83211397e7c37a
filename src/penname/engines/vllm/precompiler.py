"""Keep a library's styles compiled, for an engine whose decoding loop should not wait."""

import contextlib
import json
import logging
import subprocess
import sys
import threading
import time
import weakref
from functools import lru_cache
from typing import Any

from penname.engines.vllm.arguments import TRY_AGAIN, methods_for
from penname.engines.vllm.readiness import mark_ready
from penname.errors import PennameError, StyleError, first_line
from penname.steering import Compiler
from penname.steering.methods import Method, as_method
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


class Precompiler:
    """Compiles each saved style before it returns, and from then on in the background."""

    def __init__(self, library: Library, tokenizer: Any) -> None:
        self.compiler = Compiler.of(tokenizer)
        self._library = library
        self._tokenizer = [tokenizer.backend_tokenizer.to_str(), len(tokenizer), tokenizer.all_special_ids]
        # By name and method, the last version that compiled, and its digest. The tables stay in the cache.
        self._compiled: dict[tuple[str, Method], tuple[Version, str]] = {}
        self._failed: set[tuple[Version, Method]] = set()
        self.refresh(apart=False)
        threading.Thread(target=_watch, args=[weakref.ref(self)], name="penname-watch", daemon=True).start()

    def tables(self, name: str, method: Method) -> Tables:
        """The style as it is now, compiled here if need be. If its file has gone bad, as it last was."""
        known, digest = self._compiled.get((name, method), (None, ""))
        last = self.compiler.cached(digest, method) if known else None
        tables = None
        with contextlib.suppress(StyleError):
            version = self._library.version(name)
            tables = last if last and version == known else self._compile(version, method, apart=False)
        if tables := tables or last:
            return tables
        raise StyleError(f"Cannot use the style {name[:80]!r}: its file is gone or damaged. {TRY_AGAIN}")

    def refresh(self, *, apart: bool = True) -> None:
        """Compile the files that are new or changed, the smallest first."""
        versions = []
        for name in self._library.names():
            with contextlib.suppress(StyleError):  # deleted since it was listed
                versions.append(self._library.version(name))
        for version in sorted(versions, key=lambda version: version.size):
            for method in methods_for(version.name):
                known, _ = self._compiled.get((version.name, method), (None, ""))
                if known == version or self._compile(version, method, apart and version.size > _SMALL_BYTES):
                    mark_ready(version, method)  # each time, since the cache may be deleted

    def _compile(self, version: Version, method: Method, apart: bool) -> Tables | None:
        if (version, method) in self._failed:
            return None
        try:
            style = version.read()
            if apart and not self.compiler.cached(style.digest, method):
                # It leaves the tables in the cache. If it cannot, the next line compiles them here.
                order = json.dumps([str(version.path), method.name, *self._tokenizer])
                subprocess.run([sys.executable, "-P", "-m", __name__], input=order.encode(), check=False)
            tables = self.compiler.tables(style, method)
        except Exception as error:  # one bad file must not stop the engine
            log.warning(f"Cannot compile the style {version.name}: {first_line(error)}. Save it again.")
            self._failed.add((version, method))
            return None
        self._compiled[version.name, method] = version, style.digest
        return tables


def _watch(reference: "weakref.ref[Precompiler]") -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        precompiler = reference()
        if precompiler is None:
            return
        with contextlib.suppress(PennameError, OSError):  # the folder may be back at the next look
            precompiler.refresh()
        del precompiler


def _compile_for_parent() -> None:
    from tokenizers import Tokenizer

    path, method, description, size, special = json.load(sys.stdin)
    vocabulary = from_backend(Tokenizer.from_str(description), size, special)
    Compiler(vocabulary).tables(Style.load(path), as_method(method))


if __name__ == "__main__":
    _compile_for_parent()
