"""The ways to turn a style's counts into tables."""

from dataclasses import fields
from typing import Any

from penname.errors import SettingError
from penname.steering.methods.base import Method, Stages
from penname.steering.methods.contrast import Contrast
from penname.steering.methods.injection import Injection
from penname.steering.methods.scaling import Scaling

METHODS: dict[str, Any] = {method.name: method for method in (Contrast, Injection, Scaling)}

__all__ = ["METHODS", "Contrast", "Injection", "Method", "Scaling", "Stages", "as_method"]


def as_method(method: Method | str | None, **stages: bool | None) -> Method:
    """A method as given, or by its name with those of `stages` that it has. None is `Contrast`."""
    if isinstance(method, Method):
        return method
    name = Contrast.name if method is None else method
    if not isinstance(name, str) or name.lower() not in METHODS:
        raise SettingError(f"There is no method {method!r:.80}. Choose one of {', '.join(METHODS)}.")
    kind = METHODS[name.lower()]
    return kind(**{each.name: stages[each.name] for each in fields(kind) if each.name in stages})
