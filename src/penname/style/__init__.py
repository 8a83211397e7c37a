"""Styles and blends, their file, and the library of saved names."""

from penname.style.style import (
    MAX_WEIGHT,
    MIN_WORDS,
    Blend,
    Style,
    from_bytes,
    leading,
    learn,
    name_sources,
    parts_of,
    to_bytes,
    with_passages,
)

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
    "to_bytes",
    "with_passages",
]
