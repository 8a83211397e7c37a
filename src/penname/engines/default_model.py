"""Which model runs when none is named, and by which route."""

import importlib.util
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from penname.engines import machine
from penname.engines.llamacpp.model import uses_gpu
from penname.engines.llamacpp.sources import gguf_on_hub
from penname.engines.model_files import HubFiles, safetensors_model
from penname.engines.options import Loading
from penname.errors import ModelError, PennameError

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_GGUF = "ggml-org/SmolLM3-3B-GGUF:Q4_K_M"

# Bytes that DEFAULT_MODEL needs free, with Python and a few texts.
_MEMORY = {"gguf": 3e9, "int8": 6e9, "bfloat16": 7.5e9, "float16": 7.5e9, "float32": 14e9}

log = logging.getLogger("penname")


class Route(NamedTuple):
    name: str  # the same by every route, so that a tuned strength holds
    engine: str
    device: str | None
    files: HubFiles
    how: str  # for the user


def fetch_default(loading: Loading) -> tuple[Route, Path]:
    """The best route, and its file or folder. One that is already downloaded beats any that is not."""
    gguf, obstacle = _in_llamacpp(loading)
    if gguf and (loading.engine or not importlib.util.find_spec("torch")):
        return _take(gguf)
    if obstacle and (loading.engine == "llamacpp" or not importlib.util.find_spec("torch")):
        raise ModelError(obstacle)
    route = _best(_routes(loading, gguf), gguf)
    if route is None:
        short = f", as {_too_little()}"
        route = _safetensors(SMALL_MODEL, loading.engine or "transformers", loading.device, short)
    elif route.device == "cpu" and route is not gguf and (gguf or obstacle):
        retry = "Its file is not on this machine, or could not be fetched. Try `--engine llamacpp` once."
        log.warning(f"llama.cpp would start sooner and take half the memory. {obstacle or retry}")
    return _take(route)


def default_gguf() -> HubFiles:
    return gguf_on_hub(*DEFAULT_GGUF.split(":"))


def _best(routes: Iterator[Route], gguf: Route | None) -> Route | None:
    absent = []
    for route in routes:
        if route.files.downloaded():
            return route
        absent.append(route)
    return next((route for route in absent if route is not gguf or route.files.offered()), None)


def _take(route: Route) -> tuple[Route, Path]:
    line = f"Using {route.name} in {route.how}"
    if paths := route.files.downloaded():
        log.warning(f"{line}.")
    else:
        paths = route.files.download(lambda size: log.warning(f"{line}: downloading {size}."))
    return route, paths[0] if route.engine == "llamacpp" else paths[0].parent


def _routes(loading: Loading, gguf: Route | None) -> Iterator[Route]:
    """Those that fit the memory and the options, best first. torch is imported as late as can be."""
    free = machine.free_memory()
    if loading.engine == "mlx":
        if free >= _MEMORY["float32" if loading.device == "cpu" else "bfloat16"]:
            yield _safetensors(DEFAULT_MODEL, "mlx", loading.device)
        return
    # The ready-made llama.cpp for Linux cannot use an NVIDIA card, which torch can.
    idle_card = gguf and shutil.which("nvidia-smi") and not uses_gpu(None)
    yield from [gguf] if gguf and not idle_card else ()
    yield from _on_gpu(loading, free)
    yield from [gguf] if gguf and idle_card else ()
    if (loading.device or "cpu").startswith("cpu"):
        from penname.engines.transformers import int8

        precision = loading.precision or ("int8" if int8.available() else "bfloat16")
        if free >= _MEMORY[precision]:
            yield _safetensors(DEFAULT_MODEL, "transformers", "cpu", f", in {precision} on the CPU")


def _in_llamacpp(loading: Loading) -> tuple[Route | None, str]:
    """The route, or else why there is none. That is empty if the user chose another."""
    if loading.engine not in (None, "llamacpp") or loading.precision:
        return None, ""
    try:
        uses_gpu(loading.device)
    except PennameError as error:
        return None, str(error)
    if machine.free_memory() < _MEMORY["gguf"]:
        return None, f"{_too_little()}. Pass a smaller GGUF file as the model."
    return Route(DEFAULT_MODEL, "llamacpp", loading.device, default_gguf(), "llama.cpp, at 4 bits"), ""


def _too_little() -> str:
    return f"{machine.free_memory() / 1e9:.1f} GB of free memory is too little for {DEFAULT_MODEL}"


def _on_gpu(loading: Loading, free: int) -> Iterator[Route]:
    import torch

    from penname.engines.transformers.weights import checked_device

    device = loading.device
    if device or loading.precision:  # a slip is found before the download
        checked_device(device or ("cpu" if loading.precision == "int8" else None), loading.precision)
    if device is None and loading.precision != "int8":
        count = torch.cuda.device_count() if torch.cuda.is_available() else 0
        cards = sum(torch.cuda.mem_get_info(card)[0] for card in range(count))
        needed = _MEMORY[loading.precision or "bfloat16"]
        device = "cuda" if cards > needed else "mps" if torch.mps.is_available() and free > needed else None
    if device and not device.startswith("cpu"):
        yield _safetensors(DEFAULT_MODEL, "transformers", device, f", on {device}")


def _safetensors(name: str, engine: str, device: str | None, detail: str = "") -> Route:
    return Route(name, engine, device, HubFiles(name, safetensors_model), engine + detail)
