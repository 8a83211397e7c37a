"""Make any open language model write in the style of a text sample, with no training."""

import importlib
from typing import TYPE_CHECKING, Any

from penname.errors import PennameError

if TYPE_CHECKING:
    from penname.evaluation import evaluate, tune
    from penname.steering.methods import Contrast, Injection, Scaling
    from penname.style import Blend, Style
    from penname.writer import Output, Span, Writer, load

__version__ = "0.3.0"

__all__ = [
    "Blend",
    "Contrast",
    "Injection",
    "Output",
    "PennameError",
    "Scaling",
    "Span",
    "Style",
    "Writer",
    "evaluate",
    "load",
    "tune",
]

# Imported on first use, so that `penname --help` pays for none of it.
_HOMES = {
    "evaluation": ("evaluate", "tune"),
    "steering.methods": ("Contrast", "Injection", "Scaling"),
    "style": ("Blend", "Style"),
    "writer": ("Output", "Span", "Writer", "load"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"penname.{module}"), name)
    raise AttributeError(f"module 'penname' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
