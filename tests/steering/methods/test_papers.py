"""Both papers' rules, against their formulas written out plainly."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from penname import Injection, PennameError, Scaling, Style

WORDS = ["the", "cat", "dog", "sat", "ran", "and"]


@pytest.fixture(scope="module")
def style():
    chance = random.Random(0)
    return Style.from_texts([" ".join(chance.choices(WORDS, range(6, 0, -1), k=15)) + "." for _ in range(12)])


@pytest.fixture(scope="module")
def case(style, any_tokenizer):
    """The tokenizer, the tokenized passages, and histories: seen, unseen, short and empty."""
    passages = any_tokenizer(list(style.passages), add_special_tokens=False).input_ids
    stranger = any_tokenizer.encode(" house", add_special_tokens=False)
    histories = [passages[0][:n] for n in range(8)] + [stranger, stranger + passages[1][3:4], passages[2]]
    return any_tokenizer, passages, histories


def followers(passages, history, order):
    if len(history) < order - 1:
        return Counter()
    context = history[len(history) - order + 1 :]
    return Counter(
        ids[i] for ids in passages for i in range(order - 1, len(ids)) if ids[i - order + 1 : i] == context
    )


@pytest.mark.parametrize("method", [Injection(), Injection((0.5, 0, 0.2, 1, 0.3), k=0.5, top_k=2)])
def test_injection_adds_weighted_log_probabilities_of_seen_tokens(style, case, bias, method):
    tokenizer, passages, histories = case
    for history in histories:
        expected = np.zeros(len(tokenizer))
        for order, weight in enumerate(method.weights, start=1):
            seen = followers(passages, history, order)
            for token in sorted(seen, key=lambda t: (-seen[t], t))[: method.top_k]:
                p = (seen[token] + method.k) / (seen.total() + method.k * len(tokenizer))
                expected[token] += 0.7 * weight * math.log(p)
        np.testing.assert_allclose(
            bias(style, tokenizer, history, method=method, strength=0.7), expected, atol=1e-5
        )


def test_dense_injection_gives_every_token_its_log_probability_centred(style, case, bias):
    tokenizer, passages, histories = case
    ordinary = np.setdiff1d(np.arange(len(tokenizer)), list(tokenizer.added_tokens_decoder))
    for history in histories:
        expected = np.zeros(len(tokenizer))
        for order, weight in enumerate((0.1, 0.3, 0.6), start=1):
            counts = np.bincount(
                list(followers(passages, history, order).elements()), minlength=len(tokenizer)
            )
            expected += weight * np.log((counts + 1e-3) / (counts.sum() + 1e-3 * len(tokenizer)))
        added = bias(style, tokenizer, history, method=Injection(sparse=False))
        np.testing.assert_allclose(added[ordinary], expected[ordinary] - expected[ordinary].mean(), atol=0.01)
        assert added[tokenizer.eos_token_id] == 0


@pytest.mark.parametrize("factors", [(0, 1, 1, 1), (1, 1, 1, 0), (0, 0, 3, 2), (2, 0, 0, 1), (0, 0, 0, 0)])
def test_scaling_adds_minus_f_over_log_p_from_the_highest_order(style, case, bias, factors):
    tokenizer, passages, histories = case
    for history in histories:
        expected = np.zeros(len(tokenizer))
        for order, factor in zip((4, 3, 2, 1), factors, strict=True):
            if factor and (seen := followers(passages, history, order)):
                for token, n in seen.items():
                    expected[token] = 1.5 * -factor / math.log(min(n / seen.total(), 0.999))
                break
        added = bias(style, tokenizer, history, method=Scaling(factors), strength=1.5)
        np.testing.assert_allclose(added, expected, rtol=1e-5)


@pytest.mark.parametrize("method", [Injection(), Scaling()])
def test_a_blend_sums_the_weighted_biases(style, narrator, tokenizer, bias, method):
    first, second = (bias(each, tokenizer, "and the", method=method) for each in (style, narrator))
    blended = bias(0.7 * style - 0.3 * narrator, tokenizer, "and the", method=method)
    np.testing.assert_allclose(blended, 0.7 * first - 0.3 * second, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Injection(weights=()),
        lambda: Injection(weights=(math.nan,)),
        lambda: Injection(k=0),
        lambda: Injection(top_k=0),
        lambda: Scaling(factors="0111"),
        lambda: Scaling(factors=(-1, 1)),
    ],
)
def test_bad_settings_are_refused(make):
    with pytest.raises(PennameError, match="Pass"):
        make()
