"""A GGUF file's weights, loaded in llama.cpp."""

import ctypes
import os
import re
import threading
import weakref
from collections.abc import Callable
from pathlib import Path

from penname.engines import machine
from penname.engines.llamacpp import library
from penname.engines.model_files import parts_of, stamp
from penname.errors import ModelError

# How llama.cpp refuses a sound file from a newer converter, such as Qwen3.5's with its fused tensors.
_NOT_KNOWN = re.compile(
    "unknown|missing tensor|not found|wrong number of tensors|wrong shape|invalid ggml type"
)


class Handle:
    """A pointer that is freed once: on `close`, with its owner, or as Python exits."""

    # Held while llama.cpp works. Each call uses every core, and nothing may be freed under it.
    lock = threading.RLock()

    def __init__(self, pointer: int, free: Callable[[int], None], needs: "Handle | None" = None) -> None:
        """needs: another that must outlive this one."""
        self._pointer = pointer
        self.close = weakref.finalize(self, self._free, free, pointer, needs)

    def __call__(self) -> int:
        if not self.close.alive:
            raise ModelError("The model was closed. Load it again.")
        return self._pointer

    @classmethod
    def _free(cls, free: Callable[[int], None], pointer: int, needs: "Handle | None") -> None:
        with cls.lock:
            free(pointer)


class Model:
    def __init__(self, path: Path, name: str, device: str | None) -> None:
        _check_file(path)
        self.on_gpu = uses_gpu(device)
        self.api = api = library.functions()
        self.name = name
        self.threads = machine.cores()

        params = api.llama_model_default_params()
        params.n_gpu_layers = 9999 if self.on_gpu else 0
        size = sum(part.stat().st_size for part in parts_of(path))
        # A CPU writes about 15% quicker from its own copy of the weights than from the mapped file.
        if not self.on_gpu and size < machine.free_memory() / 2:
            params.load_mode = params.use_mmap = 0  # the second is its name in older builds
        with Handle.lock:
            library.forget_errors()
            if not (pointer := api.llama_model_load_from_file(os.fsencode(path), params)):
                cause = library.logged_error()
                remedy = "Download it again" + ", or try the device cpu" * self.on_gpu
                if _NOT_KNOWN.search(cause):
                    remedy = (
                        f"The file may be newer than this llama.cpp. {library.COMPILE}, or use an older file"
                    )
                raise ModelError(f"Cannot load the model {name}: {cause}. {remedy}.")
        self.handle = Handle(pointer, api.llama_model_free)

        self.architecture = self._metadata("general.architecture")
        writes = self._setting("attention.causal") != "false" and not api.llama_model_has_encoder(pointer)
        if not writes or not api.llama_vocab_type(api.llama_model_get_vocab(pointer)):
            raise ModelError(
                f"Cannot write with {name}: its architecture, {self.architecture}, does not continue a text. "
                "Choose a chat model."
            )
        self.context_length = api.llama_model_n_ctx_train(pointer) or 2048
        build = (api.__version__, api.llama_print_system_info())
        self.spare: tuple[Handle, int, int] | None = None  # an empty context, its sequences and its room
        self.identity = repr((stamp(parts_of(path)), build, self.on_gpu, self.threads))

    @property
    def least_room(self) -> int:
        """In tokens. LongRoPE turns keys by the size of the context, so all contexts must be on one side."""
        original = int(self._setting("rope.scaling.original_context_length") or self.context_length)
        long_rope = self.architecture.startswith(("phi", "minicpm")) and original < self.context_length
        return original + 1 if long_rope else 1

    @property
    def bytes_a_token(self) -> int:
        """About what a token's 16-bit keys and values take of the main memory."""
        layers, width, heads, key_heads = (
            getattr(self.api, f"llama_model_n_{each}")(self.handle())
            for each in ("layer", "embd", "head", "head_kv")
        )
        return 0 if self.on_gpu or not heads else 4 * layers * key_heads * width // heads

    def _setting(self, key: str) -> str:
        return self._metadata(f"{self.architecture}.{key}")

    def _metadata(self, key: str) -> str:
        """Empty if the file has none."""
        value = ctypes.create_string_buffer(128)
        self.api.llama_model_meta_val_str(self.handle(), key.encode(), value, len(value))
        return value.value.decode(errors="replace")


def uses_gpu(device: str | None) -> bool:
    """Raises if llama.cpp is missing, or cannot use the device."""
    if device not in (None, "cpu", "cuda", "mps"):
        raise ModelError(f"Cannot use the device {device} with llama.cpp. Choose cpu, cuda or mps.")
    has_gpu = bool(library.functions().llama_supports_gpu_offload())
    if device in ("cuda", "mps") and not has_gpu:
        raise ModelError(f"Cannot use the device {device}: this llama.cpp was built without a GPU. Try cpu.")
    return has_gpu and device != "cpu"


def _check_file(path: Path) -> None:
    remedy = "Pass the path of a .gguf file, or a Hub id like org/repo:Q4_K_M."
    for part in parts_of(path):
        try:
            with open(part, "rb") as file:
                if file.read(4) != b"GGUF":
                    raise ModelError(f"Cannot load the model {part}: it is not a GGUF file. {remedy}")
        except OSError as error:
            raise ModelError(f"Cannot load the model {part}: {error.strerror}. {remedy}") from error
