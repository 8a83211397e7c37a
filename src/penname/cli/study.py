"""`penname study injection` and `penname study scaling`."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from penname.cli import options
from penname.errors import SettingError, require
from penname.support.options import option, options_of
from penname.support.outputs import check_output
from penname.support.terminal import notice, say

if TYPE_CHECKING:
    from penname.studies.corpora import Corpus

QUICK_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_BASELINE = "baseline"  # its NAME in --field and --where
_MODEL_DEFAULT = "[default: $PENNAME_MODEL, or SmolLM2-360M-Instruct; the 135M with --quick]"

app = typer.Typer(rich_markup_mode=None, help="Run the experiments of the two papers that penname builds on.")


@dataclass(frozen=True, kw_only=True)
class Study:
    """The options that both studies take."""

    corpus: list[str] | None = option(
        None,
        "Sample files or a style. Repeat it for several. [default with --quick: an example]",
        flags=("--corpus", "-c"),
        metavar="[NAME=]SOURCE",
    )
    field: list[str] | None = option(None, "In records: the text's field or column.", metavar="[NAME:]FIELD")
    where: list[str] | None = option(None, "In records: take only these rows.", metavar="[NAME:]FIELD=VALUE")
    about: Path | None = option(
        None, "A TOML file: for each corpus's name, the values of the {placeholders}."
    )
    prompts: Path | None = option(None, "A file with one prompt a line. [default: built in]")
    max_prompts: int | None = option(None, "Use only the first so many prompts.", 1)
    max_tokens: int | None = option(None, "The tokens in each text. [default: 256]", 2)
    out: Path | None = option(None, "The folder. [default: results/STUDY]", flags=("--out", "--output", "-o"))
    quick: bool = option(False, "A trial run: it shows what the study makes, and no more.")
    seed: int = option(0, "The same seed gives the same results.")
    batch_size: int = option(64, "Texts written at once. It may change on resuming.", 1)
    device: str | None = option(None, "cpu, cuda or mps. [default: the best present]")

    def __post_init__(self) -> None:
        for each, declared in options_of(self):
            if declared.low > 0 and (value := getattr(self, each.name)) is not None:
                declared.check_number(each.name, value, int)
        if not self.corpus and not self.quick:
            raise SettingError("A study needs a corpus. Pass --corpus FILE, or --quick to try an example.")

    def model(self) -> str:
        """The default is not the writer's: a study writes thousands of texts, in full precision."""
        from penname.engines.default_model import SMALL_MODEL

        return os.environ.get("PENNAME_MODEL") or (QUICK_MODEL if self.quick else SMALL_MODEL)

    def settings(self, plan: Any, small: dict[str, Any], **given: Any) -> Any:
        """What the user set outranks the `small` sizes of --quick, which outrank the paper's."""
        from penname.evaluation.prompts import read_prompts

        prompts = read_prompts(self.prompts) if self.prompts else plan.Settings.prompts
        most = self.max_prompts or (plan.QUICK_PROMPTS if self.quick else None)
        given |= {"prompts": prompts[:most], "max_tokens": self.max_tokens, "seed": self.seed}
        given = {
            key: tuple(v) if isinstance(v, list) else v for key, v in given.items() if v not in (None, [])
        }
        return plan.Settings(**(small if self.quick else {}) | given)

    def corpora(self, fallback: str, most: int | None = None) -> list["Corpus"]:
        from penname.studies.corpora import read_about, read_corpora
        from penname.style.saved import example_path

        return read_corpora(
            self.corpus or [str(example_path(fallback))],
            fields=self.field or (),
            wheres=self.where or (),
            about=read_about(self.about) if self.about else None,
            max_passages=most,
            seed=self.seed,
        )

    def folder(self, study: str, baseline: str | None = None) -> Path:
        from penname.studies.journals import results_in

        require("textalloc", extra="study")  # now, and not when the work is done
        folder = self.out or Path("results", f"{study}-quick" if self.quick else study)
        named = self.corpus or []
        inputs = [*named, *(each.partition("=")[2] for each in named), baseline, self.prompts, self.about]
        for result in results_in(folder):
            check_output(result, inputs, force=True)
        return folder


