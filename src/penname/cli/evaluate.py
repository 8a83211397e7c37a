"""`penname eval`."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from penname.cli import options
from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.support.options import option
from penname.support.outputs import check_output
from penname.support.terminal import notice, say

PROMPTS = option(None, "Your own prompts, one a line.", metavar="FILE")
COUNT = option(None, "Use the first so many prompts. [default: 16, or all of yours]", 1)
RAW = option(False, "Continue the prompts, with no chat template.")
REPORT = option(None, "Write a page of plots and texts.", metavar="FILE.html")


@options.grouped(seed=0, max_tokens=80)
def evaluate(
    styles: Annotated[
        list[str], typer.Argument(metavar="S[=WEIGHT]...", help=f"{options.STYLE_HELP} Several make a blend.")
    ],
    texts: str | None = option(None, "Score these texts, one a paragraph, and write none.", metavar="FILE"),
    prompts: str | None = PROMPTS,
    count: int | None = COUNT,
    compare: bool = option(False, "Add the other methods, an instruction, few-shot and LoRA."),
    description: str | None = option(None, 'For that instruction: what follows "Write in the style of".'),
    lora_tokens: int = option(30_000, "About how many tokens LoRA trains on; 0 leaves it out.", 0),
    report: Path | None = REPORT,
    force: bool = options.FORCE,
    as_json: bool = options.JSON,
    raw: bool = RAW,
    *,
    steer: options.Steer,
    sampling: Sampling,
    selection: options.Selection,
    model: options.Model,
) -> None:
    """Say whether a style works with a model, or how near given texts are to it.

    \b
    penname eval examples/narrator.txt --report narrator.html
    penname eval austen --compare --description "Jane Austen"
    penname eval austen --texts chapter.txt --json
    """
    from penname import evaluation
    from penname.evaluation.split import author_of
    from penname.style import name_sources

    # Everything that can be refused is, before the model takes seconds to load.
    if texts is not None and (prompts or count or compare):
        raise SettingError("With --texts nothing is written, so leave out --prompts, --count and --compare.")
    if description is not None and not compare:
        raise SettingError("--description is for the instruction that --compare adds. Pass --compare too.")
    check_output(report, [*styles, texts, prompts], force=force)
    asked = first_prompts(prompts, count)
    given = None if texts is None else _read_paragraphs(texts)
    style = selection.open_blend(styles)
    assert style is not None
    author_of(style)

    writer = None if given else model.open()
    result = evaluation.evaluate(
        writer, style, prompts=asked, texts=given, compare=compare, description=description,
        lora_tokens=lora_tokens, method=steer.chosen_method(), strength=steer.strength,
        raw=raw, progress=True, **sampling.given(),
    )  # fmt: skip
    say(json.dumps(result.to_dict()) if as_json else result.to_text())
    if report:
        result.save_report(
            report, title=f"Evaluation of {name_sources([Path(each).name for each in styles])}"
        )
        notice(f"Wrote {report}.")


def first_prompts(path: str | None, count: int | None) -> tuple[str, ...]:
    """The first `count` lines of a file, or of the built-in prompts."""
    from penname.evaluation.answering import DEFAULT_PROMPTS, choose_prompts
    from penname.evaluation.prompts import read_prompts

    return choose_prompts(read_prompts(path)[:count] if path is not None else count or DEFAULT_PROMPTS)


def _read_paragraphs(path: str) -> list[str]:
    """Hard wraps are undone, and rules such as "* * *" are skipped."""
    from penname.corpus import read_text_file

    blocks = re.split(r"\n\s*\n", read_text_file(path))
    paragraphs = [" ".join(block.split()) for block in blocks if not re.fullmatch(r"[\s*_=#~-]*", block)]
    if not paragraphs:
        raise SettingError(f"Cannot score {path}: it has no text. Put a blank line between the texts.")
    return paragraphs
