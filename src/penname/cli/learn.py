"""`penname learn`."""

import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.cli.authors import read_asking
from penname.cli.dropped import describe_dropped
from penname.errors import SettingError, StyleError
from penname.support.outputs import STYLE, check_output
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
    from penname.style import Style, name_sources, relearn, revise, saved, store

    if output and name:
        raise SettingError("Cannot save to both --output and --name. Pass one of them.")
    if corrections and not spelling:
        raise SettingError("Cannot use --corrections with --no-spelling. Pass one of them.")
    base = add_to  # the style that is changed, unless a new one is made
    if add_to is None and len(sources) == 1 and _is_style(sources[0]):
        base = sources[0]
    if not dry_run:
        check_output(output, STYLE, [*sources, *(against or ()), corrections, add_to])
        target = _target(output, name, base, sources[0])

    corpus = _read(sources, selection, field_is_used=bool(against))
    if not as_json:
        # The report is the result, unless the text is.
        (notice if dry_run else say)(_report(corpus.reports))
    if dry_run:
        notice(describe_dropped(corpus.dropped))
        text = "\n\n".join(corpus.passages)
        say(_json(corpus.reports, {"passages": corpus.passages}) if as_json else text)
        return

    others = read_sources(against, field=selection.field, sender=EVERYONE).passages if against else None
    more = corpus.passages if add_to else ()
    with store.locked():
        if base is None:
            earlier, passages = None if output else _saved_at(target), corpus.passages
        else:
            earlier = Style.load(base)
            passages = _joined(earlier.passages, more)
        if not (output or name or base):
            _check_name_is_free(target, earlier, passages)
        if base and earlier and spelling and not fresh:
            style = revise(earlier, more=more, against=others, corrections=corrections)
        else:
            style = relearn(
                None if fresh else earlier,
                passages,
                source=name_sources(sources),
                against=others,
                spelling=corrections or spelling,
            )
        style.save(target)

    if add_to and earlier and style.passages == earlier.passages:
        notice(f"{add_to} has all of that text already.")
    if as_json:
        say(_json(corpus.reports, {"path": str(target)}))
    named = target.stem if saved.is_saved(target.stem) and saved.saved_path(target.stem) == target else target
    notice(f"Saved {target}. It holds the sample's text, so share it only as you would the sample.")
    notice(f'Try: penname write "Describe a train journey." --style {shlex.quote(str(named))}')


def _is_style(source: str) -> bool:
    """A sample that has the name of a saved style is still a sample: that is how the style got its name."""
    from penname.style import file, saved

    path = os.path.expanduser(source)
    if os.path.exists(path):
        return os.path.isfile(path) and file.is_style_file(path)
    return source.startswith("hf://") or saved.is_saved(source)


def _read(sources: list[str], selection: options.Selection, *, field_is_used: bool) -> "Corpus":
    """The sample in `sources`, which are either samples or styles."""
    from penname.corpus import Corpus, FileReport
    from penname.style import Style
    from penname.text.words import count_words

    styles = list(filter(_is_style, sources))
    if not styles:
        return read_asking(sources, selection)
    if len(styles) < len(sources):
        raise SettingError(
            f"Cannot learn from the style {styles[0]} and from samples at once. "
            f"Pass the samples with --add-to {shlex.quote(styles[0])}."
        )
    if selection != options.Selection(field=selection.field if field_is_used else None):
        raise SettingError(
            f"Cannot choose among the passages of {styles[0]}: a style does not know where they came from. "
            "Learn it again from its sources."
        )
    samples = {source: Style.load(source).passages for source in styles}
    reports = tuple(FileReport(source, count_words(*passages), 0) for source, passages in samples.items())
    return Corpus(_joined(*samples.values()), reports)


def _joined(first: tuple[str, ...], *others: tuple[str, ...]) -> tuple[str, ...]:
    held = set(first)
    return (*first, *dict.fromkeys(each for other in others for each in other if each not in held))


def _target(output: Path | None, name: str | None, base: str | None, source: str) -> Path:
    from penname.style import saved

    if output:
        return Path(os.path.expanduser(output))
    if name or base is None:
        return saved.saved_path(name or _default_name(source))
    if path := saved.find_file(base):
        return path
    raise StyleError(
        f"Cannot change {base}: it is neither a saved style nor a style file of yours. "
        "`penname styles` lists the saved ones, and --name saves a new one."
    )


def _default_name(source: str) -> str:
    """The first source's own name."""
    from penname.style import saved

    if source == "-":
        return "stdin"
    path = source.partition("?")[0] if "://" in source else os.path.abspath(source)
    return saved.as_name(Path(path).stem.rpartition("@")[2])


def _saved_at(target: Path) -> "Style | None":
    from penname.style.library import Library

    return Library().replaced_by(target.stem)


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
