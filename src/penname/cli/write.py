"""`penname write`."""

import json
import secrets
from typing import Annotated

import typer

from penname.cli import options
from penname.terminal import say


def write(
    prompt: Annotated[str, typer.Argument(help="What to write. A - reads it from stdin.")],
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
    """
    from penname import writing
    from penname.corpus import read_text_file
    from penname.engines.base import Sampling
    from penname.steering import check_strength

    # Everything that can be refused is, before the model takes seconds to load.
    seed = secrets.randbits(31) if seed is None else seed
    request = writing.Request(
        prompt=read_text_file("-") if prompt == "-" else prompt,
        strength=None if strength is None else check_strength(strength),
        method=options.choose_method(method, spelling=spelling, priming=priming),
        sampling=Sampling(max_tokens=max_tokens, temperature=temperature, top_p=top_p, seed=seed),
        style=options.open_blend(style, field=field, where=where, sender=sender),
        stop=stop,
        raw=raw,
    )
    writer = options.open_writer(model, engine, device, remote_model, tokenizer)
    reply = writing.prepare(writer._engine, request)
    for _, text in writing.run(writer._engine, [reply]):
        if not as_json:
            say(text, end="")
    if as_json and (out := reply.output):
        print(json.dumps({"text": out.text, "finish_reason": out.finish_reason, "seed": seed}))
    else:
        say()
