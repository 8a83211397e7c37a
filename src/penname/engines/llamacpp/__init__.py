"""llama.cpp: a logits processor for anyone's `Llama`, and our own engine."""

from penname.engines.llamacpp.engine import LlamaCppEngine
from penname.engines.llamacpp.processor import logits_processor

__all__ = ["LlamaCppEngine", "logits_processor"]
