"""The torch path gives what the numpy path defines, without ever reading a tensor on the host."""

import re
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode

from penname import Contrast, Injection, Scaling, Style
from penname.steering import HISTORY, Compiler, guards
from penname.steering.batched import device_tables as bank
from penname.steering.batched.batch import Batch
from penname.steering.ngrams import Vocabulary
from penname.steering.ngrams.copies import COPY_RUN

# Few tokens, so that contexts recur. Token 0, where padding points, is an ordinary one.
LETTERS = "abcdefgh \nA"
SPECIAL = len(LETTERS)
SIZE = SPECIAL + 1
VOCABULARY = Vocabulary(
    [letter.encode() for letter in [*LETTERS, "<end>"]],
    [SPECIAL],
    lambda texts: [[LETTERS.index(letter) for letter in text if letter in LETTERS] for text in texts],
)
COMPILER = Compiler(VOCABULARY)
METHODS = [
    Contrast(),
    Injection(),
    Injection(weights=(1, 0, 2, 1), top_k=2, sparse=False),
    Injection(weights=(1,)),
    Scaling(),
    Scaling(factors=(1, 0, 2, 1, 0)),
]


def sample(seed):
    random = np.random.default_rng(seed)
    shares = random.dirichlet(np.ones(6))
    letters = random.permutation(list("abcdefgh"))[:6]
    words = [
        ["".join(random.choice(letters, 1 + n % 2, p=shares)) for n in range(12)]
        for _ in range(4 + 20 * seed)
    ]
    return Style(tuple(map(" ".join, words)))


STYLES = [sample(seed) for seed in range(3)]
PASSAGES = VOCABULARY.encode([passage for style in STYLES for passage in style.passages[:3]])


@cache
def steering(method=METHODS[0], weights=(1, 0, 0), strength=1.0, share=1):
    blend = sum(weight * style for weight, style in zip(weights, STYLES, strict=True))
    return COMPILER.steer(blend, method=method, strength=strength, share=share)


steerings = st.none() | st.builds(
    steering,
    st.just(Contrast()) | st.sampled_from(METHODS),
    st.tuples(*[st.sampled_from([0, 1, 0.3, -0.5])] * 3),
    st.sampled_from([1.0, 0.4, 2.0, -1.0]),
    st.sampled_from([1, 0.65]),
)
histories = st.builds(
    lambda opening, times, passage, cut: opening * times + passage[:cut],
    st.lists(st.integers(0, 3) | st.integers(-1, SIZE + 1), max_size=8),
    st.sampled_from([1, 2, 90]),
    st.sampled_from(PASSAGES),
    st.integers(0, 24),
)


def padded(rows):
    width = max(map(len, rows))
    return torch.tensor([[-1] * (width - len(row)) + row for row in rows], dtype=torch.long)


def noise(rows, width=SIZE):
    return torch.randn(rows, width, generator=torch.Generator().manual_seed(0))


def check(batch, chosen, rows, slots, width=SIZE, in_place=True):
    before = noise(len(rows), width)
    expected = before.clone()
    for row, slot in enumerate(slots):
        if chosen[slot]:
            expected[row, :SIZE] += torch.from_numpy(chosen[slot].bias(rows[row]))[:width]
    logits = before.clone()
    result = batch.apply(padded(rows), logits, torch.tensor(slots), in_place=in_place)
    torch.testing.assert_close(result, expected, rtol=1e-5, atol=1e-4)
    assert torch.equal(logits, result if in_place else before)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data(), st.lists(steerings, min_size=1, max_size=4), st.lists(histories, min_size=1, max_size=6))
def test_any_batch_gets_the_numpy_bias(data, chosen, rows):
    slots = [data.draw(st.integers(0, len(chosen) - 1)) for _ in rows]
    width = data.draw(st.sampled_from([SIZE, SIZE + 5, 4]))
    check(Batch(chosen), chosen, rows, slots, width, in_place=data.draw(st.booleans()))


@pytest.mark.parametrize("slack", [0, 1 << 20])
@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.lists(st.tuples(st.integers(0, 1), steerings, histories), min_size=4, max_size=10))
def test_slots_can_change_between_steps(slack, changes):
    chosen = [None, None]
    batch = Batch(chosen)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bank, "_SLACK", slack)
        for step, (slot, new, history) in enumerate(changes):
            chosen[slot] = new
            batch.set(slot, new)
            with torch.inference_mode(step % 2 == 0):
                check(batch, chosen, [history, history], [1, 0])


