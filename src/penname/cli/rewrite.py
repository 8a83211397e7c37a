"""`penname rewrite`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.engines.options import Sampling
from penname.errors import PennameError, SettingError
from penname.support.files import write_atomic
from penname.support.outputs import check_output
from penname.support.terminal import notice, progress, say

if TYPE_CHECKING:
    from penname.writer.rewriting import Paragraph


@options.grouped(temperature=0.6, max_tokens=1000)
def rewrite(
    draft: Annotated[str, typer.Argument(metavar="FILE", help="Text, Markdown or LaTeX. A - reads stdin.")],
    style: options.Styles = None,
    speech: Annotated[
        list[str] | None, typer.Option(metavar="S[=WEIGHT]", help="Reword quotations too, in this style.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file, not stdout.")
    ] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Print [-what went-] and {+what came+}.")] = False,
    force: options.Force = False,
    as_json: options.Json = False,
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
    from penname.corpus import read_text_file
    from penname.writer import Span, rewriting

    if not (style or speech):
        raise SettingError(f"Cannot tell which style to put {draft} into. Name one with --style.")
    if diff and as_json:
        raise SettingError("Cannot print both --diff and --json. Leave one out.")
    text = read_text_file(draft)
    check_output(output, [draft, *(style or ()), *(speech or ())], force=force)
    request = steer.request(text, selection.open_blend(style), sampling, speech=selection.open_blend(speech))
    writer = model.open()
    parts: list[rewriting.Paragraph] = []
    try:
        with progress("Rewriting", len(text)) as advance:
            for part in rewriting.rewrite(writer, request):
                parts.append(part)
                advance(len(part.draft))
    except (KeyboardInterrupt, PennameError):
        # A long draft takes hours, so what is done is handed over.
        if any(part.outcome == "rewritten" for part in parts):
            rest = text[sum(len(part.draft) for part in parts) :]
            parts.append(rewriting.Paragraph(rest, "kept", [Span(rest)]))
            _deliver(parts, output, sampling.seed, as_json=as_json, diff=diff)
            notice("Stopped early: the rest is as it was in the draft.")
        raise
    _deliver(parts, output, sampling.seed, as_json=as_json, diff=diff)


def _deliver(parts: list["Paragraph"], output: Path | None, seed: int, *, as_json: bool, diff: bool) -> None:
    from penname.writer.rewriting import Rewrite

    result = Rewrite.of(parts)
    if output:
        write_atomic(output, result.text)
    if as_json:
        facts = {"text": result.text, "finish_reason": result.finish_reason, "seed": seed}
        print(json.dumps({**facts, "paragraphs": [each.to_dict() for each in result.paragraphs]}))
    elif diff or not output:
        shown = "".join(part.changes for part in parts) if diff else result.text
        say(shown, end="" if shown.endswith("\n") else "\n")
    done = sum(each.outcome == "rewritten" for each in result.paragraphs)
    notice(f"Reworded {done} of {len(result.paragraphs)} paragraphs.")
