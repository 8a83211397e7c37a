"""A llama.cpp context: the attention state of several sequences, in one store that they share."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from penname.engines import machine
from penname.engines.llamacpp import library
from penname.engines.llamacpp.model import Handle, Model
from penname.errors import ModelError

MOST_SEQUENCES = 64  # llama.cpp's limit, in the oldest build that we run on

_CHUNK = {False: 128, True: 512}  # tokens read in one call, on a CPU and on a GPU; Ctrl-C waits for a call
_MOST_SPARE = 4096  # tokens; a context up to this size is kept for the next batch, since making one is slow
_FULL = 1  # what `llama_decode` returns when the store has no room


class Entry(NamedTuple):
    """A token to read."""

    sequence: int
    position: int
    token: int
    wanted: bool  # the logits after it


class Context:
    """It starts with `room` for so many tokens over all its sequences, and doubles when that is used up."""

    def __init__(self, model: Model, sequences: int, room: int) -> None:
        self._model, self._api, self._sequences = model, model.api, sequences
        self._chunk = _CHUNK[model.on_gpu]
        self._width = self._api.llama_vocab_n_tokens(self._api.llama_model_get_vocab(model.handle()))
        room = max(room, model.least_room, self._chunk)
        with Handle.lock:
            spare, model.spare = model.spare, None
        if spare and spare[1] >= sequences and spare[2] >= room:
            self._handle, self._sequences, self._room = spare
        else:
            self._open(room)

    def read(self, entries: Sequence[Entry]) -> np.ndarray:
        """The float32 `[wanted, vocab]` logits."""
        logits = np.empty((sum(entry.wanted for entry in entries), self._width), np.float32)
        rows = iter(logits)
        for start in range(0, len(entries), self._chunk):
            chunk = entries[start : start + self._chunk]
            with Handle.lock:
                status = self._decode(chunk)
                if status == _FULL:
                    self._grow()
                    status = self._decode(chunk)
                if status:
                    raise self._failure(library.logged_error())
                for at in (at for at, entry in enumerate(chunk) if entry.wanted):
                    found = self._api.llama_get_logits_ith(self._handle(), at)
                    next(rows)[:] = np.ctypeslib.as_array(found, shape=(self._width,))
        return logits

    def copy(self, source: int, target: int) -> None:
        """Give `target` the tokens of `source`, which are then held once for both."""
        with Handle.lock:
            self._api.llama_memory_seq_cp(self._api.llama_get_memory(self._handle()), source, target, -1, -1)

    def drop(self, sequence: int) -> None:
        with Handle.lock:
            self._api.llama_memory_seq_rm(self._api.llama_get_memory(self._handle()), sequence, -1, -1)

    def save(self, sequence: int) -> np.ndarray:
        with Handle.lock:
            data = np.empty(self._api.llama_state_seq_get_size(self._handle(), sequence), np.uint8)
            self._check(self._api.llama_state_seq_get_data(self._handle(), *_buffer(data), sequence))
        return data

    def restore(self, sequence: int, data: np.ndarray) -> None:
        with Handle.lock:
            self._check(self._api.llama_state_seq_set_data(self._handle(), *_buffer(data), sequence))

    def close(self) -> None:
        with Handle.lock:
            if self._room <= _MOST_SPARE and self._handle.close.alive:
                self._api.llama_memory_clear(self._api.llama_get_memory(self._handle()), False)
                self._model.spare = self._handle, self._sequences, self._room
            else:
                self._handle.close()

    def _open(self, room: int) -> None:
        self._room = room
        if room * self._model.bytes_a_token > machine.free_memory():
            raise self._failure(f"there is no memory for a context of {room:,} tokens")
        params = self._api.llama_context_default_params()
        params.n_ctx, params.n_seq_max, params.kv_unified = room, self._sequences, True
        params.n_batch = params.n_ubatch = self._chunk
        params.n_threads = params.n_threads_batch = self._model.threads
        params.offload_kqv = params.op_offload = self._model.on_gpu
        with Handle.lock:
            library.forget_errors()
            self._check(pointer := self._api.llama_init_from_model(self._model.handle(), params))
        self._handle = Handle(pointer, self._api.llama_free, self._model.handle)

    def _grow(self) -> None:
        data = np.empty(self._api.llama_state_get_size(self._handle()), np.uint8)
        self._check(self._api.llama_state_get_data(self._handle(), *_buffer(data)))
        self._handle.close()
        self._open(2 * max(self._room, 256))  # llama.cpp rounds a context up to a multiple of 256
        self._check(self._api.llama_state_set_data(self._handle(), *_buffer(data)))

    def _decode(self, entries: Sequence[Entry]) -> int:
        batch = self._api.llama_batch_init(len(entries), 0, 1)
        try:
            batch.n_tokens = len(entries)
            for at, entry in enumerate(entries):
                batch.n_seq_id[at] = 1
                batch.seq_id[at][0], batch.pos[at], batch.token[at], batch.logits[at] = entry
            return self._api.llama_decode(self._handle(), batch)
        finally:
            self._api.llama_batch_free(batch)

    def _check(self, result: int | None) -> None:
        if not result:
            raise self._failure(library.logged_error())

    def _failure(self, cause: str) -> ModelError:
        return ModelError(
            f"Cannot go on with {self._model.name}: {cause}. "
            "Write fewer or shorter texts at once, or free some memory."
        )


def _buffer(data: np.ndarray) -> tuple[Any, int]:
    return data.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8)), len(data)
