"""An interval holds the true figure as often as it says, and a run that is too small says so."""

import math
from dataclasses import asdict
from types import SimpleNamespace

import numpy as np
import pytest

from penname.studies.injection import plan as injection
from penname.studies.scaling import plan as scaling
from penname.studies.scaling import summary
from penname.studies.trials import trial_notice

NATS = 4.0  # a token, on average


def folder_of(records, prompts=1):
    settings = {"corpora": {"salt": {}}, "baseline": None, "prompts": ["Go on."] * prompts}
    return SimpleNamespace(settings=settings, scores=dict(enumerate(records)))


def stretches(rates):
    labels = {"kind": "target", "target": "salt", "tokens": 240, "of": 10**6}
    return [labels | {"start": 240 * at, "nats": 240 * rate} for at, rate in enumerate(rates)]


def test_two_stretches_that_agree_give_no_interval():
    [row] = summary.targets(folder_of(stretches([4.58, 4.60])))
    assert (row["ppl"], row["ppl_low"], row["ppl_high"]) == (pytest.approx(math.exp(4.59)), None, None)


@pytest.mark.parametrize(("scenes", "length"), [(8, 1), (20, 10)])
def test_a_targets_interval_holds_its_figure_95_times_in_100(scenes, length):
    chance, held = np.random.default_rng(0), 0
    for _ in range(400):
        [row] = summary.targets(folder_of(stretches(chance.normal(NATS, 0.3, scenes).repeat(length))))
        held += row["ppl_low"] < math.exp(NATS) < row["ppl_high"]
    assert 0.92 < held / 400 < 0.98


def test_the_windows_of_one_text_do_not_count_as_many_texts():
    def control(rates):
        written = {"target": "salt", "kind": "written", "template": 1, "tokens": [32] * 8 * len(rates)}
        records = [*stretches([NATS]), written | {"nats": list(32 * np.repeat(rates, 8))}]
        return summary.controls(folder_of(records, prompts=len(rates)))[0]

    assert control([NATS])["gppl_low"] is None
    rows = list(map(control, np.random.default_rng(0).normal(NATS, 0.5, (400, 8))))
    assert 0.92 < np.mean([row["gppl_low"] < math.exp(NATS) < row["gppl_high"] for row in rows]) < 0.98


@pytest.mark.parametrize(("plan", "model"), [(injection, {"model": "m"}), (scaling, {"models": ("m",)})])
def test_quick_is_a_trial_run_even_with_every_prompt_and_the_papers_size_is_not(plan, model):
    assert trial_notice(asdict(plan.Settings(**model))) is None
    assert "tokens in a text: 24" in trial_notice(asdict(plan.Settings(**model, **plan.QUICK)))
