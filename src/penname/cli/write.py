"""`penname write`."""

import json
import secrets
from dataclasses import asdict
from typing import Annotated

import typer

from penname.cli import options
from penname.cli.explain import explain as print_spans
from penname.errors import SettingError
from penname.terminal import say

_DOCUMENTS = (".docx", ".epub", ".pdf", ".html", ".htm")
_TAIL_TOKENS = 1500  # a few pages; a CPU needs minutes to read all that fits in a model


def write(
    prompt: Annotated[
        str, typer.Argument(help="What to write. A - reads it from stdin.", show_default=False)
    ] = "",
    style: options.Styles = None,
    strength: options.Strength = None,
    method: options.MethodName = "contrast",
    spelling: options.Spelling = True,
    priming: options.Priming = None,
    seed: options.Seed = None,
    max_tokens: options.MaxTokens = 300,
    temperature: options.Temperature = 0.8,
    top_p: options.TopP = 0.95,
    stop: Annotated[list[str] | None, typer.Option(help="End before this string.")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Continue the prompt, with no chat template.")] = False,
    manuscript: Annotated[
        str | None,
        typer.Option("--continue", metavar="FILE", help="Carry on this manuscript. PROMPT may say how."),
    ] = None,
    tail_tokens: Annotated[
        int, typer.Option(min=1, help="With --continue: the most of its end to read.")
    ] = _TAIL_TOKENS,
    explain: Annotated[bool, typer.Option("--explain", help="Show what steered each piece.")] = False,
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
    """Write in a style.

    \b
    penname write "Describe a train journey." --style examples/narrator.txt
    penname write "Describe a storm." -s austen=0.7 -s mine=0.3 --seed 1
    penname write --continue chapter3.md -s mine
    """
    from penname import writing
    from penname.corpus import read_text_file
    from penname.engines.base import Sampling
    from penname.steering import check_strength
    from penname.writing.manuscript import continuation

    # Everything that can be refused is, before the model takes seconds to load.
    if manuscript is None and not prompt.strip():
        raise SettingError("The prompt is empty. Say what to write, or pass --continue FILE.")
    pages = None if manuscript is None else _read_manuscript(manuscript)
    seed = secrets.randbits(31) if seed is None else seed
    request = writing.Request(
        prompt=read_text_file("-") if prompt == "-" else prompt,
        strength=None if strength is None else check_strength(strength),
        method=options.choose_method(method, spelling=spelling, priming=priming),
        sampling=Sampling(max_tokens=max_tokens, temperature=temperature, top_p=top_p, seed=seed),
        style=options.open_blend(style, field=field, where=where, sender=sender),
        stop=stop,
        raw=raw,
        explain=explain,
    )
    writer = options.open_writer(model, engine, device, remote_model, tokenizer)
    if pages is not None:
        request = continuation(writer._engine, request, pages, tail_tokens=tail_tokens)
    reply = writing.prepare(writer._engine, request)
    for _, text in writing.run(writer._engine, [reply]):
        if not (as_json or explain):
            say(text, end="")
    if as_json and (out := reply.output):
        spans = [asdict(span) for span in out.spans]
        print(
            json.dumps({"text": out.text, "finish_reason": out.finish_reason, "seed": seed, "spans": spans})
        )
    elif explain and reply.output:
        print_spans(reply.output.spans)
    else:
        say()


def _read_manuscript(path: str) -> str:
    from penname.corpus import read_sources, read_text_file

    if path.lower().endswith(_DOCUMENTS):
        return "\n\n".join(read_sources([path]).passages)
    return read_text_file(path)
