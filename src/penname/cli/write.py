"""`penname write`."""

import json
from dataclasses import replace
from typing import Annotated

import typer

from penname.cli import options
from penname.cli.replies import print_explained, print_findings, print_pieces
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.support.options import option
from penname.support.terminal import say, waiting

_TAIL_TOKENS = 1500  # a few pages; a CPU needs minutes to read all that fits in a model


@options.grouped()
def write(
    prompt: Annotated[
        str, typer.Argument(help="What to write. A - reads it from stdin.", show_default=False)
    ] = "",
    style: list[str] | None = options.STYLES,
    speech: list[str] | None = option(
        None, "Another style, for what is in quotation marks.", metavar="S[=WEIGHT]"
    ),
    reply_to: str | None = option(
        None, "Their message, which PROMPT says how to answer. A - reads stdin.", metavar="FILE"
    ),
    keep_out: list[str] | None = options.KEEP_OUT,
    brief: bool = options.BRIEF,
    n: int = option(1, "Write this many candidates, in one batch.", 1, 32, flags=("-n",)),
    stop: list[str] | None = option(None, "End before this string."),
    raw: bool = option(False, "Continue the prompt, with no chat template."),
    manuscript: str | None = option(
        None, "Carry on this manuscript. PROMPT may say how.", flags=("--continue",), metavar="FILE"
    ),
    tail_tokens: int = option(_TAIL_TOKENS, "With --continue: the most of its end to read.", 1),
    explain: bool = option(False, "Show what was understood, and what steered each piece."),
    as_json: bool = options.JSON,
    *,
    steer: options.Steer,
    sampling: Sampling,
    selection: options.Selection,
    model: options.Model,
) -> None:
    """Write in a style.

    \b
    penname write "Describe a train journey." --style examples/narrator.txt
    penname write "Describe a storm." -s austen=0.7 -s mine=0.3 --seed 1
    penname write "Say yes, but not before the 9th." --reply-to mail.txt -s mine
    penname write --continue chapter3.md -s mine
    """

    from penname.corpus import read_manuscript, read_text_file
    from penname.writer.manuscript import continuation

    # Everything that can be refused is, before the model takes seconds to load.
    if manuscript is None and not prompt.strip():
        raise SettingError("The prompt is empty. Say what to write, or pass --continue FILE.")
    pages = None if manuscript is None else read_manuscript(manuscript)
    if prompt == reply_to == "-":
        raise SettingError("Cannot read both the prompt and their message from stdin. Put one in a file.")
    theirs = None if reply_to is None else read_text_file(reply_to)
    asked = read_text_file("-") if prompt == "-" else prompt
    voice, spoken = selection.open_blends(style, speech)
    request = steer.request(asked, voice, sampling, speech=spoken, stop=stop, raw=raw, explain=explain)
    request = replace(request, reply_to=theirs, keep_out=keep_out or (), brief=brief)
    writer = model.open()
    if pages is not None:
        request = continuation(writer.plan(request), writer.engine, pages, tail_tokens=tail_tokens)
    seeds = [sampling.seed + number for number in range(n)]
    streams = n == 1 and not (as_json or explain)
    writing = writer.start([replace(request, sampling=replace(request.sampling, seed=s)) for s in seeds])
    if streams:
        print_pieces(text for _, text in writing)
    else:
        with waiting("Writing"):
            writing.finish()

    outputs = [out for out in writing.outputs if out]
    if as_json:
        records = [out.to_dict() for out in outputs]
        print(json.dumps(records if n > 1 else records[0]))
    for number, out in enumerate(outputs, 1):
        if not (streams or as_json):
            if n > 1:
                say("\n" * (number > 1) + f"--- {number} of {n}, seed {out.seed} ---")
            print_explained(out) if explain else say(out.text)
        print_findings(out, "The reply" if n == 1 else f"Reply {number}")
