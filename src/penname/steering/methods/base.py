"""What a method is: a way to compile a style into tables, and the stages that run around them."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from penname.errors import SettingError
from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Tables
from penname.steering.ngrams.counting import MAX_ORDER
from penname.style import Style

_LARGEST = 1000


@dataclass(frozen=True, kw_only=True)
class Stages:
    """What the writer does besides adding the tables' bias. By default, nothing."""

    spelling: bool = False
    priming: bool | None = False  # None: with stand-ins where the sample must stay unseen
    guidance: bool | None = False  # None: wherever the engine can


class Method:
    """A subclass is a frozen dataclass, whose repr holds every setting that changes its tables."""

    name: ClassVar[str]
    # It is a paper's rule, exactly: it has no guards and no brief, and so it can recite its sample.
    published: ClassVar[bool] = True

    @property
    def stages(self) -> Stages:
        return Stages()

    def compile(self, style: Style, facts: TokenFacts) -> Tables:
        raise NotImplementedError


def per_order(name: str, values: Iterable[float]) -> tuple[float, ...]:
    """Check the numbers that both papers' methods take, one for each order."""
    listed = tuple(values) if isinstance(values, Iterable) else ()
    sound = all(isinstance(value, numbers.Real) and 0 <= value <= _LARGEST for value in listed)
    if not sound or not 1 <= len(listed) <= MAX_ORDER:
        raise SettingError(
            f"Cannot use {values!r:.80} as {name}. Pass one number from 0 to {_LARGEST} for each order."
        )
    return tuple(map(float, listed))
