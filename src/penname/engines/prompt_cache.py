"""Keep a model's attention state for the starts of prompts, so that priming and a chat's past are read once.

Where a prompt is cut changes the rounding of its logits. So it is always cut at the same places, which depend
on its tokens alone, and a seed's text is the same whether the cache is warm or cold.
"""

import hashlib
import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_128

from penname.engines.local import RowStart
from penname.support.files import cache_path, write_cached

State = TypeVar("State")

_MEMORY_BYTES = 2 << 30
_LEAST_TOKENS = 48  # between two cuts, since each cut costs a pass through the weights
_WORTH_KEEPING = 128  # tokens; a shorter start is only shared within a batch
_SLOW_TOKENS = 500  # of priming, which take a CPU so long that the user is told
_DIGEST_BYTES = 16

log = logging.getLogger("penname")


class Reader(Protocol[State]):
    """A state stands for the tokens that were read. It never changes once it is made."""

    def read(self, before: State | None, tokens: Sequence[int]) -> State: ...

    def size(self, state: State) -> int:
        """In bytes."""

    def to_bytes(self, state: State) -> bytes: ...

    def from_bytes(self, data: bytes) -> State: ...


class PromptCache(Generic[State]):
    """Priming is kept on disk too. What users say in a chat stays in memory.

    special: `Vocabulary.special`, the tokens that part a chat's turns.
    identity: names the weights and all else that a state depends on. With None, nothing goes to disk.
    """

    def __init__(self, reader: Reader[State], special: np.ndarray, identity: str | None) -> None:
        self._reader, self._special, self._identity = reader, special, identity
        self._recent: LRUCache[str, State] = LRUCache(
            _MEMORY_BYTES, lambda state: min(reader.size(state), _MEMORY_BYTES)
        )
        self._lock = threading.Lock()

    def split(self, starts: Sequence[RowStart]) -> list[tuple[State | None, list[int]]]:
        """For each prompt, the state at its last cut, and the one or more tokens after it.

        Prompts that are the same up to there get the same object.
        """
        batch: dict[str, State] = {}
        with self._lock:
            return [self._split(start, batch) for start in starts]

    def _split(self, start: RowStart, batch: dict[str, State]) -> tuple[State | None, list[int]]:
        keys = {cut: self._key(start.tokens[:cut]) for cut in self._cuts(start)}
        state, done = None, 0
        for cut, key in reversed(keys.items()):
            state = batch.get(key, self._recent.get(key))
            if state is None and cut == start.primed and (state := self._stored(key)) is not None:
                self._recent[key] = state
            if state is not None:
                batch[key], done = state, cut
                break
        for cut, key in keys.items():
            if cut > done:
                if cut == start.primed > _SLOW_TOKENS:
                    log.warning(f"Reading {cut:,} tokens of examples. That is done once, and then kept.")
                state = batch[key] = self._reader.read(state, start.tokens[done:cut])
                done = cut
                if cut >= _WORTH_KEEPING or cut == start.primed:
                    self._recent[key] = state
                if cut == start.primed and self._identity:
                    data = self._reader.to_bytes(state)
                    write_cached(_path(key), xxh3_128(data).digest() + data)
        return state, start.tokens[done:]

    def _cuts(self, start: RowStart) -> list[int]:
        """At the end of the priming, and between turns."""
        cuts = [start.primed]
        for at in np.flatnonzero(self._special.take(start.tokens, mode="clip")).tolist():
            if at - cuts[-1] >= _LEAST_TOKENS:
                cuts.append(at)
        return [cut for cut in cuts if 0 < cut < len(start.tokens)]

    def _key(self, tokens: list[int]) -> str:
        return hashlib.sha256(repr(self._identity).encode() + np.array(tokens).tobytes()).hexdigest()[:40]

    def _stored(self, key: str) -> State | None:
        try:
            with _path(key).open("rb", buffering=0) as file:
                digest, data = file.read(_DIGEST_BYTES), file.read()
        except OSError:
            return None
        return self._reader.from_bytes(data) if xxh3_128(data).digest() == digest else None


def _path(key: str) -> Path:
    return cache_path("priming", key, any_code=True)
