"""Ahmed's metrics, on cases small enough to work out by hand."""

from math import log2, sqrt

import numpy as np
import pytest

from penname import Injection
from penname.evaluation import lora
from penname.steering.ngrams import BREAK
from penname.studies.injection import metrics, plan, summary

A, B, C, D = range(4)
# The passages "a b a b a c" and "b". Unigrams: a 3, b 3, c 1. After a: b 2, c 1. After b: a 2.
# After "a b": a 2. After "b a": b 1, c 1.
STREAM = np.array([A, B, A, B, A, C, BREAK, B, BREAK])


def prior(**options):
    """With k = 1 and V = 4, P = (count + 1) / (context's count + 4)."""
    return metrics.Prior(STREAM, 4, Injection(k=1, **options), commonest=2)


def test_the_mixture_weighs_all_three_orders():
    assert prior().probability([B, A], B) == pytest.approx(0.1 * 4 / 11 + 0.3 * 3 / 7 + 0.6 * 2 / 6)
    assert prior().probability([B, A], D) == pytest.approx(0.1 * 1 / 11 + 0.3 * 1 / 7 + 0.6 * 1 / 6)
    assert sum(prior().probability([B, A], token) for token in range(4)) == pytest.approx(1)


def test_orders_that_do_not_know_the_context_are_left_out():
    assert prior().probability([C, A], B) == pytest.approx((0.1 * 4 / 11 + 0.3 * 3 / 7) / 0.4)
    assert prior().probability([A, D], B) == prior().probability([], B) == pytest.approx(4 / 11)


def test_a_token_cut_by_top_k_counts_as_unseen():
    assert prior(top_k=1).probability([C, A], C) == pytest.approx((0.1 * 1 / 11 + 0.3 * 1 / 7) / 0.4)


def test_with_no_estimate_the_fallback_is_uniform():
    assert prior(weights=(0, 1, 1)).probability([A, D], B) == 1 / 4


def test_style_perplexity_scores_the_text_and_not_its_prompt():
    first = (0.1 * 4 / 11 + 0.3 * 3 / 7) / 0.4  # b after "c a"
    second = 0.1 * 4 / 11 + 0.3 * 3 / 6 + 0.6 * 3 / 6  # a after "a b"
    assert prior().perplexity([C, A], [B, A]) == pytest.approx(1 / sqrt(first * second))


def test_unigram_overlap_counts_only_the_commonest():
    assert prior().unigram_overlap([A, C, D, B, B]) == 3 / 5


def test_bigram_seen_rate_ignores_top_k_and_does_not_cross_passages():
    assert prior(top_k=1).bigram_seen_rate([B, A, C, B, B]) == 2 / 4  # "b a" and "a c"


def test_base_perplexity():
    assert metrics.perplexity(np.log([[1 / 2, 1 / 2], [7 / 8, 1 / 8]]), [0, 1]) == pytest.approx(4)


def test_js_divergence_is_in_bits():
    # (1/2, 1/2) becomes (3/4, 1/4), and their mean is (5/8, 3/8).
    expected = (log2(4 / 5) / 2 + log2(4 / 3) / 2 + log2(6 / 5) * 3 / 4 + log2(2 / 3) / 4) / 2
    assert metrics.js_bits(np.log([0.5, 0.5]), np.log([3, 1])) == pytest.approx(expected)
    assert metrics.js_bits(np.array([0.0, -900]), np.array([0, 1800])) == pytest.approx(1)
    assert metrics.js_bits(np.log([0.2, 0.8]), np.array([5, 5])) == pytest.approx(0, abs=1e-12)


def test_coefficient_of_variation():
    assert metrics.variation([2, 4, 4, 4, 5, 5, 7, 9]) == pytest.approx(2 / 5)


def test_pareto_front_keeps_ties_and_drops_the_dominated():
    points = [(1, 5), (2, 2), (2, 2), (2, 3), (4, 1), (5, 5)]
    assert metrics.pareto_front(points) == [True, True, True, False, True, False]


def test_repeated_share():
    assert metrics.repeated_share([A, B, A, B, A, B]) == 2 / 4


def test_a_condition_is_the_mean_of_its_prompts():
    def text(method, strength, style_ppl, base_ppl):
        labels = {"corpus": "c", "method": method, "decoding": "greedy", "lambda": strength}
        return {**labels, "style_ppl": style_ppl, "base_ppl": base_ppl}

    plain, steered = summary.conditions(
        [
            text("plain", 0, 100, 2),
            text("plain", 0, 900, 4),
            text("sparse", 1, 600, 3),
            text("sparse", 1, 600, 5),
        ]
    )
    assert (plain["method"], plain["style_ppl"], plain["base_ppl"]) == ("sparse", 500, 3)
    assert (plain["style_ppl_geometric"], plain["style_ppl_cv"]) == pytest.approx((300, 0.8))
    assert (plain["pareto"], steered["pareto"]) == (True, False)


def test_the_defaults_are_the_papers():
    settings = plan.Settings(model="any")
    assert settings.lambdas == (0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
    assert (len(set(settings.prompts)), settings.max_tokens, settings.top_p) == (20, 256, 0.9)
    assert (lora.RANK, lora.ALPHA, lora.DROPOUT) == (8, 16, 0.05)
    assert (settings.lora_steps, lora.BATCH, lora.LEARNING_RATE) == (800, 8, 2e-4)
