"""The styles that a request may name: the saved ones and the built-in ones, never a path or an address."""

import os
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from penname import store
from penname.server.errors import ApiError
from penname.style import Blend, Style, _assistant, from_bytes

EXAMPLES = ("narrator", "seafarer")
BUILT_IN = (*EXAMPLES, store.ASSISTANT)

_OPEN_STYLES = 64  # kept in memory
_MAX_PARTS = 8
_learning = threading.Lock()


def names() -> list[str]:
    return sorted({*store.saved_names(), *BUILT_IN})


def saved_file(name: str) -> os.stat_result | None:
    try:
        return store.saved_path(name).stat() if store.is_name(name) else None
    except OSError:
        return None


def find(name: str, *, param: str | None = None) -> Style:
    """The style as it is saved now. A saved style shadows a built-in one."""
    if file := saved_file(name):
        return _saved(store.saved_path(name), (file.st_ino, file.st_mtime_ns, file.st_size))
    if name in BUILT_IN:
        with _learning:
            return _built_in(name)
    raise ApiError(
        404,
        f"There is no style {name[:80]!r}. /v1/models lists the names; a path or a URL is never opened.",
        param=param,
        code="model_not_found" if param == "model" else "style_not_found",
    )


def blend(recipe: str | Mapping[str, float]) -> Style | Blend:
    """Resolve "a", "a=0.7,b=0.3" or {"a": 0.7, "b": 0.3}. Names without a weight share a weight of 1."""
    if isinstance(recipe, str) and not {",", "="} & set(recipe):
        return find(recipe, param="style")
    weights = _weights(recipe) if isinstance(recipe, str) else list(recipe.items())
    if not 1 <= len(weights) <= _MAX_PARTS:
        raise ApiError(400, f"Cannot use that style: a blend has 1 to {_MAX_PARTS} parts.", param="style")
    return Blend(tuple((find(name, param="style"), weight) for name, weight in weights))


def _weights(recipe: str) -> list[tuple[str, float]]:
    parts = [part.partition("=") for part in recipe.split(",", _MAX_PARTS)]
    unweighted = sum(not equals for _, equals, _ in parts)
    try:
        return [(name.strip(), float(weight) if equals else 1 / unweighted) for name, equals, weight in parts]
    except ValueError:
        raise ApiError(
            400, f"Cannot use {recipe[:80]!r} as the style. Write a blend like a=0.7,b=0.3.", param="style"
        ) from None


@lru_cache(maxsize=_OPEN_STYLES)
def _saved(path: Path, identity: tuple[int, ...]) -> Style:
    # With its name, so that a vLLM behind this server can be asked for it.
    return replace(from_bytes(store.read(path), f"the style {path.stem}"), _name=path.stem)


@cache
def _built_in(name: str) -> Style:
    if name == store.ASSISTANT:
        return _assistant()
    package = Path(__file__).parent.parent
    in_wheel = package / "data" / "examples"
    return Style.from_files(
        (in_wheel if in_wheel.is_dir() else package.parent.parent / "examples") / f"{name}.txt"
    )
