"""`penname learn`."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.cli.authors import read_asking
from penname.cli.dropped import describe_dropped
from penname.cli.rehearse import rehearsed
from penname.cli.show import describe_edit, describe_offers
from penname.errors import SettingError, StyleError
from penname.support.options import option
from penname.support.outputs import check_output
from penname.support.terminal import notice, say, waiting

if TYPE_CHECKING:
    from penname.corpus import Corpus, FileReport
    from penname.style import Style


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What the user tells a style, beside its sample."""

    sign_off: str | None = option(None, 'How you sign a message. "" removes it.', metavar="TEXT")
    never: list[str] | None = option(None, "Never write this. Repeat it for more.", metavar="PHRASE")
    allow: list[str] | None = option(None, "Take this off the never list.", metavar="PHRASE")
    edit: tuple[str, str] | None = option(
        None, "Learn from two files: what penname wrote, and what you made of it.", metavar="BEFORE AFTER"
    )
    notes: str | None = option(None, "With --edit: the request that it was written from.", metavar="TEXT")
    forget_edit: int | None = option(None, "Undo this edit of those that `show --edits` lists.", metavar="N")
    exchanges: bool = option(True, "Keep whole messages of mail or chat, with what they answered.")

    def applied(self, style: "Style") -> "Style":
        from penname.corpus import read_text_file

        if self.forget_edit is not None:
            style = style.without_edit(self.forget_edit - 1 if self.forget_edit > 0 else len(style.edits))
        if self.edit:
            style = style.with_edit(*map(read_text_file, self.edit), notes=self.notes or "")
            notice(f"Edit {len(style.edits)}: {describe_edit(style.edits[-1])}")
        if not self.exchanges:
            style = replace(style, exchanges=tuple(each for each in style.exchanges if each.edited))
        style = style if self.sign_off is None else style.with_sign_off(self.sign_off)
        return style.without_never(*self.allow or ()).with_never(*self.never or ())


@options.grouped()
def learn(
    sources: Annotated[
        list[str], typer.Argument(help="Files, folders or URLs, or one style to change. A - reads stdin.")
    ],
    output: Path | None = option(None, "Write this style file.", flags=options.OUTPUT),
    name: str | None = option(None, "Save under this name, and not the first source's."),
    add_to: str | None = option(None, "Add the text to this saved style or style file.", metavar="NAME"),
    against: list[str] | None = option(None, "Compare with this text, not with a model's plain voice."),
    spelling: bool = option(True, "Learn the author's spellings and typography."),
    corrections: Path | None = option(None, "A file of corrections to the spellings."),
    fresh: bool = option(False, "Keep nothing of what you told the style."),
    shareable: bool = option(False, "With -o: write it without its sample, and print all of it."),
    dry_run: bool = option(False, "Print the cleaned text; save nothing."),
    force: bool = options.FORCE,
    as_json: bool = options.JSON,
    *,
    rules: Rules,
    selection: options.Selection,
    model: options.Model,
) -> None:
    """Make a style from a sample, or change a saved one. The style holds the sample's text.

    \b
    penname learn examples/seafarer.txt --name seafarer
    penname learn lines.tsv --where speaker=Todd -o todd.penname
    penname learn chapter4.md --add-to mine
    penname learn mine --corrections fixes.txt
    penname learn mine --sign-off "Best, Sam" --never "circle back"
    penname learn mine --edit reply.txt sent.txt
    penname learn mine --shareable -o voice.penname
    """
    from penname.corpus import EVERYONE, read_sources
    from penname.style import Style, adjusted, name_sources, relearn, revising, saved, saved_style, store
    from penname.style.profile import profile

    if output and name:
        raise SettingError("Cannot save to both --output and --name. Pass one of them.")
    if corrections and not spelling:
        raise SettingError("Cannot use --corrections with --no-spelling. Pass one of them.")
    if shareable and (dry_run or not output):
        raise SettingError("Cannot use --shareable but to write a file. Pass -o FILE, and no --dry-run.")
    # The style that is changed, unless a new one is made.
    base = sources[0] if add_to is None and saved.is_style(sources[0]) else add_to
    if not dry_run:
        read = [*sources, *(against or ()), corrections, add_to, *(rules.edit or ())]
        check_output(output, read, force=force)

    corpus = _read(sources, selection)
    if not as_json and (dry_run or base != sources[0]):
        # The report is the result, unless the text is.
        (notice if dry_run else say)(_report(corpus.reports))
    if dry_run:
        notice(describe_dropped(corpus.dropped))
        text = "\n\n".join(corpus.passages)
        say(_json(corpus.reports, {"passages": corpus.passages}) if as_json else text)
        return

    others = read_sources(against, field=selection.field, sender=EVERYONE).passages if against else None
    target = output or (saved.saved_path(name) if name else None)

    def relearned(earlier: "Style | None", sample: "Corpus | Style") -> "Style":
        kept, source = None if fresh else earlier, name_sources(sources)
        return relearn(kept, sample.passages, source=source, spelling=spelling, exchanges=sample.exchanges)

    with store.locked():
        if base is None:
            place = target or saved.saved_path(saved.as_name(_default_name(sources[0])))
            earlier = None if output else saved_style(place.stem)
            if target is None:
                _check_name_is_free(place, earlier and revising.without_edits(earlier), corpus.passages)
            if earlier and corrections:  # new ones take the place of the earlier ones
                earlier = replace(earlier, corrections="")
            style = relearned(earlier, corpus)
        else:
            style = earlier = Style.load(base)
            if not (place := target or earlier.path):  # type: ignore[assignment]
                raise StyleError(f"Cannot change {base}: it is not yours. Pass --name to save it as yours.")
            if fresh or not spelling:
                earlier.check_has_sample()
                style = relearned(earlier, revising.without_edits(earlier))
            if add_to is not None:
                style = revising.add_to(style, corpus.passages, corpus.exchanges)
        style = adjusted(style, others, corrections)
        if not shareable:
            place = (style := rules.applied(style)).save(place)
    if shareable:  # outside the lock, since a model may have to write
        return _share(style, rules, model, place)

    if (base is None or add_to) and not output:
        profile(style)  # into the cache, so that `show` has nothing to wait for
    if add_to and earlier and style.passages == earlier.passages:
        notice(f"{add_to} has all of that text already.")
    if as_json:
        say(_json(corpus.reports, {"path": str(place)}))
    named = place.stem if saved.is_saved(place.stem) and saved.saved_path(place.stem) == place else place
    notice(f"Saved {place}." + " It holds the sample's text: see --shareable." * (base is None))
    if rules.edit and (offers := describe_offers(style)):
        notice(offers)
    elif base is None:
        notice(f'Try: penname write "Describe a train journey." --style {shlex.quote(str(named))}')
    if model.weights or (base is None and sys.stderr.isatty() and _has_default_model()):
        _prepare(style, model)


