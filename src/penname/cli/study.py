"""`penname study injection` and `penname study scaling`."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from penname.cli import options
from penname.errors import SettingError, require
from penname.support.outputs import check_output
from penname.support.terminal import notice, say

if TYPE_CHECKING:
    from penname.studies.corpora import Corpus

QUICK_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_BASELINE = "baseline"  # its NAME in --field and --where
_MODEL_DEFAULT = "[default: $PENNAME_MODEL, or SmolLM2-360M-Instruct; the 135M with --quick]"

app = typer.Typer(rich_markup_mode=None, help="Run the experiments of the two papers that penname builds on.")

Corpora = Annotated[
    list[str] | None,
    typer.Option(
        "--corpus",
        "-c",
        metavar="[NAME=]SOURCE",
        help="Sample files or a style. Repeat it for several. [default with --quick: an example]",
    ),
]
Fields = Annotated[
    list[str] | None,
    typer.Option("--field", metavar="[NAME:]FIELD", help="In records: the text's field or column number."),
]
Wheres = Annotated[
    list[str] | None,
    typer.Option(
        "--where", metavar="[NAME:]FIELD=VALUE", help="In records: take only these rows, as in speaker=Todd."
    ),
]
About = Annotated[
    Path | None, typer.Option(help="A TOML file: for each corpus's name, the values of the {placeholders}.")
]
Prompts = Annotated[Path | None, typer.Option(help="A file with one prompt a line. [default: built in]")]
MaxPrompts = Annotated[int | None, typer.Option(min=1, help="Use only the first so many prompts.")]
MaxTokens = Annotated[int | None, typer.Option(min=2, help="The tokens in each text. [default: 256]")]
Out = Annotated[
    Path | None,
    typer.Option("--out", "--output", "-o", help="The folder for the results. [default: results/STUDY]"),
]
Quick = Annotated[
    bool, typer.Option("--quick", help="A trial run: it shows what the study makes, and no more.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same results.")]
BatchSize = Annotated[int, typer.Option(min=1, help="Texts written at once. It may change on resuming.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps. [default: the best present]")]
TopP = Annotated[float, typer.Option(help="Draw from the likeliest tokens that hold this share.")]


@app.command()
def injection(
    corpus: Corpora = None,
    field: Fields = None,
    where: Wheres = None,
    max_passages: Annotated[
        int, typer.Option(min=1, help="From a larger corpus, draw so many passages at random.")
    ] = 200_000,
    prompts: Prompts = None,
    max_prompts: MaxPrompts = None,
    instruction: Annotated[
        str | None, typer.Option(help="The prompt baseline's first sentence, with {style} in it.")
    ] = None,
    about: About = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", help=f"A Hub id or a folder. {_MODEL_DEFAULT}")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="A second model, whose perplexity is shown beside the base model's.")
    ] = None,
    lambdas: Annotated[
        list[float] | None,
        typer.Option("--lambda", help="A strength to try. Repeat it. [default: the paper's 14, from 0 to 1]"),
    ] = None,
    max_tokens: MaxTokens = None,
    top_p: TopP = 0.9,
    sample_on: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The corpora to sample on, beside greedy decoding. [default: all]"),
    ] = None,
    lora_on: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The corpora to train LoRA on. [default: all]")
    ] = None,
    lora_steps: Annotated[int | None, typer.Option(min=0, help="0 leaves LoRA out. [default: 800]")] = None,
    lora_length: Annotated[
        int | None, typer.Option(min=4, help="The tokens in each of a step's 8 rows. [default: 128]")
    ] = None,
    out: Out = None,
    quick: Quick = False,
    seed: Seed = 0,
    batch_size: BatchSize = 64,
    device: Device = None,
    as_json: options.Json = False,
) -> None:
    """Run Ahmed's study of logit-space injection: a sweep of λ, against a prompt and LoRA.

    Injection(sparse=False) and Contrast join the same plots. It writes JSONL, CSV, figures and report.html.
    After an interruption, the same command carries on.

    \b
    penname study injection --quick
    penname study injection --corpus quixote.txt --corpus arxiv.jsonl --field arxiv:summary
    """
    from penname.studies.injection import plan, run
    from penname.studies.prompts import OPENINGS

    given = _given(
        instruction=instruction, lambdas=lambdas, max_tokens=max_tokens, sample_on=sample_on, lora_on=lora_on,
        lora_steps=lora_steps, lora_length=lora_length,
    )  # fmt: skip
    settings = plan.Settings(
        model=model or _default_model(quick),
        judge=judge,
        prompts=_prompts(prompts, OPENINGS, max_prompts or (plan.QUICK_PROMPTS if quick else None)),
        top_p=top_p,
        seed=seed,
        **(plan.QUICK if quick else {}) | given,
    )
    fallback = "narrator" if quick else None
    corpora = _corpora(corpus, fallback, field, where, about, max_passages=max_passages, seed=seed)
    folder = _folder(out, "injection", quick, [*(corpus or ()), prompts, about])
    _show(run.run(folder, settings, corpora, device=device, batch_size=batch_size), folder, as_json)


@app.command()
def scaling(
    corpus: Corpora = None,
    field: Fields = None,
    where: Wheres = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help="Standard English, to set beside the targets. Its NAME is baseline."
        ),
    ] = None,
    prompts: Prompts = None,
    max_prompts: MaxPrompts = None,
    stem: Annotated[str | None, typer.Option(help="The instruction before each prompt.")] = None,
    template: Annotated[
        list[str] | None,
        typer.Option(
            help="A control prompt, with {era} {position} {nationality} {author} {character}. "
            "Repeat it. [default: three built in]"
        ),
    ] = None,
    about: About = None,
    model: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", help=f"A Hub id or a folder. Repeat it to compare. {_MODEL_DEFAULT}"),
    ] = None,
    compare_on: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The corpora for the models after the first. [default: all]"),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="The model that gives perplexities. [default: openai-community/gpt2]")
    ] = None,
    max_tokens: MaxTokens = None,
    window: Annotated[int, typer.Option(min=2, help="The tokens that the judge sees at once.")] = 32,
    stride: Annotated[int | None, typer.Option(min=1, help="How far the window moves. [default: 1]")] = None,
    target_tokens: Annotated[
        int | None, typer.Option(min=1, help="Judge about so many tokens of each corpus. [default: all]")
    ] = None,
    out: Out = None,
    quick: Quick = False,
    seed: Seed = 0,
    batch_size: BatchSize = 64,
    device: Device = None,
    as_json: options.Json = False,
) -> None:
    """Run Messner and Lippincott's study of logit scaling: 16 tuples of factors, and three control prompts.

    It writes JSONL, CSV, figures and report.html. After an interruption, the same command carries on.

    \b
    penname study scaling --quick
    penname study scaling --corpus dooley/ --corpus Todd=firs.tsv --where Todd:speaker=Todd
    """
    from penname.studies.corpora import read_corpora
    from penname.studies.prompts import STORIES
    from penname.studies.scaling import plan, run

    small: dict[str, Any]
    small = plan.QUICK | {"stride": min(plan.QUICK["stride"], window - 1)} if quick else {}
    settings = plan.Settings(
        models=tuple(dict.fromkeys(model or [_default_model(quick)])),
        prompts=_prompts(prompts, STORIES, max_prompts or (plan.QUICK_PROMPTS if quick else None)),
        window=window,
        seed=seed,
        **small
        | _given(
            judge=judge, stem=stem, templates=template, max_tokens=max_tokens, stride=stride,
            target_tokens=target_tokens, compare_on=compare_on,
        ),
    )  # fmt: skip
    fields, wheres = _apart(field), _apart(where)
    targets = _corpora(corpus, "seafarer" if quick else None, fields[0], wheres[0], about)
    standard = None
    if baseline:
        [standard] = read_corpora([f"{_BASELINE}={baseline}"], fields=fields[1], wheres=wheres[1])
    folder = _folder(out, "scaling", quick, [*(corpus or ()), baseline, prompts, about])
    _show(run.run(folder, settings, targets, standard, device=device, batch_size=batch_size), folder, as_json)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="A finished study's folder, from any release.")],
    as_json: options.Json = False,
) -> None:
    """Make a finished study's tables, figures and report.html again, with no model and no corpus.

    \b
    penname study report results/scaling
    """
    from penname.studies.journals import Folder, claim, is_finished

    if not is_finished(folder):
        raise SettingError(f"{folder} holds no finished study. Run the study's own command to finish it.")
    require("matplotlib", extra="study")
    from penname.studies.injection import report as of_injection
    from penname.studies.scaling import report as of_scaling

    stored = Folder(folder)
    with claim(folder, stored.study, stored.settings):
        rows = (of_injection if stored.study == "injection" else of_scaling).write_report(stored)
    _show(rows, folder, as_json)


def _given(**values: Any) -> dict[str, Any]:
    """The options that the user set. They outrank --quick, which outranks the paper's numbers."""
    return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items() if v not in (None, [])}


