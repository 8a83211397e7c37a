"""llama.cpp's C functions: those of a llama-cpp-python that we know, and otherwise those inside xllamacpp.

xllamacpp has wheels, but its Python classes give no logits, so we call the C functions that it exports.
"""

import contextlib
import ctypes
import importlib
import importlib.util
import re
import sys
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int8, c_int32, c_size_t, c_uint32, c_void_p
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from penname.engines import machine
from penname.errors import ModelError, first_line, require

XLLAMACPP = "2026.10.11549"  # the structures below are laid out as in this build's llama.h
# llama-cpp-python's versions. llama.cpp has marked `llama_decode` for removal, so a later one may lack it.
_OLDEST, _NEWEST = [0, 3, 16], [0, 3, 38]
COMPILE = 'Run `pip install -U ".[llamacpp]"` in the penname folder, which compiles llama.cpp'
_WHEELS = "https://abetlen.github.io/llama-cpp-python/whl/cpu"  # llama-cpp-python's own; PyPI has none

_ERROR = 4  # a level of the log
_first_messages: dict[int, bytes] = {}
# A method written in C, since a Ctrl-C that arrived inside a Python callback would be lost.
_log = ctypes.CFUNCTYPE(None, c_int32, c_char_p)(_first_messages.setdefault)


class _ModelParams(ctypes.Structure):
    _fields_ = (
        ("before", c_void_p * 2),
        *((name, c_int32) for name in ("n_gpu_layers", "split_mode", "load_mode")),
        ("after", c_int32 * 13),
    )


class _ContextParams(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("n_ctx", "n_batch", "n_ubatch", "n_seq_max", "n_rs_seq")),
        *((name, c_uint32) for name in ("n_outputs_max", "n_outputs_max_per_seq")),
        *((name, c_int32) for name in ("n_threads", "n_threads_batch")),
        ("between", c_int32 * 25),
        *((name, c_bool) for name in ("embeddings", "offload_kqv", "no_perf", "op_offload")),
        *((name, c_bool) for name in ("swa_full", "kv_unified")),
        ("after", c_void_p * 3),
    )


class _Batch(ctypes.Structure):
    _fields_ = (
        ("n_tokens", c_int32),
        ("token", POINTER(c_int32)),
        ("embd", POINTER(c_float)),
        ("pos", POINTER(c_int32)),
        ("n_seq_id", POINTER(c_int32)),
        ("seq_id", POINTER(POINTER(c_int32))),
        ("logits", POINTER(c_int8)),
    )


# Each function's result, then its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "backend_init": (None,),
    "log_set": (None, c_void_p, c_void_p),
    "print_system_info": (c_char_p,),
    "supports_gpu_offload": (c_bool,),
    "model_default_params": (_ModelParams,),
    "model_load_from_file": (c_void_p, c_char_p, _ModelParams),
    "model_free": (None, c_void_p),
    "model_get_vocab": (c_void_p, c_void_p),
    "model_chat_template": (c_char_p, c_void_p, c_char_p),
    "chat_apply_template": (c_int32, c_char_p, c_void_p, c_size_t, c_bool, c_char_p, c_int32),
    "model_meta_val_str": (c_int32, c_void_p, c_char_p, c_char_p, c_size_t),
    "model_has_encoder": (c_bool, c_void_p),
    **{f"model_n_{name}": (c_int32, c_void_p) for name in ("ctx_train", "layer", "embd", "head", "head_kv")},
    **{f"vocab_{name}": (c_int32, c_void_p) for name in ("n_tokens", "bos", "eos", "type")},
    "vocab_get_add_bos": (c_bool, c_void_p),
    "vocab_get_attr": (c_int32, c_void_p, c_int32),
    "vocab_get_suppress_tokens": (POINTER(c_int32), c_void_p, POINTER(c_int32)),
    "vocab_is_eog": (c_bool, c_void_p, c_int32),
    "tokenize": (c_int32, c_void_p, c_char_p, c_int32, POINTER(c_int32), c_int32, c_bool, c_bool),
    "token_to_piece": (c_int32, c_void_p, c_int32, c_char_p, c_int32, c_int32, c_bool),
    "context_default_params": (_ContextParams,),
    "init_from_model": (c_void_p, c_void_p, _ContextParams),
    "free": (None, c_void_p),
    "batch_init": (_Batch, c_int32, c_int32, c_int32),
    "batch_free": (None, _Batch),
    "decode": (c_int32, c_void_p, _Batch),
    "get_logits_ith": (POINTER(c_float), c_void_p, c_int32),
    "get_memory": (c_void_p, c_void_p),
    "memory_clear": (None, c_void_p, c_bool),
    "memory_seq_cp": (None, c_void_p, c_int32, c_int32, c_int32, c_int32),
    "memory_seq_rm": (c_bool, c_void_p, c_int32, c_int32, c_int32),
    "state_get_size": (c_size_t, c_void_p),
    "state_get_data": (c_size_t, c_void_p, c_void_p, c_size_t),
    "state_set_data": (c_size_t, c_void_p, c_void_p, c_size_t),
    "state_seq_get_size": (c_size_t, c_void_p, c_int32),
    "state_seq_get_data": (c_size_t, c_void_p, c_void_p, c_size_t, c_int32),
    "state_seq_set_data": (c_size_t, c_void_p, c_void_p, c_size_t, c_int32),
}


