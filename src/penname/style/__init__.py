"""Styles and blends, their file, and the library of saved names."""

from penname.style.arguments import name_sources
from penname.style.learning import MIN_WORDS, studied_part
from penname.style.revising import relearn, revise, with_passages
from penname.style.style import MAX_WEIGHT, Blend, Style, from_bytes, leading, learn, parts_of, to_bytes

__all__ = [
    "MAX_WEIGHT",
    "MIN_WORDS",
    "Blend",
    "Style",
    "from_bytes",
    "leading",
    "learn",
    "name_sources",
    "parts_of",
    "relearn",
    "revise",
    "studied_part",
    "to_bytes",
    "with_passages",
]
