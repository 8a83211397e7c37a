"""`penname learn`."""

from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.terminal import notice, say


def learn(
    sources: Annotated[list[str], typer.Argument(help="Files, folders or URLs. A - reads stdin.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write this style file.")] = None,
    name: Annotated[
        str | None, typer.Option(help="Save under this name. [default: the first source's]")
    ] = None,
    field: options.Field = None,
    where: options.Where = None,
    sender: options.Sender = None,
    against: Annotated[
        list[str] | None, typer.Option(help="Compare with this text, not with a model's plain voice.")
    ] = None,
    spelling: Annotated[bool, typer.Option(help="Learn the author's spellings and typography.")] = True,
    corrections: Annotated[Path | None, typer.Option(help="A file of corrections to the spellings.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the cleaned text; save nothing.")] = False,
) -> None:
    """Make a style from a sample. The style holds the sample's text.

    \b
    penname learn examples/seafarer.txt --name seafarer
    penname learn lines.tsv --where speaker=Todd -o todd.penname
    """
    from penname import style
    from penname.corpus import read_sources

    corpus = read_sources(sources, field=field, where=where, sender=sender)
    if dry_run:
        say("\n\n".join(corpus.passages))
        return
    learned = style.learn(
        corpus.passages,
        source=style.name_sources(sources),
        against=read_sources(against).passages if against else None,
        spelling=corrections or spelling,
    )
    path = learned.save(output) if output else learned.save(name=name or Path(sources[0]).stem)
    notice(f"Saved {path}. It holds the sample's text, so share it only as you would the sample.")
