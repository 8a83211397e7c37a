"""Compile styles for one tokenizer, and keep the tables: the recently used in memory, and all on disk."""

import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from cachetools import LRUCache

from penname.errors import SettingError
from penname.steering.bias import Steering
from penname.steering.methods import Method, as_method
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Tables, Vocabulary
from penname.steering.strength import check_strength
from penname.steering.table_file import read_tables, size_of, write_tables
from penname.style import Blend, Style, parts_of
from penname.support.files import cache_path
from penname.text.plain_voice import plain_voice

_MEMORY_MB = 256  # unless PENNAME_CACHE_MB says otherwise


class Compiler:
    _by_tokenizer: ClassVar["weakref.WeakKeyDictionary[Any, Compiler]"] = weakref.WeakKeyDictionary()

    def __init__(self, vocabulary: Vocabulary) -> None:
        setting = os.environ.get("PENNAME_CACHE_MB") or str(_MEMORY_MB)
        if not setting.isdecimal():
            raise SettingError(f"Cannot use {setting!r} as PENNAME_CACHE_MB. Set a whole number of MB.")
        budget = max(int(setting) << 20, 1)
        self.vocabulary = vocabulary
        self._facts = TokenFacts(vocabulary)
        # Tables over the whole budget are still kept, alone.
        self._recent: LRUCache[Path, Tables] = LRUCache(budget, lambda tables: min(size_of(tables), budget))
        self._lock = threading.Lock()

    @classmethod
    def of(cls, tokenizer: Any, read: Callable[[Any], Vocabulary] | None = None) -> "Compiler":
        """The compiler that lives as long as a user's tokenizer, which is transformers' unless `read`."""
        vocabulary_of = read or Vocabulary.of
        known = cls._by_tokenizer.get(tokenizer) if hasattr(tokenizer, "__weakref__") else None
        if known is None or (read is None and known.vocabulary.size != len(tokenizer)):  # tokens were added
            known = cls._by_tokenizer[tokenizer] = cls(vocabulary_of(tokenizer))
        return known

    def steer(
        self,
        style: Style | Blend | None,
        *,
        strength: float = 1.0,
        method: Method | str | None = None,
        share: float = 1.0,
    ) -> Steering | None:
        """One request's steering. None means that there is nothing to add."""
        strength, method, parts = check_strength(strength), as_method(method), parts_of(style)
        if not strength or not parts:
            return None
        tables = tuple((self.tables(each, method), weight) for each, weight in parts)
        return Steering(self.vocabulary, tables, strength, parts, method, share)

    def tables(self, style: Style, method: Method) -> Tables:
        tables = self.cached(style.digest, method)
        if tables is None:
            path = self._path(style.digest, method)
            tables = method.compile(style, self._facts)
            write_tables(path, tables)
            with self._lock:
                self._recent[path] = tables
        return tables

    def cached(self, digest: str, method: Method) -> Tables | None:
        """The tables of the style with this digest, if they can be had without compiling."""
        path = self._path(digest, method)
        with self._lock:
            if path not in self._recent:
                try:
                    self._recent[path] = read_tables(path)
                except (OSError, ValueError, LookupError, TypeError, AttributeError):  # missing or damaged
                    return None
            return self._recent[path]

    def _path(self, digest: str, method: Method) -> Path:
        return cache_path(
            "safetensors", digest, repr(method), self.vocabulary.fingerprint, plain_voice().digest
        )
