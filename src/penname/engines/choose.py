"""Choose and open the engine for a model."""

import importlib.util
import os

from penname.engines.base import Engine
from penname.engines.options import Loading
from penname.errors import ModelError, SettingError

# What each engine opens.
_SOURCES = {
    "transformers": "a Hub id or a folder",
    "llamacpp": "a .gguf file, org/repo:Q4_K_M or ollama:NAME",
    "mlx": "a Hub id or a folder",
    "openai": "an http(s) URL",
}


def open_engine(source: str | None, loading: Loading, api_key: str | None = None) -> Engine:
    """With no source, the default model."""
    from penname.engines.default_model import DEFAULT_MODEL, fetch_default

    if source is None:
        engine = "llamacpp" if loading.engine == "llamacpp" else _choose(DEFAULT_MODEL, loading.engine)
        _check_options(DEFAULT_MODEL, engine, loading, api_key)
        route, path = fetch_default(loading)
        opened = _open_local(str(path), route.engine, route.device, loading.precision)
        opened.name = route.name
        return opened

    source = os.path.expanduser(source)
    engine = _choose(source, loading.engine)
    _check_options(source, engine, loading, api_key)
    if engine != "openai":
        return _open_local(source, engine, loading.device, loading.precision)
    from penname.engines.openai.engine import RemoteEngine

    return RemoteEngine(source, model=loading.model, tokenizer=loading.tokenizer, api_key=api_key)


def _open_local(source: str, engine: str, device: str | None, precision: str | None) -> Engine:
    if engine == "llamacpp":
        from penname.engines.llamacpp import LlamaCppEngine

        return LlamaCppEngine(source, device=device)
    if engine == "mlx":
        from penname.engines.mlx import MlxEngine

        return MlxEngine.load(source, device=device)
    if not importlib.util.find_spec("torch"):
        raise ModelError(
            f"Cannot run {source} without torch, which is not installed and has no build for an Intel Mac. "
            "Pass a GGUF model, as org/repo:Q4_K_M."
        )
    from penname.engines.transformers import TransformersEngine

    return TransformersEngine.load(source, device=device, precision=precision)


def _check_options(source: str, engine: str, loading: Loading, api_key: str | None) -> None:
    if loading.precision is not None and engine != "transformers":
        raise SettingError(
            f"Cannot choose a precision with the engine {engine}: it runs the weights as they are stored. "
            "Leave precision out."
        )
    if engine == "openai":
        if loading.device is not None:
            raise SettingError("Cannot choose a device for a URL: the server does that. Leave device out.")
        return
    for_url = {"model= (--remote-model)": loading.model, "tokenizer": loading.tokenizer, "api_key": api_key}
    for option, value in for_url.items():
        if value is not None:
            raise SettingError(f"Cannot use {option} with {source}: it is for a URL only. Leave it out.")


def _choose(source: str, engine: str | None) -> str:
    from penname.engines.llamacpp.sources import names_gguf

    if not source.strip():
        raise SettingError("The model's name is empty. Pass a Hub id, a folder, a .gguf file or a URL.")
    if "://" in source and not source.startswith("ollama:"):
        fitting = ["openai"]
    elif names_gguf(source):
        fitting = ["llamacpp"]
    elif source.startswith("mlx-community/"):  # these are packed in a way that transformers cannot read
        fitting = ["mlx", "transformers"]
    else:
        fitting = ["transformers", "mlx"]
    if engine is None or engine in fitting:
        return engine or fitting[0]
    if engine == "vllm":
        raise SettingError(
            "vLLM runs as a server. Start it with penname's plug-in, and pass its URL as the model."
        )
    if engine not in _SOURCES:
        raise SettingError(f"There is no engine {engine!r:.80}. Choose one of {', '.join(_SOURCES)}.")
    raise SettingError(
        f"The engine {engine} opens {_SOURCES[engine]}, and this model is not that. "
        "Pass one, or leave the engine out."
    )
