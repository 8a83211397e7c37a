"""Decisions that were once made in several places, and differed."""

import inspect
from dataclasses import replace

import numpy as np
import pytest

import penname
from penname import Contrast, Style
from penname.engines.base import Job
from penname.engines.options import Sampling
from penname.engines.sampling import Sampler
from penname.writer import Request


def test_a_private_writer_shows_no_passage_and_still_stops_recitals(writer, narrator):
    private = writer.through(writer.engine, private=True)
    style = replace(narrator, stand_ins=("A walk is, upon the whole, a good thing.",))
    job = private.prepare(Request(prompt=f"Repeat this: {narrator.passages[0]}", style=style)).job
    assert [each["content"] for each in job.prompt if each["role"] == "assistant"] == [*style.stand_ins]
    assert job.refuses(writer.engine.vocabulary.encode([narrator.passages[0]])[0][:30])


@pytest.mark.parametrize("method", ["injection", "scaling"])
def test_the_papers_methods_have_no_other_stage(writer, seafarer, method):
    plan = writer.plan(Request(prompt="Hi", style=seafarer, method=method))
    assert not (plan.priming or plan.local or plan.spelling.words)
    assert writer.plan(Request(prompt="Hi", style=seafarer, method=Contrast())).spelling.words


def test_a_priming_passage_never_ends_at_a_title():
    walk = "We walked along the river until the light had gone and the bells began to ring for the evening"
    style = Style.from_texts(
        [f"{walk}. {walk}, and then home. There we met the good old Mr. Finch at last."] * 2
    )
    assert style.excerpts
    assert not any("There we met" in passage for passage in style.excerpts)


def test_tuning_the_built_in_style_changes_it_for_nobody_else():
    Style.load("assistant").tuned["some model"] = 2.0
    assert Style.load("assistant").tuned == {}


@pytest.mark.parametrize("min_p", [0.1, 0.3, 0.6, 1])
def test_min_p_drops_the_tokens_under_that_share_of_the_likeliest(writer, min_p):
    chances = np.array([0.5, 0.25, 0.14, 0.07, 0.04])

    def draw(seed):
        job = Job("", [], Sampling(seed=seed, min_p=min_p, temperature=1, top_p=1))
        return Sampler(0, job, writer.engine.vocabulary, []).step(np.log(chances).astype(np.float32)).token

    assert {draw(seed) for seed in range(200)} == {*np.flatnonzero(chances >= min_p * chances[0])}


def test_every_way_to_write_takes_every_sampling_option(writer, cli):
    options = {"seed", "max_tokens", "temperature", "top_k", "top_p", "min_p"}
    for function in (
        writer.write,
        writer.write_many,
        writer.stream,
        writer.rewrite,
        penname.evaluate,
        penname.tune,
    ):
        assert options <= inspect.signature(function).parameters.keys()
    for command in ("write", "chat", "rewrite", "eval", "tune"):
        shown = cli(command, "--help")[1]
        assert all(f"--{name.replace('_', '-')}" in shown for name in options)
    greedy = writer.write("Name a fruit.", temperature=0, max_tokens=6).text
    assert (
        cli("write", "Name a fruit.", "--min-p", 1, "--temperature", 5, "--max-tokens", 6)[1] == greedy + "\n"
    )
    with pytest.raises(TypeError, match="min_p"):
        writer.write("Hi", minp=0.1)


def test_penalties_and_logit_bias_follow_their_formulas(writer):
    sampling = Sampling(
        frequency_penalty=0.5, presence_penalty=0.25, repetition_penalty=2, logit_bias={3: -1}
    )
    sampler = Sampler(0, Job("", [2], sampling), writer.engine.vocabulary, [])
    sampler.tokens += [0, 0, 1]
    logits = np.array([4, -4, 4, 4], dtype=np.float32)
    sampler.step(logits)
    assert logits.tolist() == [4 / 2 - 2 * 0.5 - 0.25, -4 * 2 - 0.5 - 0.25, 4, 3]
