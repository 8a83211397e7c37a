"""Put a draft into a style, paragraph by paragraph, without changing what it says."""

from penname.rewriting.attempts import TEMPERATURE, rewrite
from penname.rewriting.result import Paragraph, Rewrite

__all__ = ["TEMPERATURE", "Paragraph", "Rewrite", "rewrite"]
