"""The rules of the bias, through transformers' own `generate()`."""

import numpy as np
import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from penname import Contrast, Injection, PennameError, Scaling
from penname.engines.transformers import logits_processor

METHODS = [Contrast(), Injection(), Injection(sparse=False), Scaling()]
PROMPTS = ["It must be owned that the weather of that", "I"]


@pytest.fixture(scope="module")
def model(any_tokenizer):
    """A small Llama, with padded logits."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=len(any_tokenizer) + 28, pad_token_id=0, eos_token_id=1, **sizes)
    return LlamaForCausalLM(config).eval()


def generate(model, tokenizer, prompts, processor, **options):
    inputs = tokenizer(prompts, return_tensors="pt", padding=True, add_special_tokens=False)
    processors = [processor] if processor else []
    out = model.generate(**inputs, logits_processor=processors, max_new_tokens=8, do_sample=False, **options)
    return out[:, inputs.input_ids.shape[1] :].tolist()


def test_a_padded_row_equals_its_solo_run_with_one_processor_reused(model, any_tokenizer, narrator):
    processor = logits_processor(narrator, any_tokenizer)
    together = generate(model, any_tokenizer, PROMPTS, processor)
    assert together == [generate(model, any_tokenizer, [prompt], processor)[0] for prompt in PROMPTS]
    assert together != generate(model, any_tokenizer, PROMPTS, None)


def test_each_beam_gets_the_bias_of_its_own_history(model, any_tokenizer, narrator, bias):
    processor, calls = logits_processor(narrator, any_tokenizer), []

    def watched(input_ids, scores):
        steered = processor(input_ids, scores)
        calls.extend(zip(input_ids.tolist(), (steered - scores).numpy(), strict=True))
        return steered

    generate(model, any_tokenizer, PROMPTS[:1], watched, num_beams=3)
    assert len({tuple(history) for history, _ in calls}) > 8
    for history, added in calls:
        np.testing.assert_allclose(
            added[: len(any_tokenizer)], bias(narrator, any_tokenizer, history), atol=2e-3
        )


def test_a_rewound_history_gives_its_earlier_bias(any_tokenizer, narrator):
    processor = logits_processor(narrator, any_tokenizer)
    ids = torch.tensor([any_tokenizer.encode(PROMPTS[0], add_special_tokens=False)])
    seen = [processor(ids[:, :n], torch.zeros(1, len(any_tokenizer))) for n in (4, 4, 5, 6, 4)]
    assert torch.equal(seen[0], seen[1])
    assert torch.equal(seen[0], seen[4])
    assert not torch.equal(seen[0], seen[2])


def test_the_history_starts_after_the_last_special_token_and_is_256_long(any_tokenizer, narrator, bias):
    text = any_tokenizer.encode(" ".join(narrator.passages[:9]), add_special_tokens=False, verbose=False)
    after_special = [*text[:40], any_tokenizer.eos_token_id, *text[40:45]]
    assert (bias(narrator, any_tokenizer, after_special) == bias(narrator, any_tokenizer, text[40:45])).all()
    assert (bias(narrator, any_tokenizer, text[:600]) == bias(narrator, any_tokenizer, text[344:600])).all()
    assert (bias(narrator, any_tokenizer, text[:600]) != bias(narrator, any_tokenizer, text[500:600])).any()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("method", METHODS[::3], ids=repr)
def test_masks_special_tokens_extra_width_and_dtype_are_kept(any_tokenizer, narrator, method, dtype):
    size = len(any_tokenizer)
    ids = torch.tensor([any_tokenizer.encode(narrator.passages[0], add_special_tokens=False)[1:14]])
    scores = torch.randn(1, size + 64, generator=torch.Generator().manual_seed(0)).to(dtype)
    scores[0, 20_000:20_200] = -torch.inf
    steered = logits_processor(narrator, any_tokenizer, method=method, strength=10)(ids, scores.clone())

    assert steered.dtype == dtype
    assert torch.equal(steered.isfinite(), scores.isfinite())
    assert (steered[0, 20_000:20_200] == -torch.inf).all()
    untouched = [*any_tokenizer.all_special_ids, *range(size, size + 64)]
    assert torch.equal(steered[0, untouched], scores[0, untouched])
    assert not torch.equal(steered, scores)


@pytest.mark.parametrize("method", METHODS, ids=repr)
def test_strength_zero_and_no_style_leave_every_bit(tokenizer, narrator, method):
    scores = torch.tensor([[-0.0, 1.5, -torch.inf] * (len(tokenizer) // 3)])
    for style, strength in [(narrator, 0), (None, 1), (narrator - narrator, 1)]:
        processor = logits_processor(style, tokenizer, strength=strength, method=method)
        assert processor(torch.tensor([[500]]), scores.clone()).numpy().tobytes() == scores.numpy().tobytes()


@pytest.mark.parametrize("strength", [10.5, -11, float("nan"), float("inf"), "1", None])
def test_a_bad_strength_is_refused(tokenizer, narrator, strength):
    with pytest.raises(PennameError, match="-10 to 10"):
        logits_processor(narrator, tokenizer, strength=strength)


def test_the_writer_decodes_as_generate_does(writer, tokenizer, narrator):
    """Our loop shares a prefix, pads in mid-row and grows its cache in place; generate() does not."""
    prompts = ["The weather of that year", "The weather", "The weather of the whole country, said he, was"]
    expected = generate(writer.engine.model, tokenizer, prompts, logits_processor(narrator, tokenizer))
    outputs = writer.write_many(prompts, narrator, raw=True, temperature=0, max_tokens=8)
    assert [out.text for out in outputs] == tokenizer.batch_decode(expected)
