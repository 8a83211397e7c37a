"""Run a batch in llama.cpp. Each starts in an empty context, so no text depends on what ran before it."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from penname.engines.llamacpp.context import Context, Entry
from penname.engines.llamacpp.model import Model
from penname.engines.local import RowStart
from penname.engines.prompt_cache import PromptCache

_FIRST_ROOM = 512  # tokens that a reply has at first, since most end long before a generous limit


class State(NamedTuple):
    length: int
    data: np.ndarray  # llama.cpp's own bytes for one sequence


class ContextReader:
    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, before: State | None, tokens: Sequence[int]) -> State:
        done = before.length if before else 0
        with closing(Context(self._model, 1, done + len(tokens))) as context:
            if before:
                context.restore(0, before.data)
            context.read(_entries(0, done, tokens))
            return State(done + len(tokens), context.save(0))

    def size(self, state: State) -> int:
        return len(state.data)

    def to_bytes(self, state: State) -> bytes:
        return state.length.to_bytes(8) + state.data.tobytes()

    def from_bytes(self, data: bytes) -> State:
        return State(int.from_bytes(data[:8]), np.frombuffer(data, np.uint8, offset=8))


class ContextRows:
    """Rows that have the same priming, or the same prompt, hold and read it once."""

    def __init__(self, model: Model, cache: PromptCache[State], starts: list[RowStart]) -> None:
        firsts: dict[tuple[int, ...], int] = {}
        twins = [firsts.setdefault(tuple(start.tokens), row) for row, start in enumerate(starts)]
        sharing: dict[tuple[int, ...], tuple[State, list[int]]] = {}
        entries: list[Entry] = []
        cut = cache.split([starts[row] for row in firsts.values()])
        for (tokens, row), (state, rest) in zip(firsts.items(), cut, strict=True):
            if state:
                sharing.setdefault(tokens[: state.length], (state, []))[1].append(row)
            entries += _entries(row, len(tokens) - len(rest), rest)

        replies = sum(min(start.most, _FIRST_ROOM) for start in starts)
        self._context = Context(model, len(starts), sum(map(len, sharing)) + len(entries) + replies)
        for state, (first, *others) in sharing.values():
            self._context.restore(first, state.data)
            for row in others:
                self._context.copy(first, row)
        logits = dict(zip(firsts.values(), self._context.read(entries), strict=True))
        for row, first in enumerate(twins):
            if row != first:
                self._context.copy(first, row)
        self.logits = np.stack([logits[first] for first in twins])
        self._lengths = {row: len(start.tokens) for row, start in enumerate(starts)}  # by sequence

    def advance(self, tokens: list[int]) -> None:
        ends = zip(self._lengths.items(), tokens, strict=True)
        self.logits = self._context.read([Entry(*end, token, True) for end, token in ends])
        self._lengths = {sequence: length + 1 for sequence, length in self._lengths.items()}

    def keep(self, rows: list[int]) -> None:
        for row, sequence in enumerate(list(self._lengths)):
            if row not in rows:
                self._context.drop(sequence)
                del self._lengths[sequence]

    def close(self) -> None:
        self._context.close()


def _entries(sequence: int, position: int, tokens: Sequence[int]) -> list[Entry]:
    return [Entry(sequence, position + at, token, at == len(tokens) - 1) for at, token in enumerate(tokens)]
