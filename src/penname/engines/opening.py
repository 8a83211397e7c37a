"""Choose and open the engine for a model."""

from penname.engines.base import Engine


def open_engine(
    source: str,
    *,
    engine: str | None = None,
    device: str | None = None,
    model: str | None = None,
    tokenizer: str | None = None,
    api_key: str | None = None,
) -> Engine:
    from penname.engines.transformers import TransformersEngine

    return TransformersEngine.load(source, device=device)
