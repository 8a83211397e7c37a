"""The styles that a request may name: the saved ones and the built-in ones, never a path or an address."""

import os
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from penname import store
from penname.engines.folder import MAX_STYLES, Version, blend_weights, version_of
from penname.errors import SettingError
from penname.server.errors import ApiError
from penname.style import Blend, Style, _assistant

EXAMPLES = ("narrator", "seafarer")
BUILT_IN = (*EXAMPLES, store.ASSISTANT)

_OPEN_STYLES = 64  # kept in memory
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
    if saved_file(name):
        return _saved(version_of(name, store.styles_folder()))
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
    try:
        weights = blend_weights(recipe) if isinstance(recipe, str) else recipe
        if not 1 <= len(weights) <= MAX_STYLES:
            raise SettingError(f"Cannot use that style: a blend has 1 to {MAX_STYLES} parts.")
        return Blend(tuple((find(name, param="style"), weight) for name, weight in weights.items()))
    except SettingError as error:
        raise ApiError(400, str(error), param="style") from error


@lru_cache(maxsize=_OPEN_STYLES)
def _saved(version: Version) -> Style:
    # With its name, so that a vLLM behind this server can be asked for it.
    return replace(version.read(), _name=version.name)


@cache
def _built_in(name: str) -> Style:
    if name == store.ASSISTANT:
        return _assistant()
    package = Path(__file__).parent.parent
    in_wheel = package / "data" / "examples"
    return Style.from_files(
        (in_wheel if in_wheel.is_dir() else package.parent.parent / "examples") / f"{name}.txt"
    )
