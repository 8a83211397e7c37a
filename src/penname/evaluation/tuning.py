"""Find the strongest setting that keeps topic and fluency.

Messner and Lippincott choose the setting whose text is as surprising to a judge as the author's own. Loops
can meet that level too, so here it is a ceiling, and the other scores must hold as well.
"""

import logging
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.evaluation import judges
from penname.evaluation.answering import (
    SAMPLING,
    Questions,
    Setting,
    checked_writer,
    choose_prompts,
    learning_style,
    scorer_for,
)
from penname.evaluation.results import Tuning
from penname.evaluation.scores import Scores
from penname.steering import check_strength
from penname.style import Style
from penname.support.options import takes
from penname.writer import Writer

STRENGTHS = (0.5, 0.75, 1.0, 1.25, 1.5, 2.0)
MOST_STRENGTHS = 50
FLUENCY_SLACK = 1.1  # a perplexity this near the author's matches it
BROKEN_SLACK = 0.05  # above the plain model's share
LIKENESS_SLACK = 0.1  # a smaller fall is noise

log = logging.getLogger("penname")


@takes(Sampling, **SAMPLING)
def tune(
    writer: Writer,
    style: Style,
    *,
    prompts: Sequence[str] | int = 16,
    strengths: Sequence[float] = STRENGTHS,
    least_topic: float = 0.85,
    raw: bool = False,
    progress: bool = False,
    **sampling: Any,
) -> Tuning:
    """Try each strength, and make the best the default of `style` for this model. `style.save` keeps it.

    least_topic: how much of the plain model's topic score must be kept.
    The other options are those of `evaluate`.
    """
    if not isinstance(style, Style):
        raise SettingError(
            f"Cannot tune {style!r:.80}: a strength is stored in one style. Tune each by itself."
        )
    strengths = check_sweep(strengths, least_topic)
    questions = Questions(
        checked_writer(writer), choose_prompts(prompts), Sampling.of(sampling, **SAMPLING), raw, progress
    )
    scorer = scorer_for(style, writer.model)
    learned, _ = learning_style(style, scorer)

    judges.load_both(scorer.judge)
    answers = questions.answer(
        {0.0: Setting()} | {each: Setting(learned, strength=each) for each in strengths}
    )
    rows = questions.score(scorer, answers, answers[0])
    author_fluency = scorer.author_fluency(answers[0])
    chosen, objections = choose(rows, author_fluency, least_topic)
    style.tuned[writer.model] = chosen
    about = questions.describe() | {"least_topic": least_topic, "judge": scorer.judge}
    return Tuning(chosen, rows, objections, author_fluency, about, tuple(questions.prompts))


def check_sweep(strengths: Sequence[float], least_topic: float) -> list[float]:
    """The distinct strengths above 0, weakest first."""
    if not isinstance(least_topic, numbers.Real) or not 0 <= least_topic <= 1:
        raise SettingError(f"Cannot use {least_topic!r} as least_topic. Pass a number from 0 to 1.")
    checked = sorted(set(map(check_strength, strengths)) - {0}) if isinstance(strengths, Sequence) else []
    if not 1 <= len(checked) <= MOST_STRENGTHS or checked[0] < 0:
        raise SettingError(
            f"Cannot try the strengths {strengths!r:.80}. Give 1 to {MOST_STRENGTHS}, all above 0."
        )
    return checked


def choose(
    rows: Mapping[float, Scores], author_fluency: float | None, least_topic: float
) -> tuple[float, dict[float, str]]:
    """The strongest setting that nothing rules out, and why the others are. `rows[0]` is the plain model."""
    plain, strengths = rows[0], sorted(rows.keys() - {0})
    ceiling = FLUENCY_SLACK * max(author_fluency or 0, plain.fluency or 0)
    objections: dict[float, str] = {}
    kept: list[float] = []
    for strength in strengths:
        row = rows[strength]
        if row.broken > plain.broken + BROKEN_SLACK:
            objections[strength] = "broken"
        elif row.topic is not None and row.topic < least_topic:
            objections[strength] = "off topic"
        elif row.fluency is not None and row.fluency > ceiling:
            objections[strength] = "less fluent than the author"
        elif any((row.likeness or 0) < (rows[weaker].likeness or 0) - LIKENESS_SLACK for weaker in kept):
            objections[strength] = "likeness falls"
        else:
            kept.append(strength)
    if not kept:
        log.warning(f"No strength kept both topic and fluency, so the weakest, {strengths[0]:g}, is chosen.")
    return max(kept, default=strengths[0]), objections