@cache
def functions() -> Any:
    """An object with the functions of llama.h, under their own names, and a `__version__`."""
    api: Any = importlib.util.find_spec("llama_cpp") and require("llama_cpp", extra="llamacpp")
    if api and _OLDEST <= [int(each) for each in re.findall(r"\d+", api.__version__)[:3]] <= _NEWEST:
        api.llama_log_set(ctypes.cast(_log, api.llama_log_callback), None)
    else:
        api = _from_xllamacpp()
        api.llama_log_set(_log, None)
    api.llama_backend_init()
    return api


def forget_errors() -> None:
    _first_messages.clear()


def logged_error() -> str:
    """The first error that llama.cpp logged since `forget_errors`. Later ones only say that a step failed."""
    message = _first_messages.get(_ERROR, b"llama.cpp gives no reason").decode(errors="replace")
    function, _, rest = message.partition(": ")
    return first_line(ValueError(rest if function.isidentifier() else message))


def _from_xllamacpp() -> Any:
    if sys.platform == "win32":
        raise ModelError(
            "The ready-made llama.cpp for Windows hides the functions that we call. Run `pip install "
            f'".[llamacpp]" --prefer-binary --extra-index-url {_WHEELS}` in the penname folder.'
        )
    if machine.lacks_avx2():
        raise ModelError(f"The ready-made llama.cpp needs a CPU with AVX2. {COMPILE}.")
    _load_openmp()
    try:
        package = importlib.import_module("xllamacpp")
    except ImportError as error:
        other = ", or install the system package libgomp1" if "libgomp" in str(error) else ""
        raise ModelError(f"Cannot load llama.cpp: {first_line(error)}. {COMPILE}{other}.") from error
    if package.__version__.partition("+")[0] != XLLAMACPP:
        raise ModelError(
            f"Cannot use xllamacpp {package.__version__}: penname calls the C functions of one build. "
            f"Run `pip install xllamacpp=={XLLAMACPP}`."
        )
    library, api = ctypes.CDLL(package.xllamacpp.__file__), SimpleNamespace(__version__=package.__version__)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = library[f"llama_{name}"]
        function.restype, function.argtypes = result, arguments
        setattr(api, f"llama_{name}", function)
    return api


def _load_openmp() -> None:
    """xllamacpp needs a libgomp on Linux. Where the system has none, the one in torch's wheel serves."""
    torch = importlib.util.find_spec("torch")
    copies = Path(torch.origin).parent.glob("lib/libgomp.so.1") if torch and torch.origin else ()
    for name in ("libgomp.so.1", *copies):
        with contextlib.suppress(OSError):
            ctypes.CDLL(str(name))
            return
