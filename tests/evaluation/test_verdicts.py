"""The verdict of `penname eval`, and the choice of `penname tune`, on made-up scores."""

import numpy as np
import pytest

from penname.evaluation import Scores, verdicts
from penname.evaluation.estimates import mean
from penname.evaluation.tuning import choose

AUTHOR_FLUENCY = 40


def scores(likeness=0.8, spread=0.2, count=16, words=60, **others):
    each = likeness + spread * np.resize([1, -1], count)
    interval = mean(each).interval
    return Scores(
        **{"topic": 1.0, "facts": 1.0, "fluency": 30, "broken": 0.0, "copied": 0.0, "longest_copy": 3}
        | others,
        likeness=likeness,
        intervals={"likeness": interval} if interval else {},
        texts=("word " * words,) * count,
        faults=(None,) * count,
        likenesses=tuple(each),
    )


def verdict(own, pasted=0.2, sample_words=5000):
    count = len(own.texts)
    rows = {"own": own, "plain": scores(0, 0, count, fluency=12), "pasted": scores(pasted, -0.2, count)}
    return verdicts.of_style(rows, AUTHOR_FLUENCY, 1, sample_words)


@pytest.mark.parametrize(
    ("own", "outcome", "advice"),
    [
        (scores(), "works", "80% of the way"),
        (scores(0.2), "faint", "--strength 1.5"),
        (scores(0.0), "faint", "not clearly nearer"),
        (scores(broken=0.2), "too strong", "--strength 0.7"),
        (scores(topic=0.5), "too strong", "stray"),
        (scores(facts=0.3), "too strong", "drop names"),
        (scores(fluency=200), "too strong", "less easily"),
        (scores(copied=0.2, longest_copy=30), "copies", "30 words"),
        (scores(count=4, words=200), "too small", "--count"),
        (scores(count=4, broken=0.5), "too small", "--count"),
        (scores(words=5), "too small", "--max-tokens"),
        (scores(0.5, spread=2), "too small", "anything from"),
    ],
)
def test_the_verdict_names_the_trouble_and_what_to_do(own, outcome, advice):
    assert verdict(own).outcome == outcome
    assert advice in verdict(own).text


def test_a_small_sample_is_too_small_however_much_is_written():
    assert "Add more" in verdict(scores(), sample_words=400).text
    assert verdicts.of_texts(scores(), 400).outcome == "too small"
    assert verdicts.of_texts(scores(), 4000).outcome == "works"


@pytest.mark.parametrize(
    ("pasted", "said"), [(0.2, "nearer than pasting"), (0.7, "cannot tell that from"), (1.4, "prefer that")]
)
def test_a_lead_over_the_pasted_sample_is_claimed_only_when_it_is_clear(pasted, said):
    assert said in verdict(scores(), pasted).text


@pytest.mark.parametrize(
    ("strongest", "chosen", "objection"),
    [
        (scores(0.95), 2, None),
        (scores(0.82), 1, None),
        (scores(0.6), 1, None),
        (scores(0.95, fluency=200), 1, "less fluent than the author"),
        (scores(0.95, topic=0.5), 1, "off topic"),
        (scores(0.95, facts=0.3), 1, "loses facts"),
        (scores(0.95, fluency=5, broken=0.25), 1, "broken"),
    ],
)
def test_tuning_takes_more_strength_only_for_a_gain_that_does_no_harm(strongest, chosen, objection):
    rows = {0: scores(0, fluency=12), 0.5: scores(0.5), 1: scores(), 2: strongest}
    assert choose(rows, AUTHOR_FLUENCY, 0.85) == (chosen, {2: objection} if objection else {})


def test_when_every_strength_does_harm_the_weakest_is_chosen_and_the_user_is_told():
    rows = {0: scores(), 0.5: scores(topic=0.1), 1: scores(topic=0.1)}
    chosen, objections = choose(rows, AUTHOR_FLUENCY, 0.85)
    assert chosen == 0.5
    assert "weaker --strengths" in verdicts.of_tuning(chosen, rows[chosen], objections[chosen], 5000)
