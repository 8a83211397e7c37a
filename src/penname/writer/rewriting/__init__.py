"""Put a draft into a style, paragraph by paragraph, without changing what it says."""

from penname.writer.rewriting.draft import SAMPLING, rewrite
from penname.writer.rewriting.result import Kept, Paragraph, Rewrite

__all__ = ["SAMPLING", "Kept", "Paragraph", "Rewrite", "rewrite"]
