"""Keep a model's attention state for the starts of prompts, so that priming and a chat's past are read once.

Where a prompt is cut changes the rounding of its logits. So it is always cut at the same places, which depend
on its tokens alone, and a seed's text is the same whether the cache is warm or cold.
"""

import hashlib
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import numpy as np
from cachetools import LRUCache

from penname.engines.local import RowStart
from penname.support.files import cache_folder, write_cached

State = TypeVar("State")

_MEMORY_BYTES = 2 << 30
_LEAST_TOKENS = 128  # between two cuts, since each cut costs a pass through the weights
_DIGEST_BYTES = 32


class Reader(Protocol[State]):
    """A state stands for the tokens that were read. It never changes once it is made."""

    def read(self, before: State | None, tokens: Sequence[int]) -> State: ...

    def size(self, state: State) -> int:
        """In bytes."""

    def to_bytes(self, state: State) -> bytes: ...

    def from_bytes(self, data: bytes) -> State: ...


class PromptCache(Generic[State]):
    """Priming is kept on disk too. What users say in a chat stays in memory.

    identity: names the weights and all else that a state depends on. With None, nothing goes to disk.
    """

    def __init__(self, reader: Reader[State], turn_ends: Collection[int], identity: str | None) -> None:
        self._reader, self._turn_ends, self._identity = reader, set(turn_ends), identity
        self._recent: LRUCache[str, State] = LRUCache(
            _MEMORY_BYTES, lambda state: min(reader.size(state), _MEMORY_BYTES)
        )
        self._lock = threading.Lock()

    def split(self, start: RowStart) -> tuple[State | None, list[int]]:
        """The state at the prompt's last cut, and the tokens after it, of which there is at least one."""
        cuts = self._cuts(start)
        state, done = None, 0
        with self._lock:
            for cut in reversed(cuts):
                key = self._key(start.tokens[:cut])
                state = self._recent.get(key)
                if state is None and cut == start.primed:
                    state = self._stored(key)
                if state is not None:
                    self._recent[key], done = state, cut
                    break
            for cut in (each for each in cuts if each > done):
                key = self._key(start.tokens[:cut])
                state = self._recent[key] = self._reader.read(state, start.tokens[done:cut])
                done = cut
                if cut == start.primed and self._identity:
                    data = self._reader.to_bytes(state)
                    write_cached(_path(key), hashlib.sha256(data).digest() + data)
        return state, start.tokens[done:]

    def _cuts(self, start: RowStart) -> list[int]:
        """At the end of the priming, and after turns."""
        cuts = [start.primed]
        for at in range(start.primed + 1, len(start.tokens)):
            if start.tokens[at - 1] in self._turn_ends and at - cuts[-1] >= _LEAST_TOKENS:
                cuts.append(at)
        return [cut for cut in cuts if 0 < cut < len(start.tokens)]

    def _key(self, tokens: list[int]) -> str:
        return hashlib.sha256(repr(self._identity).encode() + np.array(tokens).tobytes()).hexdigest()[:40]

    def _stored(self, key: str) -> State | None:
        try:
            with _path(key).open("rb") as file:
                digest, data = file.read(_DIGEST_BYTES), file.read()
        except OSError:
            return None
        return self._reader.from_bytes(data) if hashlib.sha256(data).digest() == digest else None


def _path(key: str) -> Path:
    return cache_folder() / f"{key}.priming"
