"""The options that several commands share, in groups, and what they resolve to."""

import functools
import inspect
import math
import os
import re
from collections.abc import Callable
from dataclasses import MISSING, Field, asdict, dataclass, is_dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from penname.engines.options import Loading, Sampling
from penname.errors import SettingError
from penname.support.options import Option, option, options_of

if TYPE_CHECKING:
    from penname.steering.methods import Method
    from penname.style import Blend, Style
    from penname.writer import Request, Writer

STYLE_HELP = "A saved name, a style file, hf://user/repo/file, or sample files directly."

STYLES = option(None, f"{STYLE_HELP} Repeat it to blend.", flags=("--style", "-s"), metavar="S[=WEIGHT]")
KEEP_OUT = option(None, "Something that the text must not hold. Repeatable.", metavar="TEXT")
BRIEF = option(True, "Have the model read the request first, to settle what to say.")
JSON = option(False, "Print JSON.", flags=("--json",))
FORCE = option(False, "Replace an output file that exists, without asking.")
OUTPUT = ("--output", "-o")


def grouped(**defaults: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command its own `option`s, and those of each group among its parameters.

    It receives the groups, which check their own values.
    """

    def expand(command: Callable[..., None]) -> Callable[..., None]:
        parameters = inspect.signature(command).parameters.values()
        groups: dict[str, Any] = {
            each.name: each.annotation for each in parameters if is_dataclass(each.annotation)
        }

        @functools.wraps(command)
        def run(**given: Any) -> None:
            for name, group in groups.items():
                values = {each.name: given.pop(each.name) for each, _ in options_of(group)}
                given[name] = group(**{key: value for key, value in values.items() if value is not None})
            command(**given)

        own = [_own(each) for each in parameters if each.name not in groups]
        shared = [
            _parameter(each.name, each.type, defaults.get(each.name, each.default), declared)
            for group in groups.values()
            for each, declared in options_of(group)
        ]
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
        return run

    return expand


def _own(parameter: inspect.Parameter) -> inspect.Parameter:
    """An argument is declared in typer's terms already."""
    if not isinstance(field := parameter.default, Field):
        return parameter
    declared = field.metadata["option"]
    low, high = (limit if math.isfinite(limit) else None for limit in (declared.low, declared.high))
    return _parameter(parameter.name, parameter.annotation, field.default, declared, min=low, max=high)


def _parameter(name: str, kind: Any, default: Any, declared: Option, **limits: Any) -> inspect.Parameter:
    """An option that is off by default has no --no- form."""
    default = None if default is MISSING else default
    flags = declared.flags or ([f"--{name.replace('_', '-')}"] if default is False else [])
    described = typer.Option(
        *flags, help=declared.help, metavar=declared.metavar, envvar=declared.envvar, **limits
    )
    annotation = Annotated[kind | None, described]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


@dataclass(frozen=True, kw_only=True)
class Model(Loading):
    weights: str | None = option(
        None,
        "A Hub id, a folder, a .gguf file, org/repo:Q4_K_M, ollama:NAME or an OpenAI-compatible URL. "
        "[default: $PENNAME_MODEL, or SmolLM3-3B]",
        flags=("--model", "-m"),
    )

    def open(self) -> "Writer":
        from penname.writer import load

        loading = asdict(self)
        return load(loading.pop("weights") or os.environ.get("PENNAME_MODEL") or None, **loading)


@dataclass(frozen=True, kw_only=True)
class Steer:
    strength: float | None = option(
        None, "0 is off. The voice is full at 1, and more costs sense. [default: the tuned one, or 1]"
    )
    method: str = option("contrast", "contrast, injection or scaling.")
    spelling: bool = option(True, "Carry over the author's spellings and typography.")
    priming: bool | None = option(
        None, "Show the model passages of the sample. [default: yes, but to a URL only stand-ins]"
    )
    guidance: bool | None = option(
        None, "Lean further the way that priming moves it. [default: if local, but not for a message]"
    )

    def __post_init__(self) -> None:
        from penname.steering import check_strength

        check_strength(self.strength or 0)
        self.chosen_method()

    def chosen_method(self) -> "Method":
        from penname.steering.methods import as_method

        return as_method(self.method, spelling=self.spelling, priming=self.priming, guidance=self.guidance)

    def request(
        self, prompt: Any, style: "Style | Blend | None", sampling: Sampling, **more: Any
    ) -> "Request":
        from penname.writer import Request

        steer = {"strength": self.strength, "method": self.chosen_method()}
        return Request(prompt=prompt, style=style, sampling=sampling, **steer, **more)  # type: ignore[arg-type]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which text to take from sample files."""

    field: str | None = option(None, "In records: the text's field, or its column number.")
    where: list[str] | None = option(None, "In records: take only these rows.", metavar="FIELD=VALUE")
    sender: str | None = option(
        None, "Whose words to take, of several authors; or everyone.", flags=("--from",), metavar="NAME"
    )
    dialogue: bool = option(
        False, "Take only quoted speech. --from then names its speaker.", flags=("--dialogue/--no-dialogue",)
    )

    def open_style(self, source: str) -> "Style":
        """A saved name or a style file is opened; anything else is a sample to learn from."""
        self.check_applies([source])
        return self._open(source)

    def open_blend(self, sources: list[str] | None) -> "Style | Blend | None":
        """Resolve `--style` options."""
        return self.open_blends(sources)[0]

    def open_blends(self, *options: list[str] | None) -> "list[Style | Blend | None]":
        """The same for several options. The selection applies to the samples among them all."""
        weighted = [list(map(_split_weight, sources or ())) for sources in options]
        self.check_applies([source for parts in weighted for source, _ in parts])
        return list(map(self._blend, weighted))

    def _blend(self, weighted: list[tuple[str, float | None]]) -> "Style | Blend | None":
        from penname.style import Blend
        from penname.style.library import share_weights

        styles = [(self._open(source), weight) for source, weight in weighted]
        if len(styles) == 1 and styles[0][1] is None:
            return styles[0][0]
        return Blend(tuple(share_weights(styles))) if styles else None

    def _open(self, source: str) -> "Style":
        from penname.style import Style

        return Style.load(source) if _is_style(source) else Style.from_files(source, **asdict(self))

    def check_applies(self, sources: list[str]) -> None:
        flags = {"--where": self.where, "--from": self.sender, "--dialogue": self.dialogue}
        given = " and ".join(flag for flag, value in flags.items() if value)
        if given and all(map(_is_style, sources)):
            cause = f"{sources[0]} names a style that is already learned" if sources else "no style is given"
            raise SettingError(
                f"Cannot use {given}: {cause}, so there is no sample file to choose from. "
                f"Pass the sample files as the style, or leave out {given}."
            )


def _is_style(source: str) -> bool:
    """A saved name wins over a sample that has the same one."""
    from penname.style import saved

    return saved.is_saved(source) or saved.is_style(source)


def _split_weight(source: str) -> tuple[str, float | None]:
    """An "=" is a path's own, and so is the first of each parameter in a URL's query."""
    from penname.style.library import split_weight

    weighted_url = re.search(r"(?:^[^?]*|[?&][^&=]*=[^&]*)=[-+]?[\d.]+$", source)
    is_whole = os.path.exists(source) or ("://" in source and not weighted_url)
    return (source, None) if is_whole else split_weight(source)
