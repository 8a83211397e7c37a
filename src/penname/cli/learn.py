"""`penname learn`."""

import json
import os
import re
import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.errors import SettingError, StyleError
from penname.support.terminal import notice, say

if TYPE_CHECKING:
    from penname.corpus import FileReport


@options.grouped()
def learn(
    sources: Annotated[list[str], typer.Argument(help="Files, folders or URLs. A - reads stdin.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write this style file.")] = None,
    name: Annotated[
        str | None, typer.Option(help="Save under this name, and not the first source's.")
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(help="Compare with this text, not with a model's plain voice.")
    ] = None,
    spelling: Annotated[bool, typer.Option(help="Learn the author's spellings and typography.")] = True,
    corrections: Annotated[Path | None, typer.Option(help="A file of corrections to the spellings.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the cleaned text; save nothing.")] = False,
    as_json: options.Json = False,
    *,
    selection: options.Selection,
) -> None:
    """Make a style from a sample. The style holds the sample's text.

    \b
    penname learn examples/seafarer.txt --name seafarer
    penname learn lines.tsv --where speaker=Todd -o todd.penname
    """
    from penname import style
    from penname.corpus import read_sources
    from penname.style import saved

    if output and name:
        raise SettingError("Cannot save to both --output and --name. Pass one of them.")
    if corrections and not spelling:
        raise SettingError("Cannot use --corrections with --no-spelling. Pass one of them.")
    output = output and Path(os.path.expanduser(output))
    target = output or saved.saved_path(name or _default_name(sources[0]))
    if not dry_run:
        _check_target(target)
    corpus = read_sources(sources, **asdict(selection))
    if not as_json:
        # The report is the result, unless the text is.
        (notice if dry_run else say)(_report(corpus.reports))
    if dry_run:
        text = "\n\n".join(corpus.passages)
        say(_json(corpus.reports, {"passages": corpus.passages}) if as_json else text)
        return
    if not (output or name):
        _check_name_is_free(target, corpus.passages)
    learned = style.learn(
        corpus.passages,
        source=style.name_sources(sources),
        against=read_sources(against, field=selection.field).passages if against else None,
        spelling=corrections or spelling,
    )
    learned.save(target)
    if as_json:
        say(_json(corpus.reports, {"path": str(target)}))
    notice(f"Saved {target}. It holds the sample's text, so share it only as you would the sample.")
    notice(
        f'Try: penname write "Describe a train journey." --style {shlex.quote(str(output or target.stem))}'
    )


def _default_name(source: str) -> str:
    """The first source's own name, with dashes for what a saved name cannot hold."""
    if source == "-":
        return "stdin"
    path = source.partition("?")[0] if "://" in source else os.path.abspath(source)
    stem = unicodedata.normalize("NFC", Path(path).stem.rpartition("@")[2])
    return re.sub(r"\W+", "-", stem)[:64].strip("-") or "style"


def _check_target(target: Path) -> None:
    """A slip such as `learn -o *.txt` must not cost anyone a manuscript."""
    from penname.style import file as style_file

    if os.path.isfile(target) and target.stat().st_size and not style_file.is_style_file(target):
        raise StyleError(f"Will not replace {target}: it is not a style file. Choose another --output.")


def _check_name_is_free(target: Path, passages: tuple[str, ...]) -> None:
    """A name that the user did not choose may only replace a style of the same sample."""
    from penname.style import Style

    try:
        if not os.path.exists(target) or Style.load(target).passages == passages:
            return
        state = "with another sample"
    except StyleError:
        state = "and cannot be opened"
    raise StyleError(
        f"A style named {target.stem} exists, {state}. "
        f"Pass --name {target.stem} to replace it, or choose another --name."
    )


def _report(reports: "Sequence[FileReport]") -> str:
    lines = [
        f"{report.source}: skipped, {report.skipped}"
        if report.skipped
        else f"{report.source}: kept {report.kept:,} words, dropped {report.dropped:,}"
        for report in reports
    ]
    if len(reports) > 1:
        read = [report for report in reports if not report.skipped]
        kept, dropped = sum(report.kept for report in read), sum(report.dropped for report in read)
        lines.append(
            f"In all: kept {kept:,} words, dropped {dropped:,}, from {len(read)} of {len(reports)} files"
        )
    return "\n".join(lines)


def _json(reports: "Sequence[FileReport]", result: dict[str, object]) -> str:
    return json.dumps({"files": list(map(asdict, reports)), **result})
