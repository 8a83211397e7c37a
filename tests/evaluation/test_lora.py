"""LoRA training, on tiny models of two real architectures with the real tokenizer."""

from dataclasses import replace

import pytest
import torch
from transformers import GPT2Config, GPT2LMHeadModel, LlamaConfig, LlamaForCausalLM

from penname import PennameError, Writer
from penname.engines.transformers import TransformersEngine, int8
from penname.evaluation.lora import Adapter, LoraSettings, applied, check_trainable, train
from penname.evaluation.lora_rows import pack, reply_row

QUICK = LoraSettings(rank=2, steps=4, learning_rate=0.03, early_stop=False)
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


def fox(tokenizer):
    return pack(tokenizer, [SENTENCE] * 9, length=24)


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
def test_an_adapter_lowers_the_loss_and_leaves_the_model_as_it_was(make, tokenizer, tmp_path):
    model, tokens = make(tokenizer), tokenizer(SENTENCE)["input_ids"]
    engine = engine_of(model, tokenizer)
    untouched, before = state(model), loss(model, tokens)

    train(model, fox(tokenizer), QUICK).save(tmp_path / "fox.safetensors")
    assert state(model) == untouched
    adapter = Adapter.load(tmp_path / "fox.safetensors")
    assert (adapter.settings, adapter.tokens_seen) == (QUICK, 4 * 23)
    assert all(".2." in name for name in adapter.weights)  # the upper third of three layers

    with applied(engine, adapter):
        assert loss(model, tokens) < before - 0.2
    with pytest.raises(KeyboardInterrupt), applied(engine, adapter):
        raise KeyboardInterrupt
    assert (state(model), loss(model, tokens)) == (untouched, before)


def test_the_default_modules_of_every_layer_can_be_adapted_and_a_seed_repeats(tokenizer):
    settings = replace(QUICK, modules=None, upper_share=1, dropout=0.05, batch=2, steps=None, tokens=50)
    first, second = (train(llama(tokenizer), fox(tokenizer), settings) for _ in range(2))
    assert {(name.split(".")[2], name.split(".")[4]) for name in first.weights} == {
        (layer, module) for layer in "012" for module in ("q_proj", "v_proj")
    }
    assert first.tokens_seen == 2 * 2 * 23  # whole batches, until the budget is met
    assert all(torch.equal(first.weights[name], second.weights[name]) for name in first.weights)


def test_training_stops_when_validation_worsens_and_keeps_the_best(tokenizer):
    model = llama(tokenizer)
    rows = pack(tokenizer, ["apple " * 23 + "river " * 23], length=24)  # two, with no word in common
    adapter = train(model, rows, replace(QUICK, steps=100, early_stop=True, learning_rate=0.3))
    losses = [each for _, each in adapter.validation]
    assert adapter.tokens_seen < 100 * 23
    assert min(losses) == losses[-3]
    with applied(engine_of(model, tokenizer), adapter):
        reached = [loss(model, row.tokens) for row in rows]
    assert pytest.approx(min(losses), abs=1e-4) in reached


def test_an_adapter_writes_the_same_whatever_the_plain_model_has_read(tokenizer):
    def written(engine):
        return Writer(engine).write(SENTENCE * 8, seed=0, max_tokens=8, temperature=0).text

    used, fresh = (engine_of(llama(tokenizer), tokenizer) for _ in range(2))
    adapter = train(used.model, fox(tokenizer), replace(QUICK, upper_share=1, learning_rate=0.3))
    plain = written(used)
    with applied(used, adapter) as one, applied(fresh, adapter) as other:
        assert written(one) == written(other) != plain
    assert written(used) == plain


def test_a_reply_row_scores_the_passage_and_its_end_but_not_the_request(tokenizer):
    row = reply_row(tokenizer, "Describe a fox.", SENTENCE)
    assert tokenizer.decode(row.lead).endswith("Describe a fox.<|im_end|>\n<|im_start|>assistant\n")
    assert tokenizer.decode([label for label in row.labels if label >= 0]) == f"{SENTENCE}<|im_end|>"


def test_bad_input_is_refused(tokenizer, tmp_path):
    model = llama(tokenizer)
    with pytest.raises(PennameError, match="Add more text"):
        train(model, pack(tokenizer, ["Too short."], length=24), QUICK)
    with pytest.raises(PennameError, match="LoRA's steps"):
        LoraSettings(steps=0)
    (tmp_path / "bad").write_text("not an adapter")
    with pytest.raises(PennameError, match="train again"):
        Adapter.load(tmp_path / "bad")
    adapter = train(model, fox(tokenizer), replace(QUICK, steps=1))
    other = engine_of(llama(tokenizer, width=8), tokenizer)
    with pytest.raises(PennameError, match="another model"), applied(other, adapter):
        pass


@pytest.mark.skipif(not int8.available(), reason="needs an x86 CPU")
def test_8_bit_weights_are_refused(tokenizer):
    model = llama(tokenizer, width=64)
    check_trainable(model)
    int8.quantise(model.model, lambda done: None)
    with pytest.raises(PennameError, match="--precision"):
        check_trainable(model)
