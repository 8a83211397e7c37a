"""`penname tune`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.cli.evaluate import Prompts, Raw, Report, check_report, read_prompts
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.support.terminal import notice, say


@options.grouped(seed=0, max_tokens=80)
def tune(
    source: Annotated[str, typer.Argument(metavar="S", help=options.STYLE_HELP)],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", dir_okay=False, help="Save the tuned style here, and leave S as it is."
        ),
    ] = None,
    strengths: Annotated[str, typer.Option(help="The strengths to try.")] = "0.5,0.75,1,1.25,1.5,2",
    least_topic: Annotated[float, typer.Option(help="The topic score that must be kept.")] = 0.85,
    prompts: Prompts = None,
    count: Annotated[
        int | None, typer.Option(min=1, help="Use the first so many prompts. [default: 16, or all of yours]")
    ] = None,
    report: Report = None,
    as_json: options.Json = False,
    raw: Raw = False,
    *,
    sampling: Sampling,
    selection: options.Selection,
    model: options.Model,
) -> None:
    """Pick a style's strength for a model, and store it in the style.

    \b
    penname tune austen --report tuning.html
    penname tune examples/seafarer.txt -o seafarer.penname
    """
    from penname import evaluation
    from penname.evaluation.answering import author_of
    from penname.evaluation.display import tuning_text
    from penname.evaluation.tuning import check_sweep
    from penname.style import file as style_file

    # Everything that can be refused is, before the model takes seconds to load.
    tried = check_sweep(_numbers(strengths), least_topic)
    if output and output.is_file() and output.stat().st_size and not style_file.is_style_file(output):
        raise SettingError(f"Cannot save the style over {output}, which is not a style. Choose another name.")
    check_report(report, [source, prompts, output])
    asked = read_prompts(prompts, count, default=16)
    style = author_of(selection.open_style(source))

    writer = model.open()
    result = evaluation.tune(
        writer, style, prompts=asked, strengths=tried, least_topic=least_topic, raw=raw, progress=True,
        **sampling.given(),
    )  # fmt: skip
    say(json.dumps(result.to_dict()) if as_json else tuning_text(result))
    if target := output or _style_file(source):
        notice(f"Stored strength {result.strength:g} for {writer.model} in {style.save(target)}.")
    else:
        notice(f"{source} is not a style file of yours, so nothing was stored. Pass -o FILE to save one.")
    if report:
        result.save_report(report, title=f"Tuning of {Path(source).name}")
        notice(f"Wrote {report}.")


def _numbers(text: str) -> list[float]:
    try:
        return [float(each) for each in text.replace(",", " ").split()]
    except ValueError:
        raise SettingError(f"Cannot read the strengths {text!r:.80}. Write them like 0.5,1,1.5.") from None


def _style_file(source: str) -> Path | None:
    """The file that the style was opened from, if it was."""
    from penname.style import file as style_file
    from penname.style import saved

    if os.path.isfile(source) and style_file.is_style_file(source):
        return Path(source)
    return saved.saved_path(source) if saved.is_saved(source) else None
