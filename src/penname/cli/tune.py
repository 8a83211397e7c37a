"""`penname tune`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.cli.evaluate import COUNT, PROMPTS, RAW, REPORT, first_prompts
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.support.options import option
from penname.support.outputs import check_output
from penname.support.terminal import notice, say


@options.grouped(seed=0, max_tokens=80)
def tune(
    source: Annotated[str, typer.Argument(metavar="S", help=options.STYLE_HELP)],
    output: Path | None = option(
        None, "Save the tuned style here, and leave S as it is.", flags=options.OUTPUT
    ),
    strengths: str = option("0.5,0.75,1,1.5,2", "The strengths to try."),
    least_topic: float = option(0.7, "The topic score that must be kept."),
    prompts: str | None = PROMPTS,
    count: int | None = COUNT,
    report: Path | None = REPORT,
    force: bool = options.FORCE,
    as_json: bool = options.JSON,
    raw: bool = RAW,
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
    from penname.evaluation.split import author_of
    from penname.evaluation.tuning import check_sweep

    # Everything that can be refused is, before the model takes seconds to load.
    tried = check_sweep(_numbers(strengths), least_topic)
    check_output(output, [source, prompts], force=force)
    check_output(report, [source, prompts, output], force=force)
    asked = first_prompts(prompts, count)
    style = author_of(selection.open_style(source))

    writer = model.open()
    result = evaluation.tune(
        writer, style, prompts=asked, strengths=tried, least_topic=least_topic, raw=raw, progress=True,
        **sampling.given(),
    )  # fmt: skip
    say(json.dumps(result.to_dict()) if as_json else result.to_text())
    if output or style.amend(tuned={writer.model: result.strength}):
        target = style.save(output) if output else style.path
        notice(f"Stored strength {result.strength:g} for {writer.model} in {target}.")
    elif style.path:
        notice(f"{source} was changed while it was being tuned, so nothing was stored. Tune it again.")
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