def _apart(values: list[str] | None) -> tuple[list[str], list[str]]:
    """The fields or filters for the targets, and those for the baseline."""
    own = [value for value in values or () if value.startswith(f"{_BASELINE}:")]
    return [value for value in values or () if value not in own], own


def _default_model(quick: bool) -> str:
    """Not the writer's default: a study writes thousands of texts, in full precision."""
    from penname.engines.default_model import SMALL_MODEL

    return os.environ.get("PENNAME_MODEL") or (QUICK_MODEL if quick else SMALL_MODEL)


def _prompts(path: Path | None, built_in: tuple[str, ...], limit: int | None) -> tuple[str, ...]:
    from penname.studies.prompts import read_prompts

    return (read_prompts(path) if path else built_in)[:limit]


def _corpora(
    sources: list[str] | None,
    fallback: str | None,
    fields: list[str] | None,
    wheres: list[str] | None,
    about: Path | None,
    *,
    max_passages: int | None = None,
    seed: int = 0,
) -> list["Corpus"]:
    from penname.studies.corpora import example, read_about, read_corpora

    if not sources and not fallback:
        raise SettingError("A study needs a corpus. Pass --corpus FILE, or --quick to try it on an example.")
    return read_corpora(
        sources or [example(fallback or "")],
        fields=fields or (),
        wheres=wheres or (),
        about=read_about(about) if about else None,
        max_passages=max_passages,
        seed=seed,
    )


def _folder(out: Path | None, study: str, quick: bool, inputs: list[str | Path | None]) -> Path:
    from penname.studies.journals import results_in

    require("matplotlib", extra="study")  # now, and not when the work is done
    folder = out or Path("results", f"{study}-quick" if quick else study)
    unnamed = [each.partition("=")[2] for each in inputs if isinstance(each, str)]
    for result in results_in(folder):
        check_output(result, [*inputs, *unnamed], force=True)
    return folder


def _show(rows: Sequence[dict[str, Any]], folder: Path, as_json: bool) -> None:
    from penname.studies.journals import REPORT, SETTINGS, read_settings
    from penname.studies.tables import as_text
    from penname.studies.trials import trial_notice

    page, trial = folder / REPORT, trial_notice(read_settings(folder / SETTINGS)[1])
    if as_json:
        say(json.dumps({"report": str(page), "trial": bool(trial), "results": rows}))
    else:
        say("\n\n".join(filter(None, [as_text(rows), trial])))
    notice(f"The report is {page}; the tables, figures and texts are beside it.")
