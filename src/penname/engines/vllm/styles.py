"""The tables of the styles that a vLLM serves."""

import contextlib
import logging
from functools import lru_cache

from penname.engines.vllm.arguments import methods_for
from penname.errors import PennameError, StyleError, first_line
from penname.steering import Compiler
from penname.steering.methods import Method
from penname.steering.ngrams import Tables
from penname.style.library import Library, Version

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


class ServedStyles:
    """Compiles every saved style at the start, and one that is saved later at its first request."""

    def __init__(self, library: Library, compiler: Compiler) -> None:
        self._library, self._compiler = library, compiler
        # By name and method, the last version that compiled, and its digest. The tables stay in the cache.
        self._compiled: dict[tuple[str, Method], tuple[Version, str]] = {}
        for name in library.names():
            for method in methods_for(name):
                with contextlib.suppress(StyleError):
                    self.tables(name, method)

    def tables(self, name: str, method: Method) -> Tables:
        """The style as it is now. If its file has gone bad since a request was accepted, as it last was."""
        known, digest = self._compiled.get((name, method), (None, ""))
        tables = self._compiler.cached(digest, method) if known else None
        try:
            version = self._library.version(name)
            if version != known or not tables:
                style = version.read()
                tables = self._compiler.tables(style, method)
                self._compiled[name, method] = version, style.digest
        except Exception as error:  # one bad file must not stop the engine
            log.warning(f"Cannot compile the style {name[:80]!r}: {first_line(error)}.")
        if not tables:
            raise StyleError(f"Cannot use the style {name[:80]!r}: it is gone or damaged. Save it again.")
        return tables
