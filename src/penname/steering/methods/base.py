"""What a method is: a way to compile a style into tables, and the stages that run around them."""

from dataclasses import dataclass
from typing import ClassVar

from penname.steering.methods.token_facts import TokenFacts
from penname.steering.ngrams import Tables
from penname.style import Style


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
