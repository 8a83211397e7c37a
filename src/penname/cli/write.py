"""`penname write`."""

import json
from dataclasses import asdict, replace
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.cli.explain import explain as print_spans
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.support.terminal import notice, say, waiting

if TYPE_CHECKING:
    from penname.writer import Output

_TAIL_TOKENS = 1500  # a few pages; a CPU needs minutes to read all that fits in a model


@options.grouped()
def write(
    prompt: Annotated[
        str, typer.Argument(help="What to write. A - reads it from stdin.", show_default=False)
    ] = "",
    style: options.Styles = None,
    speech: Annotated[
        list[str] | None,
        typer.Option("--speech", metavar="S[=WEIGHT]", help="Another style, for what is in quotation marks."),
    ] = None,
    n: Annotated[
        int, typer.Option("-n", min=1, max=32, help="Write this many candidates, in one batch.")
    ] = 1,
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

    from penname.corpus import read_manuscript, read_text_file
    from penname.writer.manuscript import continuation

    # Everything that can be refused is, before the model takes seconds to load.
    if manuscript is None and not prompt.strip():
        raise SettingError("The prompt is empty. Say what to write, or pass --continue FILE.")
    pages = None if manuscript is None else read_manuscript(manuscript)
    asked = read_text_file("-") if prompt == "-" else prompt
    voice, spoken = selection.open_blends(style, speech)
    request = steer.request(asked, voice, sampling, speech=spoken, stop=stop, raw=raw, explain=explain)
    writer = model.open()
    if pages is not None:
        request = continuation(writer.plan(request), writer.engine, pages, tail_tokens=tail_tokens)
    seeds = [sampling.seed + number for number in range(n)]
    streams = n == 1 and not (as_json or explain)
    with waiting("Writing"):
        writing = writer.start([replace(request, sampling=replace(request.sampling, seed=s)) for s in seeds])
        pieces = (text for _, text in writing if text)
        first = next(pieces, "") if streams else "".join(pieces)
    if streams:
        for text in chain([first], pieces):
            say(text, end="")
        say()

    outputs = [out for out in writing.outputs if out]
    if as_json:
        records = list(map(_record, outputs, seeds))
        print(json.dumps(records if n > 1 else records[0]))
    for number, (out, seed) in enumerate(zip(outputs, seeds, strict=True), 1):
        if not (streams or as_json):
            if n > 1:
                say("\n" * (number > 1) + f"--- {number} of {n}, seed {seed} ---")
            print_spans(out.spans) if explain else say(out.text)
        if out.missing:
            notice(f"{'The reply' if n == 1 else f'Reply {number}'} lacks: {'; '.join(out.missing)}")


def _record(out: "Output", seed: int) -> dict[str, object]:
    spans = [asdict(span) for span in out.spans]
    return {
        "text": out.text,
        "finish_reason": out.finish_reason,
        "seed": seed,
        "missing": out.missing,
        "spans": spans,
    }
