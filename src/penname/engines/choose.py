"""Choose and open the engine for a model."""

import os

from penname.engines.base import Engine
from penname.engines.options import Loading
from penname.errors import SettingError

# What each engine opens.
_SOURCES = {
    "transformers": "a Hub id or a folder",
    "llamacpp": "a .gguf file",
    "mlx": "a Hub id or a folder",
    "openai": "an http(s) URL",
}


def open_engine(source: str, loading: Loading, api_key: str | None = None) -> Engine:
    engine, device, model, tokenizer = (
        _choose(source, loading.engine),
        loading.device,
        loading.model,
        loading.tokenizer,
    )
    if engine == "openai":
        if device is not None:
            raise SettingError("Cannot choose a device for a URL: the server does that. Leave device out.")
        from penname.engines.openai.engine import RemoteEngine

        return RemoteEngine.load(source, model=model, tokenizer=tokenizer, api_key=api_key)

    for option, value in {
        "model= (--remote-model)": model,
        "tokenizer": tokenizer,
        "api_key": api_key,
    }.items():
        if value is not None:
            raise SettingError(f"Cannot use {option} with {source}: it is for a URL only. Leave it out.")
    source = os.path.expanduser(source)
    if engine == "llamacpp":
        from penname.engines.llamacpp import LlamaCppEngine

        return LlamaCppEngine.load(source, device=device)
    if engine == "mlx":
        from penname.engines.mlx import MlxEngine

        return MlxEngine.load(source, device=device)
    from penname.engines.transformers import TransformersEngine

    return TransformersEngine.load(source, device=device, precision=loading.precision)


def _choose(source: str, engine: str | None) -> str:
    if not source.strip():
        raise SettingError("The model's name is empty. Pass a Hub id, a folder, a .gguf file or a URL.")
    if "://" in source:
        fitting = ["openai"]
    elif (source.lower().endswith(".gguf") and not os.path.isdir(source)) or os.path.isfile(source):
        fitting = ["llamacpp"]  # the only engine whose model is one file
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
