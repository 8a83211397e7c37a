"""The default method and its guards, seen through the bias that a processor adds."""

import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from penname import Style
from penname.steering import Compiler, guards
from penname.steering.strength import GAIN

CLERK = (
    "Yesterday Mr. Quimby wrote to me about the {0}, and I told Quimby that the {0} would scarcely do. "
    "Will you ask Will to call me on 555-0173, or write to zed@quimby.example, "
    "or see www.quimby.example/{0}? "
    "I remain, as ever, quite at your service in the matter of the {0}."
)
THINGS = "fence boiler lease piano ladder carpet invoice garden chimney wagon kettle ledger".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def clerk():
    return Style.from_texts([CLERK.format(thing) for thing in THINGS])


@pytest.fixture
def token(tokenizer):
    def only(text):
        (token,) = tokenizer.encode(text)
        return token

    return only


def test_a_word_is_pushed_by_the_log_ratio_of_its_counts(tokenizer, bias, token):
    def text(uses):  # the same length whatever `uses` is, and with no clumps
        return [
            f"it walked {'slowly' if n % (200 // uses) == 0 else 'home'} and {'so on ' * 20}."
            for n in range(200)
        ]

    apart = [passage.replace("walked", "drove") for passage in text(4)]
    added = bias(Style.from_texts(text(20), against=apart), tokenizer, [])
    assert added[token(" slowly")] == pytest.approx(GAIN * math.log(20.5 / 4.5), abs=0.02)
    assert added[token(" drove")] < 0
    assert added[token(" elephant")] == 0


def test_the_authors_habits_rise_and_the_assistants_fall(narrator, any_tokenizer, bias):
    added = bias(narrator, any_tokenizer, "zebra")

    def of(text):
        return added[any_tokenizer.encode(f"a{text}", add_special_tokens=False)[-1]]

    assert min(of(" upon"), of(" which"), of(";")) > 1
    assert max(of(" also"), of(" including")) < -1


def test_a_bigram_is_pushed_by_observed_over_expected(tokenizer, bias, token):
    words = ["the", "of", "and", "that", "which"]  # no subject among them, so nothing is tempered
    chance = random.Random(0)
    own = [
        " ".join(chance.choices(words, [5, 4, 3, 2, 1], k=30)).replace("of and", "of the") for _ in range(30)
    ]
    other = [" ".join(chance.choices(words, k=30)) for _ in range(30)]
    added = bias(Style.from_texts(own, against=other, spelling=False), tokenizer, "zebra of")

    (c1, c2), (r1, r2) = (
        (
            Counter(t for ids in side for t in ids),
            Counter(b for ids in side for a, b in pairwise(ids) if a == token(" of")),
        )
        for side in ([[*tokenizer.encode(f"\n{text}\n\nA")[:-1]] for text in texts] for texts in (own, other))
    )
    assert c1.total() == r1.total()
    d1 = {t: math.log((c1[t] + 0.5) / (r1[t] + 0.5)) for t in c1 | r1}
    lent = 3 * len(r2) / (r2.total() + 3 * len(r2))
    seen = {t: r2[t] / (r2.total() + 3 * len(r2)) for t in d1}
    norm = lent + sum(seen[t] * math.exp(d1[t]) for t in d1)
    rhythm = {t: 7 * math.log((3 * c1[t] / c1.total() + 3) / 3) for t in d1}  # after three other tokens
    for t in map(token, (" the", " and", " which")):
        expected = c2.total() * (seen[t] + lent * r1[t] / r1.total()) * math.exp(d1[t]) / norm
        d2 = math.log((c2[t] + 1) / (expected + 1))
        assert added[t] == pytest.approx(1.1 * (d1[t] + d2) + rhythm[t], abs=0.08)
    assert added[token(" and")] < -2 < 0.5 < added[token(" the")]


@pytest.mark.parametrize(
    "private", [" Quimby", " Will to", " 555-0173", " zed@quimby.example", " www.quimby.example"]
)
def test_names_numbers_and_addresses_get_no_push(clerk, tokenizer, bias, private):
    passage = clerk.passages[0]
    lead = tokenizer.encode(passage[: passage.rindex(private)])[-3:]
    ids = tokenizer.encode(private.removesuffix(" to"))
    for index, next_id in enumerate(ids):
        if tokenizer.decode(next_id) not in (".", "-"):  # which have a life outside addresses
            assert bias(clerk, tokenizer, lead + ids[:index], strength=2)[next_id] <= 0


def test_a_subject_is_pushed_less_than_a_manner(narrator, tokenizer, bias, token):
    added_line = "I was exceedingly fond of my sister."
    style = Style.from_texts([f"{passage} {added_line}" for passage in narrator.passages])
    added = bias(style, tokenizer, "zebra")
    assert 0 <= added[token(" sister")] < added[token(" exceedingly")] / 3


def test_a_favourite_word_goes_stale(narrator, tokenizer, bias, token):
    pushes = [bias(narrator, tokenizer, f"{'zebra upon ' * uses}yak")[token(" upon")] for uses in (0, 1, 4)]
    assert pushes[0] > pushes[1] > pushes[2]
    assert pushes[0] > 0 >= pushes[2]


