"""The vLLM plug-in: `vllm serve MODEL --logits-processors penname.engines.vllm:StyleProcessor`."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Only the processor needs vLLM, and a client that reads `arguments` does without."""
    if name != "StyleProcessor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from penname.engines.vllm.processor import StyleProcessor

    return StyleProcessor