def _has_default_model() -> bool:
    from penname.engines.default_model import default_gguf

    return not os.environ.get("PENNAME_MODEL") and bool(default_gguf().downloaded())


def _prepare(style: "Style", model: options.Model) -> None:
    """Do a first use's work now. The style is saved, so this may be interrupted."""
    writer = model.open()
    if not writer.engine.remote:
        with waiting("Showing the model the style, so that it starts at once later. Ctrl-C skips this"):
            writer.write_many(["Tell Ann that I am home.", "Describe the rain."], style, max_tokens=1)


def _share(style: "Style", rules: Rules, model: options.Model, place: Path) -> None:
    from penname.style import file

    if not (style.is_shareable or style.cleared(style.stand_ins)):
        style = replace(style, stand_ins=rehearsed(style, model))
    place = (style := rules.applied(style.shareable())).save(place)
    held = {key: value for key, value in file.content(vars(style)).items() if value}
    lines = (f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in held.items())
    say("{" + ",\n\n".join(lines) + "}")  # JSON, with a paragraph for each key
    notice(f"Saved {place}. All that it holds is printed above: read it before you publish it.")


def _read(sources: list[str], selection: options.Selection) -> "Corpus":
    """The sample in `sources`, which are samples or one style. A path wins over a saved name."""
    from penname.corpus import Corpus, FileReport
    from penname.style import Style, saved
    from penname.text.words import count_words

    if (source := next(filter(saved.is_style, sources), None)) is None:
        return read_asking(sources, selection)
    style = Style.load(source)
    if len(sources) > 1:
        raise SettingError(
            f"Cannot learn from the style {source} and from other sources at once. "
            f"Pass those with --add-to {shlex.quote(source)}."
        )
    selection.check_applies(sources)
    reports = (FileReport(source, count_words(*style.passages), 0),)
    return Corpus(style.passages, reports, exchanges=style.exchanges)


def _default_name(source: str) -> str:
    """The first source's own name."""
    path = source.partition("?")[0] if "://" in source else os.path.abspath(source)
    return "stdin" if source == "-" else Path(path).stem.rpartition("@")[2]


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
