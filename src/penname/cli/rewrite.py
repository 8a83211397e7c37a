"""`penname rewrite`."""

import json
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.engines.options import Sampling
from penname.errors import PennameError, SettingError
from penname.support.files import write_atomic
from penname.support.options import option
from penname.support.outputs import check_output
from penname.support.terminal import notice, progress, say

if TYPE_CHECKING:
    from penname.writer.rewriting import Paragraph, Rewrite


@options.grouped(temperature=0.4, max_tokens=1000)
def rewrite(
    draft: Annotated[str, typer.Argument(metavar="FILE", help="Text, Markdown or LaTeX. A - reads stdin.")],
    style: list[str] | None = options.STYLES,
    speech: list[str] | None = option(None, "Reword quotations too, in this style.", metavar="S[=WEIGHT]"),
    output: Path | None = option(None, "Write this file, not stdout.", flags=options.OUTPUT),
    diff: bool = option(False, "Print [-what went-], {+what came+} and what was kept."),
    force: bool = options.FORCE,
    as_json: bool = options.JSON,
    *,
    steer: options.Steer,
    sampling: Sampling,
    selection: options.Selection,
    model: options.Model,
) -> None:
    """Put a draft into a style, keeping its structure and what it says. The draft is never changed.

    \b
    penname rewrite letter.md --style examples/narrator.txt -o styled.md
    penname rewrite reply.txt --style assistant=-1 --diff
    """
    from penname.corpus import read_text_exactly
    from penname.writer import rewriting

    if not (style or speech):
        raise SettingError(f"Cannot tell which style to put {draft} into. Name one with --style.")
    if diff and as_json:
        raise SettingError("Cannot print both --diff and --json. Leave one out.")
    text, encoding = read_text_exactly(draft)
    check_output(output, [draft, *(style or ()), *(speech or ())], force=force)
    request = steer.request(text, selection.open_blend(style), sampling, speech=selection.open_blend(speech))
    writer = model.open()
    parts: list[rewriting.Paragraph] = []
    whole = False
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with progress("Rewriting", len(text)) as advance:
            for part in rewriting.rewrite(writer, request):
                parts.append(part.in_encoding(encoding))
                advance(len(part.draft))
        whole = True
    finally:
        signal.signal(signal.SIGTERM, previous)
        # A long draft takes hours, so whatever stops it, what is done is handed over.
        if whole or any(part.outcome == "rewritten" for part in parts):
            parts.append(rewriting.Paragraph.untouched(text[sum(len(part.draft) for part in parts) :]))
            result = rewriting.Rewrite.of(parts)
            report = _json(result, sampling.seed) if as_json else _diff(parts) if diff else None
            _deliver(result.text, report, output, encoding)
            done = sum(each.outcome == "rewritten" for each in result.paragraphs)
            stopped = "" if whole else " Stopped early: the rest is as it was in the draft."
            notice(f"Reworded {done} of {len(result.paragraphs)} paragraphs.{stopped}")


def _json(result: "Rewrite", seed: int) -> str:
    facts = {"text": result.text, "finish_reason": result.finish_reason, "seed": seed}
    return json.dumps({**facts, "paragraphs": [each.to_dict() for each in result.paragraphs]}) + "\n"


def _diff(parts: list["Paragraph"]) -> str:
    changes = "".join(part.changes for part in parts).removesuffix("\n")
    notes = "".join(f"\n{each}" for part in parts for each in part.kept)
    return f"{changes}\n{notes}\n" if notes else f"{changes}\n"


def _deliver(text: str, report: str | None, output: Path | None, encoding: str) -> None:
    """If the text cannot be written, as on a full disk, it goes to stdout, or else to stderr."""
    try:
        if output:
            write_atomic(output, text.encode(encoding))
        if report:
            _print(report, "utf-8")
        elif not output:
            _print(text, encoding)
    except (PennameError, OSError) as error:
        if isinstance(error, PennameError):
            notice(f"{output} could not be written, so the rewrite goes to stdout.")
            _deliver(text, None, None, encoding)
        elif not isinstance(error, BrokenPipeError):
            notice(f"The rewrite could not be printed, so here it is:\n\n{text}")
        raise


def _print(text: str, encoding: str) -> None:
    """Only a terminal needs its control characters made visible."""
    if sys.stdout.isatty():
        say(text.removesuffix("\n"))
    else:
        sys.stdout.buffer.write(text.encode(encoding))
        sys.stdout.flush()
