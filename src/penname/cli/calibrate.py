"""`penname calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.terminal import notice, progress


def calibrate(
    words: Annotated[int, typer.Option(min=50, help="How many words to sample.")] = 105_000,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file, and keep the voice in use.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the shipped voice.")] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same text.")] = 0,
    model: options.Model = None,
    engine: options.EngineName = None,
    device: options.Device = None,
    remote_model: options.RemoteModel = None,
    tokenizer: options.Tokenizer = None,
) -> None:
    """Sample a model's own plain voice, to replace the shipped one.

    Styles are compared with the plain voice, so this helps when your model has other habits than SmolLM2.
    After an interruption, the same command carries on where it stopped.
    """
    from penname.voice import calibrated_path, write_voice
    from penname.writing.calibration import sample_voice

    if reset:
        calibrated_path().unlink(missing_ok=True)
        notice("The shipped plain voice is in use.")
        return
    writer = options.open_writer(model, engine, device, remote_model, tokenizer)
    with progress("Sampling the plain voice", words) as advance:
        replies = sample_voice(writer._engine, words=words, seed=seed, advance=advance)
    path = output or calibrated_path()
    write_voice(path, replies, model=writer.model)
    notice(f"Saved {len(replies):,} model-written replies to {path}.")
