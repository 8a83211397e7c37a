"""Declare an option once, as a field of a dataclass, for Python, the command line and the server."""

import inspect
import math
import numbers
from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar

from penname.errors import SettingError

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    help: str
    low: float = -math.inf
    high: float = math.inf
    flags: tuple[str, ...] = ()  # on the command line, if not the field's name
    metavar: str | None = None
    envvar: str | None = None

    def check_number(self, name: str, value: Any, kind: Any) -> None:
        whole = kind is int
        number = isinstance(value, numbers.Integral if whole else numbers.Real)
        if not (number and self.low <= value <= self.high):
            upper = " up" if self.high == math.inf else f" to {self.high:g}"
            limits = "" if self.low == -math.inf else f" from {self.low:g}{upper}"
            raise SettingError(
                f"Cannot use {value!r:.80} as {name}: it is out of range. "
                f"Pass a {'whole ' * whole}number{limits}."
            )


def option(default: Any, help: str, *limits: float, **naming: Any) -> Any:
    """A field that users may set. A callable `default` is called for each new value."""
    metadata = {"option": Option(help, *limits, **naming)}  # type: ignore[arg-type]
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


def options_of(group: Any) -> list[tuple[Field, Option]]:
    return [(each, each.metadata["option"]) for each in fields(group) if "option" in each.metadata]


def check_names(group: Any, given: dict[str, Any]) -> None:
    """A misspelt keyword is an error, as it would be for a named parameter."""
    known = [each.name for each, _ in options_of(group)]
    if unknown := sorted(given.keys() - {*known}):
        raise TypeError(f"There is no option {unknown[0]!r}. Did you mean one of {', '.join(known)}?")


def takes(group: Any, **defaults: Any) -> Callable[[Function], Function]:
    """Name a group's options in the signature of a function that receives them as `**keywords`."""

    def sign(function: Function) -> Function:
        signature = inspect.signature(function)
        named = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        for each, _ in options_of(group):
            default = defaults.get(each.name, getattr(group, each.name, None))
            named.append(
                inspect.Parameter(
                    each.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=each.type
                )
            )
        function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
        return function

    return sign
