"""LoRA training, on tiny models of two real architectures with the real tokenizer."""

import pytest
import torch
from transformers import GPT2Config, GPT2LMHeadModel, LlamaConfig, LlamaForCausalLM

from penname import PennameError, Writer
from penname.engines.transformers import TransformersEngine, int8
from penname.evaluation import lora
from penname.evaluation.lora import applied, check_trainable, pack

SENTENCE = "The quick brown fox jumps over the lazy dog."


def llama(tokenizer, width=16):
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=width,
        intermediate_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        initializer_range=0.2,
    )
    return LlamaForCausalLM(config).eval()


def gpt2(tokenizer):
    torch.manual_seed(0)
    config = GPT2Config(vocab_size=len(tokenizer), n_embd=16, n_layer=3, n_head=2, initializer_range=0.2)
    return GPT2LMHeadModel(config).eval()


@pytest.fixture(autouse=True)
def _fast_learning(monkeypatch):
    monkeypatch.setattr(lora, "LEARNING_RATE", 0.1)
    monkeypatch.setattr(lora, "BATCH", 2)


def train(model, tokenizer, text=SENTENCE, seed=0):
    rows = pack(tokenizer, [text] * 3, length=12)
    return lora.train(model, rows, steps=3, seed=seed, advance=lambda amount: None)


def engine_of(model, tokenizer):
    return TransformersEngine(model, tokenizer, name="tiny")


def loss(model, tokens):
    with torch.no_grad():
        return model(torch.tensor([tokens]), labels=torch.tensor([tokens])).loss.item()


def state(model):
    return (
        [
            (name, type(module), module.training, sorted(vars(module)))
            for name, module in model.named_modules()
        ],
        [(name, weight.sum().item(), weight.requires_grad) for name, weight in model.named_parameters()],
    )


@pytest.mark.parametrize("make", [llama, gpt2])
def test_an_adapter_lowers_the_loss_and_leaves_the_model_as_it_was(make, tokenizer):
    model, tokens = make(tokenizer), tokenizer(SENTENCE)["input_ids"]
    engine = engine_of(model, tokenizer)
    untouched, before = state(model), loss(model, tokens)

    adapter = train(model, tokenizer)
    assert state(model) == untouched
    with applied(engine, adapter):
        assert loss(model, tokens) < before - 0.2
    with pytest.raises(KeyboardInterrupt), applied(engine, adapter):
        raise KeyboardInterrupt
    assert (state(model), loss(model, tokens)) == (untouched, before)


def test_queries_and_values_of_every_layer_are_adapted_and_a_seed_repeats(tokenizer):
    first, second, other = (train(llama(tokenizer), tokenizer, seed=seed) for seed in (0, 0, 1))
    assert {(name.split(".")[2], name.split(".")[4]) for name in first} == {
        (layer, module) for layer in "012" for module in ("q_proj", "v_proj")
    }
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert not any(torch.equal(first[name], other[name]) for name in first)


def test_an_adapter_writes_the_same_whatever_the_plain_model_has_read(tokenizer):
    def written(engine):
        return Writer(engine).write(SENTENCE * 8, seed=0, max_tokens=8, temperature=0).text

    used, fresh = (engine_of(llama(tokenizer), tokenizer) for _ in range(2))
    adapter = train(used.model, tokenizer)
    plain = written(used)
    with applied(used, adapter) as one, applied(fresh, adapter) as other:
        assert written(one) == written(other) != plain
    assert written(used) == plain


def test_rows_are_equally_long_and_start_at_sentences(tokenizer):
    rows = pack(tokenizer, [SENTENCE] * 5, length=16)
    assert {len(row) for row in rows} == {16}
    assert all(tokenizer.decode(row[1:]).startswith(SENTENCE) for row in rows)


def test_a_sample_that_fills_no_row_is_refused(tokenizer):
    with pytest.raises(PennameError, match="Add more text"):
        train(llama(tokenizer), tokenizer, text="No")


@pytest.mark.skipif(not int8.available(), reason="needs an x86 CPU")
def test_8_bit_weights_are_refused(tokenizer):
    model = llama(tokenizer, width=64)
    check_trainable(model)
    int8.quantise(model.model, lambda done: None)
    with pytest.raises(PennameError, match="--precision"):
        check_trainable(model)
