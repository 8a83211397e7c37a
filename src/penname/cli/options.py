"""The options that several commands share, and what they resolve to."""

import os
import re
from typing import TYPE_CHECKING, Annotated

import typer

from penname.errors import SettingError

if TYPE_CHECKING:
    from penname.methods import Method
    from penname.style import Blend, Style
    from penname.writer import Writer

STYLE_HELP = "A saved name, a style file, hf://user/repo/file, or sample files directly."

Styles = Annotated[
    list[str] | None,
    typer.Option("--style", "-s", metavar="S[=WEIGHT]", help=f"{STYLE_HELP} Repeat it to blend."),
]
Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        help="A Hub id, a folder, a .gguf file or an OpenAI-compatible URL. [default: $PENNAME_MODEL, or "
        "HuggingFaceTB/SmolLM2-360M-Instruct]",
    ),
]
EngineName = Annotated[str | None, typer.Option("--engine", help="transformers, llamacpp, mlx or openai.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps. [default: the best present]")]
RemoteModel = Annotated[str | None, typer.Option(help="With a URL: the model's name there.")]
Tokenizer = Annotated[
    str | None, typer.Option(help="With a URL: the model's tokenizer, a Hub id or a folder.")
]
MethodName = Annotated[str, typer.Option("--method", help="contrast, injection or scaling.")]
Strength = Annotated[
    float | None, typer.Option(help="0 is off, 1 is recommended, 2 is strong. [default: the tuned one, or 1]")
]
Spelling = Annotated[bool, typer.Option(help="Carry over the author's spellings and typography.")]
Priming = Annotated[
    bool | None,
    typer.Option(
        help="Show the model two short passages. [default: yes, but not to a URL]", show_default=False
    ),
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same text.")]
MaxTokens = Annotated[int, typer.Option(help="The most tokens to write.")]
Temperature = Annotated[float, typer.Option(help="0 is greedy.")]
TopP = Annotated[float, typer.Option(help="Draw from the likeliest tokens that hold this share.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Field = Annotated[str | None, typer.Option(help="In records: the text's field, or its column number.")]
Where = Annotated[
    list[str] | None, typer.Option(metavar="FIELD=VALUE", help="In records: take only these rows.")
]
Sender = Annotated[
    str | None, typer.Option("--from", metavar="ADDRESS", help="In mail: whose words to take.")
]


def open_style(
    source: str, *, field: str | None = None, where: list[str] | None = None, sender: str | None = None
) -> "Style":
    """A saved name or a style file is opened; anything else is a sample to learn from."""
    from penname import store
    from penname.style import Style

    named = store.is_name(source) and (
        store.saved_path(source).is_file() or not (os.path.exists(source) or "." in source)
    )
    if named or source.startswith("hf://") or store.is_style_file(source):
        return Style.load(source)
    return Style.from_files(source, field=field, where=where, sender=sender)


def open_blend(
    sources: list[str] | None,
    *,
    field: str | None = None,
    where: list[str] | None = None,
    sender: str | None = None,
) -> "Style | Blend | None":
    """Resolve `--style` options. Those without a weight share a weight of 1."""
    from penname.style import Blend

    weighted = [_split_weight(source) for source in sources or ()]
    styles = [
        (open_style(name, field=field, where=where, sender=sender), weight) for name, weight in weighted
    ]
    unweighted = sum(weight is None for _, weight in styles)
    if len(styles) == unweighted == 1:
        return styles[0][0]
    parts = tuple((style, 1 / unweighted if weight is None else weight) for style, weight in styles)
    return Blend(parts) if parts else None


def _split_weight(source: str) -> tuple[str, float | None]:
    name, equals, weight = source.rpartition("=")
    # In a URL's query, the first "=" of a parameter is its own.
    if not equals or os.path.exists(source) or re.search(r"://.*[?&][^=]*$", name):
        return source, None
    try:
        return name, float(weight)
    except ValueError:
        if "://" in source:
            return source, None
        raise SettingError(
            f"Cannot use {weight!r} as the weight of {name}. Write it like {name}=0.7."
        ) from None


def choose_method(name: str, *, spelling: bool = True, priming: bool | None = None) -> "Method":
    from penname.methods import Contrast, as_method

    method = as_method(name)
    return Contrast(spelling=spelling, priming=priming) if isinstance(method, Contrast) else method


def open_writer(
    model: str | None, engine: str | None, device: str | None, remote_model: str | None, tokenizer: str | None
) -> "Writer":
    from penname.writer import load

    source = model or os.environ.get("PENNAME_MODEL")
    return load(source, engine=engine, device=device, model=remote_model, tokenizer=tokenizer)
