"""The styles that a client may name, alone or in a blend: saved and built-in ones, never a path.

The server and the vLLM plug-in both look names up here. Errors go to clients, and so name no path.
"""

import contextlib
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from penname.errors import SettingError, StyleError, UnknownStyleError
from penname.style import saved
from penname.style.style import MAX_WEIGHT, Blend, Style, named_style

MAX_STYLES = 8  # every row of a batch is padded to its longest blend, so one client's would cost everyone
_OPEN_STYLES = 64  # kept in memory

Part = TypeVar("Part")
Recipe = str | list[str] | tuple[str, ...] | Mapping[str, float]


def share_weights(parts: Iterable[tuple[Part, float | None]]) -> list[tuple[Part, float]]:
    """The parts that have no weight share a weight of 1."""
    listed = list(parts)
    unweighted = sum(weight is None for _, weight in listed)
    return [(part, 1 / unweighted if weight is None else weight) for part, weight in listed]


def blend_weights(recipe: Recipe) -> dict[str, float]:
    """Each name's weight in "a=0.7,b=0.3", ["a=0.7", "b=0.3"] or {"a": 0.7, "b": 0.3}."""
    if isinstance(recipe, Mapping):
        if 1 <= len(recipe) <= MAX_STYLES:
            return dict(recipe)
        raise SettingError(f"Cannot use that style: a blend has 1 to {MAX_STYLES} parts.")
    items = recipe.split(",", MAX_STYLES) if isinstance(recipe, str) else recipe
    if not isinstance(items, list | tuple) or len(items) > MAX_STYLES or {*map(type, items)} != {str}:
        raise SettingError(
            f"Cannot use {recipe!r:.80} as the style. "
            f'Pass a saved name, or up to {MAX_STYLES} with weights, as in "austen=0.7,twain=0.3".'
        )
    weights: dict[str, float] = {}
    for name, weight in share_weights(map(split_weight, items)):
        weights[name.strip()] = weights.get(name.strip(), 0.0) + weight
    return weights


def split_weight(item: str) -> tuple[str, float | None]:
    """A style and its weight in "name=0.7", or None for the weight in "name"."""
    name, equals, number = item.rpartition("=")
    try:
        weight = float(number) if equals else None
    except ValueError:
        weight = math.nan
    if not abs(weight or 0) <= MAX_WEIGHT:
        raise SettingError(
            f"Cannot use {item!r:.80} as a style and its weight. "
            f"After the = put a number from -{MAX_WEIGHT} to {MAX_WEIGHT}."
        )
    return name if equals else item, weight


class Version(NamedTuple):
    """One state of a name's file. A built-in style has no file, and so no size and no stamp."""

    name: str
    path: Path
    size: int = 0
    stamp: tuple[int, int] = (0, 0)  # the inode, and when it was modified, in nanoseconds

    def read(self) -> Style:
        return named_style(self.name, self.path.parent)


class Library:
    """A folder of saved styles, by default the user's, and the built-in ones. It keeps those in use open."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._read = lru_cache(_OPEN_STYLES)(Version.read)

    def names(self) -> list[str]:
        return sorted({*saved.saved_names(self._folder), *saved.BUILT_IN})

    def version(self, name: str) -> Version:
        with contextlib.suppress(OSError, StyleError):
            path = saved.saved_path(name, self._folder)
            status = path.stat()
            return Version(name, path, status.st_size, (status.st_ino, status.st_mtime_ns))
        if name in saved.BUILT_IN:
            return Version(name, path)
        raise UnknownStyleError(
            f"There is no style {name[:80]!r} on this server, and a path or a URL is never opened. "
            "Use a name that is saved there."
        )

    def find(self, name: str) -> Style:
        """The style as it is saved now."""
        return self._read(self.version(name))

    def blend(self, recipe: Recipe) -> Style | Blend:
        """A bare name gives the style itself, which keeps its tuned strength."""
        if isinstance(recipe, str) and not {",", "="} & set(recipe):
            return self.find(recipe)
        return Blend(tuple((self.find(name), weight) for name, weight in blend_weights(recipe).items()))
