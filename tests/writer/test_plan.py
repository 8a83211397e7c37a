"""Each decision has one home, so that every way of writing makes it alike."""

import inspect

import numpy as np
import pytest

import penname
from penname import Style, Writer
from penname.engines.base import Held, Job
from penname.engines.options import Sampling
from penname.engines.sampling import Sampler


@pytest.mark.parametrize("method", ["injection", "scaling"])
def test_the_papers_methods_have_no_other_stage(scripted, seafarer, method):
    scripted.answer = lambda prompt: "It was the cat."
    out = Writer(scripted).write("Tell Tom of it.", seafarer, method=method)
    (job,) = scripted.jobs
    assert (out.text, out.missing, len(job.prompt)) == ("It was the cat.", [], 1)
    assert (job.guidance, job.refuses, job.region) == (None, None, None)
    assert Writer(scripted).write("Tell of it.", seafarer).text == "It wuz th' cat."


@pytest.mark.parametrize("amount", [0.01, 0.5, 2])
def test_a_weight_acts_as_that_strength_does_in_every_stage(scripted, seafarer, tokenizer, amount):
    scripted.answer = lambda prompt: "It was the cat, and the dog was going to the sea. " * 4
    by_weight = Writer(scripted).write("Describe it.", amount * seafarer, seed=0)
    by_strength = Writer(scripted).write("Describe it.", seafarer, strength=amount, seed=0)
    one, other = scripted.jobs
    assert by_weight.text == by_strength.text
    assert ("th'" in by_weight.text) is (amount > 0.01)
    assert (one.prompt, repr(one.guidance)) == (other.prompt, repr(other.guidance))
    history = tokenizer.encode(by_weight.plain_text)
    assert one.steering.bias(history) == pytest.approx(other.steering.bias(history))


def test_tuning_the_built_in_style_changes_it_for_nobody_else():
    Style.load("assistant").tuned["some model"] = 2.0
    assert Style.load("assistant").tuned == {}


@pytest.mark.parametrize("min_p", [0.1, 0.3, 0.6, 1])
def test_min_p_drops_the_tokens_under_that_share_of_the_likeliest(scripted, min_p):
    chances = np.array([0.5, 0.25, 0.14, 0.07, 0.04])

    def draw(seed):
        job = Job("", [], Sampling(seed=seed, min_p=min_p, temperature=1, top_p=1))
        return Sampler(0, job, scripted.vocabulary, []).step(np.log(chances).astype(np.float32)).token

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


def test_penalties_and_logit_bias_follow_their_formulas(scripted):
    sampling = Sampling(
        frequency_penalty=0.5, presence_penalty=0.25, repetition_penalty=2, logit_bias={3: -1}
    )
    sampler = Sampler(0, Job("", [2], sampling), scripted.vocabulary, [])
    sampler.tokens += [0, 0, 1]
    logits = np.array([4, -4, 4, 4], dtype=np.float32)
    sampler.step(logits)
    assert logits.tolist() == [4 / 2 - 2 * 0.5 - 0.25, -4 * 2 - 0.5 - 0.25, 4, 3]


def test_a_held_token_gains_only_until_it_has_been_written_so_often(scripted):
    held = {0: Held(3, times=2), 1: Held(2, times=2), 2: Held(1, times=1)}
    sampler = Sampler(0, Job("", [2], Sampling(), held=held), scripted.vocabulary, [])
    sampler.tokens += [0, 0, 1]
    logits = np.zeros(4, dtype=np.float32)
    sampler.step(logits)
    assert logits.tolist() == [0, 2, 1, 0]