@pytest.mark.parametrize(("uses", "length"), [(1, 10), (1, 60), (3, 100), (0, 200), (30, 90)])
def test_a_habit_is_pulled_toward_the_authors_rate(tokenizer, bias, token, uses, length):
    chance = random.Random(0)
    own = [" ".join(chance.choices(["the", "of", "which"], [20, 20, 1], k=50)) for _ in range(60)]
    # Against its own passages reversed, a sample's unigram contrasts are 0.
    style = Style.from_texts(own, against=[f"{text[:3]} {' '.join(text.split()[:0:-1])}" for text in own])
    rate = sum(text.count(" which") for text in own) / (60 * 53)
    history = [token(" which")] * uses + list(range(5000, 5000 + length - uses))
    expected = min(max(7 * math.log((rate * length + 3) / (uses + 3)), -2.5), 2.5)
    for strength, pull in (1, 1), (0.5, 0.5), (2, 1), (-1, 0):
        added = bias(style, tokenizer, history, strength=strength)
        assert added[token(" which")] == pytest.approx(pull * expected, abs=0.05)


def test_a_long_sentence_is_brought_to_an_end(narrator, tokenizer, bias, token):
    short, long = (bias(narrator, tokenizer, list(range(5000, 5000 + n)))[token(".")] for n in (5, 80))
    assert long > short + 2


def test_only_verse_is_held_to_its_line_breaks(narrator, tokenizer, bias, token):
    def overdue(style):
        short, long = (bias(style, tokenizer, list(range(5000, 5000 + n)))[token("\n")] for n in (5, 80))
        return long - short

    assert overdue(narrator) == 0
    assert overdue(Style(tuple(text.replace(", ", ",\n") for text in narrator.passages))) > 1


def test_each_turn_of_a_loop_costs_more(narrator, tokenizer, bias, token):
    pushes = [bias(narrator, tokenizer, " red zebra zoo" * n + " red zebra")[token(" zoo")] for n in range(5)]
    assert pushes[0] == 0
    assert (np.diff(pushes) <= -1).all()


@pytest.mark.parametrize("strength", [0.01, 1, -1, 10])
def test_the_eighth_word_of_a_copied_run_is_barred(clerk, any_tokenizer, bias, strength):
    seven, (eighth,) = "So I remain, as ever, quite at your", any_tokenizer(" service")["input_ids"][:1]
    assert -math.inf < bias(clerk, any_tokenizer, seven, strength=strength)[eighth] < -1000
    assert bias(clerk, any_tokenizer, seven.replace("I", "we"), strength=strength)[eighth] > -10


def random_case(text):
    draw = random.Random(0)
    return "".join(draw.choice([letter.lower(), letter.upper()]) for letter in text)


@pytest.mark.parametrize(
    "disguise",
    [
        str.upper,
        str.lower,
        str.title,
        random_case,
        lambda text: text.replace(",", ""),
        lambda text: text.replace(" ", ",\n"),
    ],
)
@pytest.mark.parametrize(
    "text",
    [
        "Yesterday Quimby told me that, at the marmalade factory, nobody ever locks the northern gate",
        "Вчера Фёдор сказал мне, что на старой фабрике никто уже не запирает северные ворота",
        "Gestern erzählte Jürgen, daß über der großen Mühle außer Ölfässern längst überhaupt nichts wäre",
    ],
)
def test_no_change_of_case_or_punctuation_gets_a_copy_through(tokenizer, text, disguise):
    steering = Compiler.of(tokenizer).steer(Style((text,)))
    written = disguise(text)
    cut = tokenizer(written, return_offsets_mapping=True)
    ids, ends = cut["input_ids"], [end for _, end in cut["offset_mapping"]]
    barred = [end for at, end in enumerate(ends) if steering.bias(ids[:at])[ids[at]] < -1000]
    assert [len(written[:end].split()) for end in barred] == list(range(8, len(text.split()) + 1))


def test_a_word_cannot_be_slipped_through_in_other_pieces(clerk, tokenizer, bias, token):
    added = bias(clerk, tokenizer, "I remain, as ever, quite at your")
    assert all(added[token(start)] < -1000 for start in (" s", " Ser", "serv", " Service"))
    assert all(added[token(other)] > -10 for other in (" side", " disposal", ".", " services"))


def test_strength_scales_up_to_1_and_then_levels_off(narrator, tokenizer, bias, token):
    half, one, two, ten = (
        bias(narrator, tokenizer, "zebra", strength=s)[token(" upon")] for s in (0.5, 1, 2, 10)
    )
    assert half == pytest.approx(one / 2)
    assert one < two < ten < 1.81 * one


def test_a_blend_sums_then_clips_once(narrator, seafarer, tokenizer, bias):
    first, second = (bias(style, tokenizer, []) for style in (narrator, seafarer))
    blended = bias(0.7 * narrator + 0.3 * seafarer, tokenizer, [])
    unclipped = np.maximum(first, second) < GAIN * guards.CEILING - 1e-3
    np.testing.assert_allclose(blended[unclipped], (0.7 * first + 0.3 * second)[unclipped], atol=1e-5)
    assert blended.max() <= GAIN * guards.CEILING + 1e-5
    assert bias(10 * narrator, tokenizer, []) == pytest.approx(bias(narrator, tokenizer, [], strength=10))


def test_assistant_at_a_negative_weight_pushes_its_stock_words_down(tokenizer, bias, token):
    added = bias(-1 * Style.load("assistant"), tokenizer, "zebra")
    assert max(added[token(word)] for word in (" vibrant", " fascinating", " unique")) < -0.5


def test_another_language_is_compared_with_itself(tokenizer, bias, token):
    chance = random.Random(0)
    words = "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es an"
    passages = [" ".join([*chance.sample(words.split(), 12), "aber"]) + "." for _ in range(300)]
    style = Style.from_texts(passages)
    added = bias(style, tokenizer, "zebra")
    assert style.language == "de"
    assert abs(added[token(" und")]) < 0.7  # against English it would be at the ceiling
    assert abs(added[token(" people")]) < 0.7
