"""Score a style on text that it was not learned from, beside the plain model and any baselines."""

import logging
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from penname.engines.options import Sampling
from penname.errors import PennameError, SettingError
from penname.evaluation import judges
from penname.evaluation.answering import (
    SAMPLING,
    Questions,
    Setting,
    author_of,
    checked_writer,
    choose_prompts,
    learning_style,
    scorer_for,
    strings,
)
from penname.evaluation.baselines import few_shot_prompt, instruction_prompt
from penname.evaluation.lora_baseline import answer_with_lora
from penname.evaluation.results import Evaluation
from penname.evaluation.scores import Scorer, Scores, Texts, excerpts_like
from penname.steering.methods import METHODS, Method
from penname.style import Blend, Style
from penname.support.options import takes
from penname.text.plain_voice import shipped_voice
from penname.text.words import count_words
from penname.writer import Request, Writer

MOST_CHARACTERS = 5_000_000  # of given texts
STEADY_WORDS = 1000  # on fewer, likeness cannot tell similar authors apart

log = logging.getLogger("penname")


@takes(Sampling, **SAMPLING)
def evaluate(
    writer: Writer | None,
    style: Style | Blend,
    *,
    prompts: Sequence[str] | int = 32,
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

    style: a blend is scored against its heaviest style.
    prompts: your own, or how many of the built-in ones.
    texts: score these and write nothing, so `writer` may be None.
    compare: also score the other methods, a style instruction, few-shot examples and LoRA.
    description: for that instruction, what follows "Write in the style of".
    lora_tokens: the most tokens that LoRA trains on; 0 leaves it out.
    progress: show bars on stderr.
    The other options are those of `Writer.write`.
    """
    if texts is not None:
        if compare:
            raise SettingError("Cannot compare methods on given texts. Leave out either compare or texts.")
        return _evaluate_texts(style, strings(texts, "texts"))
    if not isinstance(lora_tokens, int) or lora_tokens < 0:
        raise SettingError(f"Cannot use {lora_tokens!r} as lora_tokens. Pass a whole number from 0 up.")
    questions = Questions(
        checked_writer(writer), choose_prompts(prompts), Sampling.of(sampling, **SAMPLING), raw, progress
    )
    plan = questions.writer.plan(Request(prompt="", style=style, strength=strength, method=method))
    method, name, strength = plan.method, plan.method.name, plan.strength

    scorer = scorer_for(style, questions.writer.model)
    learned, author = learning_style(style, scorer)
    settings = {name: Setting(learned, method, strength), "plain": Setting()}
    if compare:
        settings |= {other: Setting(learned, METHODS[other]()) for other in METHODS if other != name}
        settings["instruction"] = Setting(
            wrap=partial(instruction_prompt, style=author, description=description)
        )
        if not plan.shows_sample:
            log.warning("Few-shot is left out: it would send the endpoint excerpts. --priming allows that.")
        else:
            settings["few-shot"] = Setting(wrap=partial(few_shot_prompt, style=author))
    judges.load_both(scorer.judge)
    answers = questions.answer(settings)
    about = {"method": name, "strength": strength} | questions.describe()
    if compare and lora_tokens:
        try:
            answers["lora"], about["lora_tokens"] = answer_with_lora(questions, author, lora_tokens)
        except PennameError as error:  # it costs only this row
            log.warning(f"LoRA is left out. {error}")
    rows = questions.score(scorer, answers, answers["plain"])
    return _evaluation(rows, scorer, answers[name], about)


def _evaluate_texts(style: Style | Blend, texts: Sequence[str]) -> Evaluation:
    if (size := sum(map(len, texts))) > MOST_CHARACTERS:
        raise SettingError(
            f"Cannot score {size:,} characters: the limit is {MOST_CHARACTERS:,}. Score a part."
        )
    scorer, author = scorer_for(style, None), author_of(style)
    if author.language != "en":
        log.warning(
            "The plain voice is English, so any text in the sample's language will score well above 0."
        )
    voice = shipped_voice().passages
    given, shown = Texts.given(texts, author), tuple(excerpts_like(voice, texts))
    rows = {
        "texts": scorer.score(given, Texts(voice, voice)),
        "plain": scorer.score(Texts(shown, shown), Texts(shown, shown)),
    }
    return _evaluation(rows, scorer, given, {})


def _evaluation(rows: dict[str, Scores], scorer: Scorer, texts: Texts, about: dict[str, Any]) -> Evaluation:
    if (words := count_words(*texts.written)) < STEADY_WORDS:
        log.warning(f"Only {words} words were scored, so the scores are rough. {STEADY_WORDS:,} work well.")
    first = next(iter(rows.values()))
    return Evaluation(
        **{each.name: getattr(first, each.name) for each in fields(first)},
        rows=rows,
        author_fluency=scorer.author_fluency(texts),
        settings=about | {"judge": scorer.judge},
        prompts=texts.prompts or (),
    )
