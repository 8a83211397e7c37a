"""`penname write`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from penname.cli import options
from penname.cli.explain import explain as print_spans
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.support.terminal import say

_DOCUMENTS = (".docx", ".epub", ".pdf", ".html", ".htm")
_TAIL_TOKENS = 1500  # a few pages; a CPU needs minutes to read all that fits in a model


@options.grouped()
def write(
    prompt: Annotated[
        str, typer.Argument(help="What to write. A - reads it from stdin.", show_default=False)
    ] = "",
    style: options.Styles = None,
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
    penname write --continue chapter3.md -s mine
    """

    from penname.corpus import read_text_file
    from penname.writer.manuscript import continuation

    # Everything that can be refused is, before the model takes seconds to load.
    if manuscript is None and not prompt.strip():
        raise SettingError("The prompt is empty. Say what to write, or pass --continue FILE.")
    pages = None if manuscript is None else _read_manuscript(manuscript)
    asked = read_text_file("-") if prompt == "-" else prompt
    request = steer.request(asked, selection.open_blend(style), sampling, stop=stop, raw=raw, explain=explain)
    writer = model.open()
    if pages is not None:
        request = continuation(writer, request, pages, tail_tokens=tail_tokens)
    reply = writer.prepare(request)
    for _, text in writer.run([reply]):
        if not (as_json or explain):
            say(text, end="")
    if as_json and (out := reply.output):
        spans = [asdict(span) for span in out.spans]
        print(
            json.dumps(
                {"text": out.text, "finish_reason": out.finish_reason, "seed": sampling.seed, "spans": spans}
            )
        )
    elif explain and reply.output:
        print_spans(reply.output.spans)
    else:
        say()


def _read_manuscript(path: str) -> str:
    from penname.corpus import EVERYONE, read_sources, read_text_file

    if path.lower().endswith(_DOCUMENTS):
        return "\n\n".join(read_sources([path], sender=EVERYONE).passages)
    return read_text_file(path)
