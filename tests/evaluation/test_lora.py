"""LoRA training, on tiny models of two real architectures with the real tokenizer."""

from dataclasses import replace

import pytest
import torch
from transformers import GPT2Config, GPT2LMHeadModel, LlamaConfig, LlamaForCausalLM

from penname import PennameError
from penname.evaluation.lora import Adapter, LoraSettings, applied, train
from penname.evaluation.lora_rows import pack

QUICK = LoraSettings(rank=2, length=24, steps=4, learning_rate=0.03, early_stop=False, chat=False)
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
    untouched, before = state(model), loss(model, tokens)

    train(model, tokenizer, [SENTENCE] * 9, QUICK).save(tmp_path / "fox.safetensors")
    assert state(model) == untouched
    adapter = Adapter.load(tmp_path / "fox.safetensors")
    assert (adapter.settings, adapter.tokens_seen) == (QUICK, 4 * 23)
    assert all(".2." in name for name in adapter.weights)  # the upper third of three layers

    with applied(model, adapter):
        assert loss(model, tokens) < before - 0.2
    with pytest.raises(KeyboardInterrupt), applied(model, adapter):
        raise KeyboardInterrupt
    assert (state(model), loss(model, tokens)) == (untouched, before)


def test_the_default_modules_of_every_layer_can_be_adapted_and_a_seed_repeats(tokenizer):
    settings = replace(QUICK, modules=None, upper_share=1, dropout=0.05, batch=2, steps=None, tokens=50)
    first, second = (train(llama(tokenizer), tokenizer, [SENTENCE] * 9, settings) for _ in range(2))
    assert {(name.split(".")[2], name.split(".")[4]) for name in first.weights} == {
        (layer, module) for layer in "012" for module in ("q_proj", "v_proj")
    }
    assert first.tokens_seen == 2 * 2 * 23  # whole batches, until the budget is met
    assert all(torch.equal(first.weights[name], second.weights[name]) for name in first.weights)


def test_training_stops_when_validation_worsens_and_keeps_the_best(tokenizer):
    model = llama(tokenizer)
    text = ["apple " * 23 + "river " * 23]  # two rows with no word in common
    adapter = train(model, tokenizer, text, replace(QUICK, steps=100, early_stop=True, learning_rate=0.3))
    losses = [each for _, each in adapter.validation]
    assert adapter.tokens_seen < 100 * 23
    assert min(losses) == losses[-3]
    with applied(model, adapter):
        reached = [loss(model, row.tokens) for row in pack(tokenizer, text, length=24, chat=False)]
    assert pytest.approx(min(losses), abs=1e-4) in reached


def test_chat_rows_are_full_and_score_only_a_reply_that_the_request_names(tokenizer, narrator):
    passages = narrator.passages[:12]
    rows = pack(tokenizer, passages, length=160, chat=True)
    assert len(rows) > 3
    for row in rows:
        lead, reply = tokenizer.decode(row.lead), tokenizer.decode(row.text)
        assert len(row.tokens) == 160
        assert [label for label in row.labels if label >= 0] == row.text
        assert reply in "\n\n".join(passages)
        assert lead.endswith("<|im_start|>assistant\n")
        assert lead.split("<|im_end|>")[1].split()[-1].rstrip(".?") in reply


def test_bad_input_is_refused(tokenizer, tmp_path):
    model = llama(tokenizer)
    with pytest.raises(PennameError, match="Add more text"):
        train(model, tokenizer, ["Too short."], QUICK)
    with pytest.raises(PennameError, match="LoRA's steps"):
        LoraSettings(steps=0)
    (tmp_path / "bad").write_text("not an adapter")
    with pytest.raises(PennameError, match="train again"):
        Adapter.load(tmp_path / "bad")
    adapter = train(model, tokenizer, [SENTENCE] * 9, replace(QUICK, steps=1))
    with pytest.raises(PennameError, match="another model"), applied(llama(tokenizer, width=8), adapter):
        pass
