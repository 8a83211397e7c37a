"""The three ways to turn a style's counts into tables."""

from penname.errors import SettingError
from penname.methods.cache import tables_for
from penname.methods.contrast import Contrast
from penname.methods.injection import Injection
from penname.methods.scaling import Scaling

Method = Contrast | Injection | Scaling

METHODS: dict[str, type[Method]] = {"contrast": Contrast, "injection": Injection, "scaling": Scaling}

__all__ = ["METHODS", "Contrast", "Injection", "Method", "Scaling", "as_method", "tables_for"]


def as_method(method: Method | str | None) -> Method:
    """A method as given, or by its name with its defaults. None is `Contrast()`."""
    if method is None:
        return Contrast()
    if isinstance(method, Method):
        return method
    if isinstance(method, str) and method.lower() in METHODS:
        return METHODS[method.lower()]()
    raise SettingError(f"There is no method {method!r:.80}. Choose one of {', '.join(METHODS)}.")
