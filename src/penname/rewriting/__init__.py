"""Put a draft into a style, paragraph by paragraph, without changing what it says."""

from penname.rewriting.draft import MAX_TOKENS, TEMPERATURE, rewrite
from penname.rewriting.result import Paragraph, Rewrite

__all__ = ["MAX_TOKENS", "TEMPERATURE", "Paragraph", "Rewrite", "rewrite"]
