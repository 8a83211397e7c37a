"""`penname learn`."""

import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.cli.authors import read_asking
from penname.cli.dropped import describe_dropped
from penname.errors import SettingError, StyleError
from penname.support.outputs import check_output
from penname.support.terminal import notice, say

if TYPE_CHECKING:
    from penname.corpus import Corpus, FileReport
    from penname.style import Style


@options.grouped()
def learn(
    sources: Annotated[
        list[str], typer.Argument(help="Files, folders or URLs, or one style to change. A - reads stdin.")
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write this style file.")] = None,
    name: Annotated[
        str | None, typer.Option(help="Save under this name, and not the first source's.")
    ] = None,
    add_to: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add the text to this saved style or style file.")
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(help="Compare with this text, not with a model's plain voice.")
    ] = None,
    spelling: Annotated[bool, typer.Option(help="Learn the author's spellings and typography.")] = True,
    corrections: Annotated[Path | None, typer.Option(help="A file of corrections to the spellings.")] = None,
    fresh: Annotated[
        bool,
        typer.Option("--fresh", help="Keep no corrections, comparison or strength from an earlier style."),
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the cleaned text; save nothing.")] = False,
    force: options.Force = False,
    as_json: options.Json = False,
    *,
    selection: options.Selection,
) -> None:
    """Make a style from a sample, or change a saved one. The style holds the sample's text.

    \b
    penname learn examples/seafarer.txt --name seafarer
    penname learn lines.tsv --where speaker=Todd -o todd.penname
    penname learn chapter4.md --add-to mine
    penname learn mine --corrections fixes.txt
    """
    from penname.corpus import EVERYONE, read_sources
    from penname.style import Style, adjusted, name_sources, relearn, revising, saved, saved_style, store

    if output and name:
        raise SettingError("Cannot save to both --output and --name. Pass one of them.")
    if corrections and not spelling:
        raise SettingError("Cannot use --corrections with --no-spelling. Pass one of them.")
    # The style that is changed, unless a new one is made.
    base = sources[0] if add_to is None and saved.is_style(sources[0]) else add_to
    if not dry_run:
        check_output(output, [*sources, *(against or ()), corrections, add_to], force=force)

    corpus = _read(sources, selection)
    if not as_json:
        # The report is the result, unless the text is.
        (notice if dry_run else say)(_report(corpus.reports))
    if dry_run:
        notice(describe_dropped(corpus.dropped))
        text = "\n\n".join(corpus.passages)
        say(_json(corpus.reports, {"passages": corpus.passages}) if as_json else text)
        return

    others = read_sources(against, field=selection.field, sender=EVERYONE).passages if against else None
    target = output or (saved.saved_path(name) if name else None)
    with store.locked():
        if base is None:
            place = target or saved.saved_path(_default_name(sources[0]))
            earlier = None if output else saved_style(place.stem)
            if target is None:
                _check_name_is_free(place, earlier, corpus.passages)
            if earlier and corrections:  # new ones take the place of the earlier ones
                earlier = replace(earlier, corrections="")
            style = relearn(
                None if fresh else earlier, corpus.passages, source=name_sources(sources), spelling=spelling
            )
        else:
            style = earlier = Style.load(base)
            if not (place := target or earlier.path):  # type: ignore[assignment]
                raise StyleError(f"Cannot change {base}: it is not yours. Pass --name to save it as yours.")
            if fresh or not spelling:
                style = relearn(None if fresh else earlier, earlier.passages, source=base, spelling=spelling)
            style = revising.add_to(style, corpus.passages)
        place = adjusted(style, others, corrections).save(place)

    if add_to and earlier and style.passages == earlier.passages:
        notice(f"{add_to} has all of that text already.")
    if as_json:
        say(_json(corpus.reports, {"path": str(place)}))
    named = place.stem if saved.is_saved(place.stem) and saved.saved_path(place.stem) == place else place
    notice(f"Saved {place}. It holds the sample's text, so share it only as you would the sample.")
    notice(f'Try: penname write "Describe a train journey." --style {shlex.quote(str(named))}')


def _read(sources: list[str], selection: options.Selection) -> "Corpus":
    """The sample in `sources`, which are samples or one style. A path wins over a saved name."""
    from penname.corpus import Corpus, FileReport
    from penname.style import Style, saved
    from penname.text.words import count_words

    if (source := next(filter(saved.is_style, sources), None)) is None:
        return read_asking(sources, selection)
    passages = Style.load(source).passages
    if len(sources) > 1:
        raise SettingError(
            f"Cannot learn from the style {source} and from other sources at once. "
            f"Pass those with --add-to {shlex.quote(source)}."
        )
    selection.check_applies(sources)
    return Corpus(passages, (FileReport(source, count_words(*passages), 0),))


def _default_name(source: str) -> str:
    """The first source's own name."""
    from penname.style import saved

    if source == "-":
        return "stdin"
    path = source.partition("?")[0] if "://" in source else os.path.abspath(source)
    return saved.as_name(Path(path).stem.rpartition("@")[2])


def _check_name_is_free(target: Path, earlier: "Style | None", passages: tuple[str, ...]) -> None:
    """A name that the user did not choose may only replace a style of the same sample."""
    if os.path.exists(target) and not (earlier and earlier.passages == passages):
        state = "with another sample" if earlier else "and cannot be opened"
        raise StyleError(
            f"A style named {target.stem} exists, {state}. Pass --name {target.stem} to replace it, "
            f"--add-to {target.stem} to add to it, or choose another --name."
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
