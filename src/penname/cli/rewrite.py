"""`penname rewrite`."""

import json
import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.errors import PennameError, SettingError
from penname.files import write_atomic
from penname.terminal import notice, progress, say

if TYPE_CHECKING:
    from penname.rewriting import Rewrite


def rewrite(
    draft: Annotated[str, typer.Argument(metavar="FILE", help="Text or Markdown. A - reads stdin.")],
    style: options.Styles = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file, not stdout.")
    ] = None,
    strength: options.Strength = None,
    method: options.MethodName = "contrast",
    spelling: options.Spelling = True,
    priming: options.Priming = None,
    seed: options.Seed = None,
    max_tokens: Annotated[
        int | None, typer.Option(help="The most tokens for a sentence. [default: as needed]")
    ] = None,
    temperature: options.Temperature = 0.4,
    top_p: options.TopP = 0.95,
    as_json: options.Json = False,
    field: options.Field = None,
    where: options.Where = None,
    sender: options.Sender = None,
    model: options.Model = None,
    engine: options.EngineName = None,
    device: options.Device = None,
    remote_model: options.RemoteModel = None,
    tokenizer: options.Tokenizer = None,
) -> None:
    """Put a draft into a style, keeping its structure, names and numbers. The draft is never changed.

    \b
    penname rewrite letter.md --style examples/narrator.txt -o styled.md
    """
    from penname import rewriting
    from penname.corpus import read_text_file
    from penname.engines.base import Sampling
    from penname.steering import check_strength
    from penname.writing import Request, Span

    if not style:
        raise SettingError(f"Cannot tell which style to put {draft} into. Name one with --style.")
    text = read_text_file(draft)
    if output and output.exists() and (output.is_dir() or (draft != "-" and os.path.samefile(draft, output))):
        raise SettingError(f"Cannot write {output}: it is the draft itself, or a folder. Name another file.")
    seed = secrets.randbits(31) if seed is None else seed
    most = rewriting.MAX_TOKENS if max_tokens is None else max_tokens
    request = Request(
        prompt=text,
        strength=None if strength is None else check_strength(strength),
        method=options.choose_method(method, spelling=spelling, priming=priming),
        sampling=Sampling(max_tokens=most, temperature=temperature, top_p=top_p, seed=seed),
        style=options.open_blend(style, field=field, where=where, sender=sender),
    )
    writer = options.open_writer(model, engine, device, remote_model, tokenizer)
    parts: list[rewriting.Paragraph] = []
    try:
        with progress("Rewriting", len(text)) as advance:
            for part in rewriting.rewrite(writer._engine, request):
                parts.append(part)
                advance(len(part.draft))
    except (KeyboardInterrupt, PennameError):
        # A long draft takes hours, so what is done is handed over.
        if any(part.outcome == "rewritten" for part in parts):
            rest = text[sum(len(part.draft) for part in parts) :]
            parts.append(rewriting.Paragraph(rest, "kept", [Span(rest)]))
            _deliver(rewriting.Rewrite.of(parts), output, seed, as_json)
            notice("Stopped early: the rest is as it was in the draft.")
        raise
    _deliver(rewriting.Rewrite.of(parts), output, seed, as_json)


def _deliver(result: "Rewrite", output: Path | None, seed: int, as_json: bool) -> None:
    if output:
        write_atomic(output, result.text)
    if as_json:
        facts = {"text": result.text, "finish_reason": result.finish_reason, "seed": seed}
        print(json.dumps({**facts, "paragraphs": [each.to_dict() for each in result.paragraphs]}))
    elif not output:
        say(result.text, end="" if result.text.endswith("\n") else "\n")
    done = sum(each.outcome == "rewritten" for each in result.paragraphs)
    notice(f"Reworded {done} of {len(result.paragraphs)} paragraphs.")