@app.command()
@options.grouped()
def injection(
    max_passages: int = option(200_000, "From a larger corpus, draw so many passages at random.", 1),
    instruction: str | None = option(None, "The prompt baseline's first sentence, with {style} in it."),
    model: str | None = option(None, f"A Hub id or a folder. {_MODEL_DEFAULT}", flags=("--model", "-m")),
    judge: str | None = option(None, "A second model, whose perplexity is shown beside the base model's."),
    lambdas: list[float] | None = option(
        None, "A strength to try. Repeat it. [default: the paper's 14, from 0 to 1]", flags=("--lambda",)
    ),
    top_p: float = option(0.9, "Draw from the likeliest tokens that hold this share."),
    sample_on: list[str] | None = option(
        None, "The corpora to sample on, beside greedy decoding. [default: all]", metavar="NAME"
    ),
    lora_on: list[str] | None = option(None, "The corpora to train LoRA on. [default: all]", metavar="NAME"),
    lora_steps: int | None = option(None, "0 leaves LoRA out. [default: 800]", 0),
    lora_length: int | None = option(None, "The tokens in each of a step's 8 rows. [default: 128]", 4),
    as_json: bool = options.JSON,
    *,
    study: Study,
) -> None:
    """Run Ahmed's study of logit-space injection: a sweep of λ, against a prompt and LoRA.

    Injection(sparse=False) and Contrast join the same plots. It writes JSONL, CSV, figures and report.html.
    After an interruption, the same command carries on.

    \b
    penname study injection --quick
    penname study injection --corpus quixote.txt --corpus arxiv.jsonl --field arxiv:summary
    """
    from penname.studies.injection import plan, run
    from penname.studies.models import Models

    settings = study.settings(
        plan, plan.QUICK, model=model or study.model(), judge=judge, instruction=instruction, lambdas=lambdas,
        top_p=top_p, sample_on=sample_on, lora_on=lora_on, lora_steps=lora_steps, lora_length=lora_length,
    )  # fmt: skip
    corpora, folder = study.corpora("narrator", max_passages), study.folder("injection")
    run.run(folder, settings, corpora, Models(study.device), study.batch_size)
    _report(folder, as_json)


@app.command()
@options.grouped()
def scaling(
    baseline: str | None = option(
        None, "Standard English, to set beside the targets. Its NAME is baseline.", metavar="SOURCE"
    ),
    stem: str | None = option(None, "The instruction before each prompt."),
    template: list[str] | None = option(
        None,
        "A control prompt, with {era} {position} {nationality} {author} {character}. "
        "Repeat it. [default: three built in]",
    ),
    model: list[str] | None = option(
        None, f"A Hub id or a folder. Repeat it to compare. {_MODEL_DEFAULT}", flags=("--model", "-m")
    ),
    compare_on: list[str] | None = option(
        None, "The corpora for the models after the first. [default: all]", metavar="NAME"
    ),
    judge: str | None = option(None, "The model that gives perplexities. [default: openai-community/gpt2]"),
    window: int = option(32, "The tokens that the judge sees at once.", 2),
    stride: int | None = option(None, "How far the window moves. [default: 1]", 1),
    target_tokens: int | None = option(None, "Judge about so many tokens of each corpus. [default: all]", 1),
    as_json: bool = options.JSON,
    *,
    study: Study,
) -> None:
    """Run Messner and Lippincott's study of logit scaling: 16 tuples of factors, and three control prompts.

    It writes JSONL, CSV, figures and report.html. After an interruption, the same command carries on.

    \b
    penname study scaling --quick
    penname study scaling --corpus dooley/ --corpus Todd=firs.tsv --where Todd:speaker=Todd
    """
    from penname.studies.corpora import read_corpora
    from penname.studies.models import Models
    from penname.studies.scaling import plan, run

    settings = study.settings(
        plan, plan.QUICK | {"stride": min(plan.QUICK["stride"], window - 1)},
        models=tuple(dict.fromkeys(model or [study.model()])), judge=judge, stem=stem, templates=template,
        window=window, stride=stride, target_tokens=target_tokens, compare_on=compare_on,
    )  # fmt: skip
    fields, wheres = _apart(study.field), _apart(study.where)
    targets, standard = replace(study, field=fields[0], where=wheres[0]).corpora("seafarer"), None
    if baseline:
        [standard] = read_corpora([f"{_BASELINE}={baseline}"], fields=fields[1], wheres=wheres[1])
    folder = study.folder("scaling", baseline)
    run.run(folder, settings, targets, standard, Models(study.device), study.batch_size)
    _report(folder, as_json)


@app.command()
@options.grouped()
def report(
    folder: Annotated[Path, typer.Argument(help="A finished study's folder, from any release.")],
    as_json: bool = options.JSON,
) -> None:
    """Make a finished study's tables, figures and report.html again, with no model and no corpus.

    \b
    penname study report results/scaling
    """
    from penname.studies.journals import is_finished

    if not is_finished(folder):
        raise SettingError(f"{folder} holds no finished study. Run the study's own command to finish it.")
    require("textalloc", extra="study")
    _report(folder, as_json)


def _apart(values: list[str] | None) -> tuple[list[str], list[str]]:
    """The fields or filters for the targets, and those for the baseline."""
    own = [value for value in values or () if value.startswith(f"{_BASELINE}:")]
    return [value for value in values or () if value not in own], own


def _report(folder: Path, as_json: bool) -> None:
    from penname.studies.injection import report as of_injection
    from penname.studies.journals import REPORT, claim, read_settings
    from penname.studies.scaling import report as of_scaling
    from penname.studies.tables import as_text
    from penname.studies.trials import trial_notice

    study, settings = read_settings(folder)
    with claim(folder, study, settings) as stored:
        rows = (of_injection if study == "injection" else of_scaling).write_report(stored)
    page, trial = folder / REPORT, trial_notice(settings)
    if as_json:
        say(json.dumps({"report": str(page), "trial": bool(trial), "results": rows}))
    else:
        say("\n\n".join(filter(None, [as_text(rows), trial])))
    notice(f"The report is {page}; the tables, figures and texts are beside it.")
