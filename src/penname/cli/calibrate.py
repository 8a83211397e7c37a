"""`penname calibrate`."""

from pathlib import Path

from penname.cli import options
from penname.support.options import option
from penname.support.outputs import check_output
from penname.support.terminal import notice, progress


@options.grouped()
def calibrate(
    words: int = option(105_000, "How many words to sample.", 50),
    output: Path | None = option(None, "Write this file, and keep the voice in use.", flags=options.OUTPUT),
    reset: bool = option(False, "Go back to the shipped voice."),
    seed: int = option(0, "The same seed gives the same text."),
    force: bool = options.FORCE,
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
