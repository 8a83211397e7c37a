"""Find the strength that comes nearest the author and does the replies no harm."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from penname.engines.options import Sampling
from penname.errors import SettingError
from penname.evaluation import verdicts
from penname.evaluation.answering import DEFAULT_PROMPTS, SAMPLING, Questions, Setting
from penname.evaluation.results import Tuning
from penname.evaluation.scores import Scores
from penname.steering import check_strength
from penname.style import Style
from penname.support.options import takes
from penname.writer import Writer

STRENGTHS = (0.5, 0.75, 1.0, 1.5, 2.0)
MOST_STRENGTHS = 50
LIKENESS_SLACK = 0.05  # a smaller gain is not worth the sense that more strength costs


@takes(Sampling, **SAMPLING)
def tune(
    writer: Writer,
    style: Style,
    *,
    prompts: Sequence[str] | int = DEFAULT_PROMPTS,
    strengths: Sequence[float] = STRENGTHS,
    least_topic: float = verdicts.LEAST_TOPIC,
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
    questions = Questions(writer, style, prompts, sampling, raw=raw, progress=progress)
    scorer = questions.scorer
    learned, _ = scorer.learned()
    answers = questions.answer({0.0: Setting()} | {at: Setting(learned, strength=at) for at in strengths})
    rows, author_fluency = questions.score(answers, answers[0]), scorer.author_fluency(answers[0])
    chosen, objections = choose(rows, author_fluency, least_topic)
    style.tuned[writer.model] = chosen
    about = questions.describe() | {"least_topic": least_topic}
    verdict = verdicts.of_tuning(chosen, rows[chosen], objections.get(chosen), scorer.sample_words)
    return Tuning(verdict, author_fluency, about, questions.prompts, chosen, rows, objections)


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
    """The weakest harmless strength that is about as near the author as any, and the harm that others do.

    `rows[0]` is the plain model. If every strength does harm, the weakest is chosen.
    """
    strengths = sorted(rows.keys() - {0})
    harms = {each: verdicts.objection(rows[each], rows[0], author_fluency, least_topic) for each in strengths}
    # Past 1 a text overdoes the author's habits, which is no gain.
    likeness = {each: min(rows[each].likeness or 0, 1) for each in strengths if not harms[each]}
    best = [each for each in likeness if likeness[each] >= max(likeness.values()) - LIKENESS_SLACK]
    return min(best or strengths), {each: harm for each, harm in harms.items() if harm}
