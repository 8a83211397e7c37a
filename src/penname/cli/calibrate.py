"""`penname calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.support.outputs import check_output
from penname.support.terminal import notice, progress


@options.grouped()
def calibrate(
    words: Annotated[int, typer.Option(min=50, help="How many words to sample.")] = 105_000,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file, and keep the voice in use.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the shipped voice.")] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same text.")] = 0,
    force: options.Force = False,
    *,
    model: options.Model,
) -> None:
    """Sample a model's own plain voice, to replace the shipped one.

    Styles are compared with the plain voice, so this helps when your model has other habits than SmolLM2.
    After an interruption, the same command carries on where it stopped.
    """
    from penname.text.plain_voice import calibrated_path, write_voice
    from penname.writer.calibration import sample_voice

    if reset:
        calibrated_path().unlink(missing_ok=True)
        notice("The shipped plain voice is in use.")
        return
    check_output(output, force=force)
    writer = model.open()
    with progress("Sampling the plain voice", words) as advance:
        replies = sample_voice(writer.engine, words=words, seed=seed, advance=advance)
    path = output or calibrated_path()
    write_voice(path, replies, model=writer.model)
    notice(f"Saved {len(replies):,} model-written replies to {path}.")