def test_settings_that_nobody_uses_any_more_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(bank, "_SLACK", 0)
    small = Style(("abc",))
    batch, sizes = Batch([None]), []
    for step in range(1, 60):
        batch.set(0, COMPILER.steer(small, strength=step / 100))
        batch.apply(padded([[1], [2]]), noise(2))
        sizes.append(len(batch._packed.store.vectors))
    assert max(sizes) < 20 and sizes[1] == sizes[0] + 1


def test_a_real_style_bars_copying_and_matches_on_its_own_text(narrator, seafarer, tokenizer):
    vocabulary = Vocabulary.of(tokenizer)
    chosen = [
        Compiler(vocabulary).steer(narrator),
        Compiler(vocabulary).steer(0.6 * narrator + 0.4 * seafarer),
    ]
    tokens = vocabulary.encode([max(narrator.plain_passages, key=len)])[0]
    shouted = vocabulary.encode([vocabulary.text(tokens).upper()])[0]
    texts = [(each, end) for each in (tokens, shouted) for end in range(3 * COPY_RUN, 50)]
    rows = [each[:end] for each, end in texts]
    slots = torch.arange(len(rows)) % 2
    logits = Batch(chosen).apply(padded(rows), torch.zeros(len(rows), vocabulary.size), slots)
    for row, (each, end) in enumerate(texts):
        np.testing.assert_allclose(logits[row], chosen[row % 2].bias(each[:end]), atol=1e-5)
        if re.match(r" \w", vocabulary.text(each[end : end + 1])):
            assert logits[row, each[end]] == -guards.BARRED


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_history(method):
    chosen = [steering(method)]
    check(Batch(chosen), chosen, [[], []], [0, 0])


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("slots", [[0], [0, 1, 2, 0]])
def test_finite_stays_finite_and_masked_stays_masked(dtype, slots):
    huge = Scaling(factors=(1000,) * 8)
    batch = Batch([steering(huge, strength=10.0), steering(huge, strength=-10.0), steering()])
    logits = noise(len(slots)).to(dtype)
    logits[:, 0], logits[:, 1] = -torch.inf, torch.finfo(dtype).min
    result = batch.apply(padded([PASSAGES[0][:12]] * len(slots)), logits, torch.tensor(slots))
    assert result.dtype == dtype
    assert (result[:, 0] == -torch.inf).all() and result[:, 1:].isfinite().all()
    assert result.max() > 60_000


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_unsteered_rows_keep_every_bit(dtype):
    batch = Batch([None, steering(), steering(Scaling(), (1, -0.5, 0)), steering(Injection(), strength=-1.0)])
    before = noise(4).to(dtype)
    before[:, :4] = torch.tensor([-0.0, 0.0, -torch.inf, torch.inf])
    before[:, 7:9] = -0.0
    after = batch.apply(padded([[0, 1, 2, 3]] * 4), before, torch.arange(4), in_place=False)
    same = (after.view(torch.uint8) == before.view(torch.uint8)).all(dim=1)
    assert same.tolist() == [True, False, False, False]


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.operations = []

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        self.operations.append((operation, result))
        return result


def test_a_step_stays_on_the_device_and_does_not_loop_over_rows():
    """A meta tensor has no data, so reading one on the host, or a shape that depends on data, raises."""
    batch = Batch([None, steering(), steering(Scaling(), (1, 1, 0)), steering(Injection())])

    def operations(rows):
        history = torch.empty(rows, 2 * HISTORY, dtype=torch.long, device="meta")
        logits = torch.empty(rows, SIZE + 4, dtype=torch.float16, device="meta")
        slots = torch.empty(rows, dtype=torch.int32, device="meta")
        with Recorder() as recorder:
            assert batch.apply(history, logits, slots) is logits
        return recorder.operations

    first, few, many = operations(1), operations(2), operations(500)
    assert len(few) == len(many)
    assert {result.device.type for _, result in many if result.dim()} == {"meta"}
    assert torch.float64 not in {result.dtype for _, result in first}  # MPS has none
