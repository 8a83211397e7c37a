"""The styles that a client may name, alone or in a blend: saved and built-in ones, never a path.

The server and the vLLM plug-in both look names up here. Errors go to clients, and so name no path.
"""

import math
import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from penname.errors import SettingError, StyleError, UnknownStyleError
from penname.style import file, saved, store
from penname.style.style import MAX_WEIGHT, Blend, Style, assistant_style, from_bytes

EXAMPLES = ("narrator", "seafarer")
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
    for name, weight in share_weights(map(_name_and_weight, items)):
        weights[name] = weights.get(name, 0.0) + weight
    return weights


def _name_and_weight(item: str) -> tuple[str, float | None]:
    name, weighted, number = (part.strip() for part in item.partition("="))
    try:
        weight = float(number) if weighted else None
    except ValueError:
        weight = math.nan
    if not abs(weight or 0) <= MAX_WEIGHT:
        raise SettingError(
            f"Cannot use {item!r:.80} as a style and its weight. "
            f"After the = put a number from -{MAX_WEIGHT} to {MAX_WEIGHT}."
        )
    return name, weight


class Version(NamedTuple):
    """One state of a style's file. A built-in style has no path."""

    name: str
    path: Path | None
    size: int = 0
    stamp: tuple[int, int] = (0, 0)  # the inode, and when it was modified, in nanoseconds

    def read(self) -> Style:
        if self.path is None:
            return assistant_style() if self.name == saved.ASSISTANT else _example(self.name)
        try:
            content = file.read(self.path)
        except StyleError as error:
            raise StyleError(
                f"Cannot read the file of the style {self.name}. Ask the server's operator to check it."
            ) from error
        # With its name, so that a vLLM behind this server can be asked for it.
        return replace(from_bytes(content, f"the style {self.name}"), name=self.name, path=self.path)


class Library:
    """A folder of saved styles, by default the user's. A saved style hides a built-in one of its name."""

    def __init__(self, folder: Path | None = None, *, examples: bool = False) -> None:
        self._folder = folder
        self._built_in = {saved.ASSISTANT, *(EXAMPLES if examples else ())}
        self._open: LRUCache[Version, Style] = LRUCache(_OPEN_STYLES)
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return sorted({*saved.saved_names(self._folder), *self._built_in})

    def version(self, name: str) -> Version:
        try:
            path = saved.saved_path(name, self._folder)
            status = path.stat()
        except (OSError, StyleError):
            if name in self._built_in:
                return Version(name, None)
            raise UnknownStyleError(
                f"There is no style {name[:80]!r} on this server, and a path or a URL is never opened. "
                "Use a name that is saved there."
            ) from None
        return Version(name, path, status.st_size, (status.st_ino, status.st_mtime_ns))

    def find(self, name: str) -> Style:
        """The style as it is saved now."""
        version = self.version(name)
        with self._lock:
            if version not in self._open:
                self._open[version] = version.read()
            return self._open[version]

    def replaced_by(self, name: str) -> Style | None:
        """The saved style that one of this name would replace, if there is one and it can be opened."""
        try:
            return Style(**file.load(saved.saved_path(name, self._folder)))
        except StyleError:
            return None

    def save(self, name: str, style: Style) -> Path:
        """A style that it replaces is kept, for `penname styles --restore`."""
        return store.save(name, vars(style), self._folder)

    def delete(self, name: str) -> None:
        """The style is kept, for `penname styles --restore`."""
        store.delete(name, self._folder)

    def blend(self, recipe: Recipe) -> Style | Blend:
        """A bare name gives the style itself, which keeps its tuned strength."""
        if isinstance(recipe, str) and not {",", "="} & set(recipe):
            return self.find(recipe)
        return Blend(tuple((self.find(name), weight) for name, weight in blend_weights(recipe).items()))


def _example(name: str) -> Style:
    package = Path(__file__).parent.parent
    in_wheel = package / "data" / "examples"
    folder = in_wheel if in_wheel.is_dir() else package.parent.parent / "examples"
    return Style.from_files(folder / f"{name}.txt")
