"""Messner and Lippincott's metrics, on cases small enough to work out by hand."""

from math import exp, log, log10

import numpy as np
import pytest

from penname import Scaling, Style
from penname.steering import Compiler
from penname.steering.ngrams import Vocabulary
from penname.studies.scaling import metrics, plan

A, B, C, D = range(4)
LETTERS = Vocabulary([b"a", b"b", b"c", b"d"], [], lambda texts: [list(map("abcd".find, t)) for t in texts])
STYLE = Style(("ababac", "b"))  # after a: b 2/3, c 1/3. After b: a always. After "b a": b 1/2, c 1/2.
UNIFORM = np.log(np.full(4, 1 / 4))


def surprisal(factors, history, token, log_p=UNIFORM):
    judge = metrics.ScaledJudge(Compiler(LETTERS).tables(STYLE, Scaling((1, 1, 1, 1))), [factors])
    return judge.surprisals(log_p, history, token)[0]


def test_a_window_of_three_moves_a_token_at_a_time():
    assert list(metrics.windows(0, 5, window=3, stride=1)) == [(0, 1, 2), (0, 2, 3), (1, 3, 4), (2, 4, 5)]


def test_a_stretch_sees_the_tokens_before_it():
    assert list(metrics.windows(10, 15, window=4, stride=2)) == [(8, 10, 12), (10, 12, 14), (11, 14, 15)]


@pytest.mark.parametrize(
    ("stride", "contexts"),
    [(1, [[0], [0, 1], [1, 2], [2, 3], [3, 4]]), (2, [[0], [0, 1], [2], [2, 3], [3, 4]])],
)
def test_each_token_is_predicted_once_from_its_window(stride, contexts):
    def judge(rows, last):
        return [[row[:end] for end in range(1, len(row) + 1)][-last:] for row in rows]

    found = metrics.predictions(judge, list(range(6)), 0, 6, window=3, stride=stride)
    assert list(found) == list(enumerate(contexts, start=1))


def test_rppl_adds_the_scaling_to_the_judges_logits():
    b, c = exp(-2 / log(2 / 3)), exp(-2 / log(1 / 3))
    assert surprisal((0, 0, 2, 1), [B, A], B) == pytest.approx(-log(b / (b + c + 2)))
    assert surprisal((0, 0, 2, 1), [B, A], D) == pytest.approx(log(b + c + 2))


def test_rppl_backs_off_to_the_highest_order_that_knows_the_context():
    trigram, common, rare = exp(-1 / log(1 / 2)), exp(-1 / log(3 / 7)), exp(-1 / log(1 / 7))
    assert surprisal((1, 1, 1, 1), [D, B, A], C) == pytest.approx(-log(trigram / (2 * trigram + 2)))
    assert surprisal((1, 1, 1, 1), [D], C) == pytest.approx(-log(rare / (2 * common + rare + 1)))
    assert surprisal((1, 1, 1, 0), [D], C) == surprisal((0, 0, 0, 0), [A], B) == pytest.approx(log(4))


def test_a_forced_token_is_free_and_any_other_costs_a_thousand_nats():
    assert surprisal((0, 0, 1, 0), [B], A) == pytest.approx(0, abs=1e-9)
    assert surprisal((0, 0, 1, 0), [B], C) == pytest.approx(-1 / log(0.999))


@pytest.mark.parametrize("factors", list(map(plan.factors, plan.TUPLES)))
def test_rppl_uses_the_very_bias_that_steers(factors):
    steering = Compiler(LETTERS).steer(STYLE, method=Scaling(factors))
    random = np.random.default_rng(0)
    for *history, token in random.integers(3, size=(40, 4)).tolist():
        log_p = np.log(random.dirichlet(np.ones(4)))
        scaled = log_p + steering.bias(history)
        expected = np.logaddexp.reduce(scaled) - scaled[token]
        assert surprisal(factors, history, token, log_p) == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_the_nearest_to_the_corner_comes_first():
    # Scaled, these are (0, 1), (0.2, 0.5), (1, 0) and (0.6, 0.1).
    points = {"left": (10, 3), "middle": (30, 2), "low": (110, 1), "near": (70, 1.2)}
    assert metrics.nearest_corner(points) == ["middle", "near", "left", "low"]


def test_the_papers_own_figures_for_julius_give_the_tuple_that_it_chose():
    table = {  # gPPL and rPPL, from its Tables 3 and 9; the target's PPL is 166.51
        "0111": (124.46, 26.74), "1111": (159.66, 26.74), "0110": (154.42, 26.76), "1110": (140.28, 26.76),
        "0033": (82.56, 23.98), "0032": (84.51, 23.99), "0021": (62.58, 25.45), "0221": (148.68, 102.87),
        "0220": (160.40, 102.95), "0000": (17.06, 166.59),
    }  # fmt: skip
    points = {name: (abs(166.51 - gppl), log10(rppl)) for name, (gppl, rppl) in table.items()}
    assert metrics.nearest_corner(points)[:3] == ["1111", "0110", "1110"]


def test_the_defaults_are_the_papers():
    settings = plan.Settings(models=("any",))
    assert (len(set(settings.prompts)), len(settings.templates), len(set(plan.TUPLES))) == (50, 3, 16)
    assert (settings.max_tokens, settings.window, settings.stride) == (256, 32, 1)
