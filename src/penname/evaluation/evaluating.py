"""Score a style on text that it was not learned from, beside the plain model and any baselines."""

import logging
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from penname.engines.options import Sampling
from penname.engines.transformers import TransformersEngine
from penname.errors import ModelError, PennameError, SettingError
from penname.evaluation import lora, verdicts
from penname.evaluation.answering import DEFAULT_PROMPTS, SAMPLING, Questions, Setting, strings
from penname.evaluation.baselines import few_shot_prompt, instruction_prompt, pasted_prompt
from penname.evaluation.results import Evaluation
from penname.evaluation.scores import Scorer, Scores, Texts, excerpts_like
from penname.steering.methods import METHODS, Method
from penname.style import Blend, Style
from penname.support.options import takes
from penname.text.plain_voice import shipped_voice
from penname.writer import Request, Writer

MOST_CHARACTERS = 5_000_000  # of given texts
_LORA_ROW = 32  # tokens; short rows give LoRA the most steps for its tokens

log = logging.getLogger("penname")


@takes(Sampling, **SAMPLING)
def evaluate(
    writer: Writer | None,
    style: Style | Blend,
    *,
    prompts: Sequence[str] | int = DEFAULT_PROMPTS,
    texts: Sequence[str] | None = None,
    compare: bool = False,
    description: str | None = None,
    lora_tokens: int = 30_000,
    method: Method | str | None = None,
    strength: float | None = None,
    raw: bool = False,
    progress: bool = False,
    **sampling: Any,
) -> Evaluation:
    """Learn from 60% of the sample, answer the prompts, and score the answers against the other 40%.

    The plain model answers too, and so does the model with part of the sample pasted into its prompt.

    style: a blend is scored against its heaviest style.
    prompts: your own, or how many of the built-in ones.
    texts: score these and write nothing, so `writer` may be None.
    compare: also score the other methods, a style instruction, two short examples and LoRA.
    description: for that instruction, what follows "Write in the style of".
    lora_tokens: about how many tokens LoRA trains on; 0 leaves it out.
    progress: show bars on stderr.
    The other options are those of `Writer.write`.
    """
    if texts is not None:
        if compare:
            raise SettingError("Cannot compare methods on given texts. Leave out either compare or texts.")
        return _evaluate_texts(style, strings(texts, "texts"))
    if not isinstance(lora_tokens, int) or lora_tokens < 0:
        raise SettingError(f"Cannot use {lora_tokens!r} as lora_tokens. Pass a whole number from 0 up.")
    questions = Questions(writer, style, prompts, sampling, raw=raw, progress=progress)
    plan = questions.writer.plan(Request(prompt="", style=style, strength=strength, method=method))
    method, name, strength = plan.method, plan.method.name, plan.strength

    learned, author = questions.scorer.learned()
    settings = {name: Setting(learned, method, strength), "plain": Setting()}
    pasted = Setting(wrap=partial(pasted_prompt, style=author))
    if not plan.shows_sample:
        log.warning("No baseline shows the sample, since that would send it out. --priming allows that.")
    elif questions.fits(pasted):
        settings["pasted"] = pasted
    else:
        log.warning("The pasted sample is left out: it does not fit this model's context.")
    if compare:
        settings |= {other: Setting(learned, METHODS[other]()) for other in METHODS if other != name}
        settings["instruction"] = Setting(
            wrap=partial(instruction_prompt, style=author, description=description)
        )
        if plan.shows_sample:
            settings["few-shot"] = Setting(wrap=partial(few_shot_prompt, style=author))
    answers = questions.answer(settings)
    about = {"method": name, "strength": strength} | questions.describe()
    if compare and lora_tokens:
        try:
            answers["lora"], about["lora_tokens"] = _answer_with_lora(questions, author, lora_tokens)
        except PennameError as error:  # it costs only this row
            log.warning(f"LoRA is left out. {error}")
    rows = questions.score(answers, answers["plain"])
    fluency = questions.scorer.author_fluency(answers[name])
    verdict = verdicts.of_style(rows, fluency, strength, questions.scorer.sample_words)
    return _evaluation(rows, verdict, author_fluency=fluency, settings=about, prompts=questions.prompts)


def _answer_with_lora(questions: Questions, style: Style, tokens: int) -> tuple[Texts, int]:
    """The answers, and how many tokens the training saw."""
    engine = questions.writer.engine
    if not isinstance(engine, TransformersEngine):
        raise ModelError("It can only be trained with --engine transformers.")
    lora.check_trainable(engine.model)
    rows = lora.pack(engine.tokenizer, style.studied, length=_LORA_ROW)
    steps, seed = math.ceil(tokens / lora.BATCH / _LORA_ROW), questions.sampling.seed % 2**32
    with questions.bar("Training LoRA", steps) as advance:
        adapter = lora.train(engine.model, rows, steps=steps, seed=seed, advance=advance)
    with lora.applied(engine, adapter) as adapted:
        answers = questions.answer({"lora": Setting()}, Writer(adapted))
    return answers["lora"], steps * lora.BATCH * _LORA_ROW


def _evaluate_texts(style: Style | Blend, texts: Sequence[str]) -> Evaluation:
    if (size := sum(map(len, texts))) > MOST_CHARACTERS:
        raise SettingError(
            f"Cannot score {size:,} characters: the limit is {MOST_CHARACTERS:,}. Score a part."
        )
    scorer = Scorer(style)
    if scorer.author.language != "en":
        log.warning(
            "The plain voice is English, so any text in the sample's language will score well above 0."
        )
    voice = shipped_voice().passages
    given, shown = Texts.given(texts, scorer.author), tuple(excerpts_like(voice, texts))
    rows = {
        "texts": scorer.score(given, Texts(voice, voice)),
        "plain": scorer.score(Texts(shown, shown), Texts(shown, shown)),
    }
    verdict, fluency = verdicts.of_texts(rows["texts"], scorer.sample_words), scorer.author_fluency(given)
    return _evaluation(rows, verdict, author_fluency=fluency, settings={"judge": scorer.judge}, prompts=())


def _evaluation(rows: dict[str, Scores], verdict: verdicts.Verdict, **run: Any) -> Evaluation:
    own = next(iter(rows.values()))
    return Evaluation(**vars(own), outcome=verdict.outcome, verdict=verdict.text, rows=rows, **run)
