"""Styles and blends, their file, and the library of saved names."""

from penname.style.arguments import name_sources
from penname.style.learning import MIN_WORDS, studied_part
from penname.style.revising import relearn, with_passages
from penname.style.style import Blend, Style, adjusted, from_bytes, leading, parts_of, saved_style, to_bytes

__all__ = [
    "MIN_WORDS",
    "Blend",
    "Style",
    "adjusted",
    "from_bytes",
    "leading",
    "name_sources",
    "parts_of",
    "relearn",
    "saved_style",
    "studied_part",
    "to_bytes",
    "with_passages",
]
