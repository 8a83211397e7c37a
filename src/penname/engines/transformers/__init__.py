"""Hugging Face transformers: a logits processor for anyone's `generate()`, and our own batched engine."""

from penname.engines.transformers.engine import TransformersEngine, logits_processor

__all__ = ["TransformersEngine", "logits_processor"]
